package connect

import (
	"cmp"
	"path/filepath"
)

func gemini(v *view) setup {
	folder, user, trust := geminiPlaces(v)
	project := in(v.project(".gemini/settings.json"))
	entry, noShell := project.at("mcpServers", serverName), user.at("tools", "exclude").lists("run_shell_command")
	// A personal "trust": true would be lost, since the project's entry replaces a personal one whole.
	// The lowest priority lets the owner's own rules win.
	const rule = "[[rule]]\nmcpName = \"exec\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 1"
	policies := in(filepath.Join(folder, "policies", "runboard.toml"))
	s := setup{
		entry: entry,
		http:  append(typed(entry, "http", overHTTP(entry, v.URL)), entry.at("httpUrl").isAbsent()),
		stdio: append(overStdio(entry), entry.at("type").isAbsent(), entry.at("httpUrl").isAbsent()),
		always: []setting{
			entry.at("timeout").is(timeoutMillis), policies.says(rule),
		},
		shellOff: []setting{noShell}, noShell: noShell,
		shellIsOff: v.has(noShell) || v.has(project.at("tools", "exclude").lists("run_shell_command")),
	}
	needsTrust := geminiNeedsTrust(v, user)
	trusted := geminiTrusts(v.open(trust.file).values, v.Root)
	if needsTrust && (!trusted || v.ledger.Files[trust.file].made(v.Root)) {
		s.always = append(s.always, trust.at(v.Root).is("TRUST_FOLDER"))
	}
	s.gate = v.geminiGating(policies, project, user, needsTrust && !trusted)
	if needsTrust && !trusted {
		s.obstacle = "Gemini CLI does not trust this folder, so it ignores its .gemini/settings.json. Connect again."
		s.notes = []string{"This marks the folder as trusted in Gemini CLI, which then follows all of its .gemini folder."}
	}
	for _, layer := range []spot{project, user} {
		allowed := layer.at("mcp", "allowed")
		if v.has(layer.at("mcp", "excluded").lists(serverName)) || v.get(allowed) != nil && !v.has(allowed.lists(serverName)) {
			s.obstacle = "mcp.allowed or mcp.excluded in " + v.shown(layer.file) + " shuts exec out. Change that list."
		}
	}
	return s
}

func geminiPlaces(v *view) (folder string, user, trust spot) {
	folder = filepath.Join(cmp.Or(v.Getenv("GEMINI_CLI_HOME"), v.Home), ".gemini")
	return folder, in(filepath.Join(folder, "settings.json")), in(cmp.Or(v.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(folder, "trustedFolders.json")))
}

func geminiNeedsTrust(v *view, user spot) bool {
	return v.Getenv("GEMINI_CLI_TRUST_WORKSPACE") != "true" && v.get(user.at("security", "folderTrust", "enabled")) != false
}

// GeminiTrusts reports whether the owner's Gemini CLI follows the project's .gemini folder.
func GeminiTrusts(site Site) bool {
	v := newView(site, nil)
	_, user, trust := geminiPlaces(v)
	return !geminiNeedsTrust(v, user) || geminiTrusts(v.open(trust.file).values, v.Root)
}

// geminiTrusts applies the most specific rule that covers root.
func geminiTrusts(rules map[string]any, root string) (trusted bool) {
	longest := -1
	for path, level := range rules {
		folder := path
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if _, inside := within(folder, root); inside && len(path) > longest {
			longest, trusted = len(path), level != "DO_NOT_TRUST"
		}
	}
	return trusted
}
