package fingerprint

import (
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"runboard/backend/fingerprint/stamp"
)

// Observation finds the files that were written since a scan, whatever they hold afterwards.
// It compares the times that the file system keeps, so it depends on no event and on no
// timely look. It is safe for concurrent use.
type Observation struct {
	// Start holds the files that are observed. One that is made later is not.
	Start *Snapshot

	tree    *Tree
	files   map[string]hashed
	folders map[string]stamp.Stamp

	mu      sync.Mutex
	written map[string]bool
}

// Observe starts from the tree's last scan, narrowed by globs. It scans nothing itself.
func (t *Tree) Observe(globs []string) *Observation {
	o := &Observation{Start: &Snapshot{}, tree: t, folders: map[string]stamp.Stamp{}, written: map[string]bool{}}
	t.scanning.Lock()
	last, known := t.last.Load(), t.known
	t.scanning.Unlock()
	if last != nil {
		o.Start, o.files = last.Narrow(globs), known
	}
	// Moving a folder away and back leaves the files in it untouched, so folders are stamped too.
	for _, f := range o.Start.files {
		for dir := parent(f.path); dir != ""; dir = parent(dir) {
			if _, stamped := o.folders[dir]; stamped {
				break
			}
			if info, err := os.Lstat(t.abs(dir)); err == nil {
				o.folders[dir] = stamp.Of(info, time.Now())
			}
		}
	}
	return o
}

// Written looks at the disk, and names in order the observed files and folders that
// have been written, replaced, moved or deleted so far.
func (o *Observation) Written() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, f := range o.Start.files {
		before := o.files[f.path].stamp
		if before == (stamp.Stamp{}) {
			continue
		}
		if info, err := os.Lstat(o.tree.abs(f.path)); err != nil || !before.Describes(info) {
			o.written[f.path] = true
		}
	}
	for dir, before := range o.folders {
		if info, err := os.Lstat(o.tree.abs(dir)); err == nil && before.Moved(info) {
			o.written[dir+"/"] = true
		}
	}
	o.compareContent()
	return slices.Sorted(maps.Keys(o.written))
}

// Remember keeps, for Written, the changes that the tree's last scan saw. That catches an edit
// that is undone where the file system's times are coarse or can be set back, as on Windows.
func (o *Observation) Remember() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.compareContent()
}

func (o *Observation) compareContent() {
	last := o.tree.last.Load()
	for _, f := range o.Start.files {
		if at, found := last.search(f.path); !found || last.files[at].sum != f.sum {
			o.written[f.path] = true
		}
	}
}
