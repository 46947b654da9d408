package snapshots

import (
	"bytes"
	"database/sql"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/klauspost/compress/s2"
)

// Reason says why an undo leaves a path as it is. The values are stored.
type Reason string

// Force overrides the first four reasons.
const (
	// ChangedSince is for a path that no longer holds what the run left there.
	ChangedSince Reason = "changed_since"
	// Shared is for git data that another checkout of the repository may have changed, or now depends on.
	Shared Reason = "shared"
	// Unobserved is for a path that may have been changed after a run whose end was not seen.
	Unobserved Reason = "unobserved"
	// InTheWay is for a path below something that is no longer a folder.
	InTheWay Reason = "in_the_way"
	// NotKept is for a large file or a large ignored folder, of which there is no copy.
	NotKept Reason = "not_kept"
	// NotEmpty is for a folder that holds something which the undo does not remove.
	NotEmpty Reason = "not_empty"
	// Failed is for a path that could not be read or written.
	Failed Reason = "failed"
)

// How is what happened to a path.
type How string

// A change of mode, or from one kind of file to another, counts as Modified.
const (
	Added    How = "added"
	Modified How = "modified"
	Deleted  How = "deleted"
)

// Change is one path that differs between two snapshots.
type Change struct {
	// Path is relative to the tree's root, with slashes. A folder's ends in a slash.
	// Git data outside the tree is named from its git folder, as in .git/refs/heads/main.
	Path string
	How  How
	// Git is set for git's own data.
	Git bool
	// Hold is set if an undo is already known to leave this path.
	Hold Reason
}

// step is the stored form of a change.
type step struct {
	// Path starts at the real folder Base.
	Base, Path    string
	Before, After entry
	Hold          Reason
	// Quiet steps are undone with the rest but not shown, such as the folder of a new file, or a reflog.
	Quiet bool
	// Repo is the git folder that holds Path, if any. It starts at Base too.
	Repo string
	// Follows is the path of the ref whose log this is. If that ref is left, so is its log.
	Follows string
	// Checkouts names those that had this ref checked out during the run.
	Checkouts []string
}

func (s step) is(k kind) bool { return s.Before.Kind == k || s.After.Kind == k }

func (s step) change() Change {
	change := Change{Path: s.Path, How: Modified, Git: s.Repo != "", Hold: s.Hold}
	shown := s.After.Kind
	switch {
	case s.Before.Kind == absent:
		change.How = Added
	case s.After.Kind == absent:
		change.How, shown = Deleted, s.Before.Kind
	}
	if shown == folder || shown == repository || shown == objects {
		change.Path += "/"
	}
	return change
}

// record is what one run or one undo changed. A folder's step comes before those of its entries.
type record struct {
	Root  string
	Steps []step
}

// shown gives the steps that are not quiet, the working tree's before git's.
func (r record) shown() []step {
	var files, git []step
	for _, step := range r.Steps {
		switch {
		case step.Quiet:
		case step.Repo == "":
			files = append(files, step)
		default:
			git = append(git, step)
		}
	}
	return append(files, git...)
}

func (r record) changes() []Change {
	var changes []Change
	for _, step := range r.shown() {
		changes = append(changes, step.change())
	}
	return changes
}

// save uses gob, because a file's name need not be valid text.
func (s *Store) save(key string, r record) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(r); err != nil {
		return err
	}
	packed := s2.Encode(nil, body.Bytes())
	if _, err := s.db.Exec("INSERT OR REPLACE INTO records (key, made, body) VALUES (?, ?, ?)", key, time.Now().UnixNano(), packed); err != nil {
		return fmt.Errorf("saving a snapshot: %w", err)
	}
	s.size.Add(int64(len(packed)) + rowOverhead)
	return nil
}

func (s *Store) load(key string) (record, error) {
	var r record
	var packed []byte
	err := s.db.QueryRow("SELECT body FROM records WHERE key = ?", key).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return r, ErrGone
	}
	if err != nil {
		return r, err
	}
	body, err := s2.Decode(nil, packed)
	if err != nil {
		return r, err
	}
	err = gob.NewDecoder(bytes.NewReader(body)).Decode(&r)
	return r, err
}

// Changes gives what a run or an undo changed, or ErrGone.
func (s *Store) Changes(key string) ([]Change, error) {
	r, err := s.load(key)
	return r.changes(), err
}

// drop deletes a record. The next Trim frees its space.
func (s *Store) drop(key string) error {
	_, err := s.db.Exec("DELETE FROM records WHERE key = ?", key)
	return err
}

// Version is one side of a change.
type Version struct {
	// Mode has the permissions, and the bit for a link or a folder.
	Mode fs.FileMode
	Size int64
	// Content is a file's bytes, a link's target or a ref's value. For git's index it is a line for each staged file.
	Content []byte
	// Withheld is set for a file that was not kept, or is larger than was asked for.
	Withheld bool
}

// Versions gives both sides of the change at a position in Changes. A side on which nothing lay is nil.
func (s *Store) Versions(key string, position int, limit int64) (before, after *Version, err error) {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	r, err := s.load(key)
	if err != nil {
		return nil, nil, err
	}
	shown := r.shown()
	if position < 0 || position >= len(shown) {
		return nil, nil, ErrGone
	}
	read := &reader{store: s}
	before, after = read.version(shown[position], shown[position].Before, limit), read.version(shown[position], shown[position].After, limit)
	return before, after, read.err
}

func (r *reader) version(of step, e entry, limit int64) *Version {
	version := &Version{Mode: e.Mode, Size: e.Size}
	switch e.Kind {
	case absent:
		return nil
	case file:
		version.Content, version.Withheld = r.content(e, limit), e.Size > limit
		if of.isIndex() {
			version.Content = describeIndex(version.Content)
		}
	case link:
		version.Mode, version.Content = fs.ModeSymlink, []byte(e.Text+"\n")
	case ref:
		version.Content = []byte(e.Text + "\n")
	case folder, repository, objects:
		version.Mode |= fs.ModeDir
	default:
		version.Withheld = true
	}
	return version
}
