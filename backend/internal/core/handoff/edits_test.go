//go:build unix

package handoff

import (
	"errors"
	"os"
	"testing"
)

func TestOnlyOrdinaryFilesOfTheWorktreeAreEditedUnasked(t *testing.T) {
	tree, elsewhere := t.TempDir(), t.TempDir()
	if err := errors.Join(
		os.Mkdir(tree+"/src", 0o755), os.Mkdir(tree+"/.git", 0o755), os.WriteFile(elsewhere+"/shared", nil, 0o644),
		os.Symlink(elsewhere, tree+"/out"), os.Symlink(elsewhere+"/missing", tree+"/dangling"), os.Symlink("src", tree+"/near"),
		os.Symlink(".git", tree+"/data"), os.Symlink("src", tree+"/.claude"), os.Link(elsewhere+"/shared", tree+"/hard"),
	); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{
		tree + "/src/new/a.go": true, "src/a.go": true, tree + "/near/a.go": true, tree + "/.gitignore": true,
		elsewhere + "/a": false, tree + "-two/a": false, tree + "/out/a": false, tree + "/dangling": false, tree + "/out/../a": false,
		tree + "/hard": false, tree + "/.git/config": false, tree + "/data/config": false, tree + "/.claude/settings.json": false,
		tree + "/.Agent/actions.json": false, tree: false, "~/a": false,
	} {
		if got := isOrdinaryFileOf(tree, path); got != want {
			t.Errorf("%s: %t", path, got)
		}
	}
}
