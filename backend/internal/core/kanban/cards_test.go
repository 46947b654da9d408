package kanban

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

const gatedDone = `{"columns": [{"name": "Done", "requires": ["test"]}]}`

// expect holds pairs of a value and what it should be.
func (f fixture) expect(pairs ...any) {
	f.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !reflect.DeepEqual(pairs[i], pairs[i+1]) {
			f.Fatalf("pair %d: got %#v, want %#v", i/2+1, pairs[i], pairs[i+1])
		}
	}
}

func (f fixture) writeCard(id, station string) {
	f.Write(".agent/board/"+id+".md", "---\nid: "+id+"\ntitle: Card "+id+"\nstation: "+station+"\n---\n")
}

func (f fixture) shown(key string) api.Card {
	f.Helper()
	detail, err := f.Card(key)
	f.Must(err)
	return detail.Card
}

func (f fixture) drag(input api.MoveCardInput) api.Move {
	f.Helper()
	outcome, err := f.Move(f.Context(), owner, input)
	f.Must(err)
	return outcome
}

// reopened gives the board as the app's next start would find it.
func (f fixture) reopened(meanwhile func()) fixture {
	section{f.Board}.Close()
	meanwhile()
	b, err := openBoard(f.kanban, f.Project)
	f.Must(err)
	f.Cleanup(section{b}.Close)
	return fixture{f.Rig, b, f.ownRoots}
}

func TestMoveAmongTasksWithoutOrdinals(t *testing.T) {
	f := newFixture(t)
	task := func(i int) string { return fmt.Sprintf("backlog/tasks/task-%d - x.md", i) }
	for _, c := range []struct {
		move         api.MoveCardInput
		changed, ask int
		want         string
	}{
		{api.MoveCardInput{Card: "5", Column: "Done"}, 1, 0, "512346"},
		{api.MoveCardInput{Card: "5", Column: "Done", Before: "6"}, 1, 0, "123456"},
		{api.MoveCardInput{Card: "5", Column: "Done", Before: "3"}, 3, 0, "125346"},
		{api.MoveCardInput{Card: "5", Column: "Done", Before: "4"}, 0, 4, "12346"},
		{api.MoveCardInput{Card: "5", Column: "Done", Before: "4", Renumber: true}, 4, 0, "123546"},
		{api.MoveCardInput{Card: "5", Column: "Done", Before: "4", Roughly: true}, 1, 0, "512346"},
		{api.MoveCardInput{Card: "5", Column: "Done", Last: true}, 0, 6, "12346"},
		{api.MoveCardInput{Card: "7", Column: "Done"}, 1, 0, "123467"},
		{api.MoveCardInput{Card: "2", Column: "Done", Before: "4"}, 2, 0, "13246"},
	} {
		texts := map[string]string{}
		for i := 1; i <= 7; i++ {
			fields := map[int]string{5: "To Do", 7: "To Do\nordinal: 1"}[i]
			if fields == "" {
				fields = "Done"
			}
			texts[task(i)] = fmt.Sprintf("---\nid: %d\ntitle: X\nstatus: %s\n---\n", i, fields)
			f.Write(task(i), texts[task(i)])
		}
		outcome := f.drag(c.move)
		changed, order := 0, ""
		for name, text := range texts {
			if now, _ := os.ReadFile(filepath.Join(f.Project.Root, name)); string(now) != text {
				changed++
			}
		}
		for _, card := range f.Get().Cards {
			if card.Column == "Done" {
				order += card.ID
			}
		}
		if changed != c.changed || outcome.Files != c.ask || outcome.Moved != (c.ask == 0) || order != c.want {
			t.Errorf("%+v changes %d files and gives %s, %+v", c.move, changed, order, outcome)
		}
	}
}

func TestMovedProjectIsNoEmptyBoardAndIsNotMadeAgain(t *testing.T) {
	f := newFixture(t)
	f.writeCard("a", "Doing")
	deleted, err := f.Delete("a")
	f.Must(err)
	f.Must(os.Rename(f.Project.Root, filepath.Join(t.TempDir(), "elsewhere")))
	_, listErr := f.List("", "", 0, 10)
	_, briefErr := f.Brief(t.Context(), Actor{}, "a")
	_, createErr := f.Create(t.Context(), Actor{}, board.Draft{Title: "New"})
	_, updateErr := f.Update(t.Context(), Actor{}, "a", Update{Note: "Note"})
	_, restoreErr := f.Restore(deleted.Undo)
	columnsErr := f.SaveColumns(owner, api.SaveColumnsInput{Columns: []api.Column{{Name: "A"}, {Name: "B"}}})
	for i, err := range []error{listErr, briefErr, createErr, updateErr, restoreErr, columnsErr} {
		if err == nil || !strings.Contains(err.Error(), "was moved or deleted") {
			t.Errorf("call %d answers %v", i, err)
		}
	}
	_, err = os.Stat(f.Project.Root)
	f.expect(os.IsNotExist(err), true)
}

