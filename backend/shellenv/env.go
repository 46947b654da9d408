package shellenv

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// key is a variable's name as the system compares it.
func key(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func keyOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return key(name)
}

func lookup(env []string, name string) (string, bool) {
	for _, variable := range slices.Backward(env) {
		if found, value, _ := strings.Cut(variable, "="); key(found) == key(name) {
			return value, true
		}
	}
	return "", false
}

// withoutPrivate drops the app's own variables, and those that describe one shell and not its settings.
func withoutPrivate(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		switch name := keyOf(variable); name {
		case "RUNBOARD_HOME":
			return false
		case "", "SHLVL", "PWD", "OLDPWD", "_":
			return true
		default:
			return !strings.Contains(variable, "=") ||
				strings.HasPrefix(name, "RUNBOARD_") || strings.HasPrefix(name, "WEBKIT_INSPECTOR")
		}
	})
}

// merge lays the login environment over the app's own, and loses nothing of the app's PATH.
func merge(own, login []string) []string {
	variables := map[string]string{}
	for _, variable := range slices.Concat(own, login) {
		variables[keyOf(variable)] = variable
	}
	ownPath, _ := lookup(own, "PATH")
	loginPath, _ := lookup(login, "PATH")
	if path := mergePaths(filepath.SplitList(ownPath), filepath.SplitList(loginPath)); len(path) > 0 {
		variables["PATH"] = "PATH=" + strings.Join(path, string(filepath.ListSeparator))
	}
	return slices.Sorted(maps.Values(variables))
}

// mergePaths puts each directory that the login dropped back ahead of all that
// it used to precede, so that an activated virtualenv still beats /usr/bin.
func mergePaths(own, login []string) []string {
	at := len(login)
	for _, dir := range slices.Backward(own) {
		if found := slices.Index(login, dir); found >= 0 {
			at = min(at, found)
		} else {
			login = slices.Insert(login, at, dir)
		}
	}
	return login
}
