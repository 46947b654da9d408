package textfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"runboard/backend/api"
)

const (
	maxLinks  = 64
	separator = string(filepath.Separator)
)

// Resolve gives the absolute path that path leads to, and the links on the way.
// Unlike filepath.EvalSymlinks, it follows a link whose target does not exist yet.
func Resolve(path string) (target string, links []string, err error) {
	// Joining would clean "link/.." away, which the system does not do.
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", nil, err
		}
		path = dir + separator + path
	}
	target, rest := splitRoot(path)
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(target, name)
		destination, err := os.Readlink(next)
		if err != nil {
			target = next
			continue
		}
		if len(links) == maxLinks {
			return "", links, &fs.PathError{Op: "resolve", Path: path, Err: syscall.ELOOP}
		}
		links = append(links, next)
		destination = filepath.FromSlash(destination)
		if strings.HasPrefix(destination, separator) {
			destination = filepath.VolumeName(target) + destination
		}
		if filepath.IsAbs(destination) {
			target, destination = splitRoot(destination)
		}
		rest = destination + separator + rest
	}
	return target, links, nil
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + separator, filepath.FromSlash(path[len(volume):])
}

// Inside reports whether path, with its links resolved, is root or lies under it.
// The path need not exist; a relative one starts at root.
func Inside(root, path string) bool {
	if !filepath.IsAbs(path) {
		path = root + separator + path
	}
	realRoot, _, rootErr := Resolve(root)
	realPath, _, pathErr := Resolve(path)
	if rootErr != nil || pathErr != nil {
		return false
	}
	relative, err := filepath.Rel(realRoot, realPath)
	return err == nil && filepath.IsLocal(relative)
}

// CheckWritable refuses a project's file, named from root with slashes, that a
// link leads out of the project or into its .git folder, where files are run.
func CheckWritable(root, file string) error {
	path := filepath.Join(root, filepath.FromSlash(file))
	if !Inside(root, path) {
		return api.Errorf(api.CodeRefused, "%s leads outside the project through a link, so it was not written. Replace the link with a real file or folder.", file)
	}
	if Inside(filepath.Join(root, ".git"), path) {
		return api.Errorf(api.CodeRefused, "%s leads into .git through a link, so it was not written. Replace the link with a real file or folder.", file)
	}
	return nil
}

// IsFolder reports whether path is a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
