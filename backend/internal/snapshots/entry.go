package snapshots

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"slices"
	"strings"
)

// sum names an object by its SHA-256.
type sum [sha256.Size]byte

// kind is what lies at a path. The numbers are stored, so never reorder them.
type kind uint8

const (
	absent kind = iota
	// file has its content in the object Sum.
	file
	// link has its target in Text.
	link
	// folder has its listing in the object Sum. If some of its entries are left out, Text identifies those.
	folder
	// unkept is a file that is too large or unreadable. Text identifies its version.
	unkept
	// special is a socket, a pipe or a device. Snapshots pass over these, and an undo never replaces one.
	special

	// The remaining kinds appear only in steps, never in a listing.

	// ref is a branch, tag or other ref with its value in Text, whether it is loose or packed.
	ref
	// repository is a whole git folder that appeared or vanished. Sum is as for a folder.
	repository
	// objects is a folder of git's objects, to which an undo only ever adds. Sum is as for a folder.
	objects
)

// entry is one name in a folder. The zero entry is a path at which nothing lies.
type entry struct {
	Name string
	Kind kind
	Mode fs.FileMode
	Size int64
	Sum  sum
	Text string
}

// keptModes are the bits of a mode that an undo restores.
const keptModes = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// sameAs compares what lies at a path. For a folder that is only its mode, because its entries are paths of their own.
func (e entry) sameAs(other entry) bool {
	if e.Kind == folder {
		return other.Kind == folder && e.Mode == other.Mode
	}
	e.Name = other.Name
	return e == other
}

// listing is the entries of a folder, sorted by name.
type listing []entry

func (l listing) search(name string) (int, bool) {
	return slices.BinarySearchFunc(l, name, func(e entry, name string) int { return strings.Compare(e.Name, name) })
}

func (l listing) get(name string) entry {
	at, found := l.search(name)
	if !found {
		return entry{}
	}
	return l[at]
}

// pairs calls visit, in order, for each name that the two listings do not have alike.
func pairs(before, after listing, visit func(name string, before, after entry)) {
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			visit(before[0].Name, before[0], entry{})
			before = before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			visit(after[0].Name, entry{}, after[0])
			after = after[1:]
		default:
			if before[0] != after[0] {
				visit(before[0].Name, before[0], after[0])
			}
			before, after = before[1:], after[1:]
		}
	}
}

// fixedSize is the length of an encoded entry's kind, mode, size and sum.
const fixedSize = 1 + 4 + 8 + sha256.Size

// appendTo encodes an entry. Its name and text end in a zero byte, which neither can hold.
func (e entry) appendTo(data []byte) []byte {
	data = append(data, byte(e.Kind))
	data = binary.BigEndian.AppendUint32(data, uint32(e.Mode))
	data = binary.BigEndian.AppendUint64(data, uint64(e.Size))
	data = append(data, e.Sum[:]...)
	data = append(append(data, e.Name...), 0)
	return append(append(data, e.Text...), 0)
}

// decodeListing reads what appendTo wrote. The data has been checked against its sum.
func decodeListing(data []byte) listing {
	var entries listing
	for len(data) > fixedSize {
		name, rest, _ := bytes.Cut(data[fixedSize:], []byte{0})
		text, rest, _ := bytes.Cut(rest, []byte{0})
		entries = append(entries, entry{
			Name: string(name), Kind: kind(data[0]), Mode: fs.FileMode(binary.BigEndian.Uint32(data[1:])),
			Size: int64(binary.BigEndian.Uint64(data[5:])), Sum: sum(data[13:]), Text: string(text),
		})
		data = rest
	}
	return entries
}
