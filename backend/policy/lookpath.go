package policy

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// LookPath finds a name in the absolute entries of the scope's PATH, and a path from its root.
// It gives "" for a program that is not there. A path is found even if it cannot be executed, so
// that starting it says why.
func LookPath(name string, scope Scope) string {
	if isPath(name) {
		return findFile(absolute(scope.Root, name), scope.Env, func(os.FileInfo) bool { return true })
	}
	for _, dir := range searchPath(scope.Env) {
		if path := findFile(filepath.Join(dir, name), scope.Env, isExecutable); path != "" {
			return path
		}
	}
	return ""
}

func searchPath(env []string) []string {
	return slices.DeleteFunc(filepath.SplitList(getenv(env, "PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

func isPath(program string) bool {
	return strings.Contains(program, "/") || runtime.GOOS == "windows" && strings.ContainsAny(program, `\:`)
}

func isExecutable(info os.FileInfo) bool {
	return !info.IsDir() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func findFile(path string, env []string, accept func(os.FileInfo) bool) string {
	endings := []string{""}
	if runtime.GOOS == "windows" {
		known := filepath.SplitList(strings.ToLower(cmp.Or(getenv(env, "PATHEXT"), ".com;.exe;.bat;.cmd")))
		if !slices.Contains(known, strings.ToLower(filepath.Ext(path))) {
			endings = known
		}
	}
	for _, ending := range endings {
		if info, err := os.Stat(path + ending); err == nil && accept(info) {
			return path + ending
		}
	}
	return ""
}
