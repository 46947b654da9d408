package story

import (
	"encoding/json"
	"net"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestTheCommandLineWorksWithTheAppNotRunning(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("Makefile", "test:\n\t@echo tests pass\n\ndeploy:\n\t@echo deployed\n")
	app.MustCLI("init")
	written := app.Read(actionsFile) + app.Read(allowlistFile)
	app.Write("Makefile", app.Read("Makefile")+"lint:\n\t@true\n")
	if app.MustCLI("init"); app.Read(actionsFile)+app.Read(allowlistFile) != written || strings.Contains(written, "deploy") {
		t.Errorf("init overwrote something, or accepted deploy: %s", written)
	}
	app.Start()
	if history := apptest.Do(app, api.ListHistory, api.HistoryInput{}); len(history) != 2 || !strings.Contains(history[0].Note, "git status") {
		t.Errorf("the starter set is not one decision: %+v", history)
	}
	app.Stop()
	for command, want := range map[string]string{"git status | head -3": "run", "rm -rf x": "ask", "echo 'open": "invalid"} {
		if got := app.MustCLI("check", "--json", command); !strings.HasPrefix(got, `{"verdict":"`+want+`","reason":"`) {
			t.Errorf("check %s: %s", command, got)
		}
	}
	if got := app.CLI("run", "test"); got.Code != 0 || got.Stdout != "tests pass\n" {
		t.Errorf("run: %+v", got)
	}
	if got := app.CLI("run", "typo", "--json").Stdout; !strings.Contains(got, `"action":"typo"`) || strings.Contains(got, "0001-01-01") {
		t.Errorf("a refused run: %s", got)
	}
	if got := app.MustCLI("status", "--json"); !strings.Contains(got, `"pid":0,`) {
		t.Errorf("status: %s", got)
	}

	app.Write(actionsFile, `{"version": 2, "actions": [
		{"id": "a1", "name": "fail", "kind": "command", "argv": ["sh", "-c", "exit 7"], "inputs": []},
		{"name": "slow", "command": "sleep 600", "timeout_seconds": 1}]}`)
	if got := app.CLI("run", "fail"); got.Code != 125 || !strings.Contains(got.Stderr, "approval") {
		t.Errorf("an action that is not accepted: %+v", got)
	}
	app.MustCLI("trust", "--yes")
	for action, code := range map[string]int{"fail": 7, "slow": 124, "unknown": 125} {
		if got := app.CLI("run", action); got.Code != code {
			t.Errorf("run %s: %+v", action, got)
		}
	}
	var runs []map[string]any
	apptest.Must(t, json.Unmarshal([]byte(app.MustCLI("runs", "--json", "--limit", "5")), &runs))
	for _, key := range strings.Fields("run_id command status exit_code client card") {
		if _, ok := runs[0][key]; !ok || len(runs) != 3 {
			t.Errorf("runs lacks %s: %v", key, runs)
		}
	}
	if got := app.MustCLI("pending", "--json"); got != "[]\n" {
		t.Errorf("pending: %s", got)
	}
	if apptest.HasNoKeychain {
		if got := app.CLI("token"); got.Code != 1 || !strings.Contains(got.Stderr, "keychain") {
			t.Errorf("token with no keychain: %+v", got)
		}
	}
}

func TestWrongUsageExitsTwoAndAFailureOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for args, code := range map[string]int{
		"frobnicate": 2, "approve": 2, "runs --limit x": 2, "runs --limit 0": 2, "run test --input novalue": 2,
		"approve nothing": 1, "log nothing": 1, "stop nothing": 1, "init --project /no/such/folder": 1, "open": 1, "serve --listen 0.0.0.0:0": 1,
	} {
		if got := app.CLI(strings.Fields(args)...); got.Code != code || got.Stderr == "" {
			t.Errorf("%s: want exit %d, got %+v", args, code, got)
		}
	}
}

func TestASecondServeHandsItsProjectOver(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	other := app.NewRepository("other")
	page, _, _ := strings.Cut(app.BrowserURL, "#")
	if said := app.MustCLI("serve", "--project", other); !strings.Contains(said, page) || !strings.Contains(said, "ssh -L") {
		t.Errorf("%s", said)
	}
	if open := apptest.Do(app, api.GetStatus, api.None{}).Projects; len(open) != 2 || open[1] != other {
		t.Errorf("%v", open)
	}
}

