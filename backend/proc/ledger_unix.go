//go:build unix

package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	ledgerSuffix = "ledger"
	slotSize     = 64
)

// ledger is a file of fixed-width lines: the boot id, then one for each process
// that may be running. It is never synced: what loses the page cache also ends the processes.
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
	l.write(0, bootID())
	return l, nil
}

// write ignores a full disk: the marker still leads to the process.
func (l *ledger) write(slot int, text string) {
	_, _ = l.file.WriteAt(fmt.Appendf(nil, "%-*s\n", slotSize-1, text), int64(slot)*slotSize)
}

func (l *ledger) add(id identity, serial uint64) (slot int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.free) - 1; last >= 0 {
		slot, l.free = l.free[last], l.free[:last]
	} else {
		l.slots++
		slot = l.slots
	}
	l.write(slot, fmt.Sprintf("%d %d %d", id.pid, id.start, serial))
	return slot
}

func (l *ledger) remove(slot int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(slot, "")
	l.free = append(l.free, slot)
}

// close leaves the file for the next start if something would not end.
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
	if boot = strings.TrimSpace(boot); boot == "" || boot != bootID() || !strings.HasPrefix(filepath.Base(file), home) {
		return
	}
	for slot := range strings.Lines(slots) {
		var id identity
		var serial uint64
		if _, err := fmt.Sscan(slot, &id.pid, &id.start, &serial); err == nil {
			into.known[id], into.serials[id.pid] = true, serial
		}
	}
}
