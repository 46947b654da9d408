package notify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// This file calls inotify itself, because one fsnotify watcher cannot be shared safely.
// That library keeps one name for each folder, so when a folder has been moved, removing
// its old name would silently end another user's watch on the new name.

// meanings translates inotify's event bits. They are also all that is asked for.
var meanings = map[fsnotify.Op]uint32{
	fsnotify.Create: unix.IN_CREATE | unix.IN_MOVED_TO,
	fsnotify.Write:  unix.IN_MODIFY,
	fsnotify.Remove: unix.IN_DELETE | unix.IN_DELETE_SELF | unix.IN_UNMOUNT,
	fsnotify.Rename: unix.IN_MOVED_FROM | unix.IN_MOVE_SELF,
	fsnotify.Chmod:  unix.IN_ATTRIB,
}

var (
	// mu guards shared, and the fields of every instance and Watcher.
	mu sync.Mutex
	// shared is nil while no watcher is open.
	shared *instance
)

// instance is one inotify instance with its users.
type instance struct {
	fd       int
	file     *os.File
	watchers map[*Watcher]bool
	// holders lists who wants each watch. The kernel has one watch for a folder, whatever its names.
	holders map[int][]holder
	drained chan struct{}
	buffer  [64 << 10]byte
}

type holder struct {
	watcher *Watcher
	dir     string
}

// Watcher is a set of watched folders. It is safe for concurrent use.
type Watcher struct {
	instance *instance
	hear     Listener
	// watches maps each folder to the kernel's number for its watch.
	watches map[string]int
	// closings is set by HearClosings.
	closings bool
}

// New makes a watcher that has no folders yet.
func New(hear Listener) (*Watcher, error) {
	mu.Lock()
	defer mu.Unlock()
	if shared == nil {
		// Only a read of a non-blocking descriptor is interrupted by closing the file.
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return nil, err
		}
		shared = &instance{
			fd: fd, file: os.NewFile(uintptr(fd), "inotify"),
			watchers: map[*Watcher]bool{}, holders: map[int][]holder{}, drained: make(chan struct{}),
		}
		go shared.drain()
	}
	w := &Watcher{instance: shared, hear: hear, watches: map[string]int{}}
	shared.watchers[w] = true
	return w, nil
}

// HearClosings makes the folders added from now on report a Write whenever a file that was open
// for writing is closed. That is the only sign of a write through a memory map.
func (w *Watcher) HearClosings() {
	mu.Lock()
	defer mu.Unlock()
	w.closings = true
}

// Flush returns once the listener has heard of every change that was complete before the call.
// The kernel queues an event before the system call that caused it returns, so emptying the queue is enough.
func (w *Watcher) Flush() {
	mu.Lock()
	defer mu.Unlock()
	if !w.instance.watchers[w] {
		return
	}
	// Reading only what is queued now keeps a busy writer from holding the caller up.
	queued, err := unix.IoctlGetInt(w.instance.fd, unix.TIOCINQ)
	for err == nil && queued > 0 {
		var size int
		size, err = w.instance.deliver()
		queued -= size
	}
	if err != nil {
		w.hear(fsnotify.Event{}, true)
	}
}

// Add watches the folder that is at dir now, in place of one that had the name before.
func (w *Watcher) Add(dir string) error {
	mask := uint32(unix.IN_ONLYDIR | unix.IN_MASK_ADD)
	for _, bits := range meanings {
		mask |= bits
	}
	mu.Lock()
	defer mu.Unlock()
	if !w.instance.watchers[w] {
		return fsnotify.ErrClosed
	}
	if w.closings {
		mask |= unix.IN_CLOSE_WRITE
	}
	watch, err := unix.InotifyAddWatch(w.instance.fd, dir, mask)
	if err != nil {
		return err
	}
	if w.watches[dir] != watch {
		w.release(dir)
		w.watches[dir] = watch
		w.instance.holders[watch] = append(w.instance.holders[watch], holder{w, dir})
	}
	return nil
}

// Remove stops watching dir. It fails for a folder that is not watched, such as a deleted one.
func (w *Watcher) Remove(dir string) error {
	mu.Lock()
	defer mu.Unlock()
	if !w.release(dir) {
		return fsnotify.ErrNonExistentWatch
	}
	return nil
}

// release gives up a folder, and ends the kernel's watch if nobody else holds it. It needs mu.
func (w *Watcher) release(dir string) (held bool) {
	watch, held := w.watches[dir]
	if !held {
		return false
	}
	delete(w.watches, dir)
	holders := w.instance.holders
	holders[watch] = slices.DeleteFunc(holders[watch], func(h holder) bool { return h == holder{w, dir} })
	if len(holders[watch]) == 0 {
		delete(holders, watch)
		// This fails only if the folder has just been deleted, which ended the watch too.
		_, _ = unix.InotifyRmWatch(w.instance.fd, uint32(watch))
	}
	return true
}

// WatchList names the watched folders.
func (w *Watcher) WatchList() []string {
	mu.Lock()
	defer mu.Unlock()
	return slices.Collect(maps.Keys(w.watches))
}

// Close ends all watches. The listener is not called after it returns.
func (w *Watcher) Close() {
	mu.Lock()
	for dir := range w.watches {
		w.release(dir)
	}
	delete(w.instance.watchers, w)
	last := shared == w.instance && len(shared.watchers) == 0
	if last {
		shared = nil
	}
	mu.Unlock()
	if last {
		_ = w.instance.file.Close()
		<-w.instance.drained
	}
}

// drain hands out events until the file is closed.
func (in *instance) drain() {
	defer close(in.drained)
	raw, err := in.file.SyscallConn()
	for err == nil {
		err = raw.Read(func(uintptr) (done bool) {
			mu.Lock()
			defer mu.Unlock()
			_, err := in.deliver()
			return !errors.Is(err, unix.EAGAIN)
		})
	}
}

// deliver reads once, and hands out what it read. It needs mu, so that Flush cannot return while
// an event has been read but not yet heard. The kernel never splits an event between reads.
func (in *instance) deliver() (size int, err error) {
	size, err = unix.Read(in.fd, in.buffer[:])
	if err != nil {
		return 0, err
	}
	for rest := in.buffer[:size]; len(rest) > 0; {
		// An event is four 32-bit numbers (watch, mask, cookie, length) and a padded name of that length.
		watch, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
		end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
		in.dispatch(int(watch), mask, string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")))
		rest = rest[end:]
	}
	return size, nil
}

// dispatch needs mu. An empty name stands for the watched folder itself.
func (in *instance) dispatch(watch int, mask uint32, name string) {
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		for w := range in.watchers {
			w.hear(fsnotify.Event{}, true)
		}
	case mask&unix.IN_IGNORED != 0:
		for _, h := range in.holders[watch] {
			delete(h.watcher.watches, h.dir)
		}
		delete(in.holders, watch)
	case mask&unix.IN_CLOSE_WRITE != 0:
		for _, h := range in.holders[watch] {
			if h.watcher.closings {
				h.watcher.hear(fsnotify.Event{Name: filepath.Join(h.dir, name), Op: fsnotify.Write}, false)
			}
		}
	default:
		var happened fsnotify.Op
		for op, bits := range meanings {
			if mask&bits != 0 {
				happened |= op
			}
		}
		for _, h := range in.holders[watch] {
			h.watcher.hear(fsnotify.Event{Name: filepath.Join(h.dir, name), Op: happened}, false)
		}
	}
}
