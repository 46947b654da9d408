package actions

import (
	"os"
	"path/filepath"
	"reflect"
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

func project(t *testing.T, content string) string {
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, ".agent"), 0o755))
	must(t, os.WriteFile(filepath.Join(root, File), []byte(content), 0o644))
	return root
}

func load(t *testing.T, root string) Loaded {
	t.Helper()
	loaded, err := Load(root)
	must(t, err)
	return loaded
}

func expectFile(t *testing.T, root, want string) {
	t.Helper()
	if got, _ := os.ReadFile(filepath.Join(root, File)); string(got) != want {
		t.Errorf("file holds\n%s\nwant\n%s", got, want)
	}
}

var shapes = []string{
	"\ufeff[ // mine\r\n\t{\"name\": \"test\", \"command\": \"go test 'a b'\", \"confirmed\": true, \"target\": \"local\"},\r\n]",
	`[{"name": "test", "command": ["go", "test", "a b"], "description": null}]`,
	`{"version": 2, "actions": [{"id": "a2", "name": "test", "kind": "command", "command": "old", "argv": ["go", "test", "a b"], "inputs": []}]}`,
}

var samples = []api.Action{
	{Name: " x ", Command: "a && b < c", Description: "d", Toolbar: true, Shortcut: "cmd-t", TimeoutSeconds: 5, Paths: []string{"src/**"}, Argv: []string{}},
	{Name: "x", Argv: []string{"p", "{n}", ""}, Service: true, Inputs: []api.Input{{Name: "m", Default: new("")}, {Name: "n", Kind: api.InputChoice, Label: "N", Options: []string{"a"}}}},
	{Name: "x", Command: "p {n}", Inputs: []api.Input{{Name: "n", Kind: api.InputNumber, Default: new("3")}}},
	{Name: "x", Kind: api.ActionMCP, Server: "s", Tool: "t", Arguments: map[string]any{"n": 1, "l": []string{"{card.id}"}}},
	{Name: "x", Command: "toolui:git"},
}

func TestShapesLoadAlike(t *testing.T) {
	for i, shape := range shapes {
		loaded := load(t, project(t, shape))
		want := api.Action{Name: "test", Kind: api.ActionCommand, Command: "go test 'a b'"}
		if i > 0 {
			want.Argv = []string{"go", "test", "a b"}
		}
		if !reflect.DeepEqual(loaded, Loaded{Actions: []api.Action{want}, Exists: true}) {
			t.Errorf("%s: %+v", shape, loaded)
		}
	}
}

func TestSavedActionsLoadAsNormalized(t *testing.T) {
	for _, shape := range shapes {
		root := project(t, shape)
		expect := func(index int, a api.Action) {
			t.Helper()
			if loaded := load(t, root); len(loaded.Problems) > 0 || !reflect.DeepEqual(loaded.Actions[index], Normalize(a)) {
				t.Fatalf("saved %+v\nloaded %+v", Normalize(a), loaded)
			}
		}
		for _, first := range samples {
			must(t, Save(root, "", first))
			expect(1, first)
			for _, second := range samples {
				must(t, Save(root, "x", second))
				expect(1, second)
				must(t, Save(root, "x", first))
			}
			must(t, Delete(root, "x"))
			expectFile(t, root, shape)
		}
		must(t, Save(root, "test", samples[0]))
		expect(0, samples[0])
	}
}

func TestSaveTouchesOnlyChangedKeys(t *testing.T) {
	const before = `{"version": 2, "actions": [{"id": "a2", "name": "t", "argv": ["p", /* c */ 1], "toolbar": false, "target": "vm",` +
		` "inputs": [{"name": "a"}, {"name": "b", "hint": "kept"}]}]}`
	root := project(t, before)
	a := load(t, root).Actions[0]
	must(t, Save(root, "t", a))
	expectFile(t, root, before)
	a.Name, a.Inputs = "u", []api.Input{{Name: "b", Label: "B"}}
	must(t, Save(root, "t", a, api.Action{Name: "v", Argv: []string{"q"}}))
	expectFile(t, root, `{"version": 2, "actions": [{"id": "a2", "name": "u", "argv": ["p", /* c */ 1], "toolbar": false, "target": "vm",`+
		` "inputs": [{"name": "b", "hint": "kept", "label": "B"}]}, {"id": "a3", "name": "v", "kind": "command", "argv": ["q"], "inputs": []}]}`)
}

