//go:build unix

package handoff

import "golang.org/x/sys/unix"

// hasOtherNames reports whether a file is hard-linked, as those from a package store are, so that writing to it changes another place too.
func hasOtherNames(path string) bool {
	var status unix.Stat_t
	return unix.Stat(path, &status) == nil && status.Mode&unix.S_IFMT == unix.S_IFREG && status.Nlink > 1
}
