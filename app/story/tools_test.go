package story

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func saying(words string) string { return "#!/bin/sh\necho " + words + "\n" }

// withTools is a project whose virtualenv has a program that the system lacks, and one that poses as the system's.
func withTools(t *testing.T, allowed ...string) *apptest.App {
	app := apptest.Started(t, allowed...)
	app.Write(".venv/pyvenv.cfg", "home = /usr/bin\n")
	app.Write(".venv/bin/shoptest", saying("tested"))
	app.Write(".venv/bin/uname", saying("posing"))
	app.Write("web/node_modules/.bin/shoplint", saying("linted"))
	return app
}

func TestAProjectsProgramNeverPassesUnderARuleForTheSystems(t *testing.T) {
	t.Parallel()
	app := withTools(t, "uname", "shoptest")
	app.AddAction(api.Action{Name: "test", Command: "shoptest; uname"})
	agent := app.Agent("claude")
	if got := agent.Run("uname"); got.Code() != 0 || strings.Contains(got.Stdout, "posing") {
		t.Errorf("a covered line: %+v", got)
	}
	if got := app.CLI("run", "test"); !strings.HasPrefix(got.Stdout, "tested\n") || strings.Contains(got.Stdout, "posing") {
		t.Errorf("an action, before the owner allowed the tools: %+v", got)
	}
	asked := agent.Ask("shoptest")
	if asked.Status != api.StatusPending || !strings.Contains(app.Pending()[0].Verdict.Reason, ".venv/bin/shoptest") {
		t.Fatalf("a rule that gives only the name: %+v", asked)
	}
	app.Answer(asked.RequestID, api.AnswerAlways)
	for _, got := range []apptest.Result{agent.Read(asked.RunID), agent.Run("shoptest")} {
		if got.Stdout != "tested\n" {
			t.Errorf("once approved: %+v", got)
		}
	}

	if listed := app.MustCLI("tools", "allow"); !strings.Contains(listed, ".venv/bin") {
		t.Errorf("tools printed %q", listed)
	}
	if got := app.CLI("run", "test"); got.Stdout != "tested\nposing\n" {
		t.Errorf("an action, once allowed: %+v", got)
	}
	if got := agent.Ask("uname"); got.Status != api.StatusPending {
		t.Errorf("a covered line, once allowed: %+v", got)
	}
}

func TestAlwaysHoldsForAProjectsProgramThatNoRuleNames(t *testing.T) {
	t.Parallel()
	app := withTools(t)
	agent := app.Agent("claude")
	asked := agent.Ask("shoptest")
	if offer := app.Pending()[0].Verdict.Offer; len(offer) > 0 {
		t.Errorf("a rule is offered that would not cover it: %+v", offer)
	}
	app.Answer(asked.RequestID, api.AnswerAlways)
	agent.Read(asked.RunID)
	if again := agent.Ask("shoptest"); again.Status == api.StatusPending {
		t.Errorf("it asked again: %+v", again)
	}
}

func TestAProjectFolderOnTheOwnersPathPosesAsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("bin/uname", saying("posing"))
	app.Write("bin/shoptest", saying("tested"))
	profile := filepath.Join(app.Home, ".profile")
	app.Write(profile, app.Read(profile)+"PATH="+app.Path("bin")+":$PATH\n")
	app.Start()
	app.Allow("uname", "shoptest")
	agent := app.Agent("claude")
	if posing, own := agent.Ask("uname"), agent.Run("shoptest"); posing.Status != api.StatusPending || own.Stdout != "tested\n" {
		t.Errorf("%+v, %+v", posing, own)
	}
}

