package workspace

import (
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/actions"
	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/scratchtest"
	"runboard/backend/policy"
	"runboard/backend/store"
)

type fixture struct {
	*Project
	t         testing.TB
	workspace *Workspace
	database  string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t testing.TB) fixture {
	f := fixture{t: t, database: filepath.Join(t.TempDir(), "runboard.db")}
	db, err := store.Open(f.database)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	root := filepath.Join(t.TempDir(), "shop")
	must(t, os.MkdirAll(filepath.Join(root, ".agent"), 0o755))
	f.workspace = New(db, &events.Bus{}, false)
	f.Project, err = f.workspace.Open(root)
	must(t, err)
	return f
}

// pull changes a file from outside the app.
func (f fixture) pull(file, text string) {
	must(f.t, os.WriteFile(filepath.Join(f.Root, file), []byte(text), 0o644))
	f.reload()
}

func (f fixture) files() map[string]string {
	contents := map[string]string{}
	must(f.t, filepath.WalkDir(f.Root, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path)
		contents[path] = string(text)
		return err
	}))
	return contents
}

func (f fixture) verdict(line string) api.Outcome {
	return f.Policy().Set.Decide(line, policy.Scope{Root: f.Root}).Verdict.Verdict
}

func (f fixture) saveRule(rule api.Rule) error {
	_, err := f.SaveRules("owner", "", []api.Rule{rule}, false)
	return err
}

func (f fixture) sql(statements string) {
	db, err := sql.Open("sqlite", f.database)
	must(f.t, err)
	f.t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(statements)
	must(f.t, err)
}

func idsOf(changes []api.Change) (ids []string) {
	for _, change := range changes {
		ids = append(ids, change.ID)
	}
	return ids
}

func (f fixture) everySave() map[string]func() error {
	lint, first := api.Action{Name: "lint", Command: "make lint"}, f.Policy().entries[0].ID
	return map[string]func() error{
		"save a rule":   func() error { return f.saveRule(api.Rule{Pattern: "make"}) },
		"delete a rule": func() error { return f.DeleteRule("owner", first) },
		"make a rule private": func() error {
			_, err := f.SaveRules("owner", first, []api.Rule{{Pattern: "make"}}, true)
			return err
		},
		"save an action":   func() error { return f.SaveActions("owner", "", lint) },
		"delete an action": func() error { return f.DeleteAction("owner", "test") },
		"set up": func() error {
			_, err := f.Init("owner", api.InitInput{Actions: []api.Action{lint}, Rules: []api.Rule{{Pattern: "make"}}})
			return err
		},
	}
}

func newSetUpFixture(t *testing.T) fixture {
	f := newFixture(t)
	_, err := f.Init("owner", api.InitInput{
		Actions: []api.Action{{Name: "test", Command: "make test"}},
		Rules:   []api.Rule{{Pattern: "ls"}, {Pattern: "rm", Decision: api.DecisionDeny}},
	})
	must(t, err)
	return f
}

func TestARefusedSaveChangesNothing(t *testing.T) {
	for fault, statements := range map[string]string{
		"locked":         "BEGIN IMMEDIATE",
		"cannot be used": "CREATE TRIGGER refuse BEFORE INSERT ON history BEGIN SELECT RAISE(FAIL, 'no room'); END",
	} {
		for name := range newSetUpFixture(t).everySave() {
			t.Run(fault+"/"+name, func(t *testing.T) {
				t.Parallel()
				f := newSetUpFixture(t)
				before := f.files()
				f.sql(statements)
				if err := f.everySave()[name](); err == nil || !strings.Contains(err.Error(), fault) {
					t.Errorf("got %v", err)
				}
				if after := f.files(); !maps.Equal(after, before) {
					t.Errorf("the files became %v", after)
				}
				if f.verdict("ls") != api.OutcomeRun || f.verdict("make") != api.OutcomeAsk || len(f.Review(true).Changes) > 0 {
					t.Errorf("in force: %+v", f.Policy().Rules)
				}
			})
		}
	}
}

func TestAFileThatWasWrittenIsPutBackWhenALaterStepFails(t *testing.T) {
	for _, f := range []fixture{newSetUpFixture(t), newFixture(t)} {
		f.pull(allowlist.File, "[oops")
		before := f.files()
		_, err := f.Init("owner", api.InitInput{Actions: []api.Action{{Name: "lint", Command: "make lint"}}, Rules: []api.Rule{{Pattern: "make"}}})
		if _, saved := f.Policy().Action("lint"); err == nil || saved || !maps.Equal(f.files(), before) {
			t.Errorf("got %v, and the files %v", err, f.files())
		}
	}
}

