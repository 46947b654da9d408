package connect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/textfile"
)

// Save writes the files and then calls record, which stores the ledger. If any
// step fails, as for a file that changed since the plan, the earlier ones are taken back.
func (p *Plan) Save(record func() error) (err error) {
	var undo []func() error
	defer func() {
		if err != nil {
			for _, step := range slices.Backward(undo) {
				err = errors.Join(err, step())
			}
			p.removeEmptyFolders()
		}
	}()
	for _, d := range p.changed {
		path, before := d.file.Path, d.file.Text
		for folder := filepath.Dir(path); isMissing(folder); folder = filepath.Dir(folder) {
			p.ledger.Folders = appendNew(p.ledger.Folders, folder)
		}
		if err := d.file.Save(d.text); err != nil {
			return err
		}
		switch {
		case d.removed():
			undo = append(undo, func() error { return textfile.New(path).Save(before) })
			if err := removeTarget(path); err != nil {
				return err
			}
		case d.exists:
			undo = append(undo, func() error { return d.file.Save(before) })
		default:
			undo = append(undo, func() error { return removeTarget(path) })
		}
	}
	p.removeEmptyFolders()
	return record()
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path)
}

// removeTarget leaves a link that led to the file.
func removeTarget(path string) error {
	target, _, err := textfile.Resolve(path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

// removeEmptyFolders forgets a folder once it holds none of the ledger's files.
func (p *Plan) removeEmptyFolders() {
	slices.Sort(p.ledger.Folders)
	var kept []string
	for _, folder := range slices.Backward(p.ledger.Folders) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) == nil {
			continue
		}
		for path := range p.ledger.Files {
			if _, inside := within(folder, path); inside {
				kept = appendNew(kept, folder)
			}
		}
	}
	p.ledger.Folders = kept
}
