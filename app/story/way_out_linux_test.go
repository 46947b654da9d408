package story

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// ranAsOrdinaryUser runs the test again as the user nobody if this process is root, and reports whether it did.
func ranAsOrdinaryUser(t *testing.T) bool {
	const nobody = 65534
	if os.Getuid() != 0 {
		return false
	}
	dir := folderBeyondSandbox(t)
	self, err := os.Executable()
	apptest.Must(t, err)
	program := filepath.Join(dir, "story.test")
	apptest.Must(t, exec.Command("install", "-m", "755", self, program).Run())
	again := exec.Command(program, "-test.run=^"+t.Name()+"$", "-test.v")
	again.Dir, again.Env = dir, append(os.Environ(), "HOME="+dir, "TMPDIR=/tmp")
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := again.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if strings.Contains(string(output), "--- SKIP") {
		t.Skip(string(output))
	}
	return true
}

// folderBeyondSandbox makes a folder that a confined run cannot write to, unlike those in /tmp.
func folderBeyondSandbox(t *testing.T) string {
	dir, err := os.MkdirTemp("/var/tmp", "runboard-test-")
	apptest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	apptest.Must(t, os.Chmod(dir, 0o755))
	return dir
}

// withWayOut starts an app with the sandbox on and the starter rules. beyond holds its remote, and a gh that notes its calls there.
func withWayOut(t *testing.T) (app *apptest.App, beyond string) {
	app, beyond = apptest.New(t), folderBeyondSandbox(t)
	app.Git("init", "-q", "--bare", beyond+"/remote.git")
	app.Git("remote", "add", "origin", beyond+"/remote.git")
	app.Git("config", "push.default", "current")
	app.Write(beyond+"/bin/gh", "#!/bin/sh\necho \"$GH_REPO${OTHER}:$*\" >>"+beyond+"/calls\n")
	app.Write(filepath.Join(app.Home, ".profile"), "export PATH='"+beyond+"/bin:/usr/bin:/bin'\n")
	app.Start()
	app.MustCLI("init")
	app.Confine()
	return app, beyond
}

func checkLine(app *apptest.App, line string) api.Verdict {
	return apptest.Do(app, api.CheckCommand, api.CheckInput{Project: app.Project, Command: line})
}

func TestOnlyThePushLeavesTheSandbox(t *testing.T) {
	t.Parallel()
	if ranAsOrdinaryUser(t) {
		return
	}
	app, beyond := withWayOut(t)
	agent := app.Agent("claude")
	app.Allow("git push") // A rule without outside, as all of 0.1.0's are.
	app.Write("a.txt", "one\n")
	app.Git("add", "a.txt")
	const line = "git commit -m x && git push 2>&1 | tail -3"
	if verdict := checkLine(app, line); verdict.Verdict != api.OutcomeAsk || verdict.Sandbox != api.ConfinedPartly {
		t.Fatalf("%+v", verdict)
	}

	answer := agent.Go("run_command", apptest.Args{"command": line + "; touch " + beyond + "/stray"})
	request := app.WaitingRequest()
	if app.Git("status", "--porcelain", "a.txt") == "" {
		t.Error("the commit was made before the owner had answered")
	}
	app.Answer(request.ID, api.AnswerOnce)
	got := <-answer
	if !strings.Contains(got.Stdout, "[new branch]") || got.Sandbox != api.ConfinedPartly || app.Exists(beyond+"/stray") {
		t.Fatalf("%+v", got)
	}
	exits := apptest.Do(app, api.GetRun, api.RunRef{RunID: got.RunID}).Exits
	if len(exits) != 1 || exits[0].Command != "git push" || *exits[0].ExitCode != 0 || !strings.HasPrefix(exits[0].AllowedBy, "owner") {
		t.Errorf("the record has %+v", exits)
	}
	if !slices.ContainsFunc(apptest.Do(app, api.ListHistory, api.HistoryInput{}), func(entry api.HistoryEntry) bool {
		return entry.Ruling == api.RulingLetOut && entry.Subject == "git push" && entry.RunID == got.RunID
	}) {
		t.Error("the history lacks the push")
	}

	app.Answer(agent.Ask("git push origin").RequestID, api.AnswerAlways)
	for _, line := range []string{"git commit --allow-empty -m y && /usr/bin/git -C . push", "git push", "git fetch"} {
		if got := agent.Run(line); got.Code() != 0 || got.Sandbox != api.ConfinedPartly {
			t.Errorf("%s: %+v", line, got)
		}
	}
	if pushed := app.Git("--git-dir", beyond+"/remote.git", "log", "--all", "-1", "--format=%s"); pushed != "y\n" {
		t.Errorf("the remote ends with %q", pushed)
	}
}

