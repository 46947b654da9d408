package kanban

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/coretest"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/workspace"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is the board of a live project, whose checks are recorded as the gate records them, but run nothing.
type fixture struct {
	*coretest.Rig
	*Board
	// ownRoots are the working trees of the cards that have one.
	ownRoots map[string]string
}

func newFixture(t testing.TB) fixture {
	f := fixture{Rig: coretest.New(t, true), ownRoots: map[string]string{}}
	checks := proof.New(proof.Parts{DB: f.DB, Bus: f.Bus, Projects: f.Projects, Masker: f.Masker})
	boards := New(Parts{DB: f.DB, Bus: f.Bus, Feeds: &feed.Feeds{}, Projects: f.Projects, Masker: f.Masker, Proof: checks,
		RootFor: func(project *workspace.Project, card string) string { return cmp.Or(f.ownRoots[card], project.Root) }})
	f.Open(checks.Open, boards.Open)
	var err error
	f.Board, err = boards.Of(f.Project)
	f.Must(err)
	f.Get()
	return f
}

// start records a run of the check, and gives the function that ends it with a pass.
func (f fixture) start(root string) (pass func()) {
	end := f.BeginCheck(f.Proof, root)
	return func() { end(0) }
}

var owner = actor.Owner("owner")

func TestOutsideEditsBringEvents(t *testing.T) {
	f := newFixture(t)
	f.Tells(api.TopicBoard, func() { f.Write(".agent/board/a.md", "# A") })
	f.Tells(api.TopicBoard, func() { f.Write(".agent/specs/001-b/SPEC.md", "# B") })
	f.Tells(api.TopicQuestions, func() { f.Write(".agent/specs/001-b/SPEC.md", "# B\n## Questions\n### Q1 · open\nWhy?") })
	f.Tells(api.TopicQuestions, func() { f.Write(".agent/board/a.md", "# A\n## Questions\n### Q1 · open\nWhy?") })
	f.Tells(api.TopicBoard, func() { f.Write("backlog.config.yml", "backlog_directory: pm\n") })
	f.Tells(api.TopicBoard, func() { f.Write("pm/tasks/task-1 - C.md", "# C") })
	f.Tells(api.TopicTrust, func() { f.Write(".agent/board.json", "{") })
	f.Tells(api.TopicBoard, func() { f.Must(os.RemoveAll(filepath.Join(f.Project.Root, ".agent/board"))) })
}

func TestEditThatIsUndoneInMidRunIsSeen(t *testing.T) {
	f := newFixture(t)
	f.Write("main.go", "one")
	pass := f.start(f.Project.Root)
	f.Write("main.go", "two")
	f.Write("main.go", "one")
	pass()
	checks, err := f.Checks(t.Context())
	if check := checks.Shared["test"]; err != nil || check.State != api.CheckStale || !slices.Equal(check.Changed, []string{"main.go"}) {
		t.Fatalf("%+v, %v", check, err)
	}
	f.Tells(api.TopicChecks, func() { f.Write("deep/new.go", "") })
}

func TestCardWithItsOwnRootIsCheckedThere(t *testing.T) {
	f, own := newFixture(t), t.TempDir()
	f.ownRoots["a"] = own
	f.Write(".agent/board.json", `{"columns": [{"name": "Done", "requires": ["test"]}]}`)
	f.Write(".agent/board/a.md", "# A")
	f.Write(filepath.Join(own, "main.go"), "the card's work")
	missing := func() int {
		checks, err := f.Missing(t.Context(), Actor{Root: f.Project.Root}, "a", "")
		f.Must(err)
		return len(checks)
	}
	pass := f.start(f.Project.Root)
	pass()
	checks, err := f.Checks(t.Context())
	if err != nil || checks.Shared["test"].State != api.CheckPassed || checks.Cards["a"]["test"].State != api.CheckNever || missing() != 1 {
		t.Fatalf("%+v, %v", checks, err)
	}
	pass = f.start(own)
	if pass(); missing() != 0 {
		t.Fatal("a pass in the card's own tree does not count")
	}
}

func BenchmarkSaveToEvent5000(b *testing.B) {
	f := newFixture(b)
	for i := range 5000 {
		f.Write(fmt.Sprintf(".agent/board/c%d.md", i), "---\nstation: Doing\n---\n")
	}
	time.Sleep(3 * time.Second) // Until the stamps settle.
	f.Get()
	for i := 0; b.Loop(); i++ {
		f.Tells(api.TopicBoard, func() { f.Write(".agent/board/c1.md", fmt.Sprint("# ", i)) })
	}
}
