package proof

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/coretest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a live project whose checks are recorded as the gate records them, but run nothing.
type fixture struct {
	*coretest.Rig
	proof *Proof
	trees *trees
}

func newFixture(t testing.TB) fixture {
	f := fixture{Rig: coretest.New(t, true)}
	f.proof = New(Parts{DB: f.DB, Bus: f.Bus, Projects: f.Projects, Masker: f.Masker})
	f.Open(f.proof.Open)
	f.trees, _ = f.proof.treesOf(f.Project.Root)
	return f
}

func (f fixture) begin(root string) (end func(code int)) { return f.BeginCheck(f.proof, root) }

func (f fixture) ran(root string, code int) { f.begin(root)(code) }

func (f fixture) now() *Checker {
	checker, err := f.proof.Now(f.Context(), f.Project)
	f.Must(err)
	return checker
}

// reads holds that the check's chip in a root is in that state.
func (f fixture) reads(root string, want api.CheckState) api.Check {
	f.Helper()
	check, _, err := f.now().Check("test", "", root)
	if err != nil || check.State != want {
		f.Fatalf("want %s, got %+v, %v", want, check, err)
	}
	return check
}

func TestFailureThatLeavesAFileOutlastsTheFile(t *testing.T) {
	f := newFixture(t)
	root := f.Project.Root
	f.Write("main.go", "one")
	f.ran(root, 0)
	end := f.begin(root)
	f.Write("core.dump", "")
	end(1)
	f.reads(root, api.CheckFailed)
	f.Must(os.Remove(filepath.Join(root, "core.dump")))
	f.reads(root, api.CheckFailed)
	f.ran(root, 0)
	f.reads(root, api.CheckPassed)
}

func TestFailureUnderAnEditTakesThePassAndBlamesNoLaterCode(t *testing.T) {
	f := newFixture(t)
	root := f.Project.Root
	f.Write("main.go", "one")
	f.ran(root, 0)
	end := f.begin(root)
	f.Write("main.go", "mended")
	end(1)
	f.reads(root, api.CheckStale)
	f.Write("main.go", "one")
	if check := f.reads(root, api.CheckFailed); !slices.Equal(check.Changed, []string{"main.go"}) {
		t.Errorf("%+v", check)
	}
}

func TestRunningChipShowsAWriteThatChangedNothing(t *testing.T) {
	f := newFixture(t)
	root := f.Project.Root
	f.Write("main.go", "one")
	end := f.begin(root)
	f.Write("scratch.tmp", "")
	f.Must(os.Remove(filepath.Join(root, "scratch.tmp")))
	if check := f.reads(root, api.CheckRunning); check.Reason != "" {
		t.Errorf("a temporary file spoils the run: %+v", check)
	}
	f.Write("main.go", "one")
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
	main := f.Project.Root
	for _, root := range []string{main, first, second} {
		f.Write(filepath.Join(root, "main.go"), "the same everywhere")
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
	f.Bus = &events.Bus{}
	f.trees.Bus = f.Bus
	for i := range 20 {
		card := fmt.Sprint("c", i)
		roots[card] = t.TempDir()
	}
	f.ran(f.Project.Root, 0)
	followed := func() map[*followedTree]bool {
		_, err := f.now().Chips(roots, strings.ToLower)
		f.Must(err)
		f.trees.mu.Lock()
		defer f.trees.mu.Unlock()
		all := map[*followedTree]bool{}
		for _, tree := range f.trees.followed {
			all[tree] = true
		}
		return all
	}
	reader := f.Bus.Subscribe()
	defer reader.Close()
	before := followed()
	for tree := range followed() {
		if !before[tree] || len(before) != 21 {
			t.Fatalf("%s was followed anew, beside %d others", tree.root, len(before))
		}
	}

	// An event of another kind marks the end of what asking for the chips has brought.
	f.Bus.Changed("", api.TopicGuards)
	for marked := false; !marked; {
		batch, err := reader.Next(t.Context())
		f.Must(err)
		for _, event := range batch {
			if event.Topic == api.TopicChecks {
				t.Fatal("asking for the chips tells the screens to ask again")
			}
			marked = marked || event.Topic == api.TopicGuards
		}
	}
	f.Tells(api.TopicChecks, func() { f.Write(filepath.Join(roots["c0"], "new.go"), "") })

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
		f.Write("backlog/config.yml", config)
		for _, name := range []string{"queue.go", "config.yml", "docs/api.md", "tasks/send.py", "tasks/task-1 - A.md"} {
			f.ran(f.Project.Root, 0)
			f.Write("backlog/"+name, config+"# "+strings.ToUpper(name))
			if slices.Contains(code, name) {
				f.reads(f.Project.Root, api.CheckStale)
			} else {
				f.reads(f.Project.Root, api.CheckPassed)
			}
		}
	}
}

func TestStoredFileListsAreBounded(t *testing.T) {
	f := newFixture(t)
	var sums []string
	for i := range 20 {
		f.Write("main.go", fmt.Sprint(i))
		sum, err := f.trees.fingerprint(t.Context(), f.Project.Root, coretest.Check)
		f.Must(err)
		sums = append(sums, sum)
	}
	if kept := slices.DeleteFunc(slices.Clone(sums), func(sum string) bool { return f.trees.stored("test", sum) == nil }); !slices.Equal(kept, sums[12:]) {
		t.Fatalf("%d lists are kept, want the last 8", len(kept))
	}
}
