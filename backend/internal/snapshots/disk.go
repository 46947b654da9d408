package snapshots

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// tempPrefix starts the name under which an undo builds a file before it moves it into place.
// Undos take turns and always use the same name, so the next one clears away what a crash left.
const tempPrefix = ".runboard-undo"

// obstacle is the error for a path that leads through something other than a folder.
type obstacle struct{ path string }

func (o obstacle) Error() string { return o.path + " is not a folder" }

// disk reads and writes below one folder, and follows no link on the way to a path.
type disk struct {
	base *os.Root
	// unlocked maps the folders that had to be made accessible to the modes that close gives them.
	unlocked map[string]fs.FileMode
}

func openDisk(base string) (*disk, error) {
	resolved, err := realPath(base)
	if err != nil {
		return nil, err
	}
	if resolved != base {
		return nil, fmt.Errorf("%s has become a link to %s", base, resolved)
	}
	root, err := os.OpenRoot(base)
	return &disk{base: root, unlocked: map[string]fs.FileMode{}}, err
}

func (d *disk) close() error {
	var err error
	modes := maps.Clone(d.unlocked)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(modes))) {
		err = errors.Join(err, d.at(name, false, func(in *os.Root, leaf string) error {
			info, err := in.Lstat(leaf)
			if err != nil || !info.IsDir() {
				return nil
			}
			return in.Chmod(leaf, modes[name])
		}))
	}
	return errors.Join(err, d.base.Close())
}

// at calls use with the folder that holds a path, and the path's last name. With create set, it makes missing folders.
func (d *disk) at(name string, create bool, use func(in *os.Root, leaf string) error) error {
	in, walked := d.base, ""
	parts := strings.Split(name, "/")
	for _, part := range parts[:len(parts)-1] {
		walked = path.Join(walked, part)
		info, err := in.Lstat(part)
		if create && errors.Is(err, fs.ErrNotExist) {
			_ = in.Mkdir(part, 0o777) // If this fails, so does the next line.
			info, err = in.Lstat(part)
		}
		if err != nil {
			return err
		}
		if !info.IsDir() {
			return obstacle{walked}
		}
		if info.Mode()&0o700 != 0o700 && in.Chmod(part, info.Mode()|0o700) == nil {
			d.unlocked[walked] = info.Mode() & keptModes
		}
		in, err = openFolder(in, info)
		if err != nil {
			return err
		}
		defer in.Close()
	}
	return use(in, parts[len(parts)-1])
}

// stat gives nil if nothing lies at the path.
func (d *disk) stat(name string) (info fs.FileInfo, err error) {
	err = d.at(name, false, func(in *os.Root, leaf string) error {
		info, err = in.Lstat(leaf)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// read gives a regular file's content, and nothing for anything else.
func (d *disk) read(name string, limit int64) (data []byte, found bool) {
	err := d.at(name, false, func(in *os.Root, leaf string) error {
		info, err := in.Lstat(leaf)
		if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
			return cmp.Or(err, fs.ErrInvalid)
		}
		data, err = in.ReadFile(leaf)
		return err
	})
	return data, err == nil
}

// build makes a file, a link or a whole folder under a name that is free.
func (r *reader) build(in *os.Root, name string, e entry) error {
	switch e.Kind {
	case link:
		return in.Symlink(e.Text, name)
	case file:
		return writeNew(in, name, e.Mode, func(to io.Writer) error { return r.copy(to, e) })
	case folder, repository:
		if err := in.Mkdir(name, 0o700); err != nil {
			return err
		}
		dir, err := in.OpenRoot(name)
		if err != nil {
			return err
		}
		defer dir.Close()
		for _, child := range r.list(e) {
			if err := r.build(dir, child.Name, child); err != nil {
				return err
			}
		}
		return cmp.Or(r.err, in.Chmod(name, e.Mode))
	}
	return nil
}

// writeNew fails if the name is taken, even by a link. It removes what it could not finish.
func writeNew(in *os.Root, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	made, err := in.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(fill(made), made.Chmod(mode), made.Close())
	if err != nil {
		_ = in.Remove(name)
	}
	return err
}
