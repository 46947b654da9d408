package connect

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
)

// gating is what sends an agent's own shell through the gate, and how that stands.
type gating struct {
	settings []setting
	// installed are the gating hooks that the agent's files hold, whichever Runboard wrote them.
	installed []string
	// obstacle keeps an installed hook from running.
	obstacle string
	// limit says when a line can still run ungated with nothing said.
	limit string
	notes []string
}

func (v *view) route() hooks.Route {
	return hooks.Route{Program: filepath.ToSlash(v.Program), Data: filepath.ToSlash(v.Data)}
}

func (v *view) place() hooks.Place {
	return hooks.Place{Root: v.Root, Tree: v.Root, Dir: v.Root, Home: v.Home, Getenv: v.Getenv}
}

// commandHooks lists an agent's hooks under the key "hooks" of a file.
func (v *view) commandHooks(agent string, file spot) (g gating) {
	all := v.route().Hooks(agent)
	for _, hook := range all {
		g.settings = append(g.settings, file.at("hooks", hook.Event).lists(hook.Group).inSlot("hook"))
	}
	groups, _ := v.get(file.at("hooks", all[0].Event)).([]any)
	for _, group := range groups {
		handlers, _ := lookUp(group, "hooks")
		list, _ := handlers.([]any)
		for _, handler := range list {
			value, _ := lookUp(handler, "command")
			if command, _ := value.(string); hooks.IsHookCommand(agent, command) {
				g.installed = append(g.installed, command)
			}
		}
	}
	return g
}

func (v *view) claudeGating(layers []spot) gating {
	local := layers[0]
	g := v.commandHooks(hooks.Claude, local)
	sandboxed := make([]spot, len(layers))
	disabled := make([]spot, len(layers))
	for i, layer := range layers {
		sandboxed[i], disabled[i] = layer.at("sandbox", "enabled"), layer.at("disableAllHooks")
	}
	// Its sandbox would keep the rewritten line from Runboard's socket. It can be turned on at any time, so this is always set.
	g.settings = append(g.settings, local.at("sandbox", "excludedCommands").lists(v.route().ExecPrefix()+" *").inSlot("exec"))
	if v.first(sandboxed...) == true {
		g.notes = []string{sandboxNote("Claude Code")}
	}
	if v.first(disabled...) == true {
		g.obstacle = "disableAllHooks is set in Claude Code's settings, so it runs no hook. Take that out."
	}
	return g
}

func sandboxNote(title string) string {
	return "Gated lines do not run in the sandbox of " + title + ". Runboard's rules judge them, and `runboard sandbox on` confines them."
}

func (v *view) codexGating(folder string, project, user spot) gating {
	file := in(filepath.Join(folder, "hooks.json"))
	g := v.commandHooks(hooks.Codex, file)
	g.notes = []string{sandboxNote("Codex")}
	for i, hook := range v.route().Hooks(hooks.Codex) {
		key, hash := hooks.CodexTrust(file.file, hook, v.positionOnceListed(g.settings[i]))
		state := user.at("hooks", "state", key)
		trusted := state.at("trusted_hash").is(hash)
		g.settings = append(g.settings, trusted)
		if i == 0 && (!v.has(trusted) || v.get(state.at("enabled")) == false) {
			g.obstacle = "Codex does not trust the hook, or has it turned off, and skips it without a word. Connect again, and look at /hooks in Codex."
		}
	}
	if v.first(project.at("features", "hooks"), user.at("features", "hooks")) == false {
		g.obstacle = "features.hooks is false in Codex's settings, so it runs no hook. Take that out."
	}
	if v.route().CodexCanAllow() {
		rule := fmt.Sprintf(`prefix_rule(pattern=%s, decision="allow")`, asJSON(v.route().ExecWords()))
		g.settings = append(g.settings, in(filepath.Join(folder, "rules", "runboard.rules")).says(rule).inSlot("exec"))
	}
	g.limit = "Codex skips a hook that was edited or moved in hooks.json without a word, and goes on with the original line if the hook hangs for ten minutes."
	return g
}

// positionOnceListed gives the place that an item has in its list, or will have once it has replaced the earlier one in its slot.
func (v *view) positionOnceListed(item setting) int {
	d := v.open(item.file)
	if at := d.itemIndex(item); at >= 0 {
		return at
	}
	list, _ := v.get(in(item.file, item.Key...)).([]any)
	if record := v.ledger.Files[item.file]; record != nil && slices.ContainsFunc(record.Claims, func(c *claim) bool { return c.Setting.sameSpot(item) && d.has(c.Setting) }) {
		return len(list) - 1
	}
	return len(list)
}

func (v *view) geminiGating(policies, project, user spot, untrusted bool) gating {
	g := v.commandHooks(hooks.Gemini, user)
	// Plan mode is left out, so that Gemini CLI still runs nothing while it plans.
	rule := fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = %d\n"+
		"modes = [\"default\", \"autoEdit\", \"yolo\"]\nallowRedirection = true\nallowCommandSubstitution = true", asJSON(v.route().ExecPrefix()), hooks.GeminiPriority(v.place()))
	g.settings = append(g.settings, policies.says(rule).inSlot("exec"))
	switch {
	case untrusted:
		g.obstacle = "Gemini CLI runs no hook in a folder that it does not trust. Connect again."
	case v.first(project.at("hooksConfig", "enabled"), user.at("hooksConfig", "enabled")) == false:
		g.obstacle = "hooksConfig.enabled is false in Gemini CLI's settings, so it runs no hook. Take that out."
	case slices.ContainsFunc(texts([]any{v.get(project.at("hooksConfig", "disabled")), v.get(user.at("hooksConfig", "disabled"))}), func(name string) bool { return hooks.IsHookCommand(hooks.Gemini, name) }):
		g.obstacle = "hooksConfig.disabled in Gemini CLI's settings lists the hook. Take it out."
	}
	g.limit = "Gemini CLI goes on with the original line if the hook hangs, and runs no hook in a folder that it does not trust."
	return g
}

func (v *view) opencodeGating(folder string) gating {
	plugin := in(filepath.Join(folder, "plugins", "runboard.js"))
	g := gating{
		settings: []setting{plugin.says(v.route().OpencodePlugin()).inSlot("plugin")},
		limit:    "opencode runs the original line if it cannot load the plugin, or is started with --pure.",
	}
	if strings.TrimSpace(v.open(plugin.file).text) != "" {
		g.installed = []string{plugin.file}
	}
	return g
}

// carriedRules lists the agent's own rules that deny or ask, with whether the hook applies each.
func (v *view) carriedRules(agent string) (carried []api.CarriedRule) {
	for _, rule := range hooks.Rules(agent, v.place()) {
		if rule.Decision == api.DecisionDeny || rule.Decision == api.DecisionAsk {
			carried = append(carried, api.CarriedRule{Decision: rule.Decision, Rule: rule.Text, File: v.shown(rule.File), Lost: rule.Lost})
		}
	}
	return carried
}

// InstalledHooks gives the hooks that gate an agent's shell, as its files have them now:
// commands, or for opencode the path of its plugin.
func InstalledHooks(site Site, ledger *Ledger, agent string) []string {
	a, err := findAgent(agent)
	if err != nil {
		return nil
	}
	return a.setup(newView(site, ledger)).gate.installed
}
