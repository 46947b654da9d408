// Package fingerprint identifies the content of a working tree: the files that
// git tracks or does not ignore, with their executable bits and link targets.
//
// Staging and committing leave a fingerprint as it is. Taking one writes
// nothing and runs nothing that the repository configures. Where code may lie
// outside a fingerprint, Snapshot.Uncovered says so.
package fingerprint

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"runboard/backend/fingerprint/stamp"
)

// Tree takes snapshots of one folder, and rereads only the files that may have changed.
type Tree struct {
	root string
	// home is the project's folder relative to root, or empty if it is the root.
	home     string
	excluded func() []string

	scanning sync.Mutex
	// known holds the files of the last scan. A scan replaces the map and never changes it.
	known map[string]hashed
	last  atomic.Pointer[Snapshot]
}

type hashed struct {
	// stamp is zero for a submodule's commit, which is no file.
	stamp stamp.Stamp
	sum   digest
}

// survey gathers the results of one scan.
type survey struct {
	excluded []string
	// mu guards the rest while files are hashed in parallel.
	mu         sync.Mutex
	files      map[string]hashed
	unreadable []string
	surroundings
}

// New makes a Tree. Excluded gives the files and folders to leave out, relative to root, with
// slashes. An entry such as "docs/*.md" leaves out only the Markdown and hidden files in that
// folder, at any depth.
func New(root string, excluded func() []string) *Tree {
	return &Tree{root: filepath.Clean(root), excluded: excluded}
}

// NewWithin makes a Tree of base, which Base gave, for the project at root.
// Files are named from base, while globs and excluded entries still start at root.
func NewWithin(base, root string, excluded func() []string) *Tree {
	home, err := filepath.Rel(base, root)
	if err != nil || home == "." {
		return New(root, excluded)
	}
	home = filepath.ToSlash(home)
	return &Tree{root: base, home: home, excluded: func() (entries []string) {
		for _, entry := range excluded() {
			entries = append(entries, home+"/"+entry)
		}
		return entries
	}}
}

// Scan looks at the disk after it is called. It answers the same pointer for
// as long as nothing changes.
func (t *Tree) Scan(ctx context.Context) (*Snapshot, error) {
	t.scanning.Lock()
	defer t.scanning.Unlock()
	if _, err := os.Stat(t.root); err != nil {
		return nil, err
	}
	found := &survey{
		excluded: t.excluded(), files: make(map[string]hashed, len(t.known)),
		surroundings: surroundings{home: t.home, links: map[string]string{}},
	}
	if err := t.collect(ctx, "", found); err != nil {
		return nil, err
	}
	if len(found.unreadable) > 0 {
		found.gaps = append(found.gaps, "Files that cannot be read: "+someOf(found.unreadable))
	}
	t.known = found.files
	if last := t.last.Load(); last != nil && last.holds(found.files) && reflect.DeepEqual(last.surroundings, found.surroundings) {
		return last, nil
	}
	files := make([]file, 0, len(found.files))
	for name, entry := range found.files {
		files = append(files, file{name, entry.sum})
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	snapshot := &Snapshot{files: files, surroundings: found.surroundings}
	t.last.Store(snapshot)
	return snapshot, nil
}

// collect hashes the files of the repository or folder at dir, and of the repositories inside it.
func (t *Tree) collect(ctx context.Context, dir string, into *survey) error {
	listed := t.list(ctx, dir, into)
	folders, err := t.hashAll(ctx, listed.names, into)
	if err != nil {
		return err
	}
	for _, name := range folders {
		commit, isSubmodule := listed.submodules[name]
		// The files of a submodule stand for its commit only while that commit is the one checked out.
		if isSubmodule && commit != checkedOut(ctx, t.abs(name)) {
			sum := sha256.Sum256([]byte("commit\x00" + commit))
			into.files[name] = hashed{sum: digest(sum[:])}
		}
		if name != dir && (isSubmodule || isRepository(t.abs(name)) && !isLinkedWorktree(t.abs(name))) {
			if err := t.collect(ctx, name, into); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// hashAll takes in the files and links among names, and gives back the folders, sorted.
func (t *Tree) hashAll(ctx context.Context, names []string, into *survey) (folders []string, err error) {
	started := time.Now()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(names, 64) {
		group.Go(func() error {
			for _, name := range batch {
				info, err := os.Lstat(t.abs(name))
				switch {
				case ctx.Err() != nil:
					return ctx.Err()
				case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
					// A file that is tracked but deleted is no part of the tree.
				case err != nil:
					into.record(func() { into.unreadable = append(into.unreadable, name) })
				case info.IsDir():
					into.record(func() { folders = append(folders, name) })
				case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
					entry := t.known[name]
					if !entry.stamp.Vouches(info) {
						entry = hashed{stamp.Of(info, started), hashFile(t.abs(name), info)}
					}
					into.record(func() { into.files[name] = entry })
					if !info.Mode().IsRegular() {
						t.followLink(name, into)
					}
				}
			}
			return nil
		})
	}
	err = group.Wait()
	slices.Sort(folders)
	return slices.Compact(folders), err
}

func (s *survey) record(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// followLink notes where a link leads, unless that is nowhere.
func (t *Tree) followLink(name string, into *survey) {
	root, rootErr := filepath.EvalSymlinks(t.root)
	target, err := filepath.EvalSymlinks(t.abs(name))
	if rootErr != nil || err != nil {
		return
	}
	if relative, err := filepath.Rel(root, target); err == nil {
		target = relative
	}
	into.record(func() { into.links[name] = filepath.ToSlash(target) })
}

func (t *Tree) abs(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

func hashFile(name string, info fs.FileInfo) digest {
	hash := sha256.New()
	var err error
	if info.Mode()&fs.ModeSymlink != 0 {
		var target string
		target, err = os.Readlink(name)
		fmt.Fprint(hash, "link\x00", target)
	} else {
		fmt.Fprint(hash, info.Mode()&0o100 != 0, "\x00")
		err = copyFile(hash, name, info.Size())
	}
	if err != nil {
		fmt.Fprint(hash, "\x00unreadable", info.Size(), info.ModTime().UnixNano())
	}
	return digest(hash.Sum(nil))
}

// copyFile cannot be held up by a file that keeps growing or has become a pipe.
func copyFile(to io.Writer, name string, size int64) error {
	from, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.CopyN(to, from, size)
	return err
}
