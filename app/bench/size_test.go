package bench

import (
	"database/sql"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func BenchmarkCards(b *testing.B) {
	for _, count := range []int{5000, 50_000} {
		app := newApp(b)
		var names []string
		for i := range count {
			names = append(names, fmt.Sprintf("card-%d.md", i))
			app.Write(".agent/board/"+names[i], fmt.Sprintf(
				"---\nid: card-%d\ntitle: Card number %[1]d\nstation: %s\ncreated: 2026-01-01T00:00:00Z\norder: %[1]d\n---\n## Scope\n%[3]s\n- [ ] A step\n",
				i, []string{"Backlog", "Doing", "Done"}[i%3], strings.Repeat("What this card is about. ", 20)))
		}
		output := func(command *exec.Cmd) string {
			text, err := command.Output()
			apptest.Must(b, err)
			return string(text)
		}
		cat := func() {
			command := exec.Command("cat", names...)
			command.Dir = app.Path(".agent/board")
			output(command)
		}
		cards := func() {
			if listed := strings.Count(output(app.Command("cards")), "Card number"); listed != count {
				b.Fatalf("%d cards were listed", listed)
			}
		}
		took := medians(11, cat, cards)
		// A child's ru_maxrss starts from its parent's, so a small shell stands between.
		measured := exec.Command("sh", "-c", `runboard cards >/dev/null & while grep VmHWM /proc/$!/status 2>/dev/null; do :; done | tail -1`)
		measured.Dir, measured.Env = app.Project, app.Env
		var kib int
		_, _ = fmt.Sscanf(output(measured), "VmHWM: %d", &kib)
		report(fmt.Sprintf("runboard cards, %d cards; cat", count), took[1], took[0], fmt.Sprintf("peak %d MiB", kib>>10))
	}
}

// withRuns is an app whose record holds copies of one real run.
func withRuns(b *testing.B, count int) *apptest.App {
	app := newApp(b)
	app.Start()
	app.Allow("uname")
	app.Agent("bench").Run("uname")
	app.Stop()
	db, err := sql.Open("sqlite", app.Data+"/runboard.db")
	apptest.Must(b, err)
	const columns = "project, cwd, kind, command, action, inputs, service, card, client, reason, allowed_by, created_at, " +
		"definition, per_card, status, exit_code, started_at, tree"
	_, err = db.Exec(`WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
		INSERT INTO runs (id, `+columns+`) SELECT printf('copy%08d', n), `+columns+` FROM copies, (SELECT * FROM runs LIMIT 1)`, count)
	apptest.Must(b, err)
	apptest.Must(b, db.Close())
	app.URL = ""
	app.Start()
	return app
}

func BenchmarkStoredRuns(b *testing.B) {
	few, many := withRuns(b, 1000), withRuns(b, 1_000_000)
	compare := func(row string, rounds int, work func(*apptest.App) func()) {
		took := medians(rounds, work(few), work(many))
		report(row+", a million runs; a thousand", took[1], took[0], peakMemory(b, many.PID()))
	}
	compare("The runs screen's query", 300, func(app *apptest.App) func() {
		return func() {
			if runs := apptest.Do(app, api.ListRuns, api.RunsInput{Project: app.Project}); len(runs) != 100 {
				b.Fatalf("%d runs were listed", len(runs))
			}
		}
	})
	compare("A covered uname", 500, func(app *apptest.App) func() {
		return calling(b, app.Agent("bench").Client, "run_command", apptest.Args{"command": "uname", "project": app.Project}, "Linux")
	})
	compare("A restart", 5, func(app *apptest.App) func() { return app.Restart })
}