func TestChangeIsNeverBothRefusedAndDoneWhenTheDatabaseIsFull(t *testing.T) {
	f := newFixture(t)
	f.Write(".agent/board.json", `{"columns": [{"name": "Doing", "limit": 5}]}`)
	f.writeCard("a", "Backlog")
	deleted, err := f.Delete("a")
	f.Must(err)
	for i, change := range []string{"INSERT ON card_entries", "INSERT ON card_holders", "INSERT ON deleted_cards", "DELETE ON deleted_cards"} {
		f.Must(f.DB.Maintain(fmt.Sprintf("CREATE TRIGGER full%d BEFORE %s BEGIN SELECT RAISE(ABORT, 'disk is full'); END", i, change)))
	}
	_, err = f.Create(t.Context(), Actor{}, board.Draft{Title: "New", Column: "Doing"})
	f.expect(err != nil, true, len(f.Get().Cards), 0)
	_, err = f.Restore(deleted.Undo)
	f.expect(err, nil, len(f.Get().Cards), 1)
	_, err = f.Update(t.Context(), Actor{}, "a", Update{Column: "Doing"})
	f.expect(err != nil, true, f.shown("a").Column, "Backlog")
	_, err = f.Delete("a")
	f.expect(err != nil, true, len(f.Get().Cards), 1)
}

func TestEachProjectKeepsItsLast200DeletedCards(t *testing.T) {
	f := newFixture(t)
	f.writeCard("a", "Doing")
	deleted, err := f.Delete("a")
	f.Must(err)
	f.Must(f.DB.Write(func(tx *store.Tx) (err error) {
		for i := 0; i < 201 && err == nil; i++ {
			err = tx.AddDeletedCard(fmt.Sprint(i), "other", fmt.Sprint("c", i), []byte("[]"))
		}
		return err
	}))
	others, err := f.DB.DeletedCards("other")
	f.expect(err, nil, len(others), 200, others[0], api.DeletedCard{Undo: "200", ID: "c200"}, others[199].ID, "c1")
	ours, err := f.DB.DeletedCards(f.Project.Root)
	f.expect(err, nil, ours, []api.DeletedCard{{Undo: deleted.Undo, ID: "a", Title: "Card a", Column: "Doing", At: ours[0].At}}, ours[0].At.IsZero(), false)
}

func TestPulledCardWithTheSameIDTakesNothingOver(t *testing.T) {
	f := newFixture(t)
	const mine, theirs = "backlog/tasks/task-5 - mine.md", "backlog/tasks/task-5 - a pulled one.md"
	writeTask := func(name, title, created string) {
		f.Write(name, "---\nid: TASK-5\ntitle: "+title+"\nstatus: Done\ncreated_date: '"+created+"'\n---\n")
	}
	remove := func(name string) { f.Must(os.Remove(filepath.Join(f.Project.Root, name))) }
	holder := func() string {
		detail, _ := f.Card("task-5")
		return detail.Card.Title
	}
	writeTask(theirs, "First", "2026-01-01 09:00")
	f.expect(holder(), "First")
	remove(theirs)
	writeTask(mine, "Mine", "2026-01-02 10:00")
	f.expect(holder(), "Mine") // An id without records is free.
	f.Must(f.DB.Write(func(tx *store.Tx) error {
		return tx.PutWorktree(f.Project.Root, api.Worktree{Card: "TASK-5", Dir: "/tree"})
	}))

	f = f.reopened(func() { writeTask(theirs, "Theirs", "2026-01-02 10:00") })
	f.expect(holder(), "Mine", len(f.Get().Cards), 2)
	remove(mine)
	stranger := f.Get().Cards[0]
	_, err := f.Card("TASK-5")
	f.expect(strings.HasPrefix(stranger.Key, "TASK-5~"), true, f.shown(stranger.Key).Title, "Theirs", strings.Contains(err.Error(), stranger.Key), true)

	writeTask(mine, "Mine", "2026-03-04 11:00")
	f.expect(holder(), "") // It has the same name, but was made at another time.
	writeTask(mine, "Retitled", "2026-01-02 10:00")
	f.expect(holder(), "Retitled")
	remove(mine)
	writeTask("backlog/tasks/task-5 - renamed.md", "Retitled", "2026-01-02 10:00")
	f.expect(holder(), "Retitled")
}

