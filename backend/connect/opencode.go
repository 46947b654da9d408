package connect

import (
	"cmp"
	"path/filepath"
)

func opencode(v *view) setup {
	choose := func(folder string) spot {
		if commented := filepath.Join(folder, "opencode.jsonc"); v.open(commented).exists {
			return in(commented)
		}
		return in(filepath.Join(folder, "opencode.json"))
	}
	// opencode adds this line to any file that lacks it, which would then outlast a disconnect.
	schema := func(file spot) []setting {
		if v.owners(file.at("$schema")) {
			return nil
		}
		return []setting{file.at("$schema").is("https://opencode.ai/config.json")}
	}
	folder := filepath.Join(cmp.Or(v.Getenv("XDG_CONFIG_HOME"), filepath.Join(v.Home, ".config")), "opencode")
	project, user := choose(v.Root), choose(folder)
	entry, noShell := project.at("mcp", serverName), user.at("permission", "bash").is("deny")
	return setup{
		entry: entry, gate: v.opencodeGating(folder),
		http: append(schema(project), entry.at("type").is("remote"), entry.at("url").is(v.URL),
			entry.at("oauth").is(false), entry.at("command").isAbsent()),
		stdio: append(schema(project), entry.at("type").is("local"), entry.at("command").is([]string{"runboard", "mcp"}),
			entry.at("url").isAbsent(), entry.at("oauth").isAbsent()),
		always:   []setting{entry.at("timeout").is(timeoutMillis)},
		shellOff: append(schema(user), noShell), noShell: noShell,
		shellIsOff: v.first(project.at("permission", "bash"), user.at("permission", "bash")) == "deny",
	}
}
