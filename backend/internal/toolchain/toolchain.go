// Package toolchain finds the tools that a folder of a project selects: its virtualenv, its
// node_modules/.bin, the versions that its pin files name, and what direnv and mise would set.
//
// Finding reads files and starts nothing. direnv and mise can run what a repository wrote, so they
// are never asked from here. They are started by the run itself, with its rights and in its sandbox.
package toolchain

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"runboard/backend/policy"
)

// Place is a folder in a working tree.
type Place struct {
	// Project is the main checkout, and Root the working tree, which may be the same.
	Project, Root string
	// Dir counts as Root unless it lies inside.
	Dir string
	// Env is the owner's environment.
	Env []string
}

// Tools are what one folder selects.
type Tools struct {
	// Own are folders of programs inside the working tree, nearest first. Whoever can write to the tree decides what they hold.
	Own []string
	// Virtualenv is the nearest one. Its programs are among Own.
	Virtualenv string
	// Versions are the folders of pinned versions that the owner has installed.
	Versions []string
	// Managers are the programs that set the environment as the run starts.
	Managers []Manager

	place Place
}

// Find looks in a folder and in each one above it, up to the working tree's root.
func Find(place Place) Tools {
	if !within(place.Root, place.Dir) {
		place.Dir = place.Root
	}
	tools := Tools{place: place}
	var folders []string
	for dir := place.Dir; ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if dir == place.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	for _, dir := range folders {
		for _, name := range []string{".venv", "venv"} {
			if venv := filepath.Join(dir, name); tools.Virtualenv == "" && exists(filepath.Join(venv, "pyvenv.cfg")) {
				tools.Virtualenv, tools.Own = venv, append(tools.Own, filepath.Join(venv, virtualenvPrograms()))
			}
		}
		for _, name := range []string{"node_modules/.bin", "vendor/bin"} {
			if programs := filepath.Join(dir, name); exists(programs) {
				tools.Own = append(tools.Own, programs)
			}
		}
	}
	tools.Own = slices.DeleteFunc(tools.Own, splitsPath)
	tools.Versions, tools.Managers = pinnedVersions(place, folders), managers(place, folders)
	return tools
}

// Empty reports that the folder selects nothing.
func (t Tools) Empty() bool { return len(t.Own)+len(t.Versions)+len(t.Managers) == 0 }

// First gives the owner's environment with the tools ahead of the system's.
func (t Tools) First() []string {
	env := t.withPath(slices.Concat(t.Own, t.Versions), nil)
	if t.Virtualenv != "" {
		env = with(env, "VIRTUAL_ENV", t.Virtualenv)
	}
	return env
}

// Last gives the owner's environment with the tools behind the system's, where they take the place of no program.
func (t Tools) Last() []string { return t.withPath(nil, slices.Concat(t.Own, t.Versions)) }

// Pinned gives the owner's environment with the pinned versions first, and nothing from inside the tree.
func (t Tools) Pinned() []string { return t.withPath(t.Versions, nil) }

func (t Tools) withPath(before, after []string) []string {
	path := slices.Concat(before, filepath.SplitList(t.place.variable("PATH")), after)
	return with(t.place.Env, "PATH", strings.Join(path, string(filepath.ListSeparator)))
}

// Holds reports whether a program's path lies in the working tree or the main checkout.
func (p Place) Holds(program string) bool {
	return within(p.Root, program) || within(p.Project, program)
}

// System gives the scope in which only programs from outside the project are found.
// The owner's own PATH may name a folder of the project, as it does when Runboard was started from an active virtualenv.
func (p Place) System() (scope policy.Scope, differs bool) {
	path := filepath.SplitList(p.variable("PATH"))
	if !slices.ContainsFunc(path, p.Holds) {
		return policy.Scope{Root: p.Root, Env: p.Env}, false
	}
	outside := strings.Join(slices.DeleteFunc(path, p.Holds), string(filepath.ListSeparator))
	return policy.Scope{Root: p.Root, Env: with(p.Env, "PATH", outside)}, true
}

func (p Place) variable(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if sets(entry, name) {
			return entry[len(name)+1:]
		}
	}
	return ""
}

// folder gives the value of a variable, or else a usual folder below another.
func (p Place) folder(variable, base, usual string) string {
	if dir := p.variable(variable); dir != "" {
		return dir
	}
	return filepath.Join(base, usual)
}

func (p Place) home() string     { return p.variable("HOME") }
func (p Place) dataHome() string { return p.folder("XDG_DATA_HOME", p.home(), ".local/share") }

func sets(entry, name string) bool {
	found, _, isSet := strings.Cut(entry, "=")
	return isSet && (found == name || runtime.GOOS == "windows" && strings.EqualFold(found, name))
}

func with(env []string, name, value string) []string {
	return append(slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return sets(entry, name) }), name+"="+value)
}

func virtualenvPrograms() string {
	if runtime.GOOS == "windows" {
		return "Scripts"
	}
	return "bin"
}

// splitsPath spots a folder that PATH cannot hold, because it would be read as two.
func splitsPath(dir string) bool { return strings.ContainsRune(dir, filepath.ListSeparator) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func within(root, path string) bool {
	rel, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(rel)
}
