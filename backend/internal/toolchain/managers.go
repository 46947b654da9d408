package toolchain

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/policy"
)

// Manager is direnv or mise, installed outside the project, with the nearest file that it would read.
// Each keeps its own record of what the owner has allowed, and loads nothing else.
type Manager struct {
	Name, Program, File string
}

var managerFiles = []struct{ name, files string }{
	{"mise", "mise.local.toml .mise.local.toml mise.toml .mise.toml .config/mise.toml .config/mise/config.toml"},
	{"direnv", ".envrc"},
}

func managers(place Place, folders []string) (found []Manager) {
	if runtime.GOOS == "windows" {
		return nil // What they print for Bash there mixes two spellings of PATH.
	}
	for _, manager := range managerFiles {
		file := nearest(folders, strings.Fields(manager.files))
		if file == "" {
			continue
		}
		system, _ := place.System()
		if program := policy.LookPath(manager.name, system); program != "" {
			found = append(found, Manager{manager.name, program, file})
		}
	}
	return found
}

func nearest(folders, names []string) string {
	for _, dir := range folders {
		for _, name := range names {
			if path := filepath.Join(dir, name); exists(path) {
				return path
			}
		}
	}
	return ""
}

// Script gives Bash commands that load the managers' settings. They are one line that ends in
// a semicolon, so the line that follows keeps its line numbers. With first, the other tools are
// put ahead of the system's too, and a worktree gets what is allowed in the main checkout.
func (t Tools) Script(first bool) string {
	var script strings.Builder
	prepend := func(dirs []string) {
		if first && len(dirs) > 0 {
			fmt.Fprintf(&script, `export PATH=%s:"$PATH"; `, quote(strings.Join(dirs, ":")))
		}
	}
	prepend(t.Versions)
	for _, manager := range t.Managers {
		// What a manager says would pass for the line's own output, so only its failure is told.
		fmt.Fprintf(&script, `_runboard=$(exec </dev/null 2>/dev/null; cd %s && { %s; }) && eval "$_runboard" || echo %s >&2; unset _runboard; `,
			quote(t.place.Dir), t.loading(manager, first), quote("runboard: "+manager.Name+" did not load "+manager.File+". The owner may have to allow it there."))
	}
	prepend(t.Own)
	if first && t.Virtualenv != "" {
		fmt.Fprintf(&script, "export VIRTUAL_ENV=%s; ", quote(t.Virtualenv))
	}
	return script.String()
}

// loading gives the commands that print a manager's settings. Both managers know an allowed file by its path, and
// would refuse it in a worktree. With borrow, they take it there if it is the same as the main checkout's, and that is allowed.
func (t Tools) loading(manager Manager, borrow bool) string {
	program := quote(manager.Program)
	original, content, same := t.inMainCheckout(manager.File)
	if manager.Name == "mise" {
		load := program + " env -s bash"
		if !borrow || !same {
			return load
		}
		trust := "export MISE_TRUSTED_CONFIG_PATHS=" + quote(t.place.Root)
		return fmt.Sprintf("%[1]s || { (cd %[2]s && %[1]s >/dev/null) && %[3]s && %[1]s && echo %[4]s; }", load, quote(filepath.Dir(original)), trust, quote(trust))
	}
	// This is the name under which direnv records that a file is allowed.
	record := fmt.Sprintf("%x", sha256.Sum256(slices.Concat([]byte(original+"\n"), content)))
	if borrow && same && exists(filepath.Join(t.place.dataHome(), "direnv", "allow", record)) {
		return `{ eval "$(` + program + ` stdlib)"; set +e; source_env ` + quote(manager.File) + `; } >/dev/null; unset PWD OLDPWD SHLVL; export -p`
	}
	return program + " export bash"
}

// inMainCheckout finds the original of a worktree's file, and reports whether the two are the same, byte for byte.
func (t Tools) inMainCheckout(file string) (original string, content []byte, same bool) {
	below, err := filepath.Rel(t.place.Root, file)
	if err != nil || t.place.Root == t.place.Project {
		return "", nil, false
	}
	original = filepath.Join(t.place.Project, below)
	content = readSmall(original)
	return original, content, len(content) > 0 && bytes.Equal(content, readSmall(file))
}

// readSmall gives nil for what is no small, readable file. Opening a FIFO would block.
func readSmall(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPinBytes {
		return nil
	}
	content, _ := os.ReadFile(path)
	return content
}

func quote(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // It fails only for a NUL byte, which no path holds.
	return quoted
}
