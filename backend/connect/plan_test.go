package connect

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"runboard/backend/api"
)

var everything = api.ConnectOptions{ShellOff: true, Instruct: true}

func TestSharedFilesStrandNoTeammate(t *testing.T) {
	m := newMachine(t, t.TempDir(), nil)
	for _, a := range agents[:4] {
		for _, file := range m.connect("shop", a.name, api.ConnectOptions{ShellOff: true}).Files {
			text := m.read("shop/" + file.File)
			for _, personal := range []string{"deny", "allow", "approve", "trust", "shell", m.dir} {
				if !file.Personal && (strings.Contains(text, personal) || !strings.Contains(text, "3600")) {
					t.Errorf("%s should have a long timeout and no %q:\n%s", file.File, personal, text)
				}
			}
		}
	}
	if got := m.read("shop/.git/info/exclude"); got != "/.claude/settings.local.json\n" {
		t.Errorf("git is told to ignore %q", got)
	}
}

func TestWhatAnotherProjectNeedsStays(t *testing.T) {
	m := newMachine(t, t.TempDir(), nil)
	m.connect("shop", "codex", everything)
	m.connect("blog", "codex", everything)
	notes := m.disconnect("shop", "codex").Notes
	if user := m.read("home/.codex/config.toml"); m.standing("blog", "codex").Bypass || !strings.Contains(user, "approve") || strings.Contains(user, "shop") {
		t.Errorf("the personal file is\n%s", user)
	}
	if !strings.Contains(fmt.Sprint(notes), m.path("blog")) {
		t.Errorf("the notes are %q", notes)
	}
}

