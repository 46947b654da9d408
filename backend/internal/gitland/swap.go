package gitland

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// A checkout goes from one commit to the next in these steps:
//
//  1. Take git's lock on the index, so that the owner's git changes nothing meanwhile.
//  2. Write the new files and the new index aside. A full disk strikes here, where it does no harm.
//  3. Write the journal, which lists the files.
//  4. Rename the new files into place, and keep the old ones aside.
//  5. Move the ref. This one step decides whether the whole has happened.
//  6. Conclude: put the new index in place if the ref has moved, and else put the old files back.
//
// The last step is the same after a success, a failure and a crash.
const (
	// aside is inside the checkout, since a rename cannot cross from one disk to another.
	aside       = ".runboard-landing"
	newFiles    = aside + "/new"
	journalFile = aside + "/journal"
	lockMark    = "Runboard is landing a card. If it was cut off, starting it again finishes that.\n"
	// lockPatience is how long another git may hold the index before the landing gives up.
	lockPatience = 5 * time.Second
)

// afterStep lets a test stop a swap dead between any two steps.
var afterStep = func() {}

type checkout struct {
	git
	root    *os.Root
	dataDir string
}

type journal struct {
	Move  move      `json:"move"`
	Files []swapped `json:"files"`
}

// swapped is one file. It has no Old if it is new, and no New if it goes.
type swapped struct {
	Path string `json:"path"`
	Old  *stamp `json:"old"`
	New  *stamp `json:"new"`
}

// stamp tells one version of a file from another, and survives a rename.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

// stampOf is nil for a folder, or for what does not exist.
func (c checkout) stampOf(name string) *stamp {
	info, err := c.root.Lstat(name)
	if err != nil || info.IsDir() {
		return nil
	}
	return &stamp{info.Size(), info.ModTime().UnixNano()}
}

func (c checkout) isAt(name string, want *stamp) bool {
	have := c.stampOf(name)
	return have == want || have != nil && want != nil && *have == *want
}

func (c checkout) index() string     { return filepath.Join(c.dataDir, "index") }
func (c checkout) lock() string      { return filepath.Join(c.dataDir, "index.lock") }
func (c checkout) nextIndex() string { return filepath.Join(c.dataDir, "runboard-index") }
func oldFile(i int) string           { return aside + "/" + strconv.Itoa(i) }

// swap takes the first five steps.
func (c checkout) swap(m move, changes []change) {
	c.Fail(c.root.MkdirAll(newFiles, 0o700))
	c.Fail(c.root.WriteFile(aside+"/.gitignore", []byte("*\n"), 0o600))
	c.takeLock()
	afterStep()
	if c.commitOf("HEAD") != m.From || m.Ref != "HEAD" && c.headRef() != m.Ref {
		c.Fail(ErrMoved)
	}
	if operation := c.unfinished(c.dataDir); operation != "" {
		c.Fail(Refuse(api.FaultOther, nil, "The checkout in %s is in the middle of %s. Finish or abort that first.", c.Git.Dir, operation))
	}
	files := c.prepare(m, changes)
	afterStep()
	if c.Failed() {
		return
	}
	c.Fail(c.writeJournal(journal{m, files}))
	for i, file := range files {
		afterStep()
		if c.Failed() {
			return
		}
		c.Fail(c.place(i, file))
	}
	afterStep()
	c.updateRef(m)
	afterStep()
}

// takeLock gives a file with the mark the lock's name. So no crash can leave a lock that does not say whose it is.
func (c checkout) takeLock() {
	marked := c.nextIndex()
	c.Fail(os.RemoveAll(marked))
	c.Fail(os.WriteFile(marked, []byte(lockMark), 0o666))
	for deadline := time.Now().Add(lockPatience); !c.Failed(); time.Sleep(20 * time.Millisecond) {
		err := os.Link(marked, c.lock())
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = claimName(marked, c.lock())
		}
		switch {
		case err == nil:
			c.Fail(os.RemoveAll(marked))
			return
		case !errors.Is(err, fs.ErrExist):
			c.Fail(err)
		case time.Now().After(deadline):
			c.Fail(Refuse(api.FaultOther, nil, "Another git command is at work in %s. If none is, delete %s.", c.Git.Dir, c.lock()))
		}
	}
}

// claimName renames a file to a name that must be free, on a disk that has no links.
func claimName(from, to string) error {
	file, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Rename(from, to))
}

