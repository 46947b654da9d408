//go:build unix

package connect

import (
	"strings"
	"testing"

	"runboard/backend/api"
)

func TestGatingIsSharedByProjectsFollowsTheProgramAndIsTakenBack(t *testing.T) {
	const ownHook = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "audit"}]}]}}`
	for _, agent := range []string{"claude", "codex", "gemini", "opencode"} {
		m := newMachine(t, t.TempDir(), map[string]string{"home/.codex/hooks.json": ownHook, "shop/.claude/settings.local.json": ownHook})
		before, gated := m.snapshot(), api.ConnectOptions{GateShell: true}
		m.program = "/old/runboard"
		m.connect("shop", agent, gated)
		m.connect("blog", agent, gated)
		m.program = "/new/runboard"
		m.connect("shop", agent, gated)
		m.disconnect("blog", agent)
		if again := m.connect("shop", agent, gated); len(again.Files) > 0 {
			t.Errorf("%s: connecting again changes %+v", agent, again.Files)
		}
		for name, text := range m.snapshot() {
			if strings.Contains(text, "/old/runboard") {
				t.Errorf("%s still names the old program:\n%s", name, text)
			}
		}
		if now := m.standing("shop", agent); !now.ShellGated || now.Bypass || !now.Options.GateShell {
			t.Errorf("%+v", now)
		}
		if agent == "codex" && !strings.Contains(m.read("home/.codex/config.toml"), "hooks.json:pre_tool_use:1:0") {
			t.Errorf("the hook after the owner's is not trusted:\n%s", m.read("home/.codex/config.toml"))
		}
		m.disconnect("shop", agent)
		m.wantSnapshot(before)
	}
}

func TestAHookThatWillNotRunIsNotShownAsGating(t *testing.T) {
	for agent, spoil := range map[string]func(*machine){
		"claude":   func(m *machine) { m.write("shop/.claude/settings.json", `{"disableAllHooks": true}`) },
		"codex":    func(m *machine) { m.replace("home/.codex/config.toml", "sha256:", "sha256:0") },
		"gemini":   func(m *machine) { m.write("home/.gemini/trustedFolders.json", "{}") },
		"opencode": func(m *machine) { m.write("home/.config/opencode/plugins/runboard.js", "") },
	} {
		m := newMachine(t, t.TempDir(), nil)
		m.connect("shop", agent, api.ConnectOptions{GateShell: true})
		spoil(m)
		if now := m.standing("shop", agent); now.ShellGated || !now.Bypass || now.GateObstacle == "" {
			t.Errorf("%+v", now)
		}
	}
}
