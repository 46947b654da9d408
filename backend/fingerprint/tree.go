// Package fingerprint identifies the content of a working tree: the files that
// git tracks or does not ignore, with their executable bits and link targets.
//
// Staging and committing leave a fingerprint as it is. Taking one writes
// nothing and runs nothing that the repository configures.
package fingerprint

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	root     string
	excluded func() []string

	scanning sync.Mutex
	known    map[string]hashed
	last     atomic.Pointer[Snapshot]
}

type hashed struct {
	stamp stamp.Stamp
	sum   digest
}

// New makes a Tree. Excluded gives the folders to leave out, relative to root, with slashes.
func New(root string, excluded func() []string) *Tree {
	return &Tree{root: root, excluded: excluded}
}

// Scan looks at the disk after it is called. It answers the same pointer for
// as long as nothing changes.
func (t *Tree) Scan(ctx context.Context) (*Snapshot, error) {
	t.scanning.Lock()
	defer t.scanning.Unlock()
	if _, err := os.Stat(t.root); err != nil {
		return nil, err
	}
	known := make(map[string]hashed, len(t.known))
	if err := t.collect(ctx, "", t.excluded(), known); err != nil {
		return nil, err
	}
	t.known = known
	if last := t.last.Load(); last != nil && last.holds(known) {
		return last, nil
	}
	files := make([]file, 0, len(known))
	for name, entry := range known {
		files = append(files, file{name, entry.sum})
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	snapshot := &Snapshot{files: files}
	t.last.Store(snapshot)
	return snapshot, nil
}

// collect hashes the files of the repository or folder at dir, and of the repositories inside it.
func (t *Tree) collect(ctx context.Context, dir string, excluded []string, into map[string]hashed) error {
	names := t.list(ctx, dir, excluded)
	started := time.Now()
	var (
		mu     sync.Mutex
		nested []string
		group  errgroup.Group
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(names, 64) {
		group.Go(func() error {
			for _, name := range batch {
				info, err := os.Lstat(t.abs(name))
				switch {
				case err != nil || ctx.Err() != nil:
					// A file that is tracked but deleted is no part of the tree.
				case info.IsDir():
					mu.Lock()
					nested = append(nested, name)
					mu.Unlock()
				case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
					entry := t.known[name]
					if !entry.stamp.Vouches(info) {
						entry = hashed{stamp.Of(info, started), hashFile(t.abs(name), info)}
					}
					mu.Lock()
					into[name] = entry
					mu.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, name := range nested {
		if name != dir && isRepository(t.abs(name)) && !isLinkedWorktree(t.abs(name)) {
			if err := t.collect(ctx, name, excluded, into); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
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
