package snapshots

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/fingerprint/stamp"
	"runboard/backend/internal/ignore"
)

// These limits say what is not kept. Git's own data is kept whatever its size.
const (
	// maxFileSize is for files that are tracked, or not ignored.
	maxFileSize = 64 << 20
	// maxIgnoredSize is for ignored files.
	maxIgnoredSize = 8 << 20
	// An ignored folder is large if it holds more entries or bytes than this, at any depth. Of a large
	// folder, only the tracked files are kept, and those that were being kept before it became large.
	maxIgnoredEntries = 500
	maxIgnoredBytes   = 32 << 20
	// Where more than maxIgnoredEntries ignored entries lie side by side, their folders
	// count as large, and their files are kept up to this size.
	maxCrowdedSize = 64 << 10
	// maxFiles bounds the memory that one area takes.
	maxFiles = 1_000_000
)

func tooLarge(limit int64) error {
	return fmt.Errorf("its files and git data take more than the %d MiB that snapshots may use. Raise that limit, or have git ignore what is large", limit>>20)
}

// scope is what a folder inherits from those above it.
type scope struct {
	// git is set within a git folder, and objects within its objects.
	git, objects bool
	// ignored is set within an ignored folder, and large within a large one.
	ignored, large bool
	// rules and index are those of the nearest checkout. They know a path as fromTop gives it.
	rules *ignore.Rules
	index string
	// top is the checkout's folder in the area. If the checkout lies around the area, lead is the way down from it.
	top, lead string
}

func (sc scope) fromTop(name string) string {
	return path.Join(sc.lead, strings.TrimPrefix(strings.TrimPrefix(name, sc.top), "/"))
}

func (sc scope) ignores(name string, isDir bool) bool {
	return !sc.git && (sc.ignored || sc.rules.Match(sc.fromTop(name), isDir))
}

// outerScope gives the scope of the area's own folder, which may lie deep in a checkout.
func (s *scan) outerScope() scope {
	if s.area.git {
		return scope{git: true}
	}
	top, found := checkoutAround(s.area.path)
	if !found || top == s.area.path {
		return scope{rules: ignore.Generated}
	}
	sc := s.checkoutScope(top)
	lead, _ := filepath.Rel(top, s.area.path)
	for name := range strings.SplitSeq(filepath.ToSlash(lead), "/") {
		sc.rules = sc.rules.With(sc.lead, s.ruleFile(filepath.Join(top, sc.lead, ".gitignore")))
		sc.lead = path.Join(sc.lead, name)
	}
	return sc
}

// checkoutScope starts afresh, because a checkout's files are not subject to the rules of the one around it.
func (s *scan) checkoutScope(top string) scope {
	gitDir := gitDirOf(top)
	common := resolve(gitDir, readSmall(filepath.Join(gitDir, "commondir")))
	return scope{
		rules: ignore.Generated.With("", s.ruleFile(filepath.Join(common, "info", "exclude"))),
		index: filepath.Join(gitDir, "index"),
	}
}

// ruleFile reads a file of ignore rules whose changes the area's watcher may not hear of.
func (s *scan) ruleFile(name string) string {
	if !s.counting {
		s.area.ruleFiles[name] = stampOf(name)
	}
	return readSmall(name)
}

// tracked is the names in one index.
type tracked struct {
	stamp stamp.Stamp
	names []string
	// askedBy holds the folders to look at again when the index changes.
	askedBy map[string]bool
}

// isTracked reports whether git tracks a file, or any file in a folder.
// It is asked only about what would otherwise be left out, so most trees never have their index read.
func (s *scan) isTracked(sc scope, name string) bool {
	if sc.index == "" {
		return false
	}
	index := s.indexes[sc.index]
	if index == nil {
		index = readTracked(sc.index)
		s.indexes[sc.index] = index
	}
	index.askedBy[parent(name)] = true
	name = sc.fromTop(name)
	_, found := slices.BinarySearch(index.names, name)
	next, _ := slices.BinarySearch(index.names, name+"/")
	return found || next < len(index.names) && strings.HasPrefix(index.names[next], name+"/")
}

func readTracked(name string) *tracked {
	index := &tracked{stamp: stampOf(name), askedBy: map[string]bool{}}
	entries, split, _ := parseIndex(readUpTo(name, maxIndexSize))
	if split {
		shared, _ := fs.Glob(os.DirFS(filepath.Dir(name)), "sharedindex.*")
		for _, other := range shared {
			more, _, _ := parseIndex(readUpTo(filepath.Join(filepath.Dir(name), other), maxIndexSize))
			entries = append(entries, more...)
		}
	}
	for _, e := range entries {
		index.names = append(index.names, e.name)
	}
	slices.Sort(index.names)
	return index
}

// fits reports whether a file is small enough to keep.
func (s *scan) fits(sc scope, name string, size int64, crowded bool) bool {
	switch {
	case sc.git || size <= maxCrowdedSize:
		return true
	case size > maxFileSize:
		return false
	case size <= maxIgnoredSize && !crowded:
		return true
	}
	return !sc.ignores(name, false) || s.isTracked(sc, name)
}

// isLarge measures an ignored folder, and stops as soon as it knows.
func isLarge(dir string) bool {
	entries, bytes := 0, int64(0)
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		listed, _ := os.ReadDir(pending[0])
		entries += len(listed)
		if entries > maxIgnoredEntries {
			return true
		}
		for _, e := range listed {
			if e.IsDir() {
				pending = append(pending, filepath.Join(pending[0], e.Name()))
				continue
			}
			// A file that is left out for its own size does not count against the small ones beside it.
			info, err := e.Info()
			if err == nil && info.Size() <= maxIgnoredSize {
				bytes += info.Size()
			}
		}
	}
	return bytes > maxIgnoredBytes
}

// parent gives the folder that holds a path, and "" at the top.
func parent(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }
