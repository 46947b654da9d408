package editor

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const maxSearchedFiles = 100_000

// Locate finds the file that a run's output named, or gives "". Test runners
// print paths relative to a package, so a path that is not there is looked for
// as the end of exactly one path below root.
func Locate(root, named string) string {
	path := named
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, named)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return path
	}
	suffix, searched := string(filepath.Separator)+filepath.Clean(named), 0
	var found []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch searched++; {
		case searched > maxSearchedFiles || len(found) > 1:
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, suffix):
			found = append(found, path)
		}
		return nil
	})
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
