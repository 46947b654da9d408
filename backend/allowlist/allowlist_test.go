package allowlist

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

func expectFile(t *testing.T, root, want string) {
	t.Helper()
	if got, _ := os.ReadFile(filepath.Join(root, File)); string(got) != want {
		t.Errorf("file holds\n%s\nwant\n%s", got, want)
	}
}

func allow(pattern string) api.Rule { return api.Rule{Pattern: pattern, Decision: api.DecisionAllow} }

func TestLoad(t *testing.T) {
	loaded, err := Load(project(t, "\ufeff[ // rules\r\n"+`{"pattern": "a", "description": "x"}, {"pattern": "a", "permanent": true},
		{"pattern": "b", "permanent": false, "exact": true, "writes": true}, {"pattern": "c", "decision": "Deny"},]`))
	must(t, err)
	want := []api.Rule{allow("a"), {Pattern: "b", Decision: api.DecisionAllow, Once: true, Exact: true, Writes: true}, {Pattern: "c", Decision: api.DecisionDeny}}
	if !slices.Equal(loaded.Rules, want) || len(loaded.Problems) > 0 || !loaded.Exists || loaded.Broken {
		t.Errorf("got %+v", loaded)
	}
	if missing, _ := Load(t.TempDir()); missing.Exists || missing.Broken {
		t.Errorf("missing file: %+v", missing)
	}
}

func TestMistakesNeverAllow(t *testing.T) {
	entries := []string{`"rm"`, `null`, `{}`, `{"pattern": " "}`, `{"pattern": ["rm"]}`, "{\"pattern\": \"caf\xe9\"}"}
	for _, rest := range []string{
		`"decision": "dney"`, `"decision": ""`, `"decision": null`, `"decision": false`, `"Decision": "no"`, `"decisin": "no"`,
		`"decision": "deny", "decision": "allow"`, `"action": "deny"`, `"deny": true`, `"allow": false`,
		`"permanent": "false"`, `"permanenr": false`, `"exact": 1`, `"exatc": true`,
	} {
		entries = append(entries, `{"pattern": "rm", `+rest+`}`)
	}
	for _, entry := range entries {
		loaded, _ := Load(project(t, "[\n"+entry+",\n{\"pattern\": \"ls\"}]"))
		if !slices.Equal(loaded.Rules, []api.Rule{allow("ls")}) || len(loaded.Problems) != 1 || loaded.Problems[0].Line != 2 {
			t.Errorf("%s: %+v", entry, loaded)
		}
	}
}

func TestPastedSpaceWarns(t *testing.T) {
	loaded, _ := Load(project(t, `[{"pattern": "git\u00a0push", "decision": "deny"}]`))
	if len(loaded.Rules) != 1 || len(loaded.Problems) != 1 || !loaded.Problems[0].Warning {
		t.Errorf("got %+v", loaded)
	}
}

func TestEditInPlace(t *testing.T) {
	root := project(t, "[\n\t{\"pattern\": \"a\", \"by\": \"kim\", \"exact\": true}, // why\n\t7\n]")
	deny := api.Rule{Pattern: "a && b", Decision: api.DecisionDeny}
	must(t, Edit(root, []api.Rule{{Pattern: "a", Exact: true}}, []api.Rule{deny}))
	const edited = "[\n\t{\"pattern\": \"a && b\", \"by\": \"kim\", \"permanent\": true, \"decision\": \"deny\"}, // why\n\t7\n]"
	expectFile(t, root, edited)
	must(t, Edit(root, []api.Rule{allow("absent")}, []api.Rule{deny, allow("c"), allow("c")}))
	must(t, Edit(root, []api.Rule{allow("c")}, []api.Rule{deny}))
	expectFile(t, root, edited)
}

func TestEditCreatesTheFile(t *testing.T) {
	root := t.TempDir()
	must(t, Edit(root, nil, []api.Rule{{Pattern: "ls", Once: true}}))
	expectFile(t, root, "[\n  {\n    \"pattern\": \"ls\",\n    \"permanent\": false\n  }\n]\n")
	if err := Edit(root, nil, []api.Rule{{Pattern: "x", Decision: "maybe"}}); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentEditsAllLand(t *testing.T) {
	root := t.TempDir()
	var editors sync.WaitGroup
	for i := range 8 {
		editors.Go(func() { _ = Edit(root, nil, []api.Rule{allow(fmt.Sprint("tool", i))}) })
	}
	editors.Wait()
	if loaded, _ := Load(root); len(loaded.Rules) != 8 {
		t.Errorf("got %+v", loaded)
	}
}

func TestBrokenFileIsKept(t *testing.T) {
	for _, content := range []string{"[\n{\"pattern\" \"a\"}]", "\n{\"pattern\": \"a\"}"} {
		root := project(t, content)
		if loaded, _ := Load(root); !loaded.Broken || len(loaded.Rules) > 0 || loaded.Problems[0].Line != 2 {
			t.Errorf("got %+v", loaded)
		}
		if err := Edit(root, nil, []api.Rule{allow("b")}); err == nil || !strings.Contains(err.Error(), File+":2:") {
			t.Errorf("got %v", err)
		}
		expectFile(t, root, content)
	}
}

func TestEditStaysInTheProject(t *testing.T) {
	root, outside := t.TempDir(), project(t, "[]")
	must(t, os.Symlink(filepath.Join(outside, ".agent"), filepath.Join(root, ".agent")))
	if err := Edit(root, nil, []api.Rule{allow("b")}); !api.IsCode(err, api.CodeRefused) {
		t.Errorf("got %v", err)
	}
	expectFile(t, outside, "[]")
}
