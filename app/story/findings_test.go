package story

import (
	"os"
	"reflect"
	"slices"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// findingsApp has a check that reads each test's "needs FILE", and reports as Go would.
func findingsApp(t *testing.T) *apptest.App {
	return landingApp(t, func(a *apptest.App) {
		a.Write(".agent/actions.json", `[{"name": "test", "command": "sh check.sh"}, {"name": "install", "command": "npm ci"}]`)
		a.Write(a.Bin+"/npm", "#!/bin/sh\ntouch packages.log\n")
		a.Write("check.sh", `[ -e packages.log ] || exit 2
[ -e hang_test.go ] && exec sleep 600
for file in $(sed -n 's/.*needs //p' *_test.go); do [ -e $file ] || { echo "--- FAIL: Test$file (0s)"; exit 1; }; done
`)
		a.Write("old_test.go", "func TestOld(t *testing.T) {\n\told()\n}\n\nfunc TestSlow(t *testing.T) {\n\tslow()\n}\n")
	})
}

func findingsOf(a *apptest.App, card string) api.Findings {
	return apptest.Do(a, api.GetFindings, cardRef(a, card))
}

func runOnBase(a *apptest.App, card string, until api.BaseRunState) (run api.BaseRun) {
	a.T.Helper()
	apptest.Do(a, api.RunOnBase, api.RunOnBaseInput{Project: a.Project, Card: card})
	a.Eventually("the run on the base", func() bool {
		run = *findingsOf(a, card).BaseRun
		return run.State == until || !slices.Contains([]api.BaseRunState{api.BasePreparing, api.BaseTesting, api.BaseConfirming}, run.State)
	})
	if run.State != until {
		a.T.Fatalf("%+v", run)
	}
	return run
}

func TestFindingsNameWhatWeakensTheChecks(t *testing.T) {
	a := findingsApp(t)
	dir := workOn(a, "A")
	if found := findingsOf(a, "A"); !found.Empty || findingsOf(a, "B").Read {
		t.Errorf("%+v", found)
	}
	apptest.Must(t, os.Remove(dir+"/old_test.go"))
	a.Write(dir+"/moved_test.go", "func TestSlow(t *testing.T) {\n\tt.Skip()\n\tslow()\n}\n")
	a.Write(dir+"/check.sh", "true\n")
	a.Write(dir+"/.agent/actions.json", `[{"name": "test", "command": "true"}]`)
	a.Write(dir+"/.agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Done"}]}`)
	want := []api.Finding{
		{Kind: api.FindingDeleted, Path: "old_test.go", Line: 1, Name: "TestOld"},
		{Kind: api.FindingSkipped, Path: "moved_test.go", Line: 2, Name: "TestSlow", Detail: "t.Skip"},
		{Kind: api.FindingCheck, Path: ".agent/board.json", Detail: "which checks are required"},
		{Kind: api.FindingCheck, Path: ".agent/actions.json", Name: "test", Detail: "its definition"},
		{Kind: api.FindingCheck, Path: "check.sh", Name: "test", Detail: "the script"},
	}
	if found := findingsOf(a, "A"); !reflect.DeepEqual(found.Items, want) || found.NewTests != 0 || len(a.Runs()) > 0 {
		t.Errorf("%+v", found)
	}
}

func TestACardsTestsRunOnItsBaseAndProveNothingElse(t *testing.T) {
	a := findingsApp(t)
	dir := workOn(a, "A", "Feature")
	a.Write(dir+"/new_test.go", "func TestFeature(t *testing.T) {\n\t// needs Feature\n}\n\nfunc TestIdle(t *testing.T) {\n\tidle()\n}\n")
	run := runOnBase(a, "A", api.BaseFails)
	if !slices.Equal(run.Failed, []string{"TestFeature"}) || !slices.Equal(run.Files, []string{"new_test.go"}) || run.BareRun == "" || run.Stale {
		t.Errorf("%+v", run)
	}
	// The bare base has the very files of an untouched card, so its pass could be taken for that card's.
	for _, run := range a.Runs() {
		if run.Action != "" || run.Card != "" || run.Cwd == dir || run.Cwd == a.Project {
			t.Errorf("%+v", run)
		}
	}
	workOn(a, "B")
	if diff := apptest.Do(a, api.GetCardDiff, cardRef(a, "B")); len(diff.Missing) != 1 || diff.Missing[0].State != api.CheckNever || len(a.Runs()) != 3 {
		t.Errorf("%+v after %d runs", diff.Missing, len(a.Runs()))
	}

	a.Write(dir+"/new_test.go", "func TestIdle(t *testing.T) {\n\tidle()\n}\n")
	a.Restart()
	if run := findingsOf(a, "A").BaseRun; run.State != api.BaseFails || !run.Stale {
		t.Errorf("%+v", run)
	}
	if run := runOnBase(a, "A", api.BasePasses); run.BareRun != "" || run.Stale {
		t.Errorf("%+v", run)
	}

	a.Write(dir+"/hang_test.go", "")
	runOnBase(a, "A", api.BaseTesting)
	apptest.Do(a, api.StopRunOnBase, cardRef(a, "A"))
	if run := findingsOf(a, "A").BaseRun; run.State != api.BaseUnfinished || a.Runs()[0].Status.Open() {
		t.Errorf("%+v", run)
	}

	a.Write("old_test.go", "// needs Missing\n")
	a.Git("commit", "-qam", "Break the base")
	workOn(a, "C", "other_test.go")
	runOnBase(a, "C", api.BaseBroken)
}
