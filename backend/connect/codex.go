package connect

import (
	"cmp"
	"path/filepath"
	"slices"
)

func codex(v *view) setup {
	project := in(v.project(".codex/config.toml"))
	folder := cmp.Or(v.Getenv("CODEX_HOME"), filepath.Join(v.Home, ".codex"))
	user := in(filepath.Join(folder, "config.toml"))
	entry, personal := project.at("mcp_servers", serverName), user.at("mcp_servers", serverName)
	trusted := user.at("projects", v.Root, "trust_level").is("trusted")
	noShell := user.at("features", "shell_tool").is(false)
	// Codex passes on few variables unless told, and the bridge needs these to find the app or start it.
	forwarded := []string{"RUNBOARD_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"}
	// Codex merges the two entries, but refuses the personal one in other projects unless it is whole.
	s := setup{
		entry: entry, personalEntry: &personal,
		http:  slices.Concat(overHTTP(entry, v.URL), []setting{entry.at("env_vars").isAbsent()}, overHTTP(personal, v.URL)),
		stdio: slices.Concat(overStdio(entry), []setting{entry.at("env_vars").is(forwarded), entry.at("startup_timeout_sec").is(60)}, overStdio(personal)),
		always: []setting{
			entry.at("enabled").is(true), entry.at("tool_timeout_sec").is(timeoutSeconds),
			personal.at("default_tools_approval_mode").is("approve"), trusted,
		},
		shellOff: []setting{noShell}, noShell: noShell,
		shellIsOff: v.first(project.at("features", "shell_tool"), user.at("features", "shell_tool")) == false,
	}
	s.gate = v.codexGating(folder, project, user)
	if !v.owners(personal) {
		s.always = append(s.always, personal.at("enabled").is(false))
	}
	if !v.has(trusted) {
		s.obstacle = "Codex does not trust this project, so it ignores its .codex/config.toml. Connect again."
		s.notes = []string{"This marks the project as trusted in Codex, which then follows all of its .codex folder."}
	}
	return s
}