func TestConfinedRunsFindTheToolsOfTheirFolder(t *testing.T) {
	t.Parallel()
	app := withTools(t, "uname")
	app.Confine()
	app.Write(filepath.Join(app.Home, ".nvm/versions/node/v20.1.0/bin/node"), saying("twenty"))
	app.Write("web/.nvmrc", "20\n")
	for _, test := range []struct{ dir, line, want string }{
		{".", "uname", "posing\n"},
		{".", `shoptest; echo "$VIRTUAL_ENV"; command -v shoplint || true`, "tested\n" + app.Path(".venv") + "\n"},
		{".", "cd web && shoplint", "linted\n"},
		{"web", "shoplint; shoptest; node", "linted\ntested\ntwenty\n"},
	} {
		if got := execIn(app, test.dir, test.line); got != (apptest.Outcome{Stdout: test.want}) {
			t.Errorf("%q in %s: %#v", test.line, test.dir, got)
		}
	}
	last := filepath.Join(app.Dir, "last")
	if got := execIn(app, ".", "--last-dir", last, `cd "$(echo web)"`); got != (apptest.Outcome{}) || app.Read(last) != app.Path("web")+"\n" {
		t.Errorf("the last folder of a confined run: %#v, %q", got, app.Read(last))
	}

	_, wait := startExec(app, ".", "--needs", "outside", "uname")
	app.Answer(app.WaitingRequest().ID, api.AnswerOnce)
	if got := wait(); got.Code != 0 || strings.Contains(got.Stdout, "posing") {
		t.Errorf("a line that left the sandbox: %+v", got)
	}
}

func TestRunsLoadWhatTheOwnerAllowedInDirenvAndMise(t *testing.T) {
	t.Parallel()
	for _, manager := range []struct{ name, file, content, allow string }{
		{"direnv", ".envrc", "export SHOP=open\nPATH_add scripts\n", "allow"},
		{"mise", "mise.toml", "[env]\nSHOP = 'open'\n_.path = ['./scripts']\n", "trust"},
	} {
		t.Run(manager.name, func(t *testing.T) {
			t.Parallel()
			program, err := exec.LookPath(manager.name)
			if err != nil {
				t.Skip(manager.name + " is not installed")
			}
			app := apptest.New(t)
			app.Env = append(app.Env, "MISE_OFFLINE=1")
			app.Start()
			app.Write(manager.file, manager.content)
			app.Write("scripts/greet", saying("$SHOP"))
			app.Git("add", ".")
			app.Git("commit", "-qm", "Add tools")
			tree := filepath.Join(app.Dir, "tree")
			app.Git("worktree", "add", "-q", tree)
			app.AddAction(api.Action{Name: "greet", Command: "greet"})
			if got := execIn(app, ".", "greet"); got.Code != 127 || !strings.Contains(got.Stderr, manager.name+" did not load") {
				t.Errorf("before the owner allowed it: %+v", got)
			}
			allow := exec.Command(program, manager.allow)
			allow.Dir, allow.Env = app.Project, app.Env
			if got := app.Run(allow); got.Code != 0 {
				t.Fatal(got)
			}
			if got := execIn(app, ".", "greet"); got != (apptest.Outcome{Stdout: "open\n"}) {
				t.Errorf("an action: %+v", got)
			}
			app.Confine()
			for _, root := range []string{app.Project, tree} {
				if got := execIn(app, root, "greet; command -v greet"); got != (apptest.Outcome{Stdout: "open\n" + root + "/scripts/greet\n"}) {
					t.Errorf("confined in %s: %+v", root, got)
				}
			}
		})
	}
}

func TestACheckCountsOnlyFromItsOwnFolder(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "ls")
	app.Write("web/page", "")
	apptest.Must(t, os.Symlink(app.Home, app.Path("away")))
	app.AddAction(api.Action{Name: "all", Command: "ls"})
	app.AddAction(api.Action{Name: "web", Command: "cd web && ls page"})
	agent := app.Agent("claude")
	for _, test := range []struct{ cwd, line, action string }{
		{".", "ls", "all"}, {"web", "ls", ""}, {"web", "cd .. && ls", "all"}, {app.Path("web"), "ls page", "web"}, {".", "ls page", ""},
	} {
		got := agent.Call("run_command", apptest.Args{"command": test.line, "cwd": test.cwd})
		if run := app.Runs()[0]; got.Status != api.StatusFinished || run.Action != test.action {
			t.Errorf("%q in %s counted as %q: %+v", test.line, test.cwd, run.Action, got)
		}
	}
	for _, cwd := range []string{"..", "away", "web/page", "missing"} {
		if got := agent.Call("run_command", apptest.Args{"command": "ls", "cwd": cwd}); got.Status != api.StatusInvalid {
			t.Errorf("cwd %s: %+v", cwd, got)
		}
	}
}
