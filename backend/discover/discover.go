// Package discover finds the actions and starter rules that a project's build
// files suggest. It only reads: no tool is run, so opening a stranger's
// repository is safe, and names from the files are quoted as data.
package discover

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// maxFolders bounds the subprojects and included files that are read.
const maxFolders = 200

// task is something that a build file can do.
type task struct {
	name string
	// tool tells tasks of one name apart, as in go:test.
	tool string
	argv []string
	// dir is where it runs and source where it was found, both from the root with slashes.
	dir, source string
	description string
	// script is what it runs in turn, where that is known.
	script string
	// exact is set where further arguments would name further tasks.
	exact bool
}

// search collects tasks, those with the best claim to a name first.
type search struct {
	root       string
	tasks      []task
	problems   []api.Problem
	seen       map[string]bool
	installers []installer
}

// notProjects are folders whose build files are not the project's own.
var notProjects = []string{"node_modules", "vendor", "third_party", "testdata", "fixtures", "examples", "example", "target", "dist", "build", "venv"}

func scan(root string) *search {
	s := &search{root: root, seen: map[string]bool{}}
	// A task runner's test usually wraps the language's own, so runners come first.
	s.taskfile()
	s.justfile()
	s.makefile()
	for _, toolchain := range []func(dir string) (coversSubfolders bool){s.node, s.golang, s.cargo, s.python, s.lockedPackages} {
		if !toolchain(".") {
			for _, dir := range s.subfolders() {
				toolchain(dir)
			}
		}
	}
	return s
}

func (s *search) subfolders() (dirs []string) {
	entries, _ := os.ReadDir(s.root)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && !slices.Contains(notProjects, name) && len(dirs) < maxFolders {
			dirs = append(dirs, name)
		}
	}
	return dirs
}

// first gives the first of names that is in dir, in exactly that letter case.
func (s *search) first(dir string, names ...string) string {
	entries, _ := os.ReadDir(filepath.Join(s.root, dir))
	for _, name := range names {
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name }) {
			return path.Join(dir, name)
		}
	}
	return ""
}

func (s *search) has(dir string, names ...string) bool { return s.first(dir, names...) != "" }

// read gives a file of the project, with plain line ends, the first time that it is asked for.
func (s *search) read(file string) (text string, ok bool) {
	if file == "" || s.seen[file] || !textfile.Inside(s.root, file) {
		return "", false
	}
	s.seen[file] = true
	content, err := textfile.Read(filepath.Join(s.root, file), jsonfile.MaxSize)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.problems = append(s.problems, jsonfile.ProblemOf(file, err))
		}
		return "", false
	}
	return strings.ReplaceAll(content.Text, "\r\n", "\n"), true
}
