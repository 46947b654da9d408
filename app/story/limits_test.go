package story

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func expectText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%+v", got); !strings.Contains(text, part) {
			t.Errorf("%.600s\nlacks %q", text, part)
		}
	}
}

func memoryMiB(app *apptest.App, field string) int64 {
	_, status, _ := strings.Cut(app.Read(fmt.Sprintf("/proc/%d/status", app.PID())), field+":")
	var kib int64
	_, err := fmt.Sscan(status, &kib)
	apptest.Must(app.T, err)
	return kib >> 10
}

// capMemory fails the test if the server ever uses 256 MiB. The kernel's cap, which would
// crash it, is wider, because that also counts the untouched stacks of threads.
// Only Linux can cap a running process. Elsewhere the test checks its answers alone.
func capMemory(app *apptest.App) {
	if runtime.GOOS != "linux" {
		return
	}
	most := int64(256)
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		most *= 4 // The detector shadows every byte.
	}
	app.T.Cleanup(func() {
		peak := memoryMiB(app, "VmHWM")
		if app.T.Logf("the server's memory peaked at %d MiB", peak); peak > most {
			app.T.Fail()
		}
	})
	limit := app.Command()
	limit.Path, limit.Args = "/usr/bin/prlimit", []string{"prlimit", fmt.Sprint("--pid=", app.PID()), fmt.Sprint("--data=", (memoryMiB(app, "VmData")+most+768)<<20)}
	if outcome := app.Run(limit); outcome.Code != 0 {
		app.T.Fatalf("%+v", outcome)
	}
}

// pastTheCap is a size that the server cannot hold. A file of it is sparse.
const pastTheCap = 2 << 30

func growFile(app *apptest.App, path, start string, size int64) {
	app.Write(path, start)
	apptest.Must(app.T, os.Truncate(app.Path(path), size))
}

func TestEachLimitRefusesByNameUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	app := serverStory{apptest.New(t)}
	app.Write("wait.sh", "#!/bin/sh\nexec sleep 600\n")
	app.share(serverEntries{"other": scriptedEntry(hubtest.NewJournal(t))})
	app.Allow("./wait.sh", "echo", "seq")
	capMemory(app.App)
	agent := app.Agent("claude")

	if s := apptest.Do(app.App, api.GetSettings, api.None{}); fmt.Sprint(s.RunTimeoutSeconds, s.MaxTimeoutSeconds, s.MaxRuns, s.RunOutputMiB, s.TotalOutputMiB) != "600 3600 16 64 2048" {
		t.Errorf("the defaults: %+v", s)
	}

	response, err := http.Post(app.URL, "application/json", bytes.NewReader(make([]byte, 1<<20+1)))
	apptest.Must(t, err)
	body, _ := io.ReadAll(response.Body)
	_ = response.Body.Close()
	expectText(t, response.Status+string(body), "413", "1 MiB")

	expectText(t, agent.Run("echo "+strings.Repeat("a", 128<<10)), "Status:invalid", "128 KiB")
	expectText(t, agent.Run(strings.Repeat("( ", 51)+"echo"+strings.Repeat(" )", 51)), "Status:invalid", "limit of 50")
	expectText(t, agent.Run(strings.Repeat("$(", 60_000)), "Status:invalid", "limit of 50")
	expectText(t, agent.Call("run_command", apptest.Args{"command": "echo", "timeout_seconds": 3601}), "Status:invalid", "3600")
	expectText(t, agent.Call("run_command", apptest.Args{"command": "./wait.sh", "timeout_seconds": 0.1}), "Status:timed_out", "limit of 100ms")

	long := agent.Run("seq 100000")
	expectText(t, long.Stdout, "1\n2\n", "lines left out", "from_line", "\n100000\n")
	if length := utf8.RuneCountInString(long.Stdout); length > 10_000 || !long.Truncated {
		t.Errorf("a result of %d characters", length)
	}

	app.set("other", api.DecisionAllow, "huge")
	_, call := app.caller()
	expectText(t, call("other__huge", nil), "32 MiB")

	for _, size := range []int64{4<<20 + 1, pastTheCap} {
		id := fmt.Sprint("big", size)
		growFile(app.App, ".agent/board/"+id+".md", "---\nid: "+id+"\ntitle: Big\nstation: Backlog\n---\n", size)
		app.Eventually("the card is refused", func() bool {
			return strings.Contains(fmt.Sprint(agent.Call("update_card", apptest.Args{"id": id, "title": "Small"}).Error), "4 MiB")
		})
	}
	_, err = apptest.Try(app.App, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: "Big", Body: strings.Repeat("a", 4<<20)})
	expectText(t, err, "4 MiB")

	for i := range 200 {
		expectText(t, agent.Ask(fmt.Sprint("touch ", i)), "Status:pending")
	}
	expectText(t, agent.Ask("touch more"), "Status:denied", "200 requests")

	for i := range 16 + 256 {
		if got := agent.Ask("./wait.sh"); got.Status != map[bool]api.RunStatus{true: api.StatusRunning, false: api.StatusQueued}[i < 16] {
			t.Fatalf("run %d: %+v", i, got)
		}
	}
	expectText(t, agent.Ask("./wait.sh"), "Status:denied", "256 runs")

	for _, file := range []string{".agent/exec-allowlist.json", ".agent/actions.json", ".agent/board.json", ".agent/guards.json", ".mcp.json"} {
		for _, size := range []int64{64<<20 + 1, pastTheCap} {
			growFile(app.App, file, "[", size)
			problems := apptest.Do(app.App, api.GetReview, api.ReviewInput{Project: app.Project, Reread: true}).Problems
			if !slices.ContainsFunc(problems, func(p api.Problem) bool {
				return strings.HasSuffix(p.File, file) && strings.Contains(p.Message, "64 MiB")
			}) {
				t.Errorf("%s of %d bytes: %+v", file, size, problems)
			}
		}
	}
}

