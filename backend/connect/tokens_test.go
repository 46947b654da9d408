package connect

import (
	"fmt"
	"strings"
	"testing"

	"runboard/backend/api"
)

const ownToken = "rb_HUSHABCDEFGHIJKLMNOPQRSTUV234567ABCDEFGHIJKLMNOPQRST"

// kept is the ledger with its splices readable.
func (m *machine) kept() string {
	_, ledger := m.load("shop")
	all := string(m.stored)
	for _, record := range ledger.Files {
		for _, s := range record.Splices {
			all += string(s.Old)
		}
	}
	return all
}

func TestAValueWithATokenIsNotReplaced(t *testing.T) {
	const remote = `"mcp-remote", "http://127.0.0.1:8765/mcp"`
	for _, c := range []struct{ agent, file, text string }{
		{"claude", "shop/.mcp.json", `{"mcpServers": {"exec": {"command": "npx", "args": [` + remote + `, "--header", "Authorization: Bearer rb_HUSH1234"]}}}`},
		{"claude", "shop/.mcp.json", `{"mcpServers": {"exec": {"command": "npx", "args": [` + remote + `, "` + ownToken + `"]}}}`},
		{"cursor", "shop/.cursor/mcp.json", `{"mcpServers": {"exec": {"url": "http://127.0.0.1:8765/mcp?token=HUSH1234"}}}`},
		{"codex", "home/.codex/config.toml", "[mcp_servers.exec]\ncommand = 'npx'\nargs = [" + remote + ", '--token', 'HUSH1234']\n"},
		{"codex", "shop/.codex/config.toml", "[mcp_servers.exec]\ncommand = 'npx'\nargs = [\n" + remote + ",\n# API_KEY=HUSH1234\n]\n"},
		{"opencode", "shop/opencode.json", `{"mcp": {"exec": {"url": "http://127.0.0.1:8765/mcp", "oauth": {"clientSecret": "HUSH1234"}}}}`},
		{"opencode", "home/.config/opencode/opencode.json", `{"permission": {"bash": {"curl -H 'Authorization: Bearer HUSH1234' *": "allow"}}}`},
	} {
		for _, stdio := range []bool{false, true} {
			m := newMachine(t, t.TempDir(), map[string]string{c.file: c.text})
			before := m.snapshot()
			_, err := m.try("shop", api.ConnectInput{Agent: c.agent, Options: api.ConnectOptions{Stdio: stdio, ShellOff: c.agent == "opencode"}})
			if err == nil || !strings.Contains(err.Error(), "looks like a token") || strings.Contains(err.Error()+m.kept(), "HUSH") {
				t.Errorf("%s gave %v", c.text, err)
				continue
			}
			m.wantSnapshot(before)
		}
	}
}

func TestATokenBesideAnEditIsNeitherKeptNorLost(t *testing.T) {
	for _, text := range []string{
		"{\n  \"mcpServers\": {\n    \"db\": {} // API_KEY=HUSH1234\n  }\n}\n",
		"{\n  \"mcpServers\": {\n    \"db\": {} // " + ownToken + "\n  }\n}\n",
		"{\"mcpServers\": {\"exec\": {\n  \"command\": \"runboard\", // API_KEY=HUSH1234\n  \"args\": [\"mcp\"] // TOKEN=HUSH1234\n}}}\n",
		"{\"mcpServers\": {\"exec\": {\n  \"command\": /* API_KEY=HUSH1234 */ \"runboard\",\n  \"args\": [\"mcp\"]\n}}}\n",
		`{"mcpServers": {"exec": {"url": "http://localhost:8765/mcp", "headers": {"Authorization": "Bearer ` + ownToken + `"}}}}`,
	} {
		m := newMachine(t, t.TempDir(), map[string]string{"shop/.mcp.json": text})
		preview, err := m.try("shop", api.ConnectInput{Agent: "claude"})
		if err != nil && (!strings.Contains(text, "runboard") || !strings.Contains(err.Error(), "looks like a token")) {
			t.Errorf("%s gave %v", text, err)
		}
		if all := fmt.Sprint(preview, m.kept(), m.disconnect("shop", "claude")); strings.Contains(all, "HUSH") {
			t.Errorf("%s is shown or kept", text)
		}
		if got := m.read("shop/.mcp.json"); strings.Count(got, "HUSH") != strings.Count(text, "HUSH") {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestARuleAboutTokensIsNoToken(t *testing.T) {
	m := newMachine(t, t.TempDir(), map[string]string{"home/.config/opencode/opencode.json": `{"permission": {"bash": {"gh auth token": "deny", "pass *": "ask"}}}`})
	before := m.snapshot()
	m.connect("shop", "opencode", everything)
	m.disconnect("shop", "opencode")
	m.wantSnapshot(before)
}
