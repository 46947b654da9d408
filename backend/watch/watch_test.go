package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 30 * time.Second

// rig is a watcher over a scratch folder. Paths in tests are relative to that.
type rig struct {
	*testing.T
	root    string
	watcher *Watcher
	reports chan []string
}

func newRig(t *testing.T) *rig {
	return &rig{T: t, root: t.TempDir(), reports: make(chan []string, 10_000)}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) at(path string) string { return filepath.Join(r.root, path) }

func (r *rig) start(targets ...Target) {
	targets = append(targets, Target{Path: "fence"})
	for i := range targets {
		targets[i].Path = r.at(targets[i].Path)
	}
	r.write("fence/keep", "")
	var err error
	r.watcher, err = New(targets, func(paths []string) { r.reports <- paths })
	r.must(err)
	r.Cleanup(r.watcher.Close)
}

func (r *rig) write(path, content string) {
	r.must(os.MkdirAll(filepath.Dir(r.at(path)), 0o755))
	r.must(os.WriteFile(r.at(path), []byte(content), 0o644))
}

var fences atomic.Int64

// settle gives what was reported so far. Events keep their order, so a later change marks the end.
func (r *rig) settle() (paths []string) {
	r.Helper()
	fence := fmt.Sprintf("fence/%d", fences.Add(1))
	r.write(fence, "")
	for !slices.Contains(paths, r.at(fence)) {
		select {
		case report := <-r.reports:
			paths = append(paths, report...)
		case <-time.After(patience):
			r.Fatal("no report came")
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(path, r.at("fence")) })
}

func (r *rig) expect(path string) {
	r.Helper()
	if paths := r.settle(); !slices.Contains(paths, r.at(path)) {
		r.Fatalf("%s is not among %v", path, paths)
	}
}

func (r *rig) expectNothing() {
	r.Helper()
	if paths := r.settle(); len(paths) > 0 {
		r.Fatalf("reported %v", paths)
	}
}

func TestFileFromBeforeItsParentsExist(t *testing.T) {
	r := newRig(t)
	r.start(Target{Path: "a/b/c/file"})
	r.write("a/b/other", "")
	r.expectNothing()
	for range 3 {
		r.write("a/b/c/file", "1")
		r.expect("a/b/c/file")
		for range 2 {
			r.write("a/b/c/temp", "2")
			r.must(os.Rename(r.at("a/b/c/temp"), r.at("a/b/c/file")))
			r.expect("a/b/c/file")
		}
		r.must(os.RemoveAll(r.at("a")))
		r.expect("a/b/c/file")
	}
}

func TestFolderReplacedWithinOneBurst(t *testing.T) {
	r := newRig(t)
	r.write("p/board/a", "")
	r.start(Target{Path: "p/board"})
	for i := range 12 {
		old := r.at(fmt.Sprint("old", i))
		switch i % 3 {
		case 0:
			r.must(os.RemoveAll(r.at("p/board")))
		case 1:
			r.must(os.Rename(r.at("p/board"), old))
		case 2:
			r.must(os.Rename(r.at("p"), old))
		}
		r.write("p/board/a", "")
		r.expect("p/board")
		r.write("p/board/b", "")
		r.expect("p/board/b")
	}
	r.write("old1/a", "moved away")
	r.expectNothing()
}

func TestDeletedFolderThatIsStillOpen(t *testing.T) {
	r := newRig(t)
	r.write("p/agent/other", "")
	r.start(Target{Path: "p/agent/file"})
	held, err := os.Open(r.at("p/agent"))
	r.must(err)
	defer held.Close()
	r.must(os.RemoveAll(r.at("p/agent")))
	r.write("p/agent/file", "")
	r.expect("p/agent/file")
}

func TestRecursive(t *testing.T) {
	r := newRig(t)
	r.write("src/skip/a", "")
	r.write("flat/sub/a", "")
	r.start(Target{Path: "src", Recursive: true, Skip: func(dir string) bool { return filepath.Base(dir) == "skip" }}, Target{Path: "flat"})
	r.write("src/skip/a", "1")
	r.write("flat/sub/a", "1")
	r.expectNothing()
	r.write("src/x/y/z", "")
	r.expect("src/x/y/z")
	r.must(os.Rename(r.at("src/x"), r.at("src/w")))
	r.expect("src/x")
	r.write("src/w/y/z", "1")
	r.expect("src/w/y/z")
	r.must(os.Rename(r.at("src/w"), r.at("gone")))
	r.expect("src/w")
	r.write("gone/y/z", "2")
	r.expectNothing()
	if watches := r.watcher.folders.notifier.WatchList(); slices.ContainsFunc(watches, func(dir string) bool { return strings.HasSuffix(dir, "/y") }) {
		t.Errorf("still watching %v", watches)
	}
}

func TestLinks(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{"dotfiles/one", "elsewhere/two", "store/card", "real/keep"} {
		r.write(path, "")
	}
	r.must(os.Symlink("dotfiles/one", r.at("config")))
	r.must(os.Symlink("real", r.at("board")))
	r.must(os.Symlink("../store/card", r.at("real/card")))
	r.start(Target{Path: "config"}, Target{Path: "board"})
	r.write("dotfiles/one", "1")
	r.expect("config")
	r.write("store/card", "1")
	r.expect("board/card")
	r.must(os.Remove(r.at("config")))
	r.must(os.Symlink("elsewhere/two", r.at("config")))
	r.expect("config")
	r.write("dotfiles/one", "2")
	r.expectNothing()
	r.write("elsewhere/two", "1")
	r.expect("config")
}

func TestGitCheckout(t *testing.T) {
	r := newRig(t)
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		command.Dir, command.Env = r.at("repo"), []string{"HOME=" + r.root, "GIT_CONFIG_NOSYSTEM=1"}
		r.must(command.Run())
	}
	r.write("repo/readme", "")
	git("init", "-b", "bare")
	git("add", ".")
	git("commit", "-m", "bare")
	git("checkout", "-b", "cards")
	r.write("repo/.agent/board/a.md", "")
	git("add", ".")
	git("commit", "-m", "cards")
	r.start(Target{Path: "repo/.agent/board"})
	for _, branch := range []string{"bare", "cards", "bare", "cards"} {
		git("checkout", branch)
		r.expect("repo/.agent/board")
	}
	r.write("repo/.agent/board/a.md", "edited")
	r.expect("repo/.agent/board/a.md")
}

func TestOverflowReportsTheTargetAndKeepsWatching(t *testing.T) {
	r := newRig(t)
	r.write("src/sub/a", "")
	r.start(Target{Path: "src", Recursive: true})
	r.watcher.note(fsnotify.Event{}, true)
	if paths := <-r.reports; !slices.Contains(paths, r.at("src")) {
		t.Errorf("reported %v", paths)
	}
	r.write("src/sub/a", "1")
	r.expect("src/sub/a")
}

func TestCloseWaitsForTheCallback(t *testing.T) {
	r := newRig(t)
	entered := make(chan struct{}, 100)
	var running atomic.Int32
	var w *Watcher
	ready := make(chan struct{})
	w, err := New([]Target{{Path: r.root}}, func([]string) {
		running.Add(1)
		defer running.Add(-1)
		entered <- struct{}{}
		<-ready
		<-w.closed
	})
	r.must(err)
	close(ready)
	r.write("a", "")
	<-entered
	r.write("b", "")
	w.Close()
	if running.Load() != 0 {
		t.Error("Close returned during onChange")
	}
	w.Close()
}