func TestStoredOutputKeepsItsStartAndEndAndMarksTheGap(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo", "yes", "head")
	changeSettings(app, func(s *api.Settings) { s.RunOutputMiB = 1 })
	capMemory(app)
	const flood = 300 << 20
	got := app.Agent("claude").Call("run_command", apptest.Args{
		"command": fmt.Sprintf("echo first; yes %s | head -c %d; echo last", strings.Repeat("y", 1023), flood), "wait_seconds": 300,
	})
	stored := app.MustCLI("log", got.RunID)
	before, rest, _ := strings.Cut(stored, "\n[… ")
	count, after, _ := strings.Cut(rest, " bytes of output were not kept …]\n")
	if printed := flood + len("first\nlast\n"); count != fmt.Sprint(printed-len(before)-len(after)) {
		t.Errorf("a gap of %.40q bytes between %d and %d, of %d", count, len(before), len(after), printed)
	}
	if !strings.HasPrefix(before, "first\n") || !strings.HasSuffix(after, "\nlast\n") || len(stored) > 1<<20+128<<10 || len(stored) < 1<<19 {
		t.Errorf("%d bytes are stored: %.20q…", len(stored), stored)
	}
}

func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil // Files come and go meanwhile.
	})
	return size
}

func TestRetentionShrinksTheDataFolderAndKeepsTheRecord(t *testing.T) {
	t.Parallel()
	const runs, noise = 12, "head -c 900000 /dev/urandom"
	app := apptest.Started(t, "head")
	agent := app.Agent("claude")
	oldest := agent.Run(noise)
	for range runs - 2 {
		agent.Run(noise)
	}
	app.Eventually("the output is in the database", func() bool {
		spooled, _ := os.ReadDir(app.Data + "/output")
		return len(spooled) == 0
	})
	if size := folderSize(app.Data); size < 9<<20 {
		t.Fatalf("the output takes only %d bytes", size)
	}
	changeSettings(app, func(s *api.Settings) { s.RunOutputMiB, s.TotalOutputMiB = 1, 2 })
	newest := agent.Run(noise)
	app.Eventually("the folder has shrunk", func() bool { return folderSize(app.Data) < 3<<20 })

	expectText(t, app.MustCLI("log", oldest.RunID), "was removed", "limit")
	if kept := app.MustCLI("log", newest.RunID); len(kept) < 900_000/2 {
		t.Errorf("the newest output: %.200q", kept)
	}
	record := app.Runs()
	if len(record) != runs || slices.ContainsFunc(record, func(run api.Run) bool { return !run.Passed() || run.OutputBytes != 900_000 }) {
		t.Errorf("the record: %.2000v", fmt.Sprint(record))
	}
}