func TestOpenDoesNotTakeALoneRunForTheApp(t *testing.T) {
	apptest.NeedsUnix(t, "signal that interrupts one process")
	t.Parallel()
	app := apptest.New(t)
	app.Write(actionsFile, `[{"name": "wait", "command": "touch started && sleep 600"}]`)
	app.MustCLI("trust", "--yes")
	run := app.Command("run", "wait")
	apptest.Must(t, run.Start())
	defer func() { _, _ = run.Process.Signal(syscall.SIGINT), run.Wait() }()
	app.Eventually("the run starts", func() bool { return app.Exists("started") })
	if got := app.CLI("open"); got.Code != 1 || !strings.Contains(got.Stderr, "`runboard run` has its data") {
		t.Errorf("%+v", got)
	}
}

func TestATakenPortIsExplainedAndAnotherIsRemembered(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	defer taken.Close()
	app := apptest.New(t)
	if got := app.CLI("serve", "--listen", taken.Addr().String()); got.Code != 1 || !strings.Contains(got.Stderr, "already in use") || !strings.Contains(got.Stderr, "--listen") {
		t.Errorf("%+v", got)
	}
	app.Start()
	app.Allow("echo")
	if _, err := apptest.Try(app, api.Listen, api.Address{Address: taken.Addr().String()}); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("moving to a taken port: %v", err)
	}
	app.URL = apptest.Do(app, api.Listen, api.Address{Address: "127.0.0.1:0"}).URL
	if got := app.Agent("claude").Run("echo moved"); got.Stdout != "moved\n" {
		t.Errorf("%+v", got)
	}
	if app.Stop(); !strings.Contains(app.MustCLI("status", "--json"), app.URL) {
		t.Error("the address was not remembered")
	}
}

func TestRunWaitsForApprovalStreamsAndStopsOnInterrupt(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	app.Write(actionsFile, `[{"name": "tree", "command": "./tree.sh pids"}]`)
	output, err := os.Create(app.Dir + "/output")
	apptest.Must(t, err)
	defer output.Close()
	run := app.Command("run", "tree")
	run.Stdout = output
	apptest.Must(t, run.Start())
	app.Answer(app.WaitingRequest().ID, api.AnswerOnce)
	app.Eventually("output streams", func() bool { return app.Read(output.Name()) == "started\n" })
	awaitTree(app, "pids")
	apptest.Must(t, run.Process.Signal(syscall.SIGINT))
	if _ = run.Wait(); run.ProcessState.ExitCode() != 125 || len(survivors(app, "pids")) > 0 {
		t.Errorf("%v, and %v still run", run.ProcessState, survivors(app, "pids"))
	}
}

func TestAnAgentsTextCannotSteerTheOwnersTerminal(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.Agent("claude").Ask("touch 'a\x1b[2K\u202e\nb'")
	if got := app.MustCLI("pending"); !strings.Contains(got, `touch 'a\x1b[2K\u202e\nb'`) {
		t.Errorf("%q", got)
	}
}

func TestStartAtLoginAndTheEditor(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write(app.Bin+"/myeditor", "#!/bin/sh\nprintf '%s|' \"$@\" > opened.tmp; mv opened.tmp opened\n")
	app.Write("pkg/cart; test.go", "")
	app.Start()
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.Editor, settings.StartAtLogin = "myeditor --goto {file}:{line}", true
	apptest.Do(app, api.SaveSettings, settings)
	entry, want := app.Home+"/.config/autostart/runboard.desktop", `"RUNBOARD_HOME=`+app.Data+`"`
	if runtime.GOOS == "darwin" {
		entry, want = app.Home+"/Library/LaunchAgents/app.runboard.plist", "<key>RUNBOARD_HOME</key><string>"+app.Data+"<"
	}
	if !strings.Contains(app.Read(entry), want) {
		t.Errorf("the autostart entry: %q", app.Read(entry))
	}
	settings.StartAtLogin = false
	if apptest.Do(app, api.SaveSettings, settings); app.Exists(entry) {
		t.Error("the autostart entry stayed")
	}

	apptest.Do(app, api.OpenInEditor, api.FileLocation{Project: app.Project, File: "cart; test.go", Line: 12})
	app.Eventually("the editor opens", func() bool { return app.Exists("opened") })
	if got := app.Read("opened"); got != "--goto|"+app.Path("pkg/cart; test.go")+":12|" {
		t.Errorf("the editor got %q", got)
	}
	if _, err := apptest.Try(app, api.OpenInEditor, api.FileLocation{Project: app.Project, File: "../home/.profile"}); err == nil {
		t.Error("a file outside the project was opened")
	}
}
