package fingerprint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// keeps holds that globs narrow a snapshot to exactly the named files.
func keeps(t *testing.T, snapshot *Snapshot, globs []string, want ...string) {
	t.Helper()
	if got := Changed(&Snapshot{}, snapshot.Narrow(globs)); !slices.Equal(got, want) {
		t.Errorf("%q keeps %q, want %q", globs, got, want)
	}
}

// admits holds that a snapshot names one gap for each of the words, and no other.
func admits(t *testing.T, snapshot *Snapshot, globs []string, words ...string) {
	t.Helper()
	if gaps := snapshot.Uncovered(globs); !slices.EqualFunc(gaps, words, strings.Contains) {
		t.Errorf("%q leaves %q uncovered, want %q", globs, gaps, words)
	}
}

func TestPathsWithBracketsAndBraces(t *testing.T) {
	snapshot := newFolder(t, "a.go", "", "app/[...all]/x.ts", "", "app/[id]/page.tsx", "", "app/d/x.ts", "", "{{name}}/x", "").scan()
	keeps(t, snapshot, []string{"a.go", "app/[id]"}, "a.go", "app/[id]/page.tsx", "app/d/x.ts")
	keeps(t, snapshot, []string{"a.go", "app/[...all]/*.{ts,tsx}"}, "a.go", "app/[...all]/x.ts")
	keeps(t, snapshot, []string{"a.go", "{{name}}"}, "a.go", "{{name}}/x")
	keeps(t, snapshot, []string{`app/\[id\]`}, "app/[id]/page.tsx")
	keeps(t, snapshot, []string{"app", "!app/[id]"}, "app/[...all]/x.ts", "app/d/x.ts")
	keeps(t, snapshot, []string{"app", "!app/[a-d]"}, "app/[...all]/x.ts", "app/[id]/page.tsx")
	admits(t, snapshot, []string{"a.go", "app/[id]", "!absent"})
}

func TestPathsThatCoverNothingAreNamed(t *testing.T) {
	f := newRepository(t, "src/a", "", "lib/a", "", ".gitignore", ".env", ".env", "", ".agent/check.sh", "")
	globs := []string{"src", "tset", ".env", ".agent/check.sh", "../lib"}
	keeps(t, f.scan(), globs, "src/a")
	admits(t, f.scan(), globs, "tset", ".env", "check.sh", "“../lib”, which lies outside")
	if base := Base(f.root, globs); base != f.root {
		t.Errorf("the scan would leave the repository for %s", base)
	}
}

func TestPathsReachIntoTheRepositoryAround(t *testing.T) {
	outer := newRepository(t, "[web]/a.go", "", "[web]/lib/b.ts", "", "[web]/.agent/x", "", "lib/c.go", "", "other/d.go", "", "go.work", "")
	root := outer.abs("[web]")
	admits(t, at(t, root).scan(), nil, "outside this project's folder")
	admits(t, at(t, root).scan(), []string{"."})

	globs := []string{"*.go", "../lib", "../go.work"}
	wide := folder{t, NewWithin(Base(root, globs), root, func() []string { return []string{".agent"} })}.scan()
	keeps(t, wide, globs, "[web]/a.go", "go.work", "lib/c.go")
	keeps(t, wide, []string{"..", "!../other", "!lib"}, "[web]/a.go", "go.work", "lib/c.go")
	admits(t, wide, globs)
	admits(t, wide, []string{".", "../../elsewhere"}, "lies outside")
}

func TestLinksThatLeadOutOfTheProofAreNamed(t *testing.T) {
	f := newRepository(t, "src/a", "", "lib/b", "")
	f.must(os.Symlink("../lib", f.abs("src/shared")))
	f.must(os.Symlink("a", f.abs("src/alias")))
	f.must(os.Symlink("absent", f.abs("src/dangling")))
	admits(t, f.scan(), nil)
	admits(t, f.scan(), []string{"src"}, "lead to: src/shared")
	f.must(os.Symlink(t.TempDir(), f.abs("outside")))
	admits(t, f.scan(), nil, "lead to: outside")
}

func TestSubmodulesNewCommitCounts(t *testing.T) {
	library := newRepository(t, "lib.go", "a")
	f := newRepository(t, "a.go", "a")
	f.git("submodule", "add", "-q", library.root, "lib")
	f.commit()
	record := func(in folder, digit string) func() {
		return func() { in.git("update-index", "--cacheinfo", "160000,"+strings.Repeat(digit, 40)+",lib") }
	}
	if f.scan().Has("lib") {
		t.Error("the commit counts beside the files that it holds")
	}
	f.changes(record(f, "1"), "lib") // As after a pull, before the submodule is updated.
	f.changes(record(f, "2"), "lib")

	// A new worktree has the submodule's folder, but nothing in it.
	worktree := at(t, filepath.Join(t.TempDir(), "card"))
	f.git("worktree", "add", "-q", worktree.root)
	worktree.changes(record(worktree, "1"), "lib")
	worktree.changes(func() { worktree.write("lib/copied.go", "") }, "lib/copied.go")
}

func TestSubmoduleInAFolderNamedWorktrees(t *testing.T) {
	library := newRepository(t, "lib.go", "a")
	f := newRepository(t)
	f.git("submodule", "add", "-q", library.root, "worktrees/lib")
	f.changes(func() { f.write("worktrees/lib/lib.go", "b") }, "worktrees/lib/lib.go")
	if isLinkedWorktree(f.abs("worktrees/lib")) {
		t.Error("it is taken for a worktree, so it would not be watched")
	}
}

func TestFailureOfGitIsNamed(t *testing.T) {
	f := newRepository(t, "a.go", "a")
	admits(t, f.scan(), nil)
	t.Run("not installed", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		admits(t, f.scan(), nil, "not found")
	})
	admits(t, f.scan(), nil)
	f.write(".git/index", "damaged")
	admits(t, f.scan(), []string{"a.go"}, "index")
	f.changes(func() { f.write("a.go", "b") }, "a.go")
}