func TestCardThatCameBeforeTheRequirementIsNotBlamed(t *testing.T) {
	f := newFixture(t)
	state := func(key string) api.EntryState { return f.shown(key).Entry.State }
	f.writeCard("old", "Done")
	for _, id := range []string{"moved", "strayed", "late"} {
		f.writeCard(id, "Doing")
	}
	f.drag(api.MoveCardInput{Card: "moved", Column: "Done"})
	f = f.reopened(func() {
		f.Write(".agent/board.json", gatedDone)
		f.writeCard("late", "Done")
	})
	f.expect(state("old"), api.EntryEarlier, state("moved"), api.EntryEarlier, state("late"), api.EntryUnproven)

	f = f.reopened(func() { f.writeCard("strayed", "Done") })
	f.expect(state("old"), api.EntryEarlier, state("strayed"), api.EntryUnproven)
	f.writeCard("moved", "Doing")
	f.Get()
	f.writeCard("moved", "Done")
	f.expect(state("moved"), api.EntryUnproven)

	f.writeCard("busy", "Doing")
	f.Must(f.SaveColumns(owner, api.SaveColumnsInput{
		Columns: []api.Column{{Name: "Review", Requires: []string{"test"}}, {Name: "Shipped", Requires: []string{"test"}}},
		Renamed: map[string]string{"Doing": "Review", "Done": "Shipped"},
	}))
	f.expect(state("busy"), api.EntryEarlier, state("old"), api.EntryEarlier, state("late"), api.EntryUnproven)
}

func TestOnlyItsHolderReleasesAClaim(t *testing.T) {
	f := newFixture(t)
	f.Write("backlog/config.yml", "default_assignee: ['@lead']\nfilesystem_only: true\n")
	card, err := f.Create(t.Context(), Actor{Who: owner}, board.Draft{Title: "Work"})
	f.Must(err)
	claim := func(actor, name string) bool {
		_, err := f.Update(t.Context(), Actor{Who: api.Actor{Kind: api.ActorAgent, Name: actor}}, card.Key, Update{Claim: &name})
		return err == nil
	}
	f.expect(claim("codex", ""), false, claim("codex", "worker 1"), true, claim("claude", "claude"), false)
	f.expect(claim("claude", "worker 1"), true, claim("claude", ""), false, f.shown(card.Key).Assignee, "worker 1")
	f.expect(claim("codex", ""), true, f.shown(card.Key).Assignee, "")
	_, err = f.Edit(owner, api.EditCardInput{Card: card.Key, Assignee: new("@claude")})
	f.expect(err, nil, claim("codex", ""), false, claim("claude", ""), true)
}

// nosyContext calls look whenever it is asked whether it has ended, as a scan of a tree does.
type nosyContext struct {
	context.Context
	look func()
}

func (c nosyContext) Done() <-chan struct{} {
	c.look()
	return c.Context.Done()
}

func TestBoardCanBeReadWhileAMoveScansTheTree(t *testing.T) {
	f := newFixture(t)
	f.Write(".agent/board.json", gatedDone)
	f.writeCard("a", "Doing")
	f.Must(os.Mkdir(filepath.Join(f.Project.Root, ".git"), 0o755))
	pass := f.start(f.Project.Root)
	pass()
	scanning, resume := make(chan struct{}, 1), make(chan struct{})
	ctx := nosyContext{t.Context(), func() {
		select {
		case scanning <- struct{}{}:
		default:
		}
		<-resume
	}}
	moved := make(chan api.Move)
	go func() {
		outcome, _ := f.Move(ctx, owner, api.MoveCardInput{Card: "a", Column: "Done"})
		moved <- outcome
	}()
	<-scanning
	// The column gains a requirement in mid-scan, and the move must answer to that one too.
	f.Write(".agent/board.json", `{"columns": [{"name": "Done", "requires": ["test", "lint"]}]}`)
	stuck := time.AfterFunc(30*time.Second, func() { close(resume) })
	f.Get()
	f.expect(stuck.Stop(), true)
	close(resume)
	outcome := <-moved
	f.expect(outcome.Moved, false, len(outcome.Missing), 1, outcome.Missing[0].Action, "lint")
}
