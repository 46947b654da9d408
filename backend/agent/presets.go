package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
)

// Preset is what the app knows of an agent.
type Preset struct {
	// Name is empty for an agent that the app does not know.
	Name, Title string
	Argv        []string
	// ServerFiles are the project's files from which it starts MCP servers by itself, without asking.
	ServerFiles []string
	// variable is set to what value gives, unless the owner's environment sets it.
	// With extendsVariable it is always set, and value keeps what the owner's holds.
	variable        string
	value           func(Spec) (string, error)
	extendsVariable bool
	// ownServers, if set, gives the names under which it accepts no forwarded server.
	ownServers func(Spec) []string
	// askingMode is the session mode in which it asks the client before it acts.
	askingMode string
	// usualMode is one in which its variable makes it ask. It is not picked for the owner, whose own may be stricter.
	usualMode       string
	install, signIn string
}

// Presets all keep a shell of their own, which the protocol cannot turn off. See ShellRoute.
var Presets = []Preset{
	{
		Name: "hermes", Title: "Hermes", Argv: []string{"hermes", "acp"}, askingMode: "default",
		install: "Install Hermes Agent with its acp extra", signIn: "Run `hermes model` in a terminal",
	},
	{
		Name: "claude", Title: "Claude Code", Argv: []string{"claude-agent-acp"}, askingMode: "default", ServerFiles: []string{".mcp.json"},
		install: "Install its adapter with `npm install -g @agentclientprotocol/claude-agent-acp`", signIn: "Run `claude` in a terminal and use /login",
	},
	{
		Name: "codex", Title: "Codex", Argv: []string{"codex-acp"}, askingMode: "read-only", ServerFiles: []string{codexProjectFile},
		variable: codexVariable, value: codexConfig, extendsVariable: true, ownServers: codexServerNames,
		install: "Install its adapter with `npm install -g @agentclientprotocol/codex-acp`", signIn: "Run `codex login` in a terminal",
	},
	{
		Name: "gemini", Title: "Gemini CLI", Argv: []string{"gemini", "--acp"}, askingMode: "default", ServerFiles: []string{".gemini/settings.json"},
		variable: "GEMINI_CLI_TRUST_WORKSPACE", value: geminiTrust,
		install: "Install it with `npm install -g @google/gemini-cli`", signIn: "Run `gemini` in a terminal and sign in",
	},
	{
		Name: "opencode", Title: "opencode", Argv: []string{"opencode", "acp"}, usualMode: "build", ServerFiles: opencodeFiles,
		variable: "OPENCODE_PERMISSION", value: opencodePermission,
		install: "Install it with `npm install -g opencode-ai`", signIn: "Run `opencode auth login` in a terminal",
	},
}

// Named finds a preset by its name or title.
func Named(name string) (Preset, error) {
	var names []string
	for _, preset := range Presets {
		if spelled := strings.ReplaceAll(name, "-", " "); strings.EqualFold(name, preset.Name) || strings.EqualFold(spelled, preset.Title) {
			return preset, nil
		}
		names = append(names, preset.Name)
	}
	return Preset{}, api.Errorf(api.CodeInvalid, "There is no agent %q. Choose one of %s, or give a command.", name, strings.Join(names, ", "))
}

// ForCommand describes any command. One that starts a known agent, also through npx, is treated as that agent.
func ForCommand(argv []string) Preset {
	for _, preset := range Presets {
		if slices.ContainsFunc(argv[:min(len(argv), 3)], func(word string) bool { return programName(word) == preset.Argv[0] }) {
			preset.Argv = argv
			return preset
		}
	}
	return Preset{
		Title: programName(argv[0]), Argv: argv, askingMode: "default",
		install: "Install it or give its whole path", signIn: "Run it in a terminal and sign in",
	}
}

func programName(word string) string {
	name, _, _ := strings.Cut(filepath.Base(word), "@")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// Missing says what to do when the program is not found.
func (p Preset) Missing() string {
	return fmt.Sprintf("`%s` is not on your PATH. %s, then try again.", p.Argv[0], p.install)
}
