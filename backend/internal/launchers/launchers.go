// Package launchers knows the programs that start another program named in their arguments, such
// as xargs, sudo, npx and uv run. Rules use it to see which program a line really starts, and
// actions use it to keep an input from choosing that program.
package launchers

import (
	"slices"
	"strings"
)

// Launcher describes how a program reads the arguments before the command that it starts.
type Launcher struct {
	// Flags are the options known to take no value, and Values those known to take one.
	// Optional ones take a value only when it is attached.
	Flags, Values, Optional []string
	// Script options take a command line as their value. Shell options take no value, and have
	// the command read by a shell.
	Script, Shell []string
	// Operands stand between the options and the command, as the duration of timeout does.
	Operands int
	// Assigns is set if NAME=value may precede the command.
	Assigns bool
	// Joins is set if the command's words are joined and read by a shell, and Lines if each operand
	// is a command line of its own.
	Joins, Lines bool
	// Evaluates is set if some other argument may reach a shell.
	Evaluates bool
	// Appends is set if it adds arguments to the command.
	Appends bool
	// HarmlessAlone is set if it starts no shell when it is given no command.
	HarmlessAlone bool
	// Elevates is set if the command runs as another user, or in another root.
	Elevates bool
}

// Lookup finds a launcher by its program's base name, such as "npx", or by that and a subcommand,
// such as "uv run".
func Lookup(name string) (Launcher, bool) {
	launcher, known := table[name]
	return launcher, known
}

// Option names the option in text that takes a value, if there is one, as getopt would read it.
func (l Launcher) Option(text string) (name, value string, attached bool) {
	if slices.Contains(l.Flags, text) {
		return "", "", false
	}
	takesValue := slices.Concat(l.Script, l.Values)
	if strings.HasPrefix(text, "--") {
		name, value, attached = strings.Cut(text, "=")
		if i := slices.IndexFunc(takesValue, func(option string) bool { return strings.HasPrefix(option, name) }); i >= 0 {
			return takesValue[i], value, attached
		}
		return "", "", false
	}
	for i := 1; i < len(text); i++ {
		name = "-" + text[i:i+1]
		if slices.Contains(l.Optional, name) {
			break
		}
		if slices.Contains(takesValue, name) {
			return name, text[i+1:], i+1 < len(text)
		}
	}
	return "", "", false
}

// HandsToShell reports whether text is an option that has the command read as a script.
func (l Launcher) HandsToShell(text string) bool {
	if !strings.HasPrefix(text, "-") || text == "--" {
		return false
	}
	name, value, _ := l.Option(text)
	if slices.Contains(l.Script, name) || slices.Contains(l.Shell, text) {
		return true
	}
	letters := strings.TrimSuffix(text, value)
	return !strings.HasPrefix(text, "--") && slices.ContainsFunc(l.Shell, func(option string) bool {
		return len(option) == 2 && strings.Contains(letters, option[1:])
	})
}
