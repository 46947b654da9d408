package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/s2"
)

const digestSize = 16

type digest [digestSize]byte

type file struct {
	path string
	sum  digest
}

// Snapshot is a tree's content at one moment. It never changes.
type Snapshot struct {
	files []file // sorted by path
	surroundings
	once      sync.Once
	sum       string
	narrowed  sync.Map // joined globs to *Snapshot
	uncovered sync.Map // joined globs to []string
}

// surroundings is what a scan learns beside the content. It is no part of the fingerprint, and is not stored.
type surroundings struct {
	// home is the project's folder within the tree, from which globs start. It is empty for the root.
	home string
	// partOfRepository is set when the tree's root is a subfolder of a repository.
	partOfRepository bool
	// links maps each symbolic link to where it leads, relative to the tree's root.
	links map[string]string
	// gaps describes what the scan should have covered and could not.
	gaps []string
	// gitDirs hold the indexes that decided which files were listed.
	gitDirs []string
}

// Sum is the fingerprint.
func (s *Snapshot) Sum() string {
	s.once.Do(func() {
		sum := sha256.Sum256(s.manifest())
		s.sum = hex.EncodeToString(sum[:digestSize])
	})
	return s.sum
}

// Has reports whether a file is part of the snapshot.
func (s *Snapshot) Has(name string) bool {
	_, found := s.search(name)
	return found
}

// search gives the position that name has among the files, or would have.
func (s *Snapshot) search(name string) (int, bool) {
	return slices.BinarySearchFunc(s.files, name, func(f file, name string) int { return strings.Compare(f.path, name) })
}

func (s *Snapshot) holds(known map[string]hashed) bool {
	return len(s.files) == len(known) &&
		!slices.ContainsFunc(s.files, func(f file) bool { return known[f.path].sum != f.sum })
}

// Changed names the files that were added, removed or changed between two snapshots, in order.
func Changed(before, after *Snapshot) []string {
	var names []string
	a, b := before.files, after.files
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].path < b[0].path:
			names, a = append(names, a[0].path), a[1:]
		case len(a) == 0 || b[0].path < a[0].path:
			names, b = append(names, b[0].path), b[1:]
		default:
			if a[0].sum != b[0].sum {
				names = append(names, a[0].path)
			}
			a, b = a[1:], b[1:]
		}
	}
	return names
}

func (s *Snapshot) manifest() []byte {
	var data []byte
	for _, f := range s.files {
		data = append(append(append(data, f.path...), 0), f.sum[:]...)
	}
	return data
}

// Encode packs the snapshot for storage, in about 25 bytes a file.
func (s *Snapshot) Encode() []byte { return s2.EncodeBetter(nil, s.manifest()) }

// Decode unpacks what Encode made.
func Decode(packed []byte) (*Snapshot, error) {
	data, err := s2.Decode(nil, packed)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{}
	for len(data) > 0 {
		name, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < digestSize {
			return nil, errors.New("the stored list of files is cut short")
		}
		snapshot.files = append(snapshot.files, file{string(name), digest(rest)})
		data = rest[digestSize:]
	}
	return snapshot, nil
}
