package connect

const (
	timeoutSeconds = 3600
	timeoutMillis  = timeoutSeconds * 1000
)

type agent struct {
	name, title string
	programs    []string
	// shellSwitch says where turning its shell off applies. It is empty if no file can.
	shellSwitch string
	setup       func(*view) setup
}

// setup is what an agent needs at one site, and how it stands there.
type setup struct {
	// entry is in the only file that the team shares, AGENTS.md apart.
	entry spot
	// personalEntry is one of the same name that the agent merges with it.
	personalEntry *spot
	http, stdio   []setting
	always        []setting
	shellOff      []setting
	gate          gating
	notes         []string
	// noShell is the one of shellOff that the others only accompany.
	noShell setting

	shellIsOff bool
	// obstacle keeps the agent from using a correct entry.
	obstacle string
}

const (
	here       = "in this project"
	everywhere = "in all your projects"
)

var agents = []agent{
	{"claude", "Claude Code", []string{"claude"}, here, claude},
	{"codex", "Codex", []string{"codex"}, everywhere, codex},
	{"gemini", "Gemini CLI", []string{"gemini"}, everywhere, gemini},
	{"opencode", "opencode", []string{"opencode"}, everywhere, opencode},
	{"cursor", "Cursor", []string{"cursor", "cursor-agent"}, "", cursor},
	{"vscode", "VS Code", []string{"code", "code-insiders"}, "", vscode},
}

// overHTTP and overStdio give an entry one transport, and take the other's keys out.
func overHTTP(entry spot, url string) []setting {
	return []setting{entry.at("url").is(url), entry.at("command").isAbsent(), entry.at("args").isAbsent()}
}

func overStdio(entry spot, args ...string) []setting {
	return []setting{entry.at("command").is("runboard"), entry.at("args").is(append([]string{"mcp"}, args...)), entry.at("url").isAbsent()}
}

func typed(entry spot, name string, settings []setting) []setting {
	return append([]setting{entry.at("type").is(name)}, settings...)
}

func cursor(v *view) setup {
	return editor(in(v.project(".cursor/mcp.json"), "mcpServers", serverName), v.URL)
}

func vscode(v *view) setup {
	return editor(in(v.project(".vscode/mcp.json"), "servers", serverName), v.URL)
}

// editor's own process is not in the project, so its bridge is told the folder.
func editor(entry spot, url string) setup {
	return setup{
		entry: entry, http: typed(entry, "http", overHTTP(entry, url)),
		stdio: typed(entry, "stdio", overStdio(entry, "--project", "${workspaceFolder}")),
		notes: []string{
			"The editor asks before it uses the exec tools. Allow them there once, since Runboard does the asking.",
			"With several projects open in Runboard, choose the stdio bridge: over HTTP the editor's calls must name their project.",
		},
	}
}
