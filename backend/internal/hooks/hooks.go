// Package hooks sends a coding agent's own shell through the gate. It answers the agent's hooks by
// rewriting each line into a call of `runboard exec`, and it describes those hooks for whoever installs them.
//
// In a project that Runboard does not know, a hook says nothing. In one that it knows, a line is either
// rewritten or refused, and neither needs the app to be running. The agent's own deny and ask rules
// would only see the rewritten line, so the hook reads them anew for each line and applies them itself.
package hooks

import (
	"runtime"
	"slices"
	"strings"
)

// The agents that have hooks, by the names that `runboard connect` takes.
const (
	Claude   = "claude"
	Codex    = "codex"
	Gemini   = "gemini"
	Opencode = "opencode"
)

// CardVariable is set, to the card's key, for an agent that Runboard started from a card.
const CardVariable = "RUNBOARD_AGENT_CARD"

// ProbeSession is the session in which `doctor` sends its line. It is not shown among the agents.
const ProbeSession = "runboard-doctor"

type agent struct {
	title string
	// shellTools are the agent's tools that run a line.
	shellTools []string
	rules      func(Place) RuleSet
}

var agents = map[string]agent{
	Claude:   {"Claude Code", []string{"Bash", "Monitor"}, claudeRules},
	Codex:    {"Codex", []string{"Bash"}, codexRules},
	Gemini:   {"Gemini CLI", []string{"run_shell_command"}, geminiRules},
	Opencode: {"opencode", []string{"bash"}, opencodeRules},
}

// Title is an agent's name for people, or "" if it has no hooks.
func Title(name string) string { return agents[name].title }

// Supported reports whether an agent's shell can be gated on this system. The gate reads bash,
// and on Windows only Claude Code writes that.
func Supported(name string) bool {
	return Title(name) != "" && (runtime.GOOS != "windows" || name == Claude)
}

// Route is the way from an agent's shell to one Runboard. Both paths are absolute, because an
// agent's PATH and variables cannot be relied on.
type Route struct {
	// Program is the command-line program, and Data the data folder.
	Program, Data string
}

// ExecWords start every rewritten line. An agent may be told to allow them, since they lead only to the gate.
func (r Route) ExecWords() []string { return []string{r.Program, "exec", "--home", r.Data} }

// ExecPrefix is ExecWords as a shell reads them.
func (r Route) ExecPrefix() string { return join(r.ExecWords()...) }

func (r Route) hookWords(name string, more ...string) []string {
	return slices.Concat([]string{r.Program, "hook", name, "--home", r.Data}, more)
}

// IsHookCommand reports whether a command in an agent's settings calls the hook of any Runboard.
func IsHookCommand(name, command string) bool {
	return strings.Contains(command, " hook "+name+" --home ")
}
