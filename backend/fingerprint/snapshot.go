package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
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
	files    []file // sorted by path
	once     sync.Once
	sum      string
	narrowed sync.Map // joined globs to *Snapshot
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
	_, found := slices.BinarySearchFunc(s.files, name, func(f file, name string) int { return strings.Compare(f.path, name) })
	return found
}

func (s *Snapshot) holds(known map[string]hashed) bool {
	return len(s.files) == len(known) &&
		!slices.ContainsFunc(s.files, func(f file) bool { return known[f.path].sum != f.sum })
}

// Narrow keeps the files that the globs match. A glob that matches a folder
// takes all in it, one like *.go matches at any depth, and a leading ! excludes.
// Globs that match nothing keep everything, so that a typo cannot make a pass last for ever.
func (s *Snapshot) Narrow(globs []string) *Snapshot {
	if len(globs) == 0 {
		return s
	}
	key := strings.Join(globs, "\x00")
	if known, ok := s.narrowed.Load(key); ok {
		return known.(*Snapshot)
	}
	var include, exclude []string
	for _, glob := range globs {
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			exclude = append(exclude, expand(rest)...)
		} else {
			include = append(include, expand(glob)...)
		}
	}
	narrow := &Snapshot{}
	for _, f := range s.files {
		if (len(include) == 0 || matchAny(include, f.path)) && !matchAny(exclude, f.path) {
			narrow.files = append(narrow.files, f)
		}
	}
	if len(narrow.files) == 0 {
		narrow.files = s.files
	}
	s.narrowed.Store(key, narrow)
	return narrow
}

func expand(glob string) []string {
	if !strings.Contains(glob, "/") && strings.ContainsAny(glob, "*?") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean("/"+glob), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return []string{"**"}
	}
	return []string{glob, glob + "/**"}
}

func matchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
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
