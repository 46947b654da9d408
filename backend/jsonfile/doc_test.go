package jsonfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNodes(t *testing.T) {
	doc, err := Parse("\ufeff// caf\xe9\r\n{\"b\": 1,\r\n\"a\": [\"x//y\", /* c */\r\nnull,],\r\n\"b\": 2,} // end")
	must(t, err)
	root := doc.Root()
	items := root.Get("a").Items()
	if len(items) != 2 || items[0].Text() != "x//y" || items[1].Kind() != Null || items[1].Line() != 4 {
		t.Errorf("items %v", items)
	}
	if members := root.Members(); len(members) != 3 || members[1].Key != "a" || root.Get("b").Raw() != "2" {
		t.Errorf("members %v", members)
	}
	if missing := root.Get("x").Get("y"); missing.Exists() || missing.Line() != 0 || missing.Items() != nil {
		t.Error("a missing value exists")
	}
	var decoded struct {
		A []any
		B int
	}
	must(t, root.Decode(&decoded))
	if len(decoded.A) != 2 || decoded.B != 2 {
		t.Errorf("decoded %+v", decoded)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"[\n1\n2]", "f:3: Not valid JSON at column 1"},
		{"{\n\"a\": [\n\n", "f:2: Not valid JSON: the file ends too early"},
		{"[\n<<<<<<< HEAD\n1]", "f:2: The file has an unresolved merge conflict"},
		{`["C:\Users\secret"]`, "lone backslash"},
		{`{"a": secret}`, "double quotes"},
		{"\n/* open", "f:2: This comment is never closed"},
		{"]", "f:1: Not valid JSON"},
		{strings.Repeat("[", 10_000_000), "nested deeper"},
		{"[" + strings.Repeat("0,", maxValues+1), "more than the limit"},
	} {
		_, err := Parse(c.text)
		if err == nil {
			t.Fatalf("%.20q parsed", c.text)
		}
		if got := ProblemOf("f", err).String(); !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
			t.Errorf("%.20q: %s", c.text, got)
		}
	}
}

func TestEdits(t *testing.T) {
	entry := Fields{{"z", "a && b < c"}, {"a", []string{"x", "y"}}}
	appendEntry := func(d *Doc) error { return d.Append(entry) }
	set := func(value any, path ...any) func(*Doc) error {
		return func(d *Doc) error { return d.Set(value, path...) }
	}
	remove := func(path ...any) func(*Doc) error { return func(d *Doc) error { return d.Remove(path...) } }
	for _, c := range []struct {
		before string
		edit   func(*Doc) error
		after  string
	}{
		{"", appendEntry, "[\n  {\n    \"z\": \"a && b < c\",\n    \"a\": [\"x\", \"y\"]\n  }\n]\n"},
		{"// note", set(1, "a"), "// note\n{\n  \"a\": 1\n}\n"},
		{"[\r\n\t{\"z\": 1} // one\r\n]", appendEntry, "[\r\n\t{\"z\": 1}, // one\r\n\t{\"z\": \"a && b < c\", \"a\": [\"x\", \"y\"]}\r\n]"},
		{`[{"z":1}]`, appendEntry, `[{"z":1},{"z":"a && b < c","a":["x","y"]}]`},
		{"{\n\t\"k\": 1,\n}", set(true, "a", "b"), "{\n\t\"k\": 1,\n\t\"a\": {\n\t\t\"b\": true\n\t},\n}"},
		{"{\n    \"a\": {}\n}", set(1, "a", "b"), "{\n    \"a\": {\n        \"b\": 1\n    }\n}"},
		{`{"a": null}`, set(1, "a", "b"), `{"a": {"b": 1}}`},
		{`{"a": /* c */ 1.0, "b": "\u0041"}`, set("A", "b"), `{"a": /* c */ 1.0, "b": "\u0041"}`},
		{`{"a": /* c */ 1 /* d */}`, set(2, "a"), `{"a": /* c */ 2 /* d */}`},
		{`[9007199254740992]`, set(9007199254740993, 0), `[9007199254740993]`},
		{"[\n  // first\n  1, // one\n  2\n]", remove(0), "[\n  // first\n  // one\n  2\n]"},
		{"[1, // one\n 2]", remove(1), "[1 // one\n ]"},
		{`[1, 2, 3]`, remove(1), `[1, 3]`},
		{`{"a": 1, "b": 2, "a": 3}`, remove("a"), `{"b": 2}`},
		{`{"a": 1}`, remove("x", 3), `{"a": 1}`},
	} {
		doc, err := Parse(c.before)
		must(t, err)
		must(t, c.edit(doc))
		if doc.Text() != c.after {
			t.Errorf("%q became\n%q, want\n%q", c.before, doc.Text(), c.after)
		}
	}
}

func TestEditsReplaceNothingElse(t *testing.T) {
	const text = `{"a": "text", "b": []}`
	doc, err := Parse(text)
	must(t, err)
	for i, err := range []error{doc.Set(1, "a", "x"), doc.Append(1, "a"), doc.Set(1, "b", 0), doc.Set(func() {}, "c")} {
		if err == nil || doc.Text() != text {
			t.Errorf("edit %d: %v, %s", i, err, doc.Text())
		}
	}
}

func TestLoadAndSave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "f.json")
	doc, err := Load(path)
	must(t, err)
	must(t, doc.Save())
	if _, err := os.Stat(path); doc.Exists || err == nil {
		t.Fatal("saving no edit made a file")
	}
	must(t, doc.Append(1))
	must(t, doc.Save())
	must(t, os.WriteFile(path, []byte("\ufeff[2]\r\n"), 0o600))
	must(t, doc.Append(9))
	if err := doc.Save(); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("stale save: %v", err)
	}
	doc, err = Load(path)
	must(t, err)
	must(t, doc.Append(3))
	must(t, doc.Save())
	if got, _ := os.ReadFile(path); string(got) != "\ufeff[2, 3]\r\n" {
		t.Errorf("saved %q", got)
	}
}
