package story

import (
	"os"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// confinedWithWork starts an app with the sandbox on, in a project with a commit, a branch and an ignored file.
func confinedWithWork(t *testing.T) *apptest.App {
	app := apptest.New(t)
	app.Write("src/main.txt", "one\n")
	app.Write(".gitignore", ".env\n")
	app.Write(".env", "KEY=1\n")
	app.Git("add", ".")
	app.Git("commit", "-m", "Unpushed")
	app.Git("branch", "topic")
	app.Start()
	app.Confine()
	return app
}

func undo(t *testing.T, app *apptest.App, args ...string) (undone api.Undone) {
	t.Helper()
	apptest.Must(t, api.Unmarshal([]byte(app.MustCLI(append([]string{"undo", "--json"}, args...)...)), &undone))
	return undone
}

func TestAConfinedRunIsUndoneFromTheCommandLine(t *testing.T) {
	t.Parallel()
	app := confinedWithWork(t)
	agent, refs := app.Agent("agent"), app.Git("for-each-ref")
	if result := agent.Run("git status"); result.Code() != 0 || result.Changed != nil {
		t.Fatalf("got %+v", result)
	}
	result := agent.Run("rm -rf src .env .git; echo new > new.txt")
	if result.Changed == nil || !slices.Equal((*result.Changed)[:3], []string{".env", "new.txt", "src/main.txt"}) {
		t.Fatalf("got %+v", result)
	}
	app.Write("new.txt", "the owner's\n")

	// With the app gone, the command opens the snapshots itself.
	app.Stop()
	first := undo(t, app, result.RunID)
	if !slices.Equal(first.Left, []string{"new.txt"}) || !slices.Contains(first.Restored, ".git/refs/heads/topic") {
		t.Fatalf("got %+v", first)
	}
	app.Git("fsck")
	if got := app.Read(".env") + app.Read("src/main.txt") + app.Git("for-each-ref"); got != "KEY=1\none\n"+refs {
		t.Errorf("got %q", got)
	}
	forced := undo(t, app, result.RunID, "--force")
	if app.Exists("new.txt") {
		t.Errorf("got %+v", forced)
	}
	if out := app.MustCLI("undo", forced.UndoID); !strings.Contains(out, "restored  new.txt") || app.Read("new.txt") != "the owner's\n" {
		t.Errorf("got %q", out)
	}
}

func TestAConfinedRunThatCannotBeSnapshottedAsks(t *testing.T) {
	t.Parallel()
	app := confinedWithWork(t)
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.SnapshotsMiB = 1
	apptest.Do(app, api.SaveSettings, settings)
	app.Write("large", strings.Repeat("x", 2<<20))

	if checked := app.CLI("check", "rm src/main.txt").Stdout; !strings.HasPrefix(checked, "ask") || !strings.Contains(checked, "could not be undone") {
		t.Errorf("check does not foresee the question: %s", checked)
	}
	agent := app.Agent("agent")
	asked := agent.Ask("rm src/main.txt")
	request := app.Pending()[0]
	if !strings.Contains(request.Verdict.Reason, "could not be undone") || !strings.Contains(request.Verdict.Reason, "1 MiB") || !app.Exists("src/main.txt") {
		t.Fatalf("got %+v", request)
	}
	app.Answer(request.ID, api.AnswerOnce)
	if result := agent.Read(asked.RunID); result.Code() != 0 || result.Sandbox != api.ConfinedInside {
		t.Fatalf("got %+v", result)
	}
	if outcome := app.CLI("undo", asked.RunID); outcome.Code != 1 || !strings.Contains(outcome.Stderr, "cannot be undone") {
		t.Errorf("got %+v", outcome)
	}

	apptest.Must(t, os.Remove(app.Path("large")))
	if result := agent.Run("touch made"); result.Changed == nil {
		t.Errorf("got %+v", result)
	}
}

func TestAConfinedRunCutShortByACrashIsUndone(t *testing.T) {
	t.Parallel()
	app := confinedWithWork(t)
	result := app.Agent("agent").Call("run_command", apptest.Args{"command": "rm .env; sleep 600", "wait_seconds": 0})
	app.Eventually("the file is deleted", func() bool { return !app.Exists(".env") })
	app.Kill()
	app.Start()
	if undone := undo(t, app, result.RunID); !slices.Equal(undone.Restored, []string{".env"}) || app.Read(".env") != "KEY=1\n" {
		t.Errorf("got %+v", undone)
	}
}

func TestARunOutsideTheSandboxHasNothingToUndo(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "touch made")
	result := app.Agent("agent").Run("touch made")
	outcome := app.CLI("undo", result.RunID)
	if outcome.Code != 1 || !strings.Contains(outcome.Stderr, "did not run in the sandbox") || !app.Exists("made") || result.Changed != nil {
		t.Errorf("got %+v after %+v", outcome, result)
	}
}

func TestSettingsWithoutTheSnapshotLimitKeepIt(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.SnapshotsMiB = 700
	apptest.Do(app, api.SaveSettings, settings)
	settings.SnapshotsMiB = 0
	if saved := apptest.Do(app, api.SaveSettings, settings); saved.SnapshotsMiB != 700 {
		t.Errorf("the limit became %d", saved.SnapshotsMiB)
	}
	settings.SnapshotsMiB = -1
	if _, err := apptest.Try(app, api.SaveSettings, settings); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("got %v", err)
	}
}