func TestBadEntries(t *testing.T) {
	for entry, want := range map[string]string{
		`"test"`:                                                 "It is a string",
		`{"command": "x"}`:                                       "needs a name",
		`{"name": "a"}`:                                          "needs a command",
		`{"name": "ok", "command": "y"}`:                         "Line 1 has an action of the same name",
		`{"name": "a", "command": [""]}`:                         "must be a program",
		`{"name": "a", "argv": "x y"}`:                           `"argv" must be a list`,
		`{"name": "a", "kind": "mcp"}`:                           "needs a server and a tool",
		"{\"name\": \"caf\xe9\"}":                                "not UTF-8",
		`{"name": "a", "service": "yes"}`:                        "true or false",
		`{"name": "a", "paths": ["[a"]}`:                         "not a glob",
		`{"name": "a", "command": "{card.id} x"}`:                "choose the program",
		`{"name": "a", "command": "x", "timeout_seconds": 1e99}`: "whole number",
		`{"name": "a", "command": "x", "inputs": [{"name": "n", "kind": "choice"}]}`: "needs options",
	} {
		loaded := load(t, project(t, `[{"name": "ok", "command": "x"},`+"\n"+entry+"]"))
		if len(loaded.Actions) != 1 || len(loaded.Problems) != 1 || loaded.Problems[0].Line != 2 || !strings.Contains(loaded.Problems[0].Message, want) {
			t.Errorf("%s: %+v", entry, loaded)
		}
	}
}

func TestUnsupportedLoadButDoNotRun(t *testing.T) {
	loaded := load(t, project(t, `[{"name": "a", "command": "x", "target": "vm"}, {"name": "b", "command": "toolui:git"}, {"name": "c", "kind": "prompt"}]`))
	if len(loaded.Actions) != 3 || len(loaded.Problems) > 0 {
		t.Fatalf("got %+v", loaded)
	}
	for _, a := range loaded.Actions {
		if _, err := Fill(a, nil, nil, ""); a.Command == "" || !api.IsCode(err, api.CodeRefused) {
			t.Errorf("%+v: %v", a, err)
		}
	}
}

func TestIgnoredKeysWarn(t *testing.T) {
	loaded := load(t, project(t, `[{"name": "a", "command": "x", "cwd": "web", "env": {}}]`))
	if len(loaded.Actions) != 1 || len(loaded.Problems) != 1 || !loaded.Problems[0].Warning {
		t.Errorf("got %+v", loaded)
	}
}

func TestRefusedSavesChangeNothing(t *testing.T) {
	fresh := api.Action{Name: "new", Command: "x"}
	root, linked := project(t, shapes[1]), t.TempDir()
	must(t, os.Symlink(filepath.Join(root, ".agent"), filepath.Join(linked, ".agent")))
	for code, err := range map[api.Code]error{
		api.CodeConflict: Save(root, "", fresh, api.Action{Name: "test", Command: "x"}),
		api.CodeNotFound: Save(root, "absent", fresh),
		api.CodeInvalid:  Save(root, "", fresh, api.Action{Name: "empty"}),
		api.CodeRefused:  Save(linked, "", fresh),
	} {
		if !api.IsCode(err, code) {
			t.Errorf("want %s, got %v", code, err)
		}
	}
	expectFile(t, root, shapes[1])
	for _, broken := range []string{"[\n{]", "\n{\"test\": \"npm test\"}", "{\n\"actions\": {}}"} {
		root := project(t, broken)
		if err := Save(root, "", fresh); !load(t, root).Broken || err == nil || !strings.Contains(err.Error(), File+":2:") {
			t.Errorf("%s: %v", broken, err)
		}
		expectFile(t, root, broken)
	}
}

func TestDefinition(t *testing.T) {
	base := func() api.Action { return api.Action{Name: "t", Command: "a && b", Inputs: []api.Input{{Name: "n"}}} }
	const want = "{\n  \"name\": \"t\",\n  \"command\": \"a && b\",\n  \"inputs\": [\n    {\n      \"name\": \"n\",\n      \"kind\": \"text\"\n    }\n  ]\n}"
	placed := base()
	placed.Description, placed.Toolbar, placed.Shortcut, placed.Inputs[0].Label = "d", true, "cmd-t", "N"
	if got := Definition(placed); got != want || placed.Inputs[0].Label != "N" {
		t.Errorf("got %s", got)
	}
	seen := map[string]bool{want: true}
	for i, change := range []func(*api.Action){
		func(a *api.Action) { a.Name = "u" },
		func(a *api.Action) { a.Command += " " },
		func(a *api.Action) { a.Argv = []string{"a", "&&", "b"} },
		func(a *api.Action) { a.Inputs[0].Default = new("") },
		func(a *api.Action) { a.Inputs[0].Kind = api.InputFile },
		func(a *api.Action) { a.Inputs[0].Options = []string{"x"} },
		func(a *api.Action) { a.TimeoutSeconds = 1 },
		func(a *api.Action) { a.Paths = []string{"x"} },
		func(a *api.Action) { a.Service = true },
		func(a *api.Action) { a.Unsupported = "elsewhere" },
		func(a *api.Action) { a.Kind, a.Server, a.Tool = api.ActionMCP, "a__b", "c" },
		func(a *api.Action) { a.Kind, a.Server, a.Tool = api.ActionMCP, "a", "b__c" },
		func(a *api.Action) {
			a.Kind, a.Server, a.Tool, a.Arguments = api.ActionMCP, "a", "b__c", map[string]any{"x": 1}
		},
	} {
		a := base()
		change(&a)
		if seen[Definition(a)] {
			t.Errorf("change %d does not show in %s", i, Definition(a))
		}
		seen[Definition(a)] = true
	}
}
