package gitguard

import (
	"os"
	"path/filepath"
	"testing"

	"runboard/backend/internal/scratchtest"
)

func TestAFolderWithoutGitDoesNotGetTheDataOfTheAppsOwnFolder(t *testing.T) {
	home, linked := t.TempDir(), t.TempDir()
	scratchtest.SetHome(t, home)
	t.Chdir(linked)
	if err := os.WriteFile(".git", []byte("gitdir: "+t.TempDir()), 0o600); err != nil {
		t.Fatal(err)
	}
	if data := DataOf(filepath.Join(home, "plain")); data != "" {
		t.Errorf("a run there could write to %s", data)
	}
}
