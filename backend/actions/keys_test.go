package actions_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"runboard/backend/actions"
)

func TestAKeyNearAKnownOneGetsAWarning(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, actions.File)
	text := `{"version": 2, "vresion": 2, "actions": [
		{"id": "a1", "name": "dev", "command": "serve {port}", "servcie": true, "timeout": 5, "note": "ours",
		 "inputs": [{"name": "port", "dfeault": "80"}]}]}`
	if os.Mkdir(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
		t.Fatal("the file could not be written")
	}
	loaded, err := actions.Load(root)
	var warnings []string
	for _, problem := range loaded.Problems {
		if problem.Warning {
			warnings = append(warnings, problem.Message)
		}
	}
	want := []string{
		`The key "vresion" is ignored. Did you mean "version"?`,
		`Action "dev": The key "servcie" is ignored. Did you mean "service"?`,
		`Action "dev": The key "timeout" is ignored. Did you mean "timeout_seconds"?`,
		`Action "dev": The key "dfeault" is ignored. Did you mean "default"?`,
	}
	if err != nil || len(loaded.Actions) != 1 || !slices.Equal(warnings, want) {
		t.Errorf("got %+v, %v", loaded, err)
	}
}
