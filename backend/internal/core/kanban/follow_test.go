package kanban

import (
	"fmt"
	"testing"

	"runboard/backend/board"
	"runboard/backend/internal/core/actor"
)

func TestCardsFollowTheWorkWhereAColumnAdmitsThem(t *testing.T) {
	const usual = `["Backlog", "In Progress", "In Review", "QA", "Done"]`
	agent := Actor{Who: actor.Agent("claude")}
	events := map[string]func(fixture) error{
		"start": func(f fixture) error { return f.WorkBegan(t.Context(), agent, "a") },
		"finish": func(f fixture) error {
			_, err := f.WorkFinished(t.Context(), agent, "a")
			return err
		},
		"claim": func(f fixture) error {
			_, err := f.Update(t.Context(), agent, "a", Update{Claim: new("claude")})
			return err
		},
	}
	for _, c := range []struct{ columns, from, event, want string }{
		{usual, "Backlog", "start", "In Progress"},
		{usual, "Backlog", "claim", "In Progress"},
		{usual, "In Review", "start", "In Progress"},
		{usual, "In Review", "claim", "In Review"},
		{usual, "In Progress", "finish", "In Review"},
		{usual, "QA", "start", "QA"},
		{usual, "QA", "finish", "QA"},
		{usual, "Done", "start", "Done"},
		{`["Backlog", "Done"]`, "Backlog", "start", "Backlog"},
		{`["Doing", "Review"]`, "Doing", "finish", "Doing"},
		{`["Backlog", {"name": "Doing", "limit": 1}, "Done"]`, "Backlog", "claim", "Backlog"},
		{`["Doing", {"name": "Review", "requires": ["test"]}, "Done"]`, "Doing", "finish", "Doing"},
	} {
		f := newFixture(t)
		f.Write(board.ConfigFile, `{"columns": `+c.columns+`}`)
		f.Write(".agent/board/a.md", "---\nstation: "+c.from+"\n---\n# A")
		f.Write(".agent/board/other.md", "---\nstation: Doing\n---\n# Other")
		f.Must(events[c.event](f))
		if detail, err := f.Card("a"); err != nil || detail.Card.Column != c.want {
			t.Errorf("%+v: it is in %q (%v)", c, detail.Card.Column, err)
		}
	}
}

func TestOnlyANewBoardGetsAReviewColumn(t *testing.T) {
	const before, with = "[Backlog Doing Done]", "[Backlog Doing Review Done]"
	for _, c := range []struct{ file, want string }{
		{"README.md", with},
		{".agent/board/old.md", before},
		{".agent/board/history/deleted.jsonl", before},
		{board.ConfigFile, before},
		{"backlog/tasks/task-1 - Old.md", "[To Do In Progress Done]"},
	} {
		f := newFixture(t)
		f.Write(c.file, "{}")
		columns := func() string {
			var names []string
			for _, column := range f.Get().Columns {
				names = append(names, column.Name)
			}
			return fmt.Sprint(names)
		}
		atFirst := columns()
		_, err := f.Create(t.Context(), Actor{Who: owner}, board.Draft{Title: "First"})
		f.Must(err)
		if atFirst != c.want || columns() != c.want {
			t.Errorf("with %s, the columns were %s and then %s", c.file, atFirst, columns())
		}
	}
}
