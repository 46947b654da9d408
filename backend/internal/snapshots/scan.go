package snapshots

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"runboard/backend/fingerprint/stamp"
)

// item is an entry as an area remembers it. Items never change, so snapshots share the unchanged ones.
// A folder's Size is that of all the files kept in it.
type item struct {
	entry
	stamp    stamp.Stamp
	children []*item
	// files counts what is kept at and below this item.
	files int
	// large and crowded are what was decided for a folder. When either changes, all below it is decided again.
	large, crowded bool
	// linked is set for a file that has other names.
	linked bool
	// overflows is set if something at or below this item was left out because the area has outgrown the limit.
	overflows bool
}

func (i *item) child(name string) *item {
	if i == nil {
		return nil
	}
	at, found := slices.BinarySearchFunc(i.children, name, func(c *item, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return nil
	}
	return i.children[at]
}

// replaced are the events after which a name may stand for another file or folder.
const replaced = fsnotify.Create | fsnotify.Remove | fsnotify.Rename

// scan is one pass over an area. It reads through handles on folders, so that a run
// which swaps a folder for a link meanwhile cannot make it copy files from elsewhere.
type scan struct {
	ctx     context.Context
	area    *area
	write   *writer
	started time.Time
	indexes map[string]*tracked
	// heard holds the paths with events, and above holds the folders above them.
	heard map[string]fsnotify.Op
	above map[string]bool
	// counting makes the pass only add up sizes, and fail as soon as they pass the limit.
	counting bool
	// bytes and files are what this pass has taken in so far, and limit is the most bytes that it may.
	bytes, limit int64
	files        int
	// newLink is set if a file has gained another name.
	newLink bool
}

func (a *area) newScan(ctx context.Context, heard map[string]fsnotify.Op) *scan {
	s := &scan{
		ctx: ctx, area: a, write: a.store.newWriter(), started: time.Now(), indexes: a.indexes,
		heard: heard, above: map[string]bool{}, limit: a.store.options.Limit(),
	}
	for name := range heard {
		for dir := parent(name); !s.above[dir]; dir = parent(dir) {
			s.above[dir] = true
		}
	}
	return s
}

func (s *scan) run(info fs.FileInfo, everything bool) (*item, error) {
	if s.counting {
		s.indexes = map[string]*tracked{}
	}
	dir, err := os.OpenRoot(s.area.path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if err := verify(dir, info); err != nil {
		return nil, err
	}
	top, err := s.folder(dir, "", info, s.area.top, s.outerScope(), everything)
	if err != nil {
		return nil, err
	}
	top.Name = ""
	return top, s.write.flush()
}

// named is an entry of a folder as the disk describes it.
type named struct {
	name string
	info fs.FileInfo
}

// folder lists one folder. With deep set it trusts no event, and looks at all that lies below.
func (s *scan) folder(dir *os.Root, name string, info fs.FileInfo, old *item, sc scope, deep bool) (*item, error) {
	if err := cmp.Or(s.ctx.Err(), s.write.err); err != nil {
		return nil, err
	}
	// The watch comes before the listing, so that no change falls between the two.
	if deep && !s.counting && s.area.watcher != nil && !s.area.watcher.add(s.area.abs(name)) {
		s.area.unwatch()
	}
	entries, err := readFolder(dir)
	if err != nil {
		return nil, err
	}
	sc = s.enter(name, entries, sc)
	made := &item{entry: entry{Name: path.Base(name), Kind: folder, Mode: info.Mode() & keptModes}, large: sc.large}
	made.crowded = isCrowded(name, entries, sc)
	deep = deep || old == nil || old.large != made.large || old.crowded != made.crowded ||
		s.heard[path.Join(name, ".gitignore")] != 0 || s.heard[path.Join(name, ".git")]&(replaced|fsnotify.Write) != 0

	var encoded, leftOut []byte
	for _, e := range entries {
		childName, oldChild := path.Join(name, e.name), old.child(e.name)
		if s.passesOver(childName, e.info, sc) {
			continue
		}
		if sc.large && oldChild == nil && !s.isTracked(sc, childName) {
			leftOut = fmt.Appendf(leftOut, "%s\x00%s\x00", e.name, versionOf(e.info))
			continue
		}
		var child *item
		if e.info.IsDir() {
			child, err = s.subfolder(dir, childName, e.info, oldChild, sc, deep, made.crowded)
		} else {
			child, err = s.leaf(dir, childName, e.info, oldChild, sc, deep, made.crowded)
		}
		if err != nil {
			return nil, err
		}
		if child == nil {
			continue
		}
		made.children = append(made.children, child)
		made.files += child.files
		made.overflows = made.overflows || child.overflows
		if child.Kind != unkept {
			made.Size += child.Size
		}
		encoded = child.appendTo(encoded)
	}
	if s.counting {
		return made, nil
	}
	if len(leftOut) > 0 {
		made.Text = fmt.Sprintf("%x", sha256.Sum256(leftOut))
	}
	made.Sum = sha256.Sum256(encoded)
	if old == nil || old.Kind != folder || old.Sum != made.Sum {
		s.write.put(encoded)
	}
	s.unwatchGone(name, old, made)
	return made, nil
}

// enter gives the scope for the entries of a folder.
func (s *scan) enter(name string, entries []named, sc scope) scope {
	has := func(wanted string) bool {
		_, found := slices.BinarySearchFunc(entries, wanted, func(e named, wanted string) int { return strings.Compare(e.name, wanted) })
		return found
	}
	if sc.git {
		return sc
	}
	if has(".git") {
		sc = s.checkoutScope(s.area.abs(name))
		sc.top = name
	}
	if has(".gitignore") && !sc.ignored {
		sc.rules = sc.rules.With(sc.fromTop(name), readSmall(s.area.abs(path.Join(name, ".gitignore"))))
	}
	return sc
}

func isCrowded(name string, entries []named, sc scope) bool {
	if len(entries) <= maxIgnoredEntries || sc.ignored {
		return false
	}
	ignored := 0
	for _, e := range entries {
		if sc.ignores(path.Join(name, e.name), e.info.IsDir()) {
			ignored++
		}
	}
	return ignored > maxIgnoredEntries
}

// passesOver names what is no part of the area at all.
func (s *scan) passesOver(name string, info fs.FileInfo, sc scope) bool {
	switch {
	case strings.HasPrefix(info.Name(), tempPrefix):
		return true
	case info.IsDir():
		abs := s.area.abs(name)
		return name == ".git" && !sc.git || abs == s.area.store.options.Dir || abs == s.area.store.options.Private
	case sc.git && strings.HasSuffix(name, ".lock"), sc.objects && strings.HasPrefix(info.Name(), "tmp_"):
		// These belong to a git command in progress. A restored lock would stop every later one.
		return true
	}
	return !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0
}

// subfolder gives nil for a folder that has just gone.
func (s *scan) subfolder(in *os.Root, name string, info fs.FileInfo, old *item, sc scope, deep, crowded bool) (*item, error) {
	if old != nil && old.Kind != folder {
		old = nil
	}
	deep = deep || old == nil || s.heard[name]&replaced != 0 || old.Text == unreadable
	if !deep && s.heard[name] == 0 && !s.above[name] {
		return old, nil
	}
	switch {
	case sc.git || info.Name() == ".git":
		sc = scope{git: true, objects: sc.objects || info.Name() == "objects"}
	case !sc.ignored && sc.ignores(name, true):
		sc.ignored, sc.large = true, crowded || isLarge(s.area.abs(name))
	}
	dir, err := openFolder(in, info)
	var made *item
	if err == nil {
		defer dir.Close()
		made, err = s.folder(dir, name, info, old, sc, deep)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		// Nothing in a locked folder can be seen, so it is taken to hold what it held.
		made = &item{entry: entry{Name: info.Name(), Kind: folder, Sum: s.write.put(nil)}}
		if old != nil {
			*made = *old
		}
		made.Mode, made.Text = info.Mode()&keptModes, unreadable
		return made, nil
	case isGone(err):
		return nil, nil
	}
	return made, err
}

// unreadable is the Text of a folder that may not be listed.
const unreadable = "unreadable"

// leaf takes in a file or a link. It gives nil for one that has just gone.
func (s *scan) leaf(in *os.Root, name string, info fs.FileInfo, old *item, sc scope, deep, crowded bool) (*item, error) {
	made := &item{entry: unkeptEntry(info), stamp: stamp.Of(info, s.started), files: 1}
	// Git's objects are often shared between clones, and are never written in place.
	made.linked = hasOtherNames(info) && !sc.objects
	if made.linked && !s.counting {
		s.area.linked[name] = made.stamp
		s.newLink = s.newLink || old == nil || !old.linked
	}
	if !s.fits(sc, name, info.Size(), crowded) {
		return made, nil
	}
	s.bytes, s.files = s.bytes+info.Size(), s.files+1
	made.overflows = s.bytes > s.limit || s.files > maxFiles
	if s.counting {
		if s.files > maxFiles {
			return nil, fmt.Errorf("it has more than %d files that git does not ignore", maxFiles)
		}
		if made.overflows {
			return nil, tooLarge(s.limit)
		}
		return nil, nil
	}
	if old != nil && (old.Kind == file || old.Kind == link) && s.heard[name]&^fsnotify.Chmod == 0 {
		if old.stamp.Vouches(info) || !deep && old.stamp.Describes(info) {
			return old, nil
		}
		// Git touches a pack whenever it finds an object there, which must not cost a reading of the pack.
		if sc.objects && !deep && s.heard[name] == fsnotify.Chmod && old.Kind == file && old.Size == info.Size() {
			made.entry, made.overflows = old.entry, false
			made.Mode = info.Mode() & keptModes
			return made, nil
		}
	}
	if made.overflows {
		return made, nil
	}
	read, err := s.write.capture(in, info)
	switch {
	case err == nil:
		made.entry = read
	case isGone(err):
		return nil, nil
	case !errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	return made, nil
}

// unwatchGone ends the watches on the folders that were in old, and are not in made.
func (s *scan) unwatchGone(name string, old, made *item) {
	if old == nil || s.area.watcher == nil {
		return
	}
	for _, was := range old.children {
		if was.Kind != folder {
			continue
		}
		now := made.child(was.Name)
		if now == nil || now.Kind != folder {
			s.area.watcher.remove(s.area.abs(path.Join(name, was.Name)))
			s.unwatchGone(path.Join(name, was.Name), was, nil)
		}
	}
}

// capture copies a file or a link into the store.
func (w *writer) capture(in *os.Root, info fs.FileInfo) (entry, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := in.Readlink(info.Name())
		if errors.Is(err, syscall.EINVAL) {
			err = errSwapped
		}
		return entry{Name: info.Name(), Kind: link, Text: target}, err
	}
	// The flag keeps a file that has just become a pipe from blocking.
	opened, err := in.OpenFile(info.Name(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return entry{}, explain(in, info, err)
	}
	defer opened.Close()
	// An editor may have just saved by replacing the file, and then the new one is taken.
	now, err := opened.Stat()
	if err != nil {
		return entry{}, err
	}
	if !now.Mode().IsRegular() {
		return entry{}, errSwapped
	}
	made := entry{Name: info.Name(), Kind: file, Mode: now.Mode() & keptModes}
	made.Sum, made.Size, err = w.putFile(opened, now.Size())
	return made, err
}

func unkeptEntry(info fs.FileInfo) entry {
	return entry{Name: info.Name(), Kind: unkept, Mode: info.Mode() & keptModes, Size: info.Size(), Text: versionOf(info)}
}

// versionOf identifies a file that is not kept. A folder's time is left out, because
// it changes without an event, and the change would be blamed on a later run.
func versionOf(info fs.FileInfo) string {
	if info.IsDir() {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
