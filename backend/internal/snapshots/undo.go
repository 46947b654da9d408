package snapshots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Left is a path that an undo did not put back.
type Left struct {
	Path   string
	Reason Reason
	// Cause is the system's complaint, for the reason Failed.
	Cause string
}

// Forcible reports whether a forced undo would put back a path that was left for this reason.
func (r Reason) Forcible() bool {
	return r == ChangedSince || r == Shared || r == Unobserved || r == InTheWay
}

// Outcome is what an undo did. A path that already was as before the run is in neither list.
type Outcome struct {
	Restored []string
	Left     []Left
}

// move is one thing that an undo is about to do: it turns Before, which lies there now, into After.
type move struct {
	step
	// seen is what lay at the path when it was saved. It is nil if nothing did.
	seen fs.FileInfo
	// have is the folder of objects as it is now, for a step of that kind.
	have entry
	// failed is set once the move has been given up.
	failed bool
}

// undoing is one undo in progress.
type undoing struct {
	*reader
	ctx   context.Context
	write *writer
	force bool
	disks map[string]*disk
	moves []*move
	// planned finds a move by its base and path, and isLeft holds the paths that stay.
	planned map[[2]string]*move
	isLeft  map[string]bool
	left    []Left
	// packed caches each repository's packed refs while the undo is planned.
	packed map[[2]string]map[string]string
}

// Undo puts back what the record under key changed, and keeps what that replaces as a record under
// undoKey, which must be new. Undoing that record redoes the change. If nothing was restored,
// no record is kept. After a crash halfway, both records can be undone, to go either way.
func (s *Store) Undo(ctx context.Context, key, undoKey string, force bool) (Outcome, error) {
	return s.undo(ctx, key, undoKey, force, func() {})
}

// undo calls beforeWrite before each write to the tree.
func (s *Store) undo(ctx context.Context, key, undoKey string, force bool, beforeWrite func()) (outcome Outcome, err error) {
	s.undoing.Lock()
	defer s.undoing.Unlock()
	defer s.trimIfDue()
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	undone, err := s.load(key)
	if err != nil {
		return Outcome{}, err
	}
	u := &undoing{
		reader: &reader{store: s}, ctx: ctx, write: s.newWriter(), force: force, disks: map[string]*disk{},
		planned: map[[2]string]*move{}, isLeft: map[string]bool{}, packed: map[[2]string]map[string]string{},
	}
	defer func() {
		for _, d := range u.disks {
			err = errors.Join(err, d.close())
		}
	}()
	if err := u.plan(undone); err != nil {
		return Outcome{}, err
	}
	if len(u.moves) == 0 {
		return Outcome{Left: u.left}, nil
	}
	if err := cmp.Or(s.save(undoKey, u.record(undone.Root)), s.sync()); err != nil {
		return Outcome{}, err
	}
	// From here on the undo is not cancelled, because half of one is of no use to anyone.
	u.apply(beforeWrite)
	done := u.record(undone.Root)
	for _, step := range done.shown() {
		outcome.Restored = append(outcome.Restored, step.change().Path)
	}
	outcome.Left = u.left
	if len(outcome.Restored) == 0 {
		return outcome, s.drop(undoKey)
	}
	return outcome, s.save(undoKey, done)
}

func (u *undoing) record(root string) record {
	made := record{Root: root}
	for _, m := range u.moves {
		if !m.failed {
			made.Steps = append(made.Steps, m.step)
		}
	}
	return made
}

func (u *undoing) leave(s step, reason Reason, cause error) {
	u.isLeft[s.Path] = true
	if s.Quiet && reason != Failed {
		return
	}
	left := Left{Path: s.change().Path, Reason: reason}
	if reason == Failed {
		left.Cause = cause.Error()
	}
	u.left = append(u.left, left)
}

// plan decides on each step, and saves all that the undo would replace. It changes no file.
func (u *undoing) plan(undone record) error {
	if _, err := os.Lstat(undone.Root); err != nil {
		return fmt.Errorf("the working tree cannot be reached: %w", err)
	}
	for _, s := range undone.Steps {
		if u.disks[s.Base] == nil {
			d, err := openDisk(s.Base)
			if err != nil {
				return err
			}
			u.disks[s.Base] = d
		}
		if err := cmp.Or(u.ctx.Err(), u.err, u.write.err); err != nil {
			return err
		}
		u.planStep(s)
	}
	u.moves = slices.DeleteFunc(u.moves, func(m *move) bool { return m.Follows != "" && u.isLeft[m.Follows] })
	// Objects come back for the sake of refs and indexes, so not if none of those does.
	if !slices.ContainsFunc(u.moves, func(m *move) bool { return !m.Quiet }) {
		u.moves = nil
	}
	return cmp.Or(u.ctx.Err(), u.err, u.write.flush())
}

func (u *undoing) planStep(s step) {
	if s.Hold == NotKept {
		u.leave(s, NotKept, nil)
		return
	}
	m := &move{step: s}
	m.After, m.Hold = s.Before, ""
	err := u.look(m, s.After)
	if blocked, isBlocked := errors.AsType[obstacle](err); isBlocked {
		// Nothing lies at a path below a file or a link, whatever that link leads to.
		err = nil
		if m.After.Kind != absent && !u.clears(s, blocked.path) {
			u.leave(s, InTheWay, nil)
			return
		}
	}
	switch {
	case err != nil:
		u.leave(s, Failed, err)
	case s.is(objects):
		u.planObjects(m, s)
	case u.matches(m, m.After):
	case m.Before.Kind == special:
		u.leave(s, Failed, errors.New("a socket, pipe or device lies there"))
	case !u.force && !u.matches(m, s.After):
		u.leave(s, ChangedSince, nil)
	case !u.force && s.Hold != "":
		u.leave(s, s.Hold, nil)
	case !u.force && s.is(ref) && u.newlyCheckedOut(s):
		u.leave(s, Shared, nil)
	default:
		u.add(m)
	}
}

