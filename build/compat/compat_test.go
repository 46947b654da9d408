package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sampleAPI = `package api
type Op[In, Out any] struct { Name string; OwnerOnly bool }
type Card struct { Title string ` + "`json:\"title\"`" + ` }
var Save = Op[Card, Card]{Name: "cards.save", OwnerOnly: true}
`

const sampleTicket = "type Ticket struct{ ID string }\nfunc (*Ticket) Close() {}\n"

var sampleRelease = map[string]string{
	"go.mod":               "module runboard\ngo 1.26\n",
	"frontend/page.go":     "package frontend",
	"backend/api/api.go":   sampleAPI,
	"backend/gate/gate.go": "package gate\n" + sampleTicket,
	"backend/door/door.go": "package door\nimport \"runboard/backend/gate\"\nfunc Open() *gate.Ticket { return nil }",
}

func TestChangesSinceARelease(t *testing.T) {
	movedTo := func(ticket string) map[string]string {
		return map[string]string{
			"backend/internal/inbox/inbox.go": "package inbox\n" + strings.ReplaceAll(ticket, "Ticket", "Question"),
			"backend/gate/gate.go":            "package gate\nimport \"runboard/backend/internal/inbox\"\ntype Ticket = inbox.Question",
		}
	}
	apiWith := func(before, after string) map[string]string {
		return map[string]string{"backend/api/api.go": strings.Replace(sampleAPI, before, after, 1)}
	}
	root := t.TempDir()
	write(t, root, sampleRelease)
	if err := record(root, "1.0.0"); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		changes map[string]string
		fault   string
	}{
		"an alias of an internal type": {movedTo(sampleTicket), ""},
		"an alias that lost a method":  {movedTo("type Ticket struct{ ID string }"), "Close: removed"},
		"an alias that lost a field":   {movedTo(strings.Replace(sampleTicket, "ID", "Key", 1)), "Ticket.ID: removed"},
		"a changed signature":          {map[string]string{"backend/door/door.go": "package door\nfunc Open() {}"}, "backend/door.Open: changed"},
		"a new public package":         {map[string]string{"backend/extra/extra.go": "package extra\nfunc New() {}"}, "runboard/backend/extra is a new public package"},
		"a new field":                  {apiWith("Title string", "Body string; Title string"), ""},
		"a renamed operation":          {apiWith("cards.save", "cards.put"), "cards.save is api.Save"},
		"an operation opened to all":   {apiWith("OwnerOnly: true", "OwnerOnly: false"), "owner-only: true"},
		"a renamed JSON field":         {apiWith(`"title"`, `"name"`), "cards.save input.title is string"},
		"an output made optional":      {apiWith(`"title"`, `"title,omitzero"`), "cards.save output.title is string"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, folder := range []string{"backend/extra", "backend/internal"} {
				if err := os.RemoveAll(filepath.Join(root, folder)); err != nil {
					t.Fatal(err)
				}
			}
			files := maps.Clone(sampleRelease)
			maps.Copy(files, c.changes)
			write(t, root, files)
			err := check(root, false)
			if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
				t.Errorf("got %v, want %q", err, c.fault)
			}
		})
	}
}

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
