package mcpconfig

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

var (
	leadingVariable = lazyregexp.New(`^[A-Za-z_]\w*=`)
	absolutePath    = lazyregexp.New(`^([/\\]|[A-Za-z]:[/\\])`)
)

// separateArguments turns a whole command line in spec.Command into a program,
// its arguments and its leading NAME=value variables. Runboard could start the
// line as it is, but other clients take all of "command" for a program's name.
func (p *Plan) separateArguments(name string, spec api.ServerSpec) api.ServerSpec {
	line := strings.TrimSpace(spec.Command)
	words := SplitCommand(line)
	if len(words) == 0 || len(words) == 1 && !strings.ContainsAny(line, " \t") && strings.IndexAny(line, `"'`) != 0 {
		return spec
	}
	paths := &resolver{Variables: Variables{Places: p.pass.Places, Workspace: p.pass.Root}}
	if program := paths.programAtStart(line, spec.Cwd); program != "" {
		words = append([]string{program}, SplitCommand(line[len(program):])...)
	} else if paths.mayBeOnePath(line, words) {
		p.warn("The command of %q was not found, so it is saved as one path with spaces. If it has arguments, put the path in quotes.", name)
		return spec
	}
	spec.Env = maps.Clone(spec.Env)
	for len(words) > 1 && leadingVariable.MatchString(words[0]) {
		variable, value, _ := strings.Cut(words[0], "=")
		put(&spec.Env, variable, value)
		words = words[1:]
	}
	spec.Command, spec.Args = words[0], slices.Concat(words[1:], spec.Args)
	return spec
}

// programAtStart gives the longest run of line's first words that is the path of
// an installed program, so that a path with spaces needs no quotes.
func (r *resolver) programAtStart(line, cwd string) string {
	dir := r.expandPaths(place{}, cwd)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Root, dir)
	}
	for end := len(line); end > 0; end = strings.LastIndexByte(line[:end], ' ') {
		path := r.expandPaths(place{}, line[:end])
		if !strings.ContainsAny(path, `/\`) {
			break
		}
		// Joining would clean the path, and a ".." among the arguments would then swallow the words before it.
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
		if _, err := exec.LookPath(path); err == nil {
			return line[:end]
		}
	}
	return ""
}

// mayBeOnePath reports whether a line could as well be the full path of a program that is not installed yet.
func (r *resolver) mayBeOnePath(line string, words []string) bool {
	return len(words) > 1 && !strings.HasPrefix(words[1], "-") && absolutePath.MatchString(r.expandPaths(place{}, line))
}
