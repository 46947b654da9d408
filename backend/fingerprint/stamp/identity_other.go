//go:build !linux && !darwin

package stamp

import "io/fs"

// identity has nothing to add where a stat holds no change time.
func identity(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
