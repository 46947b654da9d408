package layout

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is the owner's environment, which says where their tools keep things.
type Env []string

// Get gives a variable's value, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if len(entry) > len(name) && entry[len(name)] == '=' && entry[:len(name)] == name {
			return entry[len(name)+1:]
		}
	}
	return ""
}

// With gives a copy in which each NAME=value replaces the variable of that name.
func (e Env) With(assignments ...string) Env {
	changed := slices.Clone(e)
	for _, assignment := range assignments {
		prefix := assignment[:strings.IndexByte(assignment, '=')+1]
		changed = append(slices.DeleteFunc(changed, func(old string) bool { return prefix != "" && strings.HasPrefix(old, prefix) }), assignment)
	}
	return changed
}

// standardFolders are where the XDG variables point when they are not set.
var standardFolders = map[string]string{
	"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache",
}

// Expand fills in a pattern that starts with "~" or "$NAME". It gives "" if that variable names no absolute path.
func (e Env) Expand(pattern string) string {
	first, rest, _ := strings.Cut(pattern, "/")
	name, isVariable := strings.CutPrefix(first, "$")
	if first == "~" {
		name = "HOME"
	} else if !isVariable {
		return pattern
	}
	base := e.Get(name)
	if standard := standardFolders[name]; standard != "" {
		base = cmp.Or(base, filepath.Join(e.Get("HOME"), standard))
	}
	if !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(base, rest)
}

// Find gives the first program of that name in an absolute folder of PATH, or "".
func (e Env) Find(name string) string {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}
