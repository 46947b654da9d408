package kanban

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/events"
	"runboard/backend/store"
)

// begin records a run of the test action as the gate does, and gives the function that ends it with an exit code.
func (f fixture) begin(root string) (id string, end func(code int)) {
	tree := func() string {
		sum, err := f.gate.Hooks.Fingerprint(f.Context(), f.project, root, testAction)
		f.must(err)
		return sum
	}
	run := store.Run{Tree: tree(), Definition: workspace.DefinitionHash(testAction), Run: api.Run{
		RunID: rand.Text(), Project: f.project.Root, Cwd: root, Action: "test", Status: api.StatusRunning,
	}}
	f.must(f.gate.DB.Write(func(tx *store.Tx) error { return tx.AddRun(run) }))
	f.runChanged(run)
	ended := f.gate.Hooks.Observe(f.Context(), f.project, run, testAction)
	return run.RunID, func(code int) {
		ended(f.Context())
		run.Status, run.ExitCode, run.TreeAfter = api.StatusFinished, &code, tree()
		f.must(f.gate.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(run) }))
		f.runChanged(run)
	}
}

// start records a run, and gives the function that ends it with a pass.
func (f fixture) start(root string) (id string, pass func()) {
	id, end := f.begin(root)
	return id, func() { end(0) }
}

func (f fixture) ran(root string, code int) {
	_, end := f.begin(root)
	end(code)
}

// reads holds that the test action's chip in a root is in that state.
func (f fixture) reads(root string, want api.CheckState) api.Check {
	f.Helper()
	check, err := f.checker(f.Context()).check("test", "", root)
	if err != nil || check.State != want {
		f.Fatalf("want %s, got %+v, %v", want, check, err)
	}
	return check
}

func TestFailureThatLeavesAFileOutlastsTheFile(t *testing.T) {
	f := newFixture(t)
	root := f.project.Root
	f.write("main.go", "one")
	f.ran(root, 0)
	_, end := f.begin(root)
	f.write("core.dump", "")
	end(1)
	f.reads(root, api.CheckFailed)
	f.must(os.Remove(filepath.Join(root, "core.dump")))
	f.reads(root, api.CheckFailed)
	f.ran(root, 0)
	f.reads(root, api.CheckPassed)
}

func TestFailureUnderAnEditTakesThePassAndBlamesNoLaterCode(t *testing.T) {
	f := newFixture(t)
	root := f.project.Root
	f.write("main.go", "one")
	f.ran(root, 0)
	_, end := f.begin(root)
	f.write("main.go", "mended")
	end(1)
	f.reads(root, api.CheckStale)
	f.write("main.go", "one")
	if check := f.reads(root, api.CheckFailed); !slices.Equal(check.Changed, []string{"main.go"}) {
		t.Errorf("%+v", check)
	}
}

func TestRunningChipShowsAWriteThatChangedNothing(t *testing.T) {
	f := newFixture(t)
	root := f.project.Root
	f.write("main.go", "one")
	_, end := f.begin(root)
	f.write("scratch.tmp", "")
	f.must(os.Remove(filepath.Join(root, "scratch.tmp")))
	if check := f.reads(root, api.CheckRunning); check.Reason != "" {
		t.Errorf("a temporary file spoils the run: %+v", check)
	}
	f.write("main.go", "one")
	if check := f.reads(root, api.CheckRunning); !slices.Equal(check.Changed, []string{"main.go"}) {
		t.Errorf("%+v", check)
	}
	end(0)
	if check := f.reads(root, api.CheckStale); check.Reason != writtenWhileRunning {
		t.Errorf("%+v", check)
	}
}

func TestFailureStaysInItsOwnTree(t *testing.T) {
	f, first, second := newFixture(t), t.TempDir(), t.TempDir()
	main := f.project.Root
	for _, root := range []string{main, first, second} {
		f.write(filepath.Join(root, "main.go"), "the same everywhere")
	}
	f.ran(first, 1)
	f.reads(first, api.CheckFailed)
	f.reads(second, api.CheckNever)
	f.reads(main, api.CheckNever)

	f.ran(first, 0)
	f.reads(second, api.CheckPassed)
	f.ran(first, 1)
	f.reads(second, api.CheckNever) // A pass that failed afterwards is not lent.

	f.ran(main, 0)
	f.reads(second, api.CheckPassed)
	f.reads(first, api.CheckFailed)
	f.ran(second, 1)
	f.reads(main, api.CheckPassed)
}

func TestManyWorktreesStayFollowedAndQuiet(t *testing.T) {
	f, roots := newFixture(t), map[string]string{}
	// The trees get a bus of their own, because rereading the actions' file is news of checks too.
	parts := f.gate.Parts
	parts.Bus = &events.Bus{}
	f.trees.gate = &gate.Gate{Parts: parts}
	for i := range 20 {
		card := fmt.Sprint("c", i)
		roots[card] = t.TempDir()
		f.write(".agent/board/"+card+".md", "# "+card)
	}
	f.gate.Hooks.CardRoot = func(_ *workspace.Project, card string) string { return roots[card] }
	f.ran(f.project.Root, 0)
	followed := func() map[*followedTree]bool {
		_, err := f.Checks(t.Context())
		f.must(err)
		f.trees.mu.Lock()
		defer f.trees.mu.Unlock()
		all := map[*followedTree]bool{}
		for _, tree := range f.trees.followed {
			all[tree] = true
		}
		return all
	}
	reader := parts.Bus.Subscribe()
	defer reader.Close()
	before := followed()
	for tree := range followed() {
		if !before[tree] || len(before) != 21 {
			t.Fatalf("%s was followed anew, beside %d others", tree.root, len(before))
		}
	}

	// An event of another kind marks the end of what asking for the chips has brought.
	parts.Bus.Changed("", api.TopicGuards)
	for marked := false; !marked; {
		batch, err := reader.Next(t.Context())
		f.must(err)
		for _, event := range batch {
			if event.Topic == api.TopicChecks {
				t.Fatal("asking for the chips tells the screens to ask again")
			}
			marked = marked || event.Topic == api.TopicGuards
		}
	}
	f.write(filepath.Join(roots["c0"], "new.go"), "")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if batch, err := reader.Next(ctx); err != nil || batch[0].Topic != api.TopicChecks {
		t.Fatalf("an edit in a worktree brings %+v, %v", batch, err)
	}

	clear(roots)
	if left := len(followed()); left != spareTrees+1 {
		t.Errorf("%d trees are followed after the worktrees have gone", left)
	}
}

func TestSourceFolderNamedBacklogIsCode(t *testing.T) {
	for config, code := range map[string][]string{
		"workers: 4\n":                  {"queue.go", "config.yml", "docs/api.md", "tasks/send.py"},
		"statuses: [\"To Do\", Done]\n": {"queue.go", "tasks/send.py"},
	} {
		f := newFixture(t)
		f.write("backlog/config.yml", config)
		for _, name := range []string{"queue.go", "config.yml", "docs/api.md", "tasks/send.py", "tasks/task-1 - A.md"} {
			f.ran(f.project.Root, 0)
			f.write("backlog/"+name, config+"# "+strings.ToUpper(name))
			if slices.Contains(code, name) {
				f.reads(f.project.Root, api.CheckStale)
			} else {
				f.reads(f.project.Root, api.CheckPassed)
			}
		}
	}
}
