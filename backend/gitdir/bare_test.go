package gitdir

import (
	"path/filepath"
	"testing"
)

func TestWorktreesOfABareRepositoryAreOneProject(t *testing.T) {
	home := scratch(t, `git init -b trunk origin; git -C origin commit --allow-empty -m first
		git clone --bare origin app/.bare; cd app; echo 'gitdir: ./.bare' > .git
		git worktree add aside; git worktree add trunk; git worktree add fix/deep; git worktree add ../far
		git -C trunk switch -c elsewhere; git -C aside switch trunk
		mkdir copied; cp aside/.git copied`)
	project := filepath.Join(home, "app/trunk")
	for _, dir := range []string{"app", "app/aside", "app/fix/deep", "far"} {
		dir = filepath.Join(home, dir)
		if got, _ := MainCheckout(dir); got != project || IsWorktreeOf(dir, project) == (filepath.Base(dir) == "app") {
			t.Errorf("%s: got %q", dir, got)
		}
	}
	for _, dir := range []string{"app/trunk", "app/copied", "origin"} {
		if got, ok := MainCheckout(filepath.Join(home, dir)); ok {
			t.Errorf("%s passes as a worktree of %s", dir, got)
		}
	}
}
