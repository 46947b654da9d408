package gitrun

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Programs says which of the programs that a repository names git may start. Each level includes the
// one before. At no level does git start a file system monitor, a pager, a text converter for a
// diff, an external diff or its own maintenance.
type Programs int

const (
	// NoPrograms lets git start nothing, and so admits only the commands in startsNothing.
	NoPrograms Programs = iota
	// OwnersFilters admits any command, and lets git start what it needs to get files and commits
	// right: filters, merge drivers, the signing program, and the fetch of what a partial clone lacks.
	// Without its filter, a file that is kept encrypted or in Git LFS would be committed as it lies on disk.
	OwnersFilters
	// OwnersHooks also runs the repository's hooks.
	OwnersHooks
)

// startsNothing lists commands, each with the options under which it is known to start no program.
// Git has no switch that turns all filters off, in submodules too, so NoPrograms keeps to this list.
// Before adding to it, read git's manual: ls-files --modified and cat-file --filters both run filters.
var startsNothing = map[string][]string{
	"rev-parse":     {"--verify", "--quiet", "--show-prefix"},
	"ls-files":      {"-z", "-t", "--stage", "--others", "--exclude-standard"},
	"cat-file":      {"--batch"},
	"for-each-ref":  {"--format=%(objectname) %(committerdate:unix)"},
	"worktree list": {"--porcelain"},
}

// printsDiffs lists the commands that would start a text converter or an external diff.
var printsDiffs = []string{"diff", "diff-tree", "diff-index", "diff-files", "log", "show"}

// redirecting are the variables that would make git read another repository, or read arguments differently.
var redirecting = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS", "GIT_DIFF_OPTS"}

// arguments puts the settings that hold git to g.Allow round a command.
func (g Git) arguments(args []string) ([]string, error) {
	command, rest := args[0], args[1:]
	settings := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}
	if g.Allow < OwnersHooks {
		settings = append(settings, "-c", "core.hooksPath="+os.DevNull)
	} else if g.HooksDir != "" {
		settings = append(settings, "-c", "core.hooksPath="+g.HooksDir)
	}
	if g.Allow == NoPrograms {
		if mayStartPrograms(args) {
			return nil, fmt.Errorf("git %s may start programs that the repository names, and none are allowed here", strings.Join(args, " "))
		}
		settings = append(settings, "-c", "core.untrackedCache=false")
	}
	if g.WorkTree != "" {
		settings = append(settings, "--work-tree", g.WorkTree)
	}
	if slices.Contains(printsDiffs, command) {
		rest = slices.Concat([]string{"--no-ext-diff", "--no-textconv"}, rest)
	}
	return slices.Concat(settings, []string{command}, rest), nil
}

func mayStartPrograms(args []string) bool {
	options, listed := startsNothing[args[0]]
	if !listed && len(args) > 1 {
		options, listed = startsNothing[args[0]+" "+args[1]]
	}
	return !listed || slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !slices.Contains(options, arg)
	})
}

func (g Git) environment() []string {
	env := slices.DeleteFunc(slices.Clone(g.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		if g.Allow == NoPrograms {
			// A listing needs none of git's variables, except those that say where the owner's config is.
			return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_")
		}
		return slices.Contains(redirecting, name)
	})
	// The owner's own git commands must never find the index locked by a mere look.
	env = append(env, "GIT_OPTIONAL_LOCKS=0")
	if g.Allow == NoPrograms {
		// Fetching an object that a partial clone lacks would start the remote's programs.
		env = append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	}
	if g.Index != "" {
		env = append(env, "GIT_INDEX_FILE="+g.Index)
	}
	return env
}
