package connect

import (
	"testing"

	"runboard/backend/api"
)

func TestAProjectsOwnShellSettingIsNoChoiceOfTheOwners(t *testing.T) {
	for _, c := range []struct{ agent, file, text string }{
		{"claude", "shop/.claude/settings.json", `{"permissions": {"deny": ["Bash"]}}`},
		{"codex", "shop/.codex/config.toml", "[features]\nshell_tool = false\n"},
		{"gemini", "shop/.gemini/settings.json", `{"tools": {"exclude": ["run_shell_command"]}}`},
		{"opencode", "shop/opencode.json", `{"permission": {"bash": "deny"}}`},
	} {
		m := newMachine(t, t.TempDir(), map[string]string{c.file: c.text})
		m.connect("shop", c.agent, api.ConnectOptions{})
		now := m.standing("shop", c.agent)
		if again := m.connect("shop", c.agent, now.Options); now.Bypass || len(again.Files) > 0 {
			t.Errorf("%s stands as %+v, and connecting again changes %d file(s)", c.agent, now, len(again.Files))
		}
	}
}

func TestOptionsAreEachConnectionsOwn(t *testing.T) {
	m := newMachine(t, t.TempDir(), nil)
	m.connect("shop", "opencode", everything)
	for _, other := range []holder{{"opencode", "blog"}, {"claude", "shop"}} {
		m.connect(other.Project, other.Agent, api.ConnectOptions{})
		if got := m.standing(other.Project, other.Agent).Options; got != (api.ConnectOptions{}) {
			t.Errorf("%v has the options %+v", other, got)
		}
	}
	m.replace("shop/opencode.json", `"mcp"`, `"permission": {"bash": "allow"}, "mcp"`)
	if now := m.standing("shop", "opencode"); now.Options != everything || !now.Bypass {
		t.Errorf("with the shell back on in the project: %+v", now)
	}
	m.replace("home/.config/opencode/opencode.json", `"deny"`, `"ask"`)
	m.write("shop/AGENTS.md", "# Shop\n")
	if got := m.standing("shop", "opencode").Options; got != (api.ConnectOptions{}) {
		t.Errorf("taken back by hand, the options are %+v", got)
	}
}
