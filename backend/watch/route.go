package watch

import (
	"os"
	"path/filepath"
	"runtime"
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
			dirs := []string{nearestFolder(filepath.Dir(stop))}
			// With inotify, a deleted folder that is still some shell's directory tells only its parent.
			if runtime.GOOS == "linux" {
				dirs = append(dirs, filepath.Dir(dirs[0]))
			}
			for _, dir := range dirs {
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