// prepare writes the new files and the new index aside. It gives the files that go first, since one may make room for a folder.
func (c checkout) prepare(m move, changes []change) (files []swapped) {
	// The old files are stamped before they are compared, so that no edit can fall between the two.
	old := map[string]*stamp{}
	for _, change := range changes {
		if change.before.isFile() {
			old[change.path] = c.stampOf(change.path)
		}
	}
	if blocking := c.inTheWay(m, changes); len(blocking) > 0 {
		c.Fail(Refuse(api.FaultOther, blocking, "The checkout has uncommitted changes in these files, which the landing would write. Commit, stash or move them first."))
	}
	if c.Failed() {
		return nil
	}
	c.Fail(copyIndex(c.index(), c.nextIndex()))
	// In an empty folder, git writes just the files that change, with the owner's filters and sparse patterns.
	writer := c.withIndex(c.nextIndex())
	writer.Git.WorkTree = filepath.Join(c.Git.Dir, newFiles)
	writer.Run("read-tree", "-m", "-u", "--no-recurse-submodules", m.From, m.To)
	var written []swapped
	for _, change := range changes {
		file := swapped{Path: change.path, Old: old[change.path]}
		if change.after.isFile() {
			file.New = c.stampOf(path.Join(newFiles, change.path))
		}
		if file.New != nil {
			written = append(written, file)
		} else if file.Old != nil {
			files = append(files, file)
		}
	}
	return append(files, written...)
}

// copyIndex keeps the time, by which git knows which entries it must not take on trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, info.Mode()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (c checkout) writeJournal(j journal) error {
	text, err := api.Marshal(j)
	if err != nil {
		return err
	}
	file, err := c.root.Create(journalFile + ".new")
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return c.root.Rename(journalFile+".new", journalFile)
}

func (c checkout) place(i int, file swapped) error {
	if !c.isAt(file.Path, file.Old) {
		return Refuse(api.FaultOther, []string{file.Path}, "This file was edited just as the landing was to write it.")
	}
	// With a second link to the old file, its name is never missing. Not every disk has links.
	if file.Old != nil && (file.New == nil || c.root.Link(file.Path, oldFile(i)) != nil) {
		if err := c.root.Rename(file.Path, oldFile(i)); err != nil {
			return err
		}
	}
	afterStep()
	if file.New == nil {
		c.dropEmptyFolders(path.Dir(file.Path))
		return nil
	}
	return c.moveTo(path.Join(newFiles, file.Path), file.Path)
}

func (c checkout) moveTo(from, to string) error {
	if c.stampOf(to) == nil {
		_ = c.root.Remove(to) // An empty folder may have the name.
	}
	if err := c.root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	return c.root.Rename(from, to)
}

func (c checkout) dropEmptyFolders(folder string) {
	for folder != "." && c.stampOf(folder) == nil && c.root.Remove(folder) == nil {
		folder = path.Dir(folder)
	}
}

// wellFormed holds a journal's move to what swap writes, since anybody who can write to the checkout could leave one.
var wellFormed = lazyregexp.New(`^(HEAD|refs/heads/\S+) [0-9a-f]+ [0-9a-f]+$`)

// conclude takes the last step of a swap, if one was begun. If it fails, all stays for the next call.
func (c checkout) conclude() error {
	mark, err := os.ReadFile(c.lock())
	locked := err == nil && string(mark) == lockMark
	if !locked && !exists(c.Git.Dir, aside) {
		return nil
	}
	c.git = c.apart()
	var j journal
	text, err := c.root.ReadFile(journalFile)
	switch m := &j.Move; {
	case err != nil || api.Unmarshal(text, &j) != nil || !wellFormed.MatchString(m.Ref+" "+m.From+" "+m.To):
		// No file was touched.
	case c.hasMade(*m):
		if locked && exists(c.nextIndex()) {
			c.Fail(os.Rename(c.nextIndex(), c.index()))
		} else if !locked && c.commitOf("HEAD") == m.To {
			// The owner has removed the lock, and may have used the old index since.
			c.apart().Run("read-tree", "-m", "-i", m.From, m.To)
		}
	case !c.Failed() && (locked || c.commitOf("HEAD") == m.From):
		c.Fail(c.putBack(j.Files))
	}
	afterStep()
	if c.Failed() {
		return c.Err()
	}
	// The journal goes before the lock, so that nothing acts on it once the owner's git is free again.
	err = c.root.RemoveAll(journalFile)
	for _, scratch := range []string{c.nextIndex(), c.nextIndex() + ".lock"} {
		err = errors.Join(err, os.RemoveAll(scratch))
	}
	if err == nil && locked {
		err = os.Remove(c.lock())
	}
	afterStep()
	return errors.Join(err, c.root.RemoveAll(aside))
}

// putBack undoes place for every file that it reached. One that somebody has edited since stays as it is.
func (c checkout) putBack(files []swapped) (err error) {
	for i, file := range slices.Backward(files) {
		placed := file.New != nil && c.isAt(file.Path, file.New)
		switch {
		case file.Old == nil && placed:
			err = errors.Join(err, c.root.Remove(file.Path))
			c.dropEmptyFolders(path.Dir(file.Path))
		case c.stampOf(oldFile(i)) != nil && (placed || c.stampOf(file.Path) == nil):
			err = errors.Join(err, c.moveTo(oldFile(i), file.Path))
		}
		afterStep()
	}
	return err
}
