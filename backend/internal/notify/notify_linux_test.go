package notify

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type listener struct {
	*Watcher
	t      *testing.T
	events chan fsnotify.Event
}

func listen(t *testing.T, dirs ...string) listener {
	l := listener{t: t, events: make(chan fsnotify.Event, 1000)}
	var err error
	l.Watcher, err = New(func(event fsnotify.Event, _ bool) { l.events <- event })
	must(t, err)
	t.Cleanup(l.Close)
	for _, dir := range dirs {
		must(t, l.Add(dir))
	}
	return l
}

// hears waits for an event, and gives those that came before it.
func (l listener) hears(name string, op fsnotify.Op) (before []fsnotify.Event) {
	l.t.Helper()
	for {
		select {
		case event := <-l.events:
			if event.Name == name && event.Op == op {
				return before
			}
			before = append(before, event)
		case <-time.After(30 * time.Second):
			l.t.Fatalf("no %s of %s among %v", op, name, before)
		}
	}
}

func create(t *testing.T, dir, name string) string {
	must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	return filepath.Join(dir, name)
}

func instances(t *testing.T) (count int) {
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	must(t, err)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == "anon_inode:inotify" {
			count++
		}
	}
	return count
}

func TestAllWatchersShareOneInstanceAndHearOnlyTheirOwn(t *testing.T) {
	all := map[string]listener{}
	for range 200 {
		dir := t.TempDir()
		all[dir] = listen(t, dir)
	}
	if count := instances(t); count != 1 {
		t.Errorf("%d instances are open", count)
	}
	for dir, l := range all {
		if others := l.hears(create(t, dir, "a"), fsnotify.Create); len(others) > 0 {
			t.Errorf("the watcher of %s heard %v", dir, others)
		}
		l.Close()
	}
	if count := instances(t); count != 0 {
		t.Errorf("%d instances are left", count)
	}
}

func TestEachKindOfEvent(t *testing.T) {
	dir := t.TempDir()
	l := listen(t, dir)
	name := create(t, dir, "a name that is longer than the padding, é")
	l.hears(name, fsnotify.Create)
	must(t, os.WriteFile(name, []byte("x"), 0o644))
	l.hears(name, fsnotify.Write)
	must(t, os.Chmod(name, 0o755))
	l.hears(name, fsnotify.Chmod)
	must(t, os.Rename(name, name+"2"))
	l.hears(name, fsnotify.Rename)
	l.hears(name+"2", fsnotify.Create)
	must(t, os.RemoveAll(dir))
	l.hears(name+"2", fsnotify.Remove)
	l.hears(dir, fsnotify.Remove)
}

func TestFolderStaysWatchedUntilItsLastHolderLetsGo(t *testing.T) {
	root := t.TempDir()
	before, after := filepath.Join(root, "before/deep"), filepath.Join(root, "after/deep")
	must(t, os.MkdirAll(before, 0o755))
	first, second := listen(t, before), listen(t, before)
	name := create(t, before, "a")
	first.hears(name, fsnotify.Create)
	second.hears(name, fsnotify.Create)

	must(t, os.Rename(filepath.Dir(before), filepath.Dir(after)))
	third := listen(t, after)
	must(t, first.Remove(before))
	second.Close()
	third.hears(create(t, after, "b"), fsnotify.Create)
	if len(first.events)+len(second.events) > 0 || second.Add(after) == nil {
		t.Error("a watcher that has let go still hears, or can add a folder")
	}
}

func TestAddingAgainFollowsTheName(t *testing.T) {
	root := t.TempDir()
	dir, old := filepath.Join(root, "dir"), filepath.Join(root, "old")
	must(t, os.Mkdir(dir, 0o755))
	l := listen(t, dir)
	must(t, os.Rename(dir, old))
	l.hears(dir, fsnotify.Rename)
	must(t, os.Mkdir(dir, 0o755))
	must(t, l.Add(dir))
	create(t, old, "a")
	if others := l.hears(create(t, dir, "b"), fsnotify.Create); len(others) > 0 {
		t.Errorf("heard %v from the folder that was moved away", others)
	}
}
