// Package stamp tells from a file's metadata that it need not be read again.
//
// A stamp taken soon after a write vouches for nothing, because a second write
// in the same tick of the file system's clock would leave it as it is.
package stamp

import (
	"io/fs"
	"time"
)

// tick is longer than the coarsest timestamp in use, FAT's two seconds.
const tick = 2500 * time.Millisecond

// Stamp is a file's metadata at one moment. The zero Stamp vouches for nothing.
type Stamp struct {
	meta
	settled bool
}

type meta struct {
	size, modified, changed int64
	inode                   uint64
	mode                    fs.FileMode
}

// Of stamps a file whose content is read after the time given.
func Of(info fs.FileInfo, before time.Time) Stamp {
	m := metaOf(info)
	return Stamp{meta: m, settled: max(m.modified, m.changed) < before.Add(-tick).UnixNano()}
}

// Vouches reports whether the file is certainly as it was when stamped.
func (s Stamp) Vouches(info fs.FileInfo) bool { return s.settled && s.meta == metaOf(info) }

// Describes reports whether the metadata is as it was when stamped. If not, the file
// has been written, replaced or moved, even if it holds the same content as before.
func (s Stamp) Describes(info fs.FileInfo) bool { return s.meta == metaOf(info) }

// Moved reports whether a folder seems to have been renamed since it was stamped.
// Renaming sets only its change time, whereas a new or removed entry sets both times.
func (s Stamp) Moved(info fs.FileInfo) bool {
	now := metaOf(info)
	return now.changed != s.changed && now.modified == s.modified
}

func metaOf(info fs.FileInfo) meta {
	changed, inode := identity(info)
	return meta{info.Size(), info.ModTime().UnixNano(), changed, inode, info.Mode()}
}
