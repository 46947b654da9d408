package toolchain

import (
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
// put ahead of the system's too, and a worktree gets an .envrc that is allowed in the main checkout.
func (t Tools) Script(first bool) string {
	var script strings.Builder
	prepend := func(dirs []string) {
		if first && len(dirs) > 0 {
			fmt.Fprintf(&script, `export PATH=%s:"$PATH"; `, quote(strings.Join(dirs, ":")))
		}
	}
	prepend(t.Versions)
	for _, manager := range t.Managers {
		program := quote(manager.Program)
		load := program + " env -s bash"
		switch {
		case manager.Name == "mise":
		case first && t.allowedInMainCheckout(manager.File):
			load = `{ eval "$(` + program + ` stdlib)"; set +e; source_env ` + quote(manager.File) + `; } >/dev/null 2>&1; unset PWD OLDPWD SHLVL; export -p`
		default:
			load = "DIRENV_LOG_FORMAT= " + program + " export bash"
		}
		// What a manager says would pass for the line's own output, so only its failure is told.
		fmt.Fprintf(&script, `_runboard=$(exec </dev/null 2>/dev/null; cd %s && { %s; }) && eval "$_runboard" || echo %s >&2; unset _runboard; `,
			quote(t.place.Dir), load, quote("runboard: "+manager.Name+" did not load "+manager.File+". The owner may have to allow it there."))
	}
	prepend(t.Own)
	if first && t.Virtualenv != "" {
		fmt.Fprintf(&script, "export VIRTUAL_ENV=%s; ", quote(t.Virtualenv))
	}
	return script.String()
}

// allowedInMainCheckout reports whether a worktree's .envrc is, byte for byte, one that the owner
// has allowed at the same place in the main checkout. direnv knows files by their path, and would refuse it.
func (t Tools) allowedInMainCheckout(envrc string) bool {
	below, err := filepath.Rel(t.place.Root, envrc)
	if err != nil || t.place.Root == t.place.Project {
		return false
	}
	if info, err := os.Stat(envrc); err != nil || !info.Mode().IsRegular() || info.Size() > maxPinBytes {
		return false
	}
	content, err := os.ReadFile(envrc)
	record := sha256.Sum256(slices.Concat([]byte(filepath.Join(t.place.Project, below)+"\n"), content))
	return err == nil && exists(filepath.Join(t.place.dataHome(), "direnv", "allow", fmt.Sprintf("%x", record)))
}

func quote(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // It fails only for a NUL byte, which no path holds.
	return quoted
}