func TestOwnersLaterChoicesStand(t *testing.T) {
	const user = "home/.config/opencode/opencode.json"
	m := newMachine(t, t.TempDir(), map[string]string{user: `{"permission": {"bash": "allow"}}`})
	m.connect("shop", "opencode", everything)
	m.replace(user, `"deny"`, `"ask"`)
	m.replace("shop/opencode.json", "3600000", "5")
	m.disconnect("shop", "opencode")
	if m.read(user) != `{"permission": {"bash": "ask"}}` || m.read("shop/opencode.json") != "" {
		t.Errorf("left are %s and %s", m.read(user), m.read("shop/opencode.json"))
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	for _, c := range []struct{ agent, file, text, want string }{
		{"claude", "shop/.claude/settings.local.json", "{\n\"a\": }", ".claude/settings.local.json:2:"},
		{"claude", "shop/.mcp.json", "[]", "a list where an object"},
		{"claude", "shop/.mcp.json", `{"mcpServers": []}`, "a list where an object"},
		{"claude", "shop/.mcp.json", `{"mcpServers": {"exec": {"command": "other"}}}`, "is not this Runboard"},
		{"claude", "shop/.mcp.json/file", "", "not a regular file"},
		{"codex", "home/.codex/config.toml", "a = 1\n[b", "~/.codex/config.toml:2: Not valid TOML"},
		{"codex", "home/.codex/config.toml", "features = 1", "no place for features.shell_tool"},
		{"codex", "home/.codex/config.toml", "[mcp_servers.exec]\ncommand = 'other'", "is not this Runboard"},
		{"cursor", "shop/.cursor/mcp.json", "{}", "No file turns"},
	} {
		m := newMachine(t, t.TempDir(), map[string]string{c.file: c.text})
		before := m.snapshot()
		if _, err := m.try("shop", api.ConnectInput{Agent: c.agent, Options: everything}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: %v, want %q", c.file, c.text, err, c.want)
		}
		m.wantSnapshot(before)
	}
}

func TestALinkOutOfTheProjectIsNotFollowed(t *testing.T) {
	m := newMachine(t, t.TempDir(), map[string]string{"home/notes": "mine\n"})
	m.must(os.Symlink(m.path("home/notes"), m.path("shop/AGENTS.md")))
	if _, err := m.try("shop", api.ConnectInput{Agent: "claude", Options: everything}); !api.IsCode(err, api.CodeRefused) || m.read("home/notes") != "mine\n" {
		t.Errorf("%v, and the target is %q", err, m.read("home/notes"))
	}
}

func TestAFailedSaveIsTakenBack(t *testing.T) {
	const user = "home/.codex/config.toml"
	for _, meanwhile := range []string{"# mine\n", "# edited\n"} {
		m := newMachine(t, t.TempDir(), map[string]string{user: "# mine\n"})
		site, ledger := m.load("shop")
		plan, err := NewPlan(site, ledger, api.ConnectInput{Agent: "codex", Options: everything})
		m.must(err)
		m.write(user, meanwhile)
		before := m.snapshot()
		if err := plan.Save(func() error { return errors.New("the disk is full") }); api.IsCode(err, api.CodeConflict) != (meanwhile != "# mine\n") || err == nil {
			t.Errorf("Save gave %v", err)
		}
		m.wantSnapshot(before)
	}
}

func TestNoTokenIsShownOrKept(t *testing.T) {
	m := newMachine(t, t.TempDir(), map[string]string{
		"shop/.mcp.json": `{"mcpServers": {"a": {"env": {"ANY": "hush1", "B": "hush\u0032\/x"}, "args": ["--token", "hush3"], ` +
			`"url": "https://me:hush4word@example.com/?key=hush5value", "headers": {"X-Who": "hush6"}}}} // "API_KEY": "hush7"`,
		"shop/.codex/config.toml": "[mcp_servers.a.env]\nPLAIN = '''\nhush8line\n'''\n# GITHUB_TOKEN = \"hush9\"\n",
		"home/.codex/config.toml": "[model_providers.x]\nexperimental_bearer_token = 'hush10'\n",
	})
	for _, agent := range []string{"claude", "codex"} {
		connected := m.connect("shop", agent, everything)
		kept := string(m.stored)
		if all := fmt.Sprint(connected, kept, m.disconnect("shop", agent)); strings.Contains(all, "hush") || !strings.Contains(all, "[secret]") {
			t.Errorf("shown or kept: %s", all)
		}
	}
}

func TestInspectNamesTheObstacle(t *testing.T) {
	m := newMachine(t, t.TempDir(), nil)
	m.env = map[string]string{"CODEX_HOME": m.path("home/moved")}
	for _, a := range agents {
		m.connect("shop", a.name, api.ConnectOptions{})
	}
	m.replace("home/moved/config.toml", `"trusted"`, `"untrusted"`)
	m.replace("shop/.claude/settings.local.json", "enabledMcpjsonServers", "disabledMcpjsonServers")
	m.write("home/.gemini/settings.json", `{"mcp": {"allowed": ["other"]}}`)
	m.replace("shop/opencode.json", `"oauth"`, `"enabled"`)
	for agent, want := range map[string]string{"codex": "does not trust", "claude": "disabledMcpjsonServers", "gemini": "mcp.allowed", "opencode": "turned off"} {
		if now := m.standing("shop", agent); now.Connected || !strings.Contains(now.Obstacle, want) {
			t.Errorf("%+v, want %q", now, want)
		}
	}
	for _, port := range []string{"9001", "9002"} {
		m.url = "http://127.0.0.1:" + port + "/mcp"
		if now := m.standing("shop", "cursor"); !strings.Contains(now.Obstacle, m.url) {
			t.Errorf("after the server moved: %+v", now)
		}
		if m.connect("shop", "cursor", api.ConnectOptions{}); !m.standing("shop", "cursor").Connected {
			t.Errorf("connecting again left %s", m.read("shop/.cursor/mcp.json"))
		}
	}
}

func TestGitIgnoresThePersonalFileOrTheOwnerIsTold(t *testing.T) {
	const personal = ".claude/settings.local.json"
	for _, c := range []struct {
		project, file, text string
		excluded, told      bool
	}{
		{"shop", ".gitignore", "/" + personal, false, false},
		{"shop", ".gitignore", "# " + personal + "\n", true, false},
		{"shop", ".gitignore", "web/" + personal + "\n", true, false},
		{"shop/module", ".git", "gitdir: ../.git/modules/module\n", false, true},
		{"shop/web", ".agent/actions.json", "{}", false, true},
		{"shop/web", ".gitignore", personal + "\r\n", false, false},
	} {
		m := newMachine(t, t.TempDir(), map[string]string{c.project + "/" + c.file: c.text})
		notes := fmt.Sprint(m.connect(c.project, "claude", api.ConnectOptions{}).Notes)
		if exclude := m.read("shop/.git/info/exclude"); (exclude != "") != c.excluded || strings.Contains(notes, ".gitignore") != c.told {
			t.Errorf("%+v: git excludes %q, and the notes are %s", c, exclude, notes)
		}
	}
}
