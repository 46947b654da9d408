package board

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"runboard/backend/api"
)

type project struct {
	testing.TB
	*Folder
}

// newProject takes pairs of a path and a text.
func newProject(t testing.TB, files ...string) project {
	p := project{t, Open(t.TempDir())}
	for pair := range slices.Chunk(files, 2) {
		p.write(pair[0], pair[1])
	}
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.abs(name)), 0o755))
	p.must(os.WriteFile(p.abs(name), []byte(text), 0o644))
}

func (p project) text(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.abs(name))
	p.must(err)
	return string(data)
}

func (p project) card(key string) *Card {
	p.Helper()
	card, err := p.Refresh().Find(key)
	p.must(err)
	return card
}

func (p project) edit(key string, edit Edit, events ...Event) *Card {
	p.Helper()
	p.must(p.Update(p.card(key), edit, events...))
	return p.card(key)
}

func (p project) create(draft Draft) *Card {
	p.Helper()
	id, err := p.tryCreate(draft)
	p.must(err)
	return p.card(id)
}

func (p project) tryCreate(draft Draft) (string, error) {
	b := p.Refresh()
	if draft.Column == "" {
		draft.Column = b.FirstColumn()
	}
	return p.Create(b, draft, func(string) bool { return false }, Event{Kind: api.TimelineCreated, Actor: "owner"})
}

func (p project) columns() (names []string) {
	for _, column := range p.Refresh().Columns {
		names = append(names, column.Name)
	}
	return names
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func refused(t testing.TB, err error, code api.Code) {
	t.Helper()
	if !api.IsCode(err, code) {
		t.Fatalf("got %v, want an error of code %s", err, code)
	}
}

func ticket(id, station, more string) string {
	return "---\nid: " + id + "\ntitle: Card " + id + "\nstation: " + station + "\n" + more + "---\nText\n"
}

var places = []place{
	{path: ".agent/board/a.md", format: api.FormatIKanban},
	{path: ".agent/specs/a/SPEC.md", format: api.FormatSpeccify},
	{path: "backlog/tasks/a - x.md", format: api.FormatBacklog},
}
