package fingerprint

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestWatchFollowsTheTree(t *testing.T) {
	f := newRepository(t, "a", "1", "vendor/kept", "1")
	f.write(".gitignore", "vendor/\nout/\n")
	f.write("out/x", "1")
	f.must(os.MkdirAll(f.abs("empty/deep"), 0o755))
	ctx, stop := context.WithCancel(t.Context())
	seen, done := make(chan *Snapshot, 100), make(chan struct{})
	go func() { f.Watch(ctx, func(s *Snapshot) { seen <- s }); close(done) }()
	defer func() { stop(); <-done }()
	for i, edit := range []func(){
		func() {},
		func() { f.write("a", "2") },
		func() { f.write("empty/deep/b", "1") },
		func() { f.write("vendor/kept", "2") },
		func() { f.write("new/deep/c", "1") },
		func() { f.write("new/deep/c", "2") },
		func() { f.must(os.Rename(f.abs("new"), f.abs("moved"))) },
		func() { f.write("moved/deep/c", "3") },
		func() { f.write(".gitignore", "vendor/\n") },
		func() { f.write("out/x", "2") },
		func() { f.must(os.RemoveAll(f.abs("moved"))) },
		func() { f.git("rm", "-q", "--cached", "-f", "vendor/kept") },
	} {
		edit()
		for want, got := at(t, f.root).scan().Sum(), ""; got != want; {
			select {
			case snapshot := <-seen:
				got = snapshot.Sum()
			case <-time.After(30 * time.Second):
				t.Fatalf("edit %d was not seen", i)
			}
		}
	}
}

func TestWatchSkipsWhatIsIgnored(t *testing.T) {
	f := newRepository(t, ".gitignore", "out/\n*.log", "src/a", "", "out/deep/x", "", ".agent/board/a.md", "")
	notify, err := fsnotify.NewWatcher()
	f.must(err)
	defer notify.Close()
	w := &watcher{tree: f.Tree, notify: notify, seen: f.scan()}
	w.watchFolders(w.seen)
	if got := slices.Sorted(slices.Values(notify.WatchList())); !slices.Equal(got, []string{f.root, f.abs("src")}) {
		t.Errorf("watching %q", got)
	}
	for name, want := range map[string]bool{"src/dev.log": false, "out": false, ".agent": false, "src/new": true} {
		if w.matters(fsnotify.Event{Name: f.abs(name), Op: fsnotify.Write}) != want {
			t.Errorf("a write to %s matters: %v", name, !want)
		}
	}
}
