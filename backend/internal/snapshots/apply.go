package snapshots

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
)

// apply removes what must go, from the bottom up, and then writes what must come, from the top down.
// Objects come before the refs and indexes that need them.
func (u *undoing) apply(beforeWrite func()) {
	try := func(m *move, action func(*disk, *move) error) {
		if m.failed {
			return
		}
		beforeWrite()
		err := action(u.disks[m.Base], m)
		if err == nil {
			return
		}
		m.failed = true
		switch {
		case errors.Is(err, errSwapped):
			u.leave(m.step, ChangedSince, nil)
		case errors.Is(err, errNotEmpty):
			u.leave(m.step, NotEmpty, nil)
		default:
			u.leave(m.step, Failed, err)
		}
	}
	for _, m := range slices.Backward(u.moves) {
		if m.removes() {
			try(m, u.remove)
		}
	}
	for _, wanted := range [][]kind{{folder}, {objects}, {file, link, repository}, {ref}} {
		for _, m := range u.moves {
			if slices.Contains(wanted, m.After.Kind) {
				try(m, u.put)
			}
		}
	}
}

// removes reports whether what lies at the path must go first. A file or a link is replaced by another in one step.
func (m *move) removes() bool {
	isLeaf := func(k kind) bool { return k == file || k == link }
	switch {
	case m.Before.Kind == absent || m.is(objects):
		return false
	case m.Before.Kind == repository:
		return true
	}
	return m.Before.Kind != m.After.Kind && (!isLeaf(m.Before.Kind) || !isLeaf(m.After.Kind))
}

var errNotEmpty = errors.New("the folder is not empty")

// unchanged fails if something was written to the path after it was saved, so that no edit is lost.
func (m *move) unchanged(in *os.Root, leaf string) error {
	now, err := in.Lstat(leaf)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case m.seen == nil || now.IsDir() != m.seen.IsDir():
		return errSwapped
	case now.IsDir():
		return nil
	// Removing another name of the file sets its change time, so that time is not compared.
	case !os.SameFile(now, m.seen) || versionOf(now) != versionOf(m.seen):
		return errSwapped
	}
	return nil
}

func (u *undoing) remove(d *disk, m *move) error {
	if m.Before.Kind == ref {
		return removeRef(d, m.step)
	}
	err := d.at(m.Path, false, func(in *os.Root, leaf string) error {
		if err := m.unchanged(in, leaf); err != nil {
			return err
		}
		if m.Before.Kind == repository {
			// Moving it aside first means that a crash never leaves half a repository.
			_ = in.RemoveAll(tempPrefix)
			if err := in.Rename(leaf, tempPrefix); err != nil {
				return err
			}
			return in.RemoveAll(tempPrefix)
		}
		if m.Before.Kind == folder {
			_ = in.RemoveAll(path.Join(leaf, tempPrefix))
		}
		err := in.Remove(leaf)
		if m.Before.Kind == folder && errors.Is(err, fs.ErrExist) {
			return errNotEmpty
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	m.seen = nil
	for name := range d.unlocked {
		if name == m.Path || within(m.Path, name) {
			delete(d.unlocked, name)
		}
	}
	return nil
}

func (u *undoing) put(d *disk, m *move) error {
	switch m.After.Kind {
	case ref:
		return writeRef(d, m.step)
	case objects:
		return u.putObjects(d, m)
	}
	return d.at(m.Path, true, func(in *os.Root, leaf string) error {
		if m.After.Kind != folder {
			return u.replace(in, leaf, m.After, func() error { return m.unchanged(in, leaf) })
		}
		_ = in.Mkdir(leaf, 0o700) // If the folder is there already, only its mode is set.
		info, err := in.Lstat(leaf)
		if err != nil || !info.IsDir() {
			return cmp.Or(err, errSwapped)
		}
		delete(d.unlocked, m.Path)
		return in.Chmod(leaf, m.After.Mode)
	})
}

// replace puts an entry in place in one step, if check still allows it by then.
// It never writes to the file that lies there, which may have other names outside the tree.
func (u *undoing) replace(in *os.Root, leaf string, e entry, check func() error) error {
	_ = in.RemoveAll(tempPrefix)
	// A reader of its own keeps one damaged file from failing all that follow.
	err := (&reader{store: u.store}).build(in, tempPrefix, e)
	if err == nil {
		err = check()
	}
	if err == nil {
		err = in.Rename(tempPrefix, leaf)
	}
	if err != nil {
		_ = in.RemoveAll(tempPrefix)
	}
	return err
}

func (u *undoing) putObjects(d *disk, m *move) error {
	var first error
	u.missing(m.have, m.After, m.Path, func(name string, _, want entry) {
		first = cmp.Or(first, d.at(name, true, func(in *os.Root, leaf string) error {
			return u.replace(in, leaf, want, func() error { return nil })
		}))
	})
	return cmp.Or(first, u.err)
}
