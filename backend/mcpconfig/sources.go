package mcpconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"runboard/backend/api"
)

// Places says where a project's sources are.
type Places struct {
	// Root is the project, Home the owner's home, and Data the app's data directory.
	Root, Home, Data string
	// OS is a value of runtime.GOOS.
	OS string
	// Getenv reads the login shell's environment.
	Getenv func(name string) (string, bool)
}

// dialect is what sets one tool's files apart from the others'.
type dialect struct {
	tool string
	// key holds its servers, besides mcpServers and servers.
	key            string
	untypedSSE     bool
	timeoutSeconds bool
	bareVariables  bool
	variablesFile  string
}

var (
	runboard      = &dialect{tool: "Runboard"}
	mcpJSON       = &dialect{tool: ".mcp.json"}
	claudeCode    = &dialect{tool: "Claude Code"}
	claudeDesktop = &dialect{tool: "Claude Desktop"}
	copilot       = &dialect{tool: "Copilot"}
	windsurf      = &dialect{tool: "Windsurf"}
	gemini        = &dialect{tool: "Gemini CLI", bareVariables: true}
	codex         = &dialect{tool: "Codex", key: "mcp_servers"}
	cline         = &dialect{tool: "Cline", untypedSSE: true, timeoutSeconds: true}
	roo           = &dialect{tool: "Roo", timeoutSeconds: true}
	zed           = &dialect{tool: "Zed", key: "context_servers", timeoutSeconds: true}
	opencode      = &dialect{tool: "opencode", key: "mcp"}
	kern          = &dialect{tool: "Kern", variablesFile: ".kern/.env"}
	cursor        = &dialect{tool: "Cursor"}
	vscode        = &dialect{tool: "VS Code"}
)

// source is one file, or one part of a file, that may hold servers.
type source struct {
	*dialect
	path  string
	label string
	// under leads to the part.
	under []string
	// setting, if set, must be on for the source to be read.
	setting     string
	destination api.Destination
}

