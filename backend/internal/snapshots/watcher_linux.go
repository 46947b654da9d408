package snapshots

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"runboard/backend/internal/notify"
)

// localSystems are the file systems that only this kernel writes to, so that inotify hears of every change.
var localSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC,
	unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.ECRYPTFS_SUPER_MAGIC, zfsMagic,
}

const zfsMagic = 0x2fc12fc1

// watchesInUse counts the folders that all snapshots watch.
var watchesInUse atomic.Int64

// watchBudget leaves half of the user's watches to their editor and other tools.
var watchBudget = sync.OnceValue(func() int64 {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	allowed, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return max(allowed, 8192) / 2
})

// watcher hears of every change in the folders that were added to it.
type watcher struct {
	system  *notify.Watcher
	folders map[string]bool
}

// newWatcher gives nil if the system has no watcher to spare.
func newWatcher(hear notify.Listener) *watcher {
	system, err := notify.New(hear)
	if err != nil {
		return nil
	}
	system.HearClosings()
	return &watcher{system: system, folders: map[string]bool{}}
}

// add reports whether changes in the folder will be heard.
func (w *watcher) add(dir string) bool {
	if !w.folders[dir] {
		w.folders[dir] = true
		if watchesInUse.Add(1) > watchBudget() {
			return false
		}
	}
	var system unix.Statfs_t
	err := unix.Statfs(dir, &system)
	if err == nil {
		err = w.system.Add(dir)
	}
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) {
		// The folder has just gone or been locked, and its parent hears of that.
		return true
	}
	return err == nil && slices.Contains(localSystems, uint32(system.Type))
}

func (w *watcher) remove(dir string) {
	if w.folders[dir] {
		delete(w.folders, dir)
		watchesInUse.Add(-1)
		_ = w.system.Remove(dir) // A deleted folder's watch has ended by itself.
	}
}

func (w *watcher) flush() { w.system.Flush() }

func (w *watcher) close() {
	watchesInUse.Add(-int64(len(w.folders)))
	w.system.Close()
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
