package story

import (
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"runboard/app/apptest"
	"runboard/backend/api"
)

const waitScript = "#!/bin/sh\nwhile [ ! -e go ]; do sleep 0.05; done\n"

// treeScript leaves three processes, one of them in a session of its own, and writes their ids.
const treeScript = `#!/bin/sh
echo started
sleep 600 & child=$!
setsid sleep 600 & escaped=$!
echo $$ $child $escaped > "$1.tmp"; mv "$1.tmp" "$1"
wait
`

func startedWithTree(t *testing.T) *apptest.App {
	app := apptest.New(t)
	app.Write("tree.sh", treeScript)
	app.Write("wait.sh", waitScript)
	app.Start()
	app.Allow("./tree.sh", "./wait.sh", "cat")
	return app
}

// survivors are the processes named in a file that still run.
func survivors(app *apptest.App, file string) (alive []string) {
	for _, pid := range strings.Fields(app.Read(file)) {
		number, _ := strconv.Atoi(pid)
		status, err := (&process.Process{Pid: int32(number)}).Status()
		if err == nil && !slices.Contains(status, process.Zombie) {
			alive = append(alive, pid)
		}
	}
	return alive
}

func awaitTree(app *apptest.App, file string) {
	app.T.Helper()
	app.Eventually("the tree is up", func() bool { return len(survivors(app, file)) == 3 })
}

func TestEveryWayOfEndingARunEndsItsTree(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	agent := app.Agent("claude")
	expectGone := func(file string, status api.RunStatus) {
		t.Helper()
		app.Eventually("the run has ended", func() bool { return !app.Runs()[0].Status.Open() })
		if run, alive := app.Runs()[0], survivors(app, file); run.Status != status || len(alive) > 0 {
			t.Errorf("%s: %s, and %v still run", file, run.Status, alive)
		}
	}

	running := agent.Ask("./tree.sh stop | cat")
	awaitTree(app, "stop")
	if got := agent.Call("stop_run", apptest.Args{"run_id": running.RunID}); got.Status != api.StatusStopped {
		t.Errorf("stop_run: %+v", got)
	}
	expectGone("stop", api.StatusStopped)

	agent.Call("run_command", apptest.Args{"command": "./tree.sh timeout", "timeout_seconds": 1})
	expectGone("timeout", api.StatusTimedOut)

	for _, revision := range []string{"2026-07-28", "2025-06-18"} {
		ctx, cancel := context.WithCancel(t.Context())
		caller := app.AgentSpeaking("claude", revision)
		go func() {
			_, _ = caller.Try(ctx, "run_command", apptest.Args{"command": "./tree.sh " + revision}, new(any))
		}()
		awaitTree(app, revision)
		cancel()
		expectGone(revision, api.StatusStopped)
	}

	agent.Ask("./tree.sh quit")
	awaitTree(app, "quit")
	if asked := app.CLI("quit"); asked.Code != 1 || !strings.Contains(asked.Stderr, "1 run is open") {
		t.Errorf("quit while a run is open: %+v", asked)
	}
	app.Stop()
	if alive := survivors(app, "quit"); len(alive) > 0 {
		t.Errorf("%v outlived the app", alive)
	}
}

func TestNothingOutlivesTheStartAfterACrash(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	stranger := exec.Command("sleep", "600")
	apptest.Must(t, stranger.Start())
	defer func() { _, _ = stranger.Process.Kill(), stranger.Wait() }()
	app.Write("stranger", strconv.Itoa(stranger.Process.Pid))

	running := app.Agent("claude").Ask("./tree.sh crash")
	awaitTree(app, "crash")
	app.Eventually("the output is on disk", func() bool {
		return exec.Command("grep", "-rq", "started", app.Data+"/output").Run() == nil
	})
	app.Kill()
	app.Start()
	got := app.Agent("claude").Read(running.RunID)
	if got.Status != api.StatusInterrupted || got.Stdout != "started\n" || len(survivors(app, "crash")) > 0 || len(survivors(app, "stranger")) != 1 {
		t.Errorf("%+v; still running: %v", got, survivors(app, "crash"))
	}
}

func TestNothingHangsOnAPromptOrABackgroundChild(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("prompt.sh", "#!/bin/sh\nread answer || echo no stdin\n(: </dev/tty) 2>/dev/null || echo no terminal\n")
	app.Write("background.sh", "#!/bin/sh\nsleep 600 &\necho $! > child\necho done\n")
	app.Start()
	app.Allow("./prompt.sh", "./background.sh", "echo", "yes")
	agent := app.Agent("claude")
	if got := agent.Run("./prompt.sh"); got.Stdout != "no stdin\nno terminal\n" {
		t.Errorf("%+v", got)
	}
	got := agent.Run("./background.sh")
	if got.Code() != 0 || got.Stdout != "done\n" || len(survivors(app, "child")) != 1 {
		t.Errorf("%+v", got)
	}
	if app.MustCLI("stop", got.RunID); len(survivors(app, "child")) > 0 {
		t.Error("stop left the background child")
	}
	if got := agent.Run(`echo "$(yes)"`); got.Code() < 1 || !strings.Contains(got.Stderr, "memory") {
		t.Errorf("a line that would exhaust memory: %+v", got)
	}
}

func TestRunsGetTheLoginShellsEnvironment(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	profile := app.Read(app.Home + "/.profile")
	app.Write(app.Home+"/tools/shipit", "#!/bin/sh\necho \"$FLAVOUR in $STARTED_IN\"\n")
	app.Write(app.Home+"/.profile", profile+"echo banner\nexport PATH=$HOME/tools:$PATH FLAVOUR=mint STARTED_IN=$PWD\n")
	app.Start()
	app.Allow("shipit")
	agent := app.Agent("claude")
	if got := agent.Run("shipit"); got.Stdout != "mint in "+app.Project+"\n" {
		t.Errorf("%+v", got)
	}
	app.Write(app.Home+"/.profile", strings.Replace(app.Read(app.Home+"/.profile"), "mint", "lime", 1))
	programs := apptest.Do(app, api.RefreshEnvironment, app.Ref()).Programs
	if got := agent.Run("shipit"); !strings.HasPrefix(got.Stdout, "lime") || programs[2] != (api.Program{Name: "shipit", Path: app.Home + "/tools/shipit"}) {
		t.Errorf("%+v, %+v", got, programs)
	}
}

func TestAServiceHasOneInstanceThatAllShare(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "dev", Service: true, Command: "echo x >> starts; echo Ready on http://localhost:5173/; exec sleep 600"})
	first := app.Agent("claude").Call("run_action", apptest.Args{"name": "dev"})
	app.Eventually("the address shows", func() bool {
		return apptest.Do(app, api.GetStatus, api.None{}).OpenRuns[0].Live.Address == "http://localhost:5173/"
	})
	second := app.Agent("codex").Call("run_action", apptest.Args{"name": "dev"})
	pressed := apptest.Do(app, api.RunAction, api.RunActionInput{Project: app.Project, Name: "dev"})
	if first.IsError || first.Status != api.StatusRunning || second.RunID != first.RunID || pressed.RunID != first.RunID || second.Address == "" {
		t.Fatalf("%+v\n%+v\n%+v", first, second, pressed)
	}
	restarted := apptest.Do(app, api.RestartRun, api.RunRef{RunID: first.RunID})
	app.Eventually("it has started again", func() bool { return app.Read("starts") == "x\nx\n" })
	if runs := app.Runs(); runs[0].RunID != restarted.RunID || runs[0].Client != "owner (command line)" || runs[1].Status != api.StatusStopped {
		t.Errorf("%+v", runs)
	}
}

func TestRunsPastTheLimitQueueUpToTheirOwnLimit(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.MaxRuns = 1
	apptest.Do(app, api.SaveSettings, settings)
	agent := app.Agent("claude")
	agent.Ask("./wait.sh")
	stopped, denied := agent.Ask("./tree.sh stopped"), agent.Ask("./tree.sh denied")
	var last apptest.Result
	for range 254 {
		if last = agent.Ask("cat"); last.Status != api.StatusQueued || last.IsError {
			t.Fatalf("%+v", last)
		}
	}
	if got := agent.Ask("cat"); !got.IsError || !strings.Contains(got.Error, "256") {
		t.Errorf("past the limit: %+v", got)
	}
	app.MustCLI("stop", stopped.RunID)
	apptest.Do(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Rule: api.Rule{Pattern: "./tree.sh", Decision: api.DecisionDeny}})
	app.Write("go", "")
	if got := agent.Read(last.RunID); got.Code() != 0 || agent.Read(denied.RunID).Status != api.StatusDenied || app.Exists("stopped") || app.Exists("denied") {
		t.Errorf("%+v", got)
	}
}
