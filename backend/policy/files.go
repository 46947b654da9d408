package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"runboard/backend/internal/lazyregexp"
)

// Each error continues a sentence that begins with the part of the line.
var (
	errOutside    = errors.New("could lead outside the project")
	errProtected  = errors.New("would write to .agent, .git or .mcp.json, which always asks")
	errUnresolved = errors.New("has a path that cannot be checked")
	errManyPaths  = errors.New("comes after more paths than can be checked in one line")
)

const (
	maxPathBytes = 4096
	maxPathSteps = 20_000
	maxLinks     = 40
)

// files answers where paths really lead, within a budget for the whole line.
type files struct {
	root, realRoot string
	steps          int
}

func (fl *files) spend(steps int) bool {
	fl.steps += steps
	return fl.steps <= maxPathSteps
}

// inside resolves path from dir, and fails unless it stays in the project.
func (fl *files) inside(dir, path string) (string, error) {
	if fl.realRoot == "" {
		root, err := fl.resolve(fl.root)
		if err != nil {
			return "", err
		}
		fl.realRoot = root
	}
	if !filepath.IsAbs(path) {
		// On Windows, \a and C:a are neither absolute nor below dir.
		if path == "" || os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
			return "", errUnresolved
		}
		path = dir + string(filepath.Separator) + path
	}
	resolved, err := fl.resolve(path)
	if err == nil && !holds(fl.realRoot, resolved) {
		return "", errOutside
	}
	return resolved, err
}

// writable is inside, and also fails for the files that configure Runboard, git and agents.
func (fl *files) writable(dir, path string) (string, error) {
	resolved, err := fl.inside(dir, path)
	if err != nil {
		return "", err
	}
	// The project itself may lie below such a name, as a worktree can.
	spelled := strings.TrimPrefix(path, fl.root)
	if hasProtectedPart(spelled) || hasProtectedPart(resolved[len(fl.realRoot):]) {
		return "", errProtected
	}
	for _, name := range protectedNames {
		target, err := fl.resolve(filepath.Join(fl.realRoot, name))
		if err != nil {
			return "", err
		}
		if holds(target, resolved) {
			return "", errProtected
		}
	}
	return resolved, nil
}

// isScratch reports whether path is the whole path of a plain file directly in the temporary folder.
// Deeper down, and under names that begin with a dot, other programs keep what they rely on.
func (fl *files) isScratch(path string, env []string) bool {
	parent, name := filepath.Split(path)
	if !filepath.IsAbs(path) || name == "" || name[0] == '.' || hasProtectedPart(name) {
		return false
	}
	isTemporary := slices.ContainsFunc([]string{"/tmp", getenv(env, "TMPDIR"), getenv(env, "TEMP")}, func(temp string) bool {
		return temp != "" && parent == filepath.Clean(temp)+string(filepath.Separator)
	})
	if !isTemporary {
		return false
	}
	// A project that holds the temporary folder keeps its own rules for it.
	if _, err := fl.inside(parent, path); !errors.Is(err, errOutside) {
		return false
	}
	info, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular()
}

// resolve follows links as the kernel would. Unlike filepath.EvalSymlinks it accepts parts that do
// not exist yet, and follows a dangling link to where a write would create the file.
func (fl *files) resolve(path string) (string, error) {
	if !filepath.IsAbs(path) || len(path) > maxPathBytes {
		return "", errUnresolved
	}
	at, rest := splitRoot(path)
	for links := 0; len(rest) > 0; {
		if !fl.spend(1 + len(at)/256) {
			return "", errManyPaths
		}
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		// Windows reports a junction as irregular.
		if info, err := os.Lstat(next); err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			at = next
			continue
		}
		// The links in /proc and /dev/fd lead elsewhere for each process that reads them.
		if at == "/dev" || holds("/proc", at) {
			return "", errOutside
		}
		target, err := os.Readlink(next)
		if links++; err != nil || links > maxLinks {
			return "", errUnresolved
		}
		root, parts := splitRoot(target)
		if filepath.IsAbs(target) {
			at = root
		}
		rest = append(parts, rest...)
	}
	return at, nil
}

func splitRoot(path string) (root string, parts []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}

func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

var (
	protectedNames = []string{".agent", ".git", ".mcp.json"}
	// shortName matches the 8.3 names that Windows gives them, plain or hashed.
	shortName = lazyregexp.New(`(?i)^((agent|git|(ag|gi)[0-9a-f]{4})~\d+|(mcp|mcpjso|mc[0-9a-f]{4})~\d+(\.jso)?)$`)
)

// hasProtectedPart reads a path as every file system would, since projects move between them.
func hasProtectedPart(path string) bool {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		// NTFS drops a stream's name and trailing dots and spaces; HFS+ drops invisible characters.
		name, _, _ := strings.Cut(part, ":")
		name = strings.TrimRight(strings.Map(dropInvisible, name), ". ")
		if shortName.MatchString(name) || slices.ContainsFunc(protectedNames, func(p string) bool { return strings.EqualFold(p, name) }) {
			return true
		}
	}
	return false
}

func dropInvisible(r rune) rune {
	if unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}