func TestACommandInAScriptAsksWhileItWaits(t *testing.T) {
	t.Parallel()
	app, beyond := withWayOut(t)
	agent := app.Agent("claude")
	app.Write("ship.sh", "#!/bin/sh\nfor n in 1 2; do gh pr view $n; done\nGH_REPO=a/b OTHER=x gh pr merge 1\ngh auth token; echo $?\ngit push --force; echo $?\n")
	if verdict := checkLine(app, "./ship.sh"); verdict.Verdict != api.OutcomeRun || verdict.Sandbox != api.ConfinedInside {
		t.Fatalf("%+v", verdict)
	}
	answer := agent.Go("run_command", apptest.Args{"command": "./ship.sh"})
	merge := app.WaitingRequest()
	if merge.Command != "GH_REPO=a/b gh pr merge 1" || merge.ForRun == "" {
		t.Fatalf("%+v", merge)
	}
	app.Answer(merge.ID, api.AnswerAlways)
	app.Answer(app.WaitingRequest().ID, api.AnswerDeny)
	got := <-answer
	if got.Stdout != "126\n126\n" || !strings.Contains(got.Stderr, "deny rule") || got.Sandbox != api.ConfinedPartly {
		t.Errorf("%+v", got)
	}
	if calls := app.Read(beyond + "/calls"); calls != ":pr view 1\n:pr view 2\na/b:pr merge 1\n" {
		t.Errorf("gh got %q", calls)
	}
	if verdict := checkLine(app, "GH_REPO=a/b gh pr merge 2"); verdict.Verdict != api.OutcomeRun {
		t.Errorf("after Always: %+v", verdict)
	}
}

func TestAGuardAndANestedRepositoryHoldBackACoveredExit(t *testing.T) {
	t.Parallel()
	app, beyond := withWayOut(t)
	agent := app.Agent("claude")
	app.Write("look.sh", "#!/bin/sh\ngh pr view 7\n")
	app.Write(beyond+"/guard", "#!/bin/sh\nif grep -q 'pr view'; then echo Frozen; exit 1; fi\n")
	apptest.Do(app, api.SaveGuard, api.SaveGuardInput{Project: app.Project, Guard: api.Guard{Name: "freeze", Command: beyond + "/guard"}})
	if got := agent.Run("./look.sh"); got.Code() != 126 || !strings.Contains(got.Stderr, "Frozen") || app.Exists(beyond+"/calls") {
		t.Errorf("%+v", got)
	}
	answer := agent.Go("run_command", apptest.Args{"command": "git init -q nested && git -C nested fetch"})
	request := app.WaitingRequest()
	if !strings.Contains(request.Verdict.Reason, "nested repository") || request.Always != "" {
		t.Errorf("%+v", request)
	}
	app.Answer(request.ID, api.AnswerDeny)
	if got := <-answer; got.Code() != 126 || got.Sandbox != api.ConfinedInside {
		t.Errorf("%+v", got)
	}
}

func TestGitInAScriptsScratchRepositoryStaysInside(t *testing.T) {
	t.Parallel()
	app, _ := withWayOut(t)
	agent := app.Agent("claude")
	app.Write("suite.sh", `#!/bin/sh -e
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
git init -q --bare remote
git clone -q "file://$PWD/remote" clone
git -C clone -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m One
git -C clone push -q --force origin HEAD
git -C clone fetch -q
[ -z "$1" ] || git -C clone fetch "$1"
`)
	if got := agent.Run("./suite.sh"); got.Code() != 0 || got.Sandbox != api.ConfinedInside {
		t.Fatalf("%+v", got)
	}
	answer := agent.Go("run_command", apptest.Args{"command": "./suite.sh git@forge.example:shop"})
	app.Answer(app.WaitingRequest().ID, api.AnswerDeny)
	if got := <-answer; got.Code() != 126 {
		t.Errorf("%+v", got)
	}
}

func TestOutsideFromAFileWaitsForAcceptance(t *testing.T) {
	t.Parallel()
	app, beyond := withWayOut(t)
	agent := app.Agent("claude")
	app.Write("deploy.sh", "#!/bin/sh\ntouch "+beyond+"/$1\n")
	write := func(outside bool) {
		app.Write(".agent/exec-allowlist.json", []map[string]any{{"pattern": "./deploy.sh rule", "outside": outside}})
		app.Write(".agent/actions.json", map[string]any{"actions": []map[string]any{{"name": "deploy", "command": "./deploy.sh action", "outside": outside}}})
	}
	write(false)
	app.Trust()
	write(true)
	agent.Run("./deploy.sh rule")
	if agent.Call("run_action", apptest.Args{"name": "deploy", "wait_seconds": 0}).Status != api.StatusPending || app.Exists(beyond+"/rule") {
		t.Fatal("a file let a command out by itself")
	}
	app.Trust()
	if got := agent.Run("./deploy.sh action | touch " + beyond + "/filter"); app.Exists(beyond + "/filter") {
		t.Errorf("a filter left with the action: %+v", got)
	}
	for name, got := range map[string]apptest.Result{"rule": agent.Run("./deploy.sh rule"), "action": agent.Call("run_action", apptest.Args{"name": "deploy"})} {
		if got.Sandbox != api.ConfinedOutside || !app.Exists(beyond+"/"+name) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if verdict := checkLine(app, "./deploy.sh rule; ls"); verdict.Verdict != api.OutcomeAsk || verdict.Sandbox != api.ConfinedOutside {
		t.Errorf("%+v", verdict)
	}
}
