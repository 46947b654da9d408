package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// tree is the state of one target. Its paths are real ones, until shown.
type tree struct {
	Target
	folders *folders
	route   route
	// dirs are the folders whose entries belong to the target.
	dirs set
	// links are the entries that are links, with where they lead.
	links map[string]route
}

func (t *tree) rebuild() {
	t.route, t.dirs, t.links = t.folders.follow(t.Path), set{}, map[string]route{}
	if isFolder(t.route.real) {
		t.scan(t.route.real, nil)
	}
}

// scan watches a folder and then lists it, so that no entry falls between the two.
func (t *tree) scan(dir string, changed set) {
	t.folders.add(dir)
	t.dirs[dir] = true
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		t.adopt(filepath.Join(dir, entry.Name()), entry.Type(), changed)
	}
}

// adopt takes in an entry, and notes it in changed unless that is nil.
func (t *tree) adopt(path string, mode fs.FileMode, changed set) {
	switch {
	case mode.IsDir() && t.Skip != nil && t.Skip(t.shown(path)):
		return
	case mode.IsDir() && t.Recursive && !t.dirs[path]:
		t.scan(path, changed)
	case mode&fs.ModeSymlink != 0:
		t.links[path] = t.folders.follow(path)
	}
	if changed != nil {
		changed[t.shown(path)] = true
	}
}

func (t *tree) update(happened burst, replaced, changed set) {
	if happened.overflow || t.route.crosses(replaced) {
		existed := t.route.exists
		t.rebuild()
		if existed || t.route.exists || happened.overflow {
			changed[t.Path] = true
		}
		return
	}
	if len(replaced) > 0 {
		maps.DeleteFunc(t.dirs, func(dir string, _ bool) bool { return replaced.covers(dir) })
	}
	for link, r := range t.links {
		switch {
		case replaced.covers(link):
			delete(t.links, link)
		case r.crosses(replaced):
			t.links[link] = t.folders.follow(link)
			changed[t.shown(link)] = true
		case happened.events[r.real] != 0:
			changed[t.shown(link)] = true
		}
	}
	for path := range happened.events {
		if path != t.route.real && !t.dirs[filepath.Dir(path)] {
			continue
		}
		if info, err := os.Lstat(path); err == nil && path != t.route.real {
			t.adopt(path, info.Mode(), changed)
		} else {
			changed[t.shown(path)] = true
		}
	}
}

func (t *tree) needs(dir string) bool {
	if t.dirs[dir] || t.route.dirs[dir] {
		return true
	}
	for _, r := range t.links {
		if r.dirs[dir] {
			return true
		}
	}
	return false
}

// shown spells a real path as the caller would.
func (t *tree) shown(path string) string { return filepath.Join(t.Path, path[len(t.route.real):]) }
