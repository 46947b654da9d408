package fingerprint

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"runboard/backend/internal/scratchtest"
)

type folder struct {
	testing.TB
	*Tree
}

func newFolder(t testing.TB, files ...string) folder {
	scratchtest.SetHome(t, t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := at(t, t.TempDir())
	for pair := range slices.Chunk(files, 2) {
		f.write(pair[0], pair[1])
	}
	return f
}

func at(t testing.TB, root string) folder {
	return folder{t, New(root, func() []string { return []string{".agent", "backlog"} })}
}

func newRepository(t testing.TB, files ...string) folder {
	f := newFolder(t, files...)
	f.git("init", "-q")
	f.commit()
	return f
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.abs(name)), 0o755))
	f.must(os.WriteFile(f.abs(name), []byte(text), 0o644))
}

func (f folder) git(args ...string) {
	f.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	git.Dir = f.root
	if out, err := git.CombinedOutput(); err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (f folder) commit() {
	f.git("add", "-A")
	f.git("commit", "-q", "--allow-empty", "-m", "Work")
}

func (f folder) scan() *Snapshot {
	f.Helper()
	snapshot, err := f.Scan(f.Context())
	f.must(err)
	return snapshot
}

// changes holds that an edit changes exactly the named files.
func (f folder) changes(edit func(), want ...string) {
	f.Helper()
	before := f.scan()
	edit()
	after := f.scan()
	if got := Changed(before, after); !slices.Equal(got, want) || (before.Sum() == after.Sum()) != (len(want) == 0) {
		f.Fatalf("changed %q (%s to %s), want %q", got, before.Sum(), after.Sum(), want)
	}
}

func TestOnlyContentCounts(t *testing.T) {
	for name, open := range map[string]func(testing.TB, ...string) folder{"git": newRepository, "plain": newFolder} {
		t.Run(name, func(t *testing.T) {
			f := open(t, "a.go", "a", "src/b.go", "b", ".gitignore", "*.log\n!keep.log\n/out/\n", "src/.gitignore", "gen/**\r\n")
			step := func(edit func(), want ...string) {
				t.Helper()
				f.changes(edit, want...)
				if name == "git" {
					f.changes(f.commit)
				}
			}
			step(func() { f.write("a.go", "a") })
			step(func() { f.write("a.go", "b") }, "a.go")
			step(func() { f.write("new é.go", "") }, "new é.go")
			step(func() { f.must(os.Remove(f.abs("src/b.go"))) }, "src/b.go")
			step(func() { f.must(os.Chmod(f.abs("a.go"), 0o755)) }, "a.go")
			step(func() { f.must(os.Symlink("a.go", f.abs("link"))) }, "link")
			step(func() { f.must(os.Remove(f.abs("link"))); f.must(os.Symlink(".", f.abs("link"))) }, "link")
			step(func() {
				for _, name := range []string{"src/x.log", "out/x", "src/gen/a/b", ".agent/board/a.md", "backlog/tasks/a.md", "keep.log", "src/out/x", "backlog.go"} {
					f.write(name, "x")
				}
			}, "backlog.go", "keep.log", "src/out/x")
		})
	}
}

func TestTrackedFileCountsThoughIgnored(t *testing.T) {
	f := newRepository(t, "out/kept", "a")
	f.write(".gitignore", "out/")
	f.changes(func() { f.write("out/kept", "b"); f.write("out/other", "b") }, "out/kept")
}

func TestFolderInsideARepository(t *testing.T) {
	outer := newRepository(t, ".gitignore", "*.log\nignored/", "app/a", "a", "ignored/a", "a")
	app, ignored := at(t, outer.abs("app")), at(t, outer.abs("ignored"))
	app.changes(func() { app.write("a", "b"); app.write("x.log", ""); outer.write("b", "") }, "a")
	ignored.changes(func() { ignored.write("a", "b") }, "a")
}

func TestSubmodulesAndWorktrees(t *testing.T) {
	library := newRepository(t, "lib.go", "a", ".gitignore", "*.o")
	f := newRepository(t, "a.go", "a")
	f.changes(func() { f.git("worktree", "add", "-q", "trees/card") })
	worktree := at(t, f.abs("trees/card"))
	if worktree.scan().Sum() != f.scan().Sum() {
		t.Error("a worktree with the same content has another fingerprint")
	}
	f.changes(func() { worktree.changes(func() { worktree.write("a.go", "b") }, "a.go") })
	f.git("submodule", "add", "-q", library.root, "lib")
	f.changes(func() { f.write("lib/lib.go", "b"); f.write("lib/x.o", "") }, "lib/lib.go")
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	f := newFolder(t, "a", "0")
	old := time.Now().Add(-time.Hour)
	edit := func(text string) { f.write("a", text); f.must(os.Chtimes(f.abs("a"), old, old)) }
	for i := 1; i < 10; i++ {
		f.changes(func() { edit(fmt.Sprint(i)) }, "a")
	}
	info, err := os.Lstat(f.abs("a"))
	f.must(err)
	for !f.known["a"].stamp.Vouches(info) {
		time.Sleep(100 * time.Millisecond)
		f.scan()
	}
	f.changes(func() { edit("x") }, "a")
}

func TestGitRunsNothingOfTheRepositorysAndWritesNothing(t *testing.T) {
	f := newRepository(t, "a.go", "a", ".gitattributes", "* filter=mark", ".gitignore", "out", "out", "")
	mark := filepath.Join(t.TempDir(), "ran")
	f.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch "+mark+"\n")
	hook := f.abs(".git/hooks/post-index-change")
	f.must(os.Chmod(hook, 0o755))
	for _, key := range []string{"core.fsmonitor", "filter.mark.clean", "core.pager"} {
		f.git("config", key, hook)
	}
	f.git("config", "core.untrackedCache", "true")
	f.git("config", "core.worktree", t.TempDir())
	times := func() (all []string) {
		f.must(filepath.Walk(f.abs(".git"), func(name string, info fs.FileInfo, err error) error {
			all = append(all, fmt.Sprint(name, info.ModTime()))
			return err
		}))
		return all
	}
	before := times()
	f.changes(func() { f.write("a.go", "b") }, "a.go")
	if _, err := os.Stat(mark); err == nil || !slices.Equal(before, times()) {
		t.Fatalf("the repository's program ran (%v), or .git changed", err == nil)
	}
	f.git("ls-files", "--others")
	if _, err := os.Stat(mark); err != nil {
		t.Fatal("plain git did not run the monitor either, so this test shows nothing")
	}
}

func TestNarrow(t *testing.T) {
	all := []string{"a.go", "docs/a.md", "src/b.go", "src/deep/c.ts"}
	snapshot := newFolder(t, all[0], "", all[1], "", all[2], "", all[3], "").scan()
	for _, c := range []struct{ globs, want []string }{
		{[]string{"src/**"}, all[2:]},
		{[]string{"./src/"}, all[2:]},
		{[]string{"*.go"}, []string{"a.go", "src/b.go"}},
		{[]string{"**/*.{md,ts}"}, []string{"docs/a.md", "src/deep/c.ts"}},
		{[]string{"src", "!*.ts"}, all[2:3]},
		{[]string{"!src"}, all[:2]},
		{[]string{"scr/**"}, all},
		{[]string{"a.go", "src/["}, all},
	} {
		if got := Changed(&Snapshot{}, snapshot.Narrow(c.globs)); !slices.Equal(got, c.want) {
			t.Errorf("%q keeps %q, want %q", c.globs, got, c.want)
		}
	}
}

func TestStoredSnapshotNamesChanges(t *testing.T) {
	f := newFolder(t, "a", "1", "b", "1")
	before := f.scan()
	stored, err := Decode(before.Encode())
	f.must(err)
	f.write("b", "2")
	if got := Changed(stored, at(t, f.root).scan()); stored.Sum() != before.Sum() || !slices.Equal(got, []string{"b"}) {
		t.Fatalf("changed %q", got)
	}
}

func BenchmarkRescan5000(b *testing.B) {
	f := newFolder(b)
	for i := range 5000 {
		f.write(fmt.Sprintf("pkg%d/file%d.go", i%200, i), fmt.Sprintf("%4000d", i))
	}
	f.git("init", "-q")
	f.commit()
	time.Sleep(3 * time.Second) // Until the stamps settle.
	size := len(f.scan().Encode())
	for b.Loop() {
		f.scan()
	}
	b.ReportMetric(float64(size)/5000, "stored-B/file")
}
