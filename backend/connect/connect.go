// Package connect sets coding agents up to use the exec server, and undoes that.
//
// The server entry goes in the project's file; whatever would strand a teammate
// without Runboard goes in personal settings. An edit keeps every other byte, a
// file that does not parse is never written, and no secret is written or shown.
// A Ledger remembers what was changed and for whom, so that a disconnect takes
// back exactly what no other connection needs.
package connect

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

const (
	serverName = "exec"
	// instruction holds for a teammate without Runboard too.
	instruction = "If the `exec` MCP server is available, run every shell command with its `run_command` tool, and use its `run_action` for tests, lint and builds."
)

// Site is the project and the machine that agents are set up for.
type Site struct {
	Root, Home string
	// Worktree is the linked worktree of Root that the owner named, if any.
	Worktree string
	// URL is the exec server's.
	URL string
	// Program is the command-line program, and Data the data folder. Hooks name both, and without them no shell can be gated.
	Program, Data string
	// Getenv and LookPath answer as the owner's login shell would, and give "" for none.
	Getenv, LookPath func(name string) string
}

// Gone reports whether the project's folder was deleted or moved.
func (s Site) Gone() bool { return !textfile.IsFolder(s.Root) }

// view reads a site's files, each once.
type view struct {
	Site
	ledger *Ledger
	drafts map[string]*draft
}

func newView(site Site, ledger *Ledger) *view {
	return &view{Site: site, ledger: ledger, drafts: map[string]*draft{}}
}

func (v *view) open(path string) *draft {
	if v.drafts[path] == nil {
		v.drafts[path] = readDraft(path)
	}
	return v.drafts[path]
}

func (v *view) project(name string) string { return filepath.Join(v.Root, name) }

func (v *view) has(s setting) bool { return v.open(s.file).has(s) }

func (v *view) get(s spot) any {
	value, _ := lookUp(v.open(s.file).values, s.key...)
	return value
}

// first is the value at the first spot that has one.
func (v *view) first(spots ...spot) any {
	for _, s := range spots {
		if value := v.get(s); value != nil {
			return value
		}
	}
	return nil
}

// owners reports whether there is a value that Runboard did not put there.
func (v *view) owners(s spot) bool { return v.get(s) != nil && !v.ledger.Files[s.file].made(s.key...) }

func (v *view) canGate(a agent) bool { return hooks.Supported(a.name) && v.Program != "" }

func (v *view) instructed() setting { return in(v.project("AGENTS.md")).says(instruction) }

// shown is a file's name for people.
func (v *view) shown(path string) string {
	if relative, inside := within(v.Root, path); inside {
		return relative
	}
	if relative, inside := within(v.Home, path); inside {
		return "~/" + relative
	}
	return path
}

func within(folder, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (v *view) problems() (problems []api.Problem) {
	for _, path := range slices.Sorted(maps.Keys(v.drafts)) {
		if err := v.drafts[path].err; err != nil {
			problems = append(problems, jsonfile.ProblemOf(v.shown(path), err))
		}
	}
	return problems
}

// Names are the agents that can be connected.
func Names() (names []string) {
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

func findAgent(name string) (agent, error) {
	at := slices.Index(Names(), name)
	if at < 0 {
		return agent{}, api.Errorf(api.CodeInvalid, "There is no agent %q. Choose one of %s.", name, strings.Join(Names(), ", "))
	}
	return agents[at], nil
}

// Description is how to start an agent, and how to know its calls.
type Description struct {
	api.AwaitedAgent
	// CallsItself is part of every name under which its runs are recorded, in any case.
	CallsItself string
}

// Describe takes one of Names.
func Describe(name string) Description {
	a, _ := findAgent(name)
	described := Description{AwaitedAgent: api.AwaitedAgent{Agent: name, Title: a.title}, CallsItself: name}
	if a.shellSwitch != "" {
		described.Command = a.programs[0]
	}
	if name == "vscode" {
		described.CallsItself = "Visual Studio Code"
	}
	return described
}

// Inspect says how each agent stands.
func Inspect(site Site, ledger *Ledger) (list []api.Connection) {
	for _, a := range agents {
		v := newView(site, ledger)
		setup := a.setup(v)
		entry, who := v.entry(setup.entry), holder{a.name, site.Root}
		connection := api.Connection{
			Agent: a.name, Title: a.title, Bypass: !setup.shellIsOff, ShellSwitch: a.shellSwitch,
			Installed: slices.ContainsFunc(a.programs, func(program string) bool { return site.LookPath(program) != "" }),
			Managed:   ledger.Manages(a.name, site.Root),
			Options: api.ConnectOptions{
				Stdio: entry.ours && entry.stdio,
				// Connecting again repeats these, so what someone else set must not count.
				ShellOff: ledger.claimed(who, setup.shellOff...) && v.has(setup.noShell),
				Instruct: ledger.claimed(who, v.instructed()) && v.has(v.instructed()),
			},
		}
		if v.canGate(a) {
			gate, wanted := setup.gate, ledger.claimed(who, setup.gate.settings...)
			connection.CanGateShell, connection.Options.GateShell = true, wanted
			switch {
			case len(gate.installed) > 0:
				connection.GateObstacle, connection.GateLimit = gate.obstacle, gate.limit
				connection.ShellGated = gate.obstacle == "" && !setup.shellIsOff
				connection.Bypass = connection.Bypass && !connection.ShellGated
			case wanted:
				connection.GateObstacle = "The hook that gates its shell is gone from its settings. Connect again."
			}
		}
		if entry.exists {
			connection.Obstacle = v.obstacle(entry, setup)
			connection.Connected = connection.Obstacle == ""
		}
		connection.Problems = v.problems()
		list = append(list, connection)
	}
	return list
}
