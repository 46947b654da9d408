package watch

import (
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/textfile"
)

// route is where a path leads, and what would make it lead elsewhere.
type route struct {
	real string
	// stops are the links on the way, and real.
	stops []string
	// dirs are watched to see the stops come, go and change.
	dirs   set
	exists bool
}

// follow watches the way to path. It looks again after watching, since the way may change in between.
func (f *folders) follow(path string) route {
	var r route
	for range 8 {
		previous := r
		r = route{dirs: set{}}
		var err error
		if r.real, r.stops, err = textfile.Resolve(path); err == nil {
			r.stops = append(r.stops, r.real)
		}
		settled := slices.Equal(r.stops, previous.stops)
		for _, stop := range r.stops {
			dir := nearestFolder(filepath.Dir(stop))
			// A deleted folder that is still some shell's directory tells only its parent.
			for _, dir := range []string{filepath.Dir(dir), dir} {
				f.add(dir)
				r.dirs[dir] = true
				settled = settled && previous.dirs[dir]
			}
		}
		if settled {
			break
		}
	}
	_, err := os.Lstat(r.real)
	r.exists = err == nil
	return r
}

func nearestFolder(path string) string {
	for !isFolder(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func (r route) crosses(replaced set) bool {
	return len(replaced) > 0 && slices.ContainsFunc(r.stops, replaced.covers)
}
