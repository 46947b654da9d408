package kanban

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/events"
	"runboard/backend/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a live project whose runs are recorded as the gate records them, but run nothing.
type fixture struct {
	testing.TB
	*Board
}

var testAction = api.Action{Name: "test", Kind: api.ActionCommand, Command: "true"}

func newFixture(t testing.TB) fixture {
	t.Setenv("HOME", t.TempDir())
	f := fixture{TB: t}
	db, err := store.Open(filepath.Join(t.TempDir(), "db"))
	f.must(err)
	bus := &events.Bus{}
	projects := workspace.New(db, bus, true)
	boards := New(gate.New(gate.Parts{DB: db, Bus: bus, Workspace: projects}))
	root := t.TempDir()
	t.Cleanup(func() { projects.Close(); _ = db.Close() })
	project, err := projects.Open(root)
	f.must(err)
	f.must(project.SaveActions("owner", "", testAction))
	f.Board, err = boards.Of(project)
	f.must(err)
	f.Get()
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(f.project.Root, name)
	}
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name+"~", []byte(text), 0o644))
	f.must(os.Rename(name+"~", name))
}

// tells holds that a change brings an event, with nobody asking.
func (f fixture) tells(topic api.Topic, change func()) {
	f.Helper()
	reader := f.gate.Bus.Subscribe()
	defer reader.Close()
	ctx, cancel := context.WithTimeout(f.Context(), 30*time.Second)
	defer cancel()
	change()
	for {
		batch, err := reader.Next(ctx)
		if err != nil {
			f.Fatalf("no event for %s", topic)
		}
		if slices.ContainsFunc(batch, func(event api.Event) bool { return event.Topic == topic }) {
			return
		}
	}
}

func TestOutsideEditsBringEvents(t *testing.T) {
	f := newFixture(t)
	f.tells(api.TopicBoard, func() { f.write(".agent/board/a.md", "# A") })
	f.tells(api.TopicBoard, func() { f.write(".agent/specs/001-b/SPEC.md", "# B") })
	f.tells(api.TopicQuestions, func() { f.write(".agent/specs/001-b/SPEC.md", "# B\n## Questions\n### Q1 · open\nWhy?") })
	f.tells(api.TopicQuestions, func() { f.write(".agent/board/a.md", "# A\n## Questions\n### Q1 · open\nWhy?") })
	f.tells(api.TopicBoard, func() { f.write("backlog.config.yml", "backlog_directory: pm\n") })
	f.tells(api.TopicBoard, func() { f.write("pm/tasks/task-1 - C.md", "# C") })
	f.tells(api.TopicTrust, func() { f.write(".agent/board.json", "{") })
	f.tells(api.TopicBoard, func() { f.must(os.RemoveAll(filepath.Join(f.project.Root, ".agent/board"))) })
}

func TestEditThatIsUndoneInMidRunIsSeen(t *testing.T) {
	f := newFixture(t)
	f.write("main.go", "one")
	_, pass := f.start(f.project.Root)
	f.write("main.go", "two")
	f.write("main.go", "one")
	pass()
	checks, err := f.Checks(t.Context())
	if check := checks.Shared["test"]; err != nil || check.State != api.CheckStale || !slices.Equal(check.Changed, []string{"main.go"}) {
		t.Fatalf("%+v, %v", check, err)
	}
	f.tells(api.TopicChecks, func() { f.write("deep/new.go", "") })
}

func TestCardWithItsOwnRootIsCheckedThere(t *testing.T) {
	f, own := newFixture(t), t.TempDir()
	f.gate.Hooks.CardRoot = func(_ *workspace.Project, card string) string { return map[string]string{"a": own}[card] }
	f.write(".agent/board.json", `{"columns": [{"name": "Done", "requires": ["test"]}]}`)
	f.write(".agent/board/a.md", "# A")
	f.write(filepath.Join(own, "main.go"), "the card's work")
	missing := func() int {
		checks, err := f.Missing(t.Context(), Actor{Root: f.project.Root}, "a", "")
		f.must(err)
		return len(checks)
	}
	_, pass := f.start(f.project.Root)
	pass()
	checks, err := f.Checks(t.Context())
	if err != nil || checks.Shared["test"].State != api.CheckPassed || checks.Cards["a"]["test"].State != api.CheckNever || missing() != 1 {
		t.Fatalf("%+v, %v", checks, err)
	}
	_, pass = f.start(own)
	if pass(); missing() != 0 {
		t.Fatal("a pass in the card's own tree does not count")
	}
}

func TestStoredFileListsAreBounded(t *testing.T) {
	f := newFixture(t)
	var sums []string
	for i := range 20 {
		f.write("main.go", fmt.Sprint(i))
		sum, err := f.trees.fingerprint(t.Context(), f.project.Root, testAction)
		f.must(err)
		sums = append(sums, sum)
	}
	if kept := slices.DeleteFunc(slices.Clone(sums), func(sum string) bool { return f.trees.stored("test", sum) == nil }); !slices.Equal(kept, sums[12:]) {
		t.Fatalf("%d lists are kept, want the last 8", len(kept))
	}
}

func BenchmarkSaveToEvent5000(b *testing.B) {
	f := newFixture(b)
	for i := range 5000 {
		f.write(fmt.Sprintf(".agent/board/c%d.md", i), "---\nstation: Doing\n---\n")
	}
	time.Sleep(3 * time.Second) // Until the stamps settle.
	f.Get()
	for i := 0; b.Loop(); i++ {
		f.tells(api.TopicBoard, func() { f.write(".agent/board/c1.md", fmt.Sprint("# ", i)) })
	}
}
