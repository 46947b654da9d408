// Package tempname names the temporary files of saves, so that those which a crash left can be told from those in use.
package tempname

import (
	"crypto/rand"
	"strings"
)

const prefix, suffix = ".runboard-", ".tmp"

// ours starts the names that this process makes. A file's time would not do, since it comes from a coarse clock.
var ours = prefix + rand.Text()[:6]

// New gives a file name that no other save uses.
func New() string { return ours + rand.Text()[:6] + suffix }

// OfAnotherProcess reports whether a name is that of a temporary file which some other start of the app made.
func OfAnotherProcess(name string) bool {
	return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && !strings.HasPrefix(name, ours)
}
