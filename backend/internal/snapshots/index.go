package snapshots

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// maxIndexSize bounds the index files that are parsed. Git needs about 100 bytes for each file.
const maxIndexSize = 256 << 20

// staged is one entry of git's index, without the times and sizes that git only caches there.
type staged struct {
	name   string
	mode   uint32
	object []byte
	// flags holds the merge stage, and marks such as intent-to-add and skip-worktree.
	flags uint32
}

// parseIndex reads versions 2 to 4 of the format that git documents as gitformat-index.
// Split reports that most entries lie in another file, sharedindex.*, in the same format.
func parseIndex(data []byte) (entries []staged, split, ok bool) {
	if len(data) < 12+sha1.Size || string(data[:4]) != "DIRC" {
		return nil, false, false
	}
	// The file does not say which hash the repository uses, but only one of them makes its parts add up.
	for _, hashSize := range []int{sha1.Size, sha256.Size} {
		entries, split, ok = parseIndexWith(data, hashSize)
		if ok {
			return entries, split, true
		}
	}
	return nil, false, false
}

func parseIndexWith(data []byte, hashSize int) (entries []staged, split, ok bool) {
	const (
		modeAt, objectAt = 24, 40
		extendedFlag     = 0x4000
		nameLength       = 0x0fff
	)
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	rest, name := data[12:], ""
	for range count {
		at := objectAt + hashSize + 2
		if version < 2 || version > 4 || len(rest) < at+2 {
			return nil, false, false
		}
		flags := uint32(binary.BigEndian.Uint16(rest[at-2:]))
		if flags&extendedFlag != 0 {
			flags |= uint32(binary.BigEndian.Uint16(rest[at:])) << 16
			at += 2
		}
		shared := 0
		if version == 4 {
			// A name starts with the previous one, less this many bytes.
			drop, size := offsetNumber(rest[at:])
			shared, at = len(name)-drop, at+size
		}
		length := bytes.IndexByte(rest[at:], 0)
		if shared < 0 || length < 0 || int(flags&nameLength) != min(shared+length, nameLength) {
			return nil, false, false
		}
		name = name[:shared] + string(rest[at:at+length])
		entries = append(entries, staged{name, binary.BigEndian.Uint32(rest[modeAt:]), rest[objectAt : objectAt+hashSize], flags &^ (nameLength | extendedFlag)})
		end := at + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		rest = rest[min(end, len(rest)):]
	}
	for len(rest) >= 8+hashSize {
		split = split || string(rest[:4]) == "link"
		rest = rest[min(8+uint64(binary.BigEndian.Uint32(rest[4:])), uint64(len(rest))):]
	}
	return entries, split, len(rest) == hashSize
}

// offsetNumber reads git's variable-length number, in which each further byte also adds one.
func offsetNumber(data []byte) (value, size int) {
	for size < min(len(data), 4) {
		next := data[size]
		value, size = value<<7|int(next&0x7f), size+1
		if next < 0x80 {
			break
		}
		value++
	}
	return value, size
}

// describeIndex gives a line for each staged file, or the data itself if that would not say everything.
// Two indexes that stage the same have the same description, although even git status rewrites the file.
func describeIndex(data []byte) []byte {
	entries, split, ok := parseIndex(data)
	if !ok || split {
		return data
	}
	var text []byte
	for _, e := range entries {
		text = fmt.Appendf(text, "%s  %o %x", e.name, e.mode, e.object)
		if e.flags != 0 {
			text = fmt.Appendf(text, " flags %x", e.flags)
		}
		text = append(text, '\n')
	}
	return text
}

func (s step) isIndex() bool {
	_, name := checkoutOf(strings.TrimPrefix(s.Path, s.Repo+"/"))
	return s.Repo != "" && name == "index"
}

// alike reports whether two versions of a step's path mean the same.
func (r *reader) alike(s step, a, b entry) bool {
	if a.sameAs(b) {
		return true
	}
	if !s.isIndex() || a.Kind != file || b.Kind != file || max(a.Size, b.Size) > maxIndexSize {
		return false
	}
	return bytes.Equal(describeIndex(r.content(a, maxIndexSize)), describeIndex(r.content(b, maxIndexSize)))
}
