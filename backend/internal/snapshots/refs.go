package snapshots

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

func (s step) refName() string { return strings.TrimPrefix(s.Path, s.Repo+"/") }

func (d *disk) packedRefs(repo string) map[string]string {
	data, _ := d.read(path.Join(repo, "packed-refs"), maxIndexSize)
	return parsePackedRefs(data)
}

// ref gives a ref's present value. It calls packed only if the ref has no file of its own.
func (d *disk) ref(s step, packed func() map[string]string) entry {
	loose, found := d.read(s.Path, maxRefSize)
	if found {
		return entry{Kind: ref, Text: strings.TrimSpace(string(loose))}
	}
	return packedRef(packed(), s.refName())
}

func (u *undoing) currentRef(s step) entry {
	d, key := u.disks[s.Base], [2]string{s.Base, s.Repo}
	return d.ref(s, func() map[string]string {
		if u.packed[key] == nil {
			u.packed[key] = d.packedRefs(s.Repo)
		}
		return u.packed[key]
	})
}

// newlyCheckedOut reports whether a checkout has switched to the step's branch since the run.
func (u *undoing) newlyCheckedOut(s step) bool {
	if !strings.HasPrefix(s.refName(), "refs/heads/") || s.After.Kind == absent {
		return false
	}
	d, checkouts := u.disks[s.Base], []string{""}
	// Without that folder there are no linked worktrees.
	_ = d.at(path.Join(s.Repo, "worktrees", "any"), false, func(in *os.Root, _ string) error {
		entries, err := readFolder(in)
		for _, e := range entries {
			checkouts = append(checkouts, "worktrees/"+e.name)
		}
		return err
	})
	return slices.ContainsFunc(checkouts, func(checkout string) bool {
		head, _ := d.read(path.Join(s.Repo, checkout, "HEAD"), maxRefSize)
		return branchIn(string(head)) == s.refName() && !slices.Contains(s.Checkouts, checkout)
	})
}

// locked takes git's lock on a file, so that an undo and a git command never write it at once.
// If fill writes the new content and asks for it to be kept, the lock becomes the file.
func (d *disk) locked(name string, fill func(in *os.Root, to io.Writer) (keep bool, err error)) error {
	return d.at(name, true, func(in *os.Root, leaf string) error {
		lock, keep := leaf+".lock", false
		err := writeNew(in, lock, 0o644, func(to io.Writer) (err error) {
			keep, err = fill(in, to)
			return err
		})
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("git is using it. If no git command is running, delete %s.lock", name)
		}
		if err != nil {
			return err
		}
		if keep {
			err = in.Rename(lock, leaf)
		}
		if !keep || err != nil {
			return errors.Join(err, in.Remove(lock))
		}
		return nil
	})
}

// stillAt fails if the ref has moved since the undo was planned.
func (d *disk) stillAt(s step) error {
	if d.ref(s, func() map[string]string { return d.packedRefs(s.Repo) }) != s.Before {
		return errSwapped
	}
	return nil
}

// writeRef gives the ref a file of its own, which git prefers to a line in packed-refs.
func writeRef(d *disk, s step) error {
	return d.locked(s.Path, func(in *os.Root, to io.Writer) (bool, error) {
		if err := d.stillAt(s); err != nil {
			return false, err
		}
		info, err := in.Lstat(path.Base(s.Path))
		if err == nil && info.IsDir() {
			_ = in.Remove(info.Name()) // Git leaves empty folders behind. One with refs in it fails the rename.
		}
		_, err = io.WriteString(to, s.After.Text+"\n")
		return true, err
	})
}

// removeRef takes the ref out of packed-refs first, so that an older value never shows through.
func removeRef(d *disk, s step) error {
	return d.locked(s.Path, func(in *os.Root, _ io.Writer) (bool, error) {
		if err := d.stillAt(s); err != nil {
			return false, err
		}
		if err := unpack(d, s); err != nil {
			return false, err
		}
		err := in.Remove(path.Base(s.Path))
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return false, err
	})
}

func unpack(d *disk, s step) error {
	name := path.Join(s.Repo, "packed-refs")
	return d.locked(name, func(_ *os.Root, to io.Writer) (found bool, err error) {
		data, _ := d.read(name, maxIndexSize)
		var kept strings.Builder
		dropping := false
		for line := range strings.Lines(string(data)) {
			// A line that starts with ^ belongs to the tag above it.
			dropping = dropping && line[0] == '^' || strings.HasSuffix(strings.TrimSpace(line), " "+s.refName())
			found = found || dropping
			if !dropping {
				kept.WriteString(line)
			}
		}
		_, err = io.WriteString(to, kept.String())
		return found, err
	})
}
