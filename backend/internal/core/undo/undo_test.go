package undo

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/datadir"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/coretest"
	"runboard/backend/store"
)

type rig struct {
	*coretest.Rig
	undo     *Undo
	root     string
	limitMiB int
}

func newRig(t *testing.T) *rig {
	r := &rig{Rig: coretest.New(t, false), limitMiB: 100}
	r.Open()
	r.root = r.Project.Root
	r.undo = New(Parts{
		DB: r.DB, Bus: r.Bus, Masker: r.Masker, Dir: datadir.Dir(t.TempDir()),
		Settings: func() api.Settings { return api.Settings{SnapshotsMiB: r.limitMiB} },
	})
	t.Cleanup(func() { r.undo.Close() })
	r.Must(r.undo.Start())
	return r
}

func (r *rig) restart() {
	r.undo.Close()
	r.undo = New(r.undo.parts)
	r.Must(r.undo.Start())
}

// begin records a run as the gate does, and gives the function that ends it.
func (r *rig) begin() (runID string, end func()) {
	run := store.Run{Run: api.Run{RunID: rand.Text(), Project: r.root, Cwd: r.root, Command: "make", Status: api.StatusRunning}}
	r.Must(r.DB.Write(func(tx *store.Tx) error { return tx.AddRun(run) }))
	ctx, stop := context.WithCancel(r.Context())
	ended, err := r.undo.Begin(ctx, run.RunID, r.root)
	stop()
	r.Must(err)
	return run.RunID, func() {
		run.Status, run.Changes = api.StatusStopped, ended(ctx)
		r.Must(r.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(run) }))
	}
}

// run writes files, given as pairs of a name and a text, during a run.
func (r *rig) run(files ...string) string {
	runID, end := r.begin()
	for i := 0; i < len(files); i += 2 {
		r.Write(files[i], files[i+1])
	}
	end()
	return runID
}

func (r *rig) apply(id string, force bool) api.Undone {
	r.Helper()
	undone, err := r.undo.Apply(r.Context(), actor.Owner("owner (window)"), api.UndoInput{RunID: id, Force: force})
	r.Must(err)
	return undone
}

func (r *rig) refuses(id, why string) {
	r.Helper()
	_, err := r.undo.Apply(r.Context(), actor.Owner("owner (window)"), api.UndoInput{RunID: id})
	if err == nil || !strings.Contains(err.Error(), why) {
		r.Errorf("got %v, want %q", err, why)
	}
}

func (r *rig) changes(runID string) *api.RunChanges {
	run, _, err := r.DB.Run(runID)
	r.Must(err)
	return run.Changes
}

