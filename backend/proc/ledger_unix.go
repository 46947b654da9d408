//go:build unix

package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"runboard/backend/internal/proctable"
)

const (
	ledgerSuffix = "ledger"
	slotSize     = 64
)

// ledger records the processes that may be running, so that the next start can end them after a crash.
// It is a file of fixed-width lines: the boot id, then one line for each process. It is never synced,
// because a power cut that loses the file's contents also ends the processes.
type ledger struct {
	file *os.File

	mu    sync.Mutex
	slots int
	free  []int
}

func openLedger(dir, instance string) (*ledger, error) {
	file, err := os.OpenFile(filepath.Join(dir, instance+ledgerSuffix), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	l := &ledger{file: file}
	l.write(0, proctable.BootID())
	return l, nil
}

// write fills one line. It ignores a full disk, since the process can still be found by its Marker.
func (l *ledger) write(slot int, text string) {
	_, _ = l.file.WriteAt(fmt.Appendf(nil, "%-*s\n", slotSize-1, text), int64(slot)*slotSize)
}

func (l *ledger) add(id proctable.Identity, serial uint64) (slot int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.free) - 1; last >= 0 {
		slot, l.free = l.free[last], l.free[:last]
	} else {
		l.slots++
		slot = l.slots
	}
	l.write(slot, fmt.Sprintf("%d %d %d", id.PID, id.Start, serial))
	return slot
}

func (l *ledger) remove(slot int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(slot, "")
	l.free = append(l.free, slot)
}

// close removes the file, unless it still lists a process that would not end. The next start tries again.
func (l *ledger) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
	if len(l.free) == l.slots {
		_ = os.Remove(l.file.Name())
	}
}

// earlier lists the other ledgers in the directory.
func (l *ledger) earlier() (files []string) {
	dir, own := filepath.Split(l.file.Name())
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		if name := entry.Name(); name != own && strings.HasSuffix(name, "."+ledgerSuffix) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// readLedger adds a ledger's processes to into, unless it is from another boot or was copied from another directory.
func readLedger(file, home string, into *family) {
	data, _ := os.ReadFile(file)
	boot, slots, _ := strings.Cut(string(data), "\n")
	boot = strings.TrimSpace(boot)
	if boot == "" || boot != proctable.BootID() || !strings.HasPrefix(filepath.Base(file), home) {
		return
	}
	for slot := range strings.Lines(slots) {
		var id proctable.Identity
		var serial uint64
		if _, err := fmt.Sscan(slot, &id.PID, &id.Start, &serial); err == nil {
			into.known[id], into.serials[id.PID] = true, serial
		}
	}
}
