package gitdir

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"runboard/backend/internal/scratchtest"
)

// scratch builds folders with a shell script, in a scratch home, and returns that.
func scratch(t testing.TB, script string) string {
	t.Helper()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	scratchtest.SetHome(t, home)
	command := exec.Command("sh", "-ec", "git config --global user.name t; git config --global user.email t@example.com\n"+script)
	command.Dir, command.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return home
}

const withWorktree = `git init main; git -C main commit --allow-empty -m first; git -C main worktree add ../tree; mkdir -p tree/a/b
`

func TestFindRoot(t *testing.T) {
	home := scratch(t, `mkdir -p .agent loose repo/.git repo/a/b repo/inner/.agent repo/inner/c; touch repo/a/.agent; ln -s repo/a link`)
	for dir, want := range map[string]string{".": ".", "repo": "repo", "repo/a/b": "repo", "repo/inner/c": "repo/inner", "link/b": "repo"} {
		if got, ok := FindRoot(filepath.Join(home, dir)); !ok || got != filepath.Join(home, want) {
			t.Errorf("%s: got %q, want %s", dir, got, want)
		}
	}
	for _, dir := range []string{"loose", "repo/missing"} {
		if got, _ := FindRoot(filepath.Join(home, dir)); len(got) >= len(home) {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}

func TestMainCheckout(t *testing.T) {
	home := scratch(t, withWorktree+`
		git -C main worktree add ../relative
		printf 'gitdir: ../main/.git/worktrees/relative\r\n' > relative/.git
		echo ../../../../relative/.git > main/.git/worktrees/relative/gitdir
		mkdir copied linked; cp tree/.git copied; ln -s ../tree/.git linked/.git
		mkdir -p forged/x/worktrees/w; echo "gitdir: x/worktrees/w" > forged/.git
		echo "$PWD/forged/.git" > forged/x/worktrees/w/gitdir; echo "$PWD/main/.git" > forged/x/worktrees/w/commondir
		git clone --bare main bare.git; git -C bare.git worktree add ../ofbare
		git -C main -c protocol.file.allow=always submodule add "$PWD/bare.git" module`)
	for _, dir := range []string{"tree", "relative"} {
		if got, ok := MainCheckout(filepath.Join(home, dir)); !ok || got != filepath.Join(home, "main") {
			t.Errorf("%s: got %q", dir, got)
		}
	}
	for _, dir := range []string{"main", "copied", "linked", "forged", "ofbare", "main/module", "missing"} {
		if got, ok := MainCheckout(filepath.Join(home, dir)); ok {
			t.Errorf("%s passes as a worktree of %s", dir, got)
		}
	}
}

func BenchmarkWorktreeCall(b *testing.B) {
	dir := filepath.Join(scratch(b, withWorktree), "tree/a/b")
	for b.Loop() {
		root, _ := FindRoot(dir)
		if _, ok := MainCheckout(root); !ok {
			b.Fatal("not a worktree")
		}
	}
}