func (r *rig) read(names ...string) (text string) {
	for _, name := range names {
		data, _ := os.ReadFile(filepath.Join(r.root, name))
		text += string(data)
	}
	return text
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestARunIsUndoneForcedAndRedone(t *testing.T) {
	r := newRig(t)
	r.run("a", "1", "b", "1")
	runID := r.run("a", "2", "b", "2")
	r.equal(r.changes(runID), &api.RunChanges{Files: 2, First: []string{"a", "b"}, State: api.UndoNone})
	r.Write("a", "3")
	r.restart()
	stands := func(files string, state api.UndoState) {
		t.Helper()
		r.equal([]any{r.read("a", "b"), r.changes(runID).State}, []any{files, state})
	}

	var first api.Undone
	r.Tells(api.TopicUndo, func() { first = r.apply(runID, false) })
	r.equal([]any{first.Restored, first.Left, first.Reasons["a"].Code, first.Reasons["a"].Forcible}, []any{[]string{"b"}, []string{"a"}, "changed_since", true})
	stands("31", api.UndoPartly)
	r.equal(r.apply(runID, false).UndoID, "")
	forced := r.apply(runID, true)
	stands("11", api.UndoWhole)

	r.apply(forced.UndoID, false)
	stands("31", api.UndoPartly)
	redo := r.apply(first.UndoID, false)
	stands("32", api.UndoNone)
	r.apply(redo.UndoID, false)
	stands("31", api.UndoPartly)

	history, err := r.DB.History(api.HistoryInput{Limit: 5})
	r.Must(err)
	var rulings []api.Ruling
	for _, entry := range history {
		r.equal([]string{entry.RunID, entry.By, entry.Subject}, []string{runID, "owner (window)", "make"})
		rulings = append(rulings, entry.Ruling)
	}
	r.equal(rulings, []api.Ruling{api.RulingUndone, api.RulingRedone, api.RulingRedone, api.RulingUndone, api.RulingUndone})
}

func TestWhatCannotBeUndoneSaysWhy(t *testing.T) {
	r := newRig(t)
	r.refuses("nothing", "There is no run")
	r.refuses(r.run(), "changed no file")
	runID, end := r.begin()
	r.refuses(runID, "has not ended")
	r.Write("a", "1")
	end()

	allow := r.Refuse("INSERT ON undos")
	r.refuses(runID, "Nothing was changed")
	r.equal(r.read("a"), "1")
	allow()

	for range 3 {
		noise := make([]byte, 700<<10)
		_, _ = rand.Read(noise)
		r.run("noise", string(noise))
	}
	r.limitMiB = 1
	r.Tells(api.TopicUndo, r.undo.LimitChanged)
	r.refuses(runID, "no longer kept")
	list, err := r.undo.List(api.ChangesInput{RunID: runID})
	r.Must(err)
	r.equal([]any{list.Dropped, list.Total, len(list.Steps)}, []any{true, 1, 0})

	r.Write("more", r.read("noise"))
	if err := r.undo.Check(t.Context(), r.root); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestDiffsMaskSecretsAndNameWhatTheyCannotShow(t *testing.T) {
	r := newRig(t)
	secret, other := "first-line-of-key\nsecond-line-of-key", "another-long-secret"
	r.Masker.Add(secret)
	r.Masker.Add(other)
	r.run("binary", "\x00a", "key", secret, "text", "one\ntwo\n")
	runID := r.run("binary", "\x00ab", "key", other, "large", strings.Repeat("x", maxDiffedSize+1), "long", strings.Repeat("x\n", 3000),
		"text", "one\n"+secret+"\n", "zero", "")
	for position, want := range []string{"binary file (2 to 3 bytes)", "Only a secret", "too large", "1003 more lines", " one\n-two\n+", "It is empty"} {
		diff, err := r.undo.Diff(api.ChangeRef{RunID: runID, Position: position})
		r.Must(err)
		shown := diff.Patch + strings.Join(diff.Notes, " ")
		if !strings.Contains(shown, want) || strings.Contains(shown, "line-of-key") || strings.Contains(shown, other) {
			t.Errorf("change %d reads %.200q, want %q", position, shown, want)
		}
	}
	if _, err := r.undo.Diff(api.ChangeRef{RunID: runID, Position: 6}); !api.IsCode(err, api.CodeNotFound) {
		t.Errorf("got %v", err)
	}
	list, err := r.undo.List(api.ChangesInput{RunID: runID, Limit: 1})
	r.Must(err)
	r.equal([]any{list.Total, list.Paths}, []any{6, []api.ChangedPath{{Path: "binary", How: "modified"}}})
}

func TestARunAndAnUndoThatWereCutShortAreRecovered(t *testing.T) {
	r := newRig(t)
	r.Write("a", "1")
	runID, _ := r.begin()
	r.Must(os.Remove(filepath.Join(r.root, "a")))
	r.Must(r.DB.Maintain("UPDATE runs SET status = 'interrupted'"))
	r.restart()
	r.equal(r.changes(runID).First, []string{"a"})

	allow := r.Refuse("INSERT ON history")
	r.refuses(runID, "could not be recorded")
	allow()
	r.restart()
	list, err := r.undo.List(api.ChangesInput{RunID: runID})
	r.Must(err)
	r.equal([]any{r.read("a"), len(list.Steps), r.changes(runID).State}, []any{"1", 1, api.UndoPartly})
	r.apply(runID, false)
	r.equal(r.changes(runID).State, api.UndoWhole)
	r.apply(list.Steps[0].ID, false)
	r.equal(r.read("a"), "")
}