// sources lists every source, weakest first.
func (p Places) sources() []source {
	var all []source
	user := func(d *dialect, setting string, paths ...string) {
		for _, path := range paths {
			all = append(all, source{dialect: d, path: filepath.Clean(path), label: d.tool + " (user)", setting: setting})
		}
	}
	project := func(d *dialect, paths ...string) {
		for _, path := range paths {
			all = append(all, source{dialect: d, path: filepath.Join(p.Root, path), label: d.tool + " (project)"})
		}
	}
	own := func(d *dialect, destination api.Destination, label string) {
		all = append(all, source{dialect: d, path: p.ListPath(destination), label: label, destination: destination})
	}
	home, config := p.Home, p.configDir()
	code := config + "/Code/User"
	xdg := cmp.Or(p.env("XDG_CONFIG_HOME"), home+"/.config")
	dotConfig, zedDir := xdg, xdg+"/zed"
	desktop := config + "/Claude/claude_desktop_config.json"
	if p.OS == "windows" {
		dotConfig, zedDir = config, config+"/Zed"
		packaged, _ := filepath.Glob(p.env("LOCALAPPDATA") + "/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json")
		desktop = append(packaged, desktop)[0]
	}
	clineData := cmp.Or(p.env("CLINE_DATA_DIR"), cmp.Or(p.env("CLINE_DIR"), home+"/.cline")+"/data")
	profiles, _ := filepath.Glob(code + "/profiles/*/mcp.json")

	user(claudeCode, "inheritClaudeCodeMcps", p.claudeSettings(), p.claudeState())
	for _, key := range p.claudeProjectKeys() {
		all = append(all, source{dialect: claudeCode, path: p.claudeState(), label: "Claude Code (this project)",
			under: []string{"projects", key}, setting: "inheritClaudeCodeMcps"})
	}
	user(claudeDesktop, "inheritClaudeDesktopMcps", desktop)
	user(copilot, "inheritCopilotMcps", cmp.Or(p.env("COPILOT_HOME"), home+"/.copilot")+"/mcp-config.json")
	user(windsurf, "inheritWindsurfMcps", home+"/.codeium/windsurf/mcp_config.json", dotConfig+"/devin/mcp_config.json")
	user(gemini, "inheritGeminiMcps", p.geminiHome()+"/.gemini/settings.json")
	user(codex, "inheritCodexMcps", cmp.Or(p.env("CODEX_HOME"), home+"/.codex")+"/config.toml")
	user(cline, "inheritClineMcps", code+"/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		clineData+"/settings/cline_mcp_settings.json")
	user(roo, "inheritRooMcps", code+"/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json")
	user(zed, "inheritZedMcps", zedDir+"/settings.json")
	user(opencode, "inheritOpencodeMcps", p.opencodeFiles(xdg)...)

	user(cursor, "", home+"/.cursor/mcp.json")
	user(vscode, "", slices.Concat([]string{home + "/.vscode/mcp.json"}, profiles, []string{code + "/mcp.json"})...)
	own(runboard, api.DestinationUser, "Your list for all projects")

	project(roo, ".roo/mcp.json")
	project(zed, ".zed/settings.json")
	project(opencode, "opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
	project(gemini, ".gemini/settings.json")
	project(codex, ".codex/config.toml")
	project(kern, ".kern/config.json")
	project(cursor, ".cursor/mcp.json")
	project(vscode, ".vscode/mcp.json")
	own(mcpJSON, api.DestinationProject, ".mcp.json")
	own(runboard, api.DestinationPrivate, "Private to this project")
	return all
}

// ListsDir holds the owner's own lists. A watch covers a file's folder and its
// parent, so they lie two levels below the database, which is written all the time.
func ListsDir(data string) string { return filepath.Join(data, "servers", "lists") }

// ListPath is the file of a list that the app writes.
func (p Places) ListPath(destination api.Destination) string {
	switch destination {
	case api.DestinationUser:
		return filepath.Join(ListsDir(p.Data), "all-projects.json")
	case api.DestinationPrivate:
		sum := sha256.Sum256([]byte(p.Root))
		return filepath.Join(ListsDir(p.Data), fmt.Sprintf("%s-%x.json", filepath.Base(p.Root), sum[:6]))
	}
	return filepath.Join(p.Root, ".mcp.json")
}

// IsInheritSetting reports whether id names a switch.
func IsInheritSetting(id string) bool {
	places := Places{Getenv: func(string) (string, bool) { return "", false }}
	return id != "" && slices.ContainsFunc(places.sources(), func(s source) bool { return s.setting == id })
}

func (p Places) env(name string) string {
	value, _ := p.Getenv(name)
	return value
}

func (p Places) configDir() string {
	switch p.OS {
	case "darwin":
		return p.Home + "/Library/Application Support"
	case "windows":
		return cmp.Or(p.env("APPDATA"), p.Home+"/AppData/Roaming")
	}
	return cmp.Or(p.env("XDG_CONFIG_HOME"), p.Home+"/.config")
}

func (p Places) claudeState() string {
	return filepath.Join(cmp.Or(p.env("CLAUDE_CONFIG_DIR"), p.Home), ".claude.json")
}

func (p Places) claudeSettings() string {
	return filepath.Join(cmp.Or(p.env("CLAUDE_CONFIG_DIR"), p.Home+"/.claude"), "settings.json")
}

// geminiHome is the folder that holds Gemini CLI's own .gemini folder.
func (p Places) geminiHome() string { return cmp.Or(p.env("GEMINI_CLI_HOME"), p.Home) }

// opencodeFiles lists opencode's user files, weakest first. Its variables add files, and move none.
func (p Places) opencodeFiles(xdg string) []string {
	inFolder := func(dir string) []string {
		return []string{filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc")}
	}
	files := inFolder(filepath.Join(xdg, "opencode"))
	if file := p.env("OPENCODE_CONFIG"); filepath.IsAbs(file) {
		files = appendNew(files, filepath.Clean(file))
	}
	if dir := p.env("OPENCODE_CONFIG_DIR"); filepath.IsAbs(dir) {
		files = appendNew(files, inFolder(dir)...)
	}
	return files
}

// On Windows, Claude Code writes a project's path with either kind of slash.
func (p Places) claudeProjectKeys() []string {
	return slices.Compact([]string{p.Root, filepath.ToSlash(p.Root)})
}

// shown is a file's name for people: relative if it is in the project.
func (p Places) shown(path string) string {
	if relative, err := filepath.Rel(p.Root, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
