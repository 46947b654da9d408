package allowlist_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"runboard/backend/allowlist"
	"runboard/backend/api"
)

func TestAKeyNearAKnownOneGetsAWarning(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, allowlist.File)
	if os.Mkdir(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(`[{"pattern": "ls", "permanence": false, "why": "reads"}]`), 0o644) != nil {
		t.Fatal("the file could not be written")
	}
	loaded, err := allowlist.Load(root)
	want := []api.Problem{{File: allowlist.File, Line: 1, Message: `The key "permanence" is ignored. Did you mean "permanent"?`, Warning: true}}
	if err != nil || len(loaded.Rules) != 1 || !slices.Equal(loaded.Problems, want) {
		t.Errorf("got %+v, %v", loaded, err)
	}
}
