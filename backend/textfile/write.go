package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/internal/tempname"
)

// WriteAtomic gives the file at path that content and mode in one step, creating
// its folders. If path is a link, the link stays and its target is written.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	return replace(path, data, perm, true, func() error { return nil })
}

// replace writes a temporary file and renames it over path if lastCheck agrees.
// Unless exactMode is set, the umask applies to mode.
func replace(path string, data []byte, mode fs.FileMode, exactMode bool, lastCheck func() error) error {
	target, _, err := Resolve(path)
	if err != nil {
		return cannotSave(path, err)
	}
	dir := filepath.Dir(target)
	dirMode := fs.FileMode(0o777)
	if mode&0o077 == 0 {
		dirMode = 0o700
	}
	if err := os.MkdirAll(dir, dirMode); err != nil {
		return cannotSave(path, err)
	}
	temp := filepath.Join(dir, tempname.New())
	defer os.Remove(temp)
	if err := writeSynced(temp, data, mode, exactMode); err != nil {
		return cannotSave(path, err)
	}
	if err := lastCheck(); err != nil {
		return err
	}
	if err := os.Rename(temp, target); err != nil {
		return cannotSave(path, err)
	}
	// Not every system can sync a folder, and the file is in place either way.
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

func writeSynced(path string, data []byte, mode fs.FileMode, exactMode bool) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if exactMode {
		// File systems without modes refuse this; the file is then no wider than mode.
		_ = file.Chmod(mode)
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func cannotSave(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return api.Errorf(api.CodeUnavailable, "%s could not be saved: %w. Check the folder's permissions and free space.", path, err)
}
