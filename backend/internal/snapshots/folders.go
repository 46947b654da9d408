package snapshots

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// errSwapped means that a name came to stand for something else while it was being opened.
var errSwapped = errors.New("it was replaced meanwhile")

func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, errSwapped)
}

// openFolder opens the very folder that info describes, and never one that a link leads to.
func openFolder(in *os.Root, info fs.FileInfo) (*os.Root, error) {
	dir, err := in.OpenRoot(info.Name())
	if err != nil {
		return nil, explain(in, info, err)
	}
	if err := verify(dir, info); err != nil {
		_ = dir.Close()
		return nil, err
	}
	return dir, nil
}

func verify(dir *os.Root, info fs.FileInfo) error {
	opened, err := dir.Stat(".")
	if err == nil && !os.SameFile(opened, info) {
		return errSwapped
	}
	return err
}

// explain turns a failure to open something into errSwapped if something else has taken its name.
func explain(in *os.Root, info fs.FileInfo, failure error) error {
	now, err := in.Lstat(info.Name())
	if err != nil || !os.SameFile(now, info) || now.Mode().Type() != info.Mode().Type() {
		return errSwapped
	}
	return failure
}

// readFolder gives a folder's entries, sorted by name.
func readFolder(dir *os.Root) ([]named, error) {
	opened, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	names, err := opened.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	entries := make([]named, 0, len(names))
	for _, name := range names {
		info, err := dir.Lstat(name)
		if isGone(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, named{name, info})
	}
	return entries, nil
}
