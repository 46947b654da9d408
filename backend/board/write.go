package board

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/textfile"
)

// Check reports why Update would refuse an edit, and writes nothing.
func (c *Card) Check(edit Edit) error {
	_, err := c.apply(edit, time.Now())
	return err
}

// Update edits a card and adds events to its history. It is refused as a
// conflict if the file is no longer as the card was read.
func (f *Folder) Update(card *Card, edit Edit, events ...Event) error {
	edit, err := f.board.settingsOf(card).spellPriority(edit)
	if err == nil {
		edit, err = f.spellLinks(f.board, card, edit)
	}
	if err != nil {
		return err
	}
	now := time.Now()
	text, err := card.apply(edit, now)
	if err != nil {
		return err
	}
	file, err := f.reread(card)
	if err != nil {
		return err
	}
	return f.withHistory(card, events, func() error {
		if text == card.text {
			return nil
		}
		return file.Save(card.withUpdatedDate(text, now))
	})
}

// CheckRoot refuses a project whose folder is gone. Its board would look empty, and a write would make the folder again.
func (f *Folder) CheckRoot() error {
	if textfile.IsFolder(f.root) {
		return nil
	}
	return api.Errorf(api.CodeUnavailable, "The project's folder, %s, was moved or deleted. The owner must put it back, or open it in Runboard where it is now.", f.root)
}

func (f *Folder) checkWritable(name string) error {
	if err := f.CheckRoot(); err != nil {
		return err
	}
	return textfile.CheckWritable(f.root, name)
}

func (f *Folder) reread(card *Card) (*textfile.File, error) {
	if err := f.checkWritable(card.Path); err != nil {
		return nil, err
	}
	file, err := textfile.Read(f.abs(card.Path), MaxSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && file.Text != card.text {
		return nil, api.Errorf(api.CodeConflict, "%s changed on disk just now. Reload the card and try again.", card.Path)
	}
	return file, err
}

// File is a deleted file, kept so that it can come back.
type File struct {
	Path string      `json:"path"`
	Data []byte      `json:"data"`
	Mode fs.FileMode `json:"mode"`
}

// Delete removes a card with its history, once keep has stored them. Other
// files in a spec's folder stay.
func (f *Folder) Delete(card *Card, keep func([]File) error) error {
	if card.Archived() || card.text == "" && card.ReadOnly {
		return api.Errorf(api.CodeRefused, "%s cannot be deleted here. %s", card.Path, card.locked)
	}
	if _, err := f.reread(card); err != nil {
		return err
	}
	var files []File
	for _, name := range []string{card.Path, card.historyPath()} {
		info, err := os.Stat(f.abs(name))
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxHistory || textfile.CheckWritable(f.root, name) != nil {
			continue
		}
		data, err := os.ReadFile(f.abs(name))
		if err != nil {
			return err
		}
		files = append(files, File{name, data, info.Mode().Perm()})
	}
	if err := keep(files); err != nil {
		return err
	}
	// The history goes first: a card that cannot be removed gets it back, and is then as it was.
	for i, file := range slices.Backward(files) {
		if err := os.Remove(f.abs(file.Path)); err != nil {
			return errors.Join(err, f.Restore(files[i+1:]))
		}
	}
	if dir := f.abs(path.Dir(card.historyPath())); isRealDir(dir) {
		_ = os.Remove(dir) // Only if it is empty.
	}
	return nil
}

func isRealDir(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// Restore brings back what Delete removed, all of it or none, and overwrites nothing.
func (f *Folder) Restore(files []File) error {
	for _, file := range files {
		if err := f.checkWritable(file.Path); err != nil {
			return err
		}
		if f.exists(file.Path) {
			return api.Errorf(api.CodeConflict, "%s exists again. Move it away to restore the deleted card.", file.Path)
		}
	}
	// The card comes last, so that it never shows without its history.
	for i, file := range slices.Backward(files) {
		if err := textfile.WriteAtomic(f.abs(file.Path), file.Data, file.Mode); err != nil {
			for _, written := range files[i+1:] {
				_ = os.Remove(f.abs(written.Path)) // Left there, it would stand in the way of the next try.
			}
			return err
		}
	}
	return nil
}

func (f *Folder) exists(name string) bool {
	_, err := os.Lstat(f.abs(name))
	return err == nil
}
