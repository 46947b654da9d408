package story

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestTrustDeclinesAChangeAndAcceptsItLater(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write(".agent/exec-allowlist.json", `[{"pattern": "ls"}, {"pattern": "curl"}]`)
	id := regexp.MustCompile(`curl.*, id (\w+)`).FindStringSubmatch(app.CLI("trust").Stdout)[1]
	app.MustCLI("trust", "--decline", id)

	app.Start()
	if said := app.MustCLI("trust", "--yes"); strings.Contains(said, "curl") {
		t.Errorf("accepting all shows %s", said)
	}
	expectText(t, app.MustCLI("check", "ls"), "run:")
	expectText(t, app.MustCLI("check", "curl"), "ask:")
	expectText(t, app.MustCLI("trust"), "Nothing waits", "--declined")
	expectText(t, app.CLI("trust", "zz"), "Code:1", "names 0 changes")
	expectText(t, apptest.Do(app, api.ListHistory, api.HistoryInput{}), "declined", "curl")

	expectText(t, app.MustCLI("trust", "--declined", "--yes"), "curl")
	expectText(t, app.MustCLI("check", "curl"), "run:")
}

func TestAlwaysSavesTheChosenWidthAndKeepsOneOffLinesPrivate(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	always := func(line string, flags ...string) string {
		return app.MustCLI(append([]string{"approve", "--always", agent.Ask(line).RequestID}, flags...)...)
	}
	expectText(t, always("gofmt -w a.go b.go && rm -r old"), "“gofmt -w” to .agent/exec-allowlist.json", "“rm -r old” only for you")
	expectText(t, always("git checkout -b x", "--width", "exact"), "“git checkout -b x” only for you")
	expectText(t, always("acme list a", "--width", "wide"), "“acme” to .agent/exec-allowlist.json")
	if saved := app.Read(".agent/exec-allowlist.json"); strings.Count(saved, "pattern") != 2 || strings.Contains(saved, "a.go") {
		t.Errorf("the team's file holds %s", saved)
	}
	expectText(t, app.MustCLI("check", "gofmt -w c.go && rm -r old && acme show b"), "run:")
	expectText(t, app.MustCLI("check", "git checkout -b y"), "ask:")
}

func TestADatabaseThatWasCutShortIsReported(t *testing.T) {
	t.Parallel()
	for _, size := range []int64{0, 1, 4096} {
		app := apptest.New(t)
		app.MustCLI("init")
		apptest.Must(t, os.Truncate(filepath.Join(app.Data, "runboard.db"), size))
		expectText(t, app.CLI("runs"), "Code:0", "was damaged")
	}
}
