package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

func project(t *testing.T, text string) (root, file string) {
	root = t.TempDir()
	file = filepath.Join(root, File)
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return root, file
}

func TestABadGuardHidesNoOtherAndSurvivesASave(t *testing.T) {
	const text = "\ufeff{\"tool.before\": [\r\n  \"./a.sh\", // first\r\n  {\"name\": \"none\"},\r\n  {\"name\": \"b\", \"command\": \"old\", \"mine\": 1},\r\n]}"
	root, file := project(t, text)
	if err := Save(root, "b", &api.Guard{Name: "b", Command: "new"}); err != nil {
		t.Fatal(err)
	}
	guards, problems, broken := Load(root)
	if !slices.Equal(guards, []api.Guard{{Name: "./a.sh", Command: "./a.sh"}, {Name: "b", Command: "new"}}) || broken || len(problems) != 1 || problems[0].Line != 3 {
		t.Errorf("%v, %v", guards, problems)
	}
	if saved, _ := os.ReadFile(file); string(saved) != strings.Replace(text, "old", "new", 1) {
		t.Errorf("saved %q", saved)
	}
	if err := Save(root, "", &api.Guard{Name: "b", Command: "x"}); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("a second b: %v", err)
	}
}

func TestAFileThatIsNotUnderstoodIsNeverTakenForEmpty(t *testing.T) {
	for _, text := range []string{"{", `["./a.sh"]`, `{"tool.befor": ["./a.sh"]}`} {
		root, _ := project(t, text)
		if _, _, broken := Load(root); !broken || Save(root, "", &api.Guard{Name: "a", Command: "a"}) == nil {
			t.Errorf("%s was loaded or overwritten", text)
		}
	}
}

func TestATimeoutIsAWholeNumberHoweverItIsWritten(t *testing.T) {
	for written, loads := range map[string]bool{`20`: true, `20.0`: true, `"20"`: true, `0.5`: false, `"soon"`: false, `-1`: false, `1e30`: false} {
		root, _ := project(t, `{"tool.before": [{"command": "x", "timeout_seconds": `+written+`}]}`)
		guards, problems, _ := Load(root)
		if slices.Equal(guards, []api.Guard{{Name: "x", Command: "x", TimeoutSeconds: 20}}) != loads || (len(problems) == 0) != loads {
			t.Errorf("%s: %v, %v", written, guards, problems)
		}
	}
}
