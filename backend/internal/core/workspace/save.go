package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/internal/tempname"
	"runboard/backend/store"
	"runboard/backend/textfile"
	"runboard/backend/trust"
)

// save collects all that one edit by the owner changes, in the project's files and in the database.
type save struct {
	project *Project
	by      string
	ledgers []trust.Edit
	rows    []func(*store.Tx) error
	files   []fileEdit
	// forAll is set if it changes a rule for all projects.
	forAll bool
}

// fileEdit is a write to one of the project's files, which is named from the root.
type fileEdit struct {
	name  string
	write func() error
}

// edit lets plan describe a change while nothing rereads the files, makes that change whole or not
// at all, and puts the result in force.
func (p *Project) edit(by string, plan func(*save) error) error {
	s := &save{project: p, by: by}
	defer func() {
		if s.forAll {
			p.reloadAll()
		}
	}()
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.reloadLocked(); err != nil {
		return err
	}
	if err := plan(s); err != nil {
		return err
	}
	err := s.commit()
	return cmp.Or(err, p.reloadLocked())
}

// note adds an entry to the history, for an edit that no ledger records.
func (s *save) note(subject string) {
	entry := api.HistoryEntry{Project: s.project.Root, Ruling: api.RulingEdited, Subject: subject, By: s.by}
	s.rows = append(s.rows, func(tx *store.Tx) error { return tx.AddHistory(entry) })
}

// commit writes the files as the last step of the transaction, so a locked database refuses before
// any is touched. If a later file or the commit itself fails, those already written are put back.
func (s *save) commit() error {
	if len(s.files) > 0 {
		if err := s.project.checkFolder(); err != nil {
			return err
		}
	}
	var written []backup
	err := trust.RecordAll(s.project.db, s.by, s.ledgers, func(tx *store.Tx) error {
		for _, write := range s.rows {
			if err := write(tx); err != nil {
				return err
			}
		}
		for _, file := range s.files {
			before, err := backUp(s.project.Root, file.name)
			if err != nil {
				return err
			}
			if err := file.write(); err != nil {
				before.discard()
				return err
			}
			written = append(written, before)
		}
		return nil
	})
	for _, before := range written {
		if err != nil {
			before.restore()
		}
		before.discard()
	}
	return err
}

// backup is a file as it was before an edit. The copy is made beforehand and lies beside the file,
// because putting it back is then a rename, which also works on a full disk.
type backup struct {
	target string
	// copy is empty if there was no file.
	copy string
}

func backUp(root, name string) (backup, error) {
	if err := textfile.CheckWritable(root, name); err != nil {
		return backup{}, err
	}
	target, _, err := textfile.Resolve(filepath.Join(root, name))
	if err != nil {
		return backup{}, err
	}
	info, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		return backup{target: target}, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return backup{}, api.Errorf(api.CodeInvalid, "%s is not a regular file that can be read, so nothing was saved. Replace it with one.", name)
	}
	before := backup{target, filepath.Join(filepath.Dir(target), tempname.New())}
	content, err := os.ReadFile(target)
	if err == nil {
		err = textfile.WriteAtomic(before.copy, content, info.Mode().Perm())
	}
	if err != nil {
		return backup{}, api.Errorf(api.CodeUnavailable, "%s was not changed, because a copy could not be made first. %v", name, err)
	}
	return before, nil
}

func (b backup) restore() {
	var err error
	if b.copy == "" {
		err = os.Remove(b.target)
	} else {
		err = os.Rename(b.copy, b.target)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("undo a refused save", "file", b.target, "error", err)
	}
}

func (b backup) discard() {
	if b.copy != "" {
		_ = os.Remove(b.copy) // One that stays is cleared away at the next start.
	}
}