func (u *undoing) add(m *move) {
	if m.Before.Kind == unkept {
		if err := u.save(m); err != nil {
			u.leave(m.step, Failed, err)
			return
		}
	}
	u.moves = append(u.moves, m)
	u.planned[[2]string{m.Base, m.Path}] = m
}

// clears reports whether the file or link at name will have become a folder. If forced, it sees to that.
func (u *undoing) clears(s step, name string) bool {
	planned := u.planned[[2]string{s.Base, name}]
	if planned == nil && u.force {
		m := &move{step: step{Base: s.Base, Path: name, Repo: s.Repo, After: entry{Kind: folder, Mode: 0o755}}}
		if u.look(m, entry{}) == nil && m.Before.Kind != special {
			u.add(m)
		}
		planned = u.planned[[2]string{s.Base, name}]
	}
	return planned != nil && (planned.After.Kind == folder || planned.After.Kind == absent)
}

// look fills in what lies at the move's path now. The run left the entry expected there.
func (u *undoing) look(m *move, expected entry) error {
	d := u.disks[m.Base]
	m.Before = entry{}
	info, err := d.stat(m.Path)
	if err == nil && (m.After.Kind == ref || expected.Kind == ref) {
		m.Before = u.currentRef(m.step)
		return nil
	}
	if err != nil || info == nil {
		return err
	}
	m.seen = info
	whole := m.After.Kind == repository || expected.Kind == repository
	switch {
	case info.IsDir() && (whole || m.After.Kind == objects || expected.Kind == objects):
		m.Before, err = u.takeGitFolder(m.step)
		if whole {
			m.Before.Kind = repository
		}
	case info.IsDir():
		m.Before = entry{Kind: folder, Mode: cmp.Or(d.unlocked[m.Path], info.Mode()&keptModes)}
	case !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0:
		m.Before = entry{Kind: special}
	default:
		m.Before = unkeptEntry(info)
		// A file is only read now if that can show it to be one of the two versions.
		couldBe := func(e entry) bool { return e.Kind == file && (e.Size == info.Size() || m.isIndex()) }
		if !info.Mode().IsRegular() || couldBe(expected) || couldBe(m.After) {
			err = u.save(m)
		}
	}
	return err
}

// save copies the file or link at the move's path into the store, whatever its size, so that the undo can be undone.
func (u *undoing) save(m *move) error {
	if m.seen.Size() > u.store.options.Limit() {
		return errors.New("it is larger than the space for snapshots, so replacing it could not be undone")
	}
	return u.disks[m.Base].at(m.Path, false, func(in *os.Root, leaf string) error {
		saved, err := u.write.capture(in, m.seen)
		if errors.Is(err, fs.ErrPermission) && in.Chmod(leaf, m.seen.Mode()|0o400) == nil {
			saved, err = u.write.capture(in, m.seen)
			saved.Mode = m.seen.Mode() & keptModes
			err = errors.Join(err, in.Chmod(leaf, m.seen.Mode()))
			if err == nil {
				m.seen, err = in.Lstat(leaf)
			}
		}
		if err == nil {
			m.Before = saved
		}
		return err
	})
}

// takeGitFolder snapshots the repository that holds a step's path, and gives the folder at that path.
func (u *undoing) takeGitFolder(s step) (entry, error) {
	key := areaKey{path: filepath.Join(s.Base, filepath.FromSlash(s.Repo)), git: true}
	taken, err := u.store.area(key).take(u.ctx, true)
	if err != nil || s.Path == s.Repo {
		return taken, err
	}
	return u.find(taken, s.Path[len(s.Repo)+1:]), nil
}

// matches reports whether what lies at the move's path means the same as a version of it.
func (u *undoing) matches(m *move, version entry) bool {
	now := m.Before
	switch {
	case version.Kind == unkept:
		return m.seen != nil && unkeptEntry(m.seen).sameAs(version)
	case now.Kind == repository && version.Kind == repository:
		now.Kind, version.Kind = folder, folder
		// Work in the repository's other checkouts counts too, and always adds objects or refs.
		c := &comparison{reader: u.reader, base: m.Base}
		c.gitFolder(m.Path, "", version, now)
		return len(record{Steps: c.steps}.shown()) == 0 && u.find(now, "worktrees").Sum == u.find(version, "worktrees").Sum &&
			!u.lacks(u.find(version, "objects"), u.find(now, "objects"), "objects")
	case m.isIndex():
		_ = u.write.flush() // The index that was just saved is read back. A failure ends the plan.
	}
	return u.alike(m.step, now, version)
}

// planObjects brings back the objects that are missing or damaged. It deletes none, since any checkout may have come to need them.
func (u *undoing) planObjects(m *move, s step) {
	if m.After.Kind != objects {
		return
	}
	m.have = m.Before
	// The undo of this undo needs the objects that the run left, and not merely those that are left of them.
	m.Before = s.After
	if s.After.Kind != objects {
		m.Before = entry{Kind: objects, Sum: u.write.put(nil)}
	}
	m.Quiet = !u.lacks(m.have, m.After, m.Path)
	u.moves = append(u.moves, m)
}
