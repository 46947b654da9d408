// Package scratchtest gives tests scratch folders that behave alike on every system.
package scratchtest

import (
	"path/filepath"
	"testing"
)

// Dir is t.TempDir by its real path, which is how Runboard names a folder. The temporary
// folder lies behind a link on macOS, and may have a shortened name on Windows.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// SetHome makes dir the home folder until the test ends, so that the tester's own settings are not read.
func SetHome(t testing.TB, dir string) {
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir) // Where Go looks on Windows.
}
