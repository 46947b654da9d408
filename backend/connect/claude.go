package connect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/textfile"
)

func claude(v *view) setup {
	const personal = ".claude/settings.local.json"
	entry, local := in(v.project(".mcp.json"), "mcpServers", serverName), in(v.project(personal))
	s := setup{
		entry: entry, http: typed(entry, "http", overHTTP(entry, v.URL)), stdio: typed(entry, "stdio", overStdio(entry)),
		always: []setting{
			entry.at("timeout").is(timeoutMillis), entry.at("alwaysLoad").is(true),
			local.at("enabledMcpjsonServers").lists(serverName), local.at("permissions", "allow").lists("mcp__" + serverName),
		},
	}
	switch {
	case gitignoreNames(v, personal):
	case textfile.IsFolder(v.project(".git")):
		s.always = append(s.always, in(v.project(".git/info/exclude")).says("/"+personal))
	default:
		s.notes = []string{personal + " is for you alone. If git tracks this folder, add that file to .gitignore."}
	}
	user := filepath.Join(cmp.Or(v.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(v.Home, ".claude")), "settings.json")
	layers := []spot{local, in(v.project(".claude/settings.json")), in(user)}
	// The other two run commands as well, but are not on offer in most sessions.
	for _, tool := range []string{"Bash", "PowerShell", "Monitor"} {
		s.shellOff = append(s.shellOff, local.at("permissions", "deny").lists(tool))
	}
	s.gate = v.claudeGating(layers)
	s.noShell = s.shellOff[0]
	s.shellIsOff = slices.ContainsFunc(layers, func(layer spot) bool { return v.has(layer.at("permissions", "deny").lists("Bash")) })
	for _, layer := range layers {
		if v.has(layer.at("disabledMcpjsonServers").lists(serverName)) {
			s.obstacle = v.shown(layer.file) + " lists exec under disabledMcpjsonServers. Take it out."
		}
	}
	return s
}

func gitignoreNames(v *view, file string) bool {
	for line := range strings.Lines(v.open(v.project(".gitignore")).text) {
		if slices.Contains([]string{file, "/" + file, "**/" + file}, strings.TrimRight(line, " \r\n")) {
			return true
		}
	}
	return false
}