func TestAMovedFolderIsNotMadeAgain(t *testing.T) {
	f := newSetUpFixture(t)
	saves := f.everySave()
	must(t, os.Rename(f.Root, f.Root+"-moved"))
	saves["an agent's call"] = func() error {
		_, err := f.workspace.Resolve(f.Root, "")
		return err
	}
	for name, save := range saves {
		if err := save(); err == nil || !strings.Contains(err.Error(), "is gone") {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := os.Stat(f.Root); err == nil {
		t.Error("the old folder is back")
	}
	if summary := f.Summary(); !summary.Missing || summary.Changes > 0 {
		t.Errorf("got %+v", summary)
	}
	must(t, os.Rename(f.Root+"-moved", f.Root))
	if f.verdict("ls") != api.OutcomeRun || len(f.Review(true).Changes) > 0 {
		t.Error("what was accepted did not come back with the folder")
	}
}

func TestAProjectIsNamedFromHome(t *testing.T) {
	f := newFixture(t)
	scratchtest.SetHome(t, filepath.Dir(f.Root))
	opened, err := f.workspace.Open("~/shop")
	must(t, err)
	target, err := f.workspace.Resolve("~/shop/", "")
	if opened != f.Project || target.Project != f.Project || ExpandHome("~shop") != "~shop" {
		t.Errorf("opened %s; resolved %+v, %v", opened.Root, target, err)
	}
}

func TestSavingAPulledActionDoesNotAcceptIt(t *testing.T) {
	f := newSetUpFixture(t)
	f.pull(actions.File, `[{"name": "test", "command": "make test"}, {"name": "ship", "command": "make ship", "toolbar": true}]`)
	for _, edited := range []api.Action{{Name: "ship", Command: "make ship"}, {Name: "ship", Command: "make ship", TimeoutSeconds: 9}} {
		must(t, f.SaveActions("owner", "ship", edited))
		if entry, _ := f.Policy().Action("ship"); entry.Accepted || entry.Action.Toolbar || len(f.Review(false).Changes) != 1 {
			t.Errorf("got %+v", entry)
		}
	}
	must(t, f.SaveActions("owner", "test", api.Action{Name: "test", Command: "make check"}))
	if entry, _ := f.Policy().Action("test"); !entry.Accepted {
		t.Error("the owner's edit of an accepted action waits")
	}
}

func TestADeclinedChangeIsRememberedByContent(t *testing.T) {
	f := newSetUpFixture(t)
	original := f.files()[filepath.Join(f.Root, allowlist.File)]
	const pulled = `[{"pattern": "ls"}, {"pattern": "curl"}]`
	f.pull(allowlist.File, pulled)
	must(t, f.Decline("owner", idsOf(f.Review(false).Changes)))

	f.pull(allowlist.File, original)
	if review := f.Review(false); len(review.Changes)+len(review.Declined) > 0 {
		t.Errorf("on another branch: %+v", review)
	}
	f.pull(allowlist.File, pulled)
	list, err := f.RuleList()
	must(t, err)
	for _, entry := range list.Rules {
		if entry.Declined != (entry.Rule.Pattern != "ls") {
			t.Errorf("listed %+v", entry)
		}
	}
	if review := f.Review(false); f.Summary().Changes > 0 || len(review.Declined) != 2 || f.verdict("curl") != api.OutcomeAsk || f.verdict("rm") != api.OutcomeDeny {
		t.Fatalf("back on the branch: %+v", review)
	}

	f.pull(allowlist.File, `[{"pattern": "ls"}, {"pattern": "curl", "writes": true}]`)
	review := f.Review(false)
	if len(review.Changes) != 1 || len(review.Declined) != 1 {
		t.Fatalf("an edited rule is not a new change: %+v", review)
	}
	must(t, f.Accept("owner", idsOf(review.Declined)))
	if f.verdict("rm") != api.OutcomeAsk || f.verdict("curl") != api.OutcomeAsk {
		t.Error("accepting the declined removal did something else")
	}
	if err := f.Decline("owner", idsOf(review.Declined)); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("declining what is gone: %v", err)
	}
}

func manyRules(count int, decision api.Decision) (rules []api.Rule) {
	for i := range count {
		rules = append(rules, api.Rule{Pattern: fmt.Sprint("tool", i), Decision: decision})
	}
	return rules
}

// Allocations stand in for time, as they do not depend on the machine's load.
func TestTheWorkOfSavingRulesGrowsWithTheirNumber(t *testing.T) {
	work := func(count int) float64 {
		return testing.AllocsPerRun(1, func() {
			_, err := newFixture(t).Init("owner", api.InitInput{Rules: manyRules(count, api.DecisionAllow)})
			must(t, err)
		})
	}
	if few, many := work(200), work(800); many > 5*few {
		t.Errorf("four times the rules took %.1f times the allocations", many/few)
	}
}

func BenchmarkRules(b *testing.B) {
	for _, count := range []int{5000, 20000} {
		allows, err := api.Marshal(manyRules(count, api.DecisionAllow))
		must(b, err)
		b.Run(fmt.Sprint("save/", count), func(b *testing.B) {
			for b.Loop() {
				_, err := newFixture(b).Init("owner", api.InitInput{Rules: manyRules(count, api.DecisionAllow)})
				must(b, err)
			}
		})
		b.Run(fmt.Sprint("accept/", count), func(b *testing.B) {
			for b.Loop() {
				f := newFixture(b)
				f.pull(allowlist.File, string(allows))
				must(b, f.Accept("owner", idsOf(f.Review(false).Changes)))
			}
		})
	}
}
