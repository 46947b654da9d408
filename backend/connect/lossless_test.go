package connect

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
)

// written is what owners have in each file before they connect.
var written = map[string][]string{
	"shop/.mcp.json": {"", "{}", "// mine\n{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"db\"}, // last\n\t},\n}\n",
		`{"mcpServers": {"exec": {"type": "http", "url": "http://127.0.0.1:8765/mcp"}}}`,
		`{"mcpServers": {"exec": {"command": "runboard", "args": ["mcp"], "timeout": 6e4}}}`, `{"mcpServers": null}`},
	"shop/.claude/settings.local.json": {`{"permissions": {"allow": ["Bash(ls)"], "deny": []}}`, `{"permissions": {"deny": ["Bash"]}}`},
	"shop/AGENTS.md":                   {"# Shop\n", "No line end", "Gap\n\n\n"},
	"shop/.git/info/exclude":           {"*.log\n"},
	"shop/.codex/config.toml": {"model = 'x' # why\n", "[mcp_servers.db]\ncommand = \"db\"\n\n[tui]\nx = 1",
		"mcp_servers = { db = { command = \"db\" } }\n", "mcp_servers.db.command = \"db\"\n", "mcp_servers = {\n  db = { command = \"db\" },\n}\n",
		"[mcp_servers.exec]\nurl = 'http://localhost:8765/mcp' # ours\nenabled = false\n\n[mcp_servers.exec.tools.x]\ny = 1\n"},
	"home/.codex/config.toml": {"# mine\n", "[features]\nshell_tool   =   true # keep\n", "features.other = true\n\n[projects.\"/elsewhere\"]\ntrust_level = \"trusted\"\n",
		"features = {}\nnote = \"\"\"\n[features]\n\"\"\"\n", "[ features . sub ]\na = 1\n[[hooks]]\nb = 2\n", "[mcp_servers]\ndb = { command = \"db\" }\n"},
	"shop/.gemini/settings.json":          {`{"mcpServers": {"exec": {"httpUrl": "http://127.0.0.1:8765/mcp"}}}`},
	"home/.gemini/settings.json":          {"{\n  \"tools\": {\n    \"exclude\": [\n      \"web_fetch\"\n    ]\n  }\n}\n"},
	"home/.gemini/trustedFolders.json":    {`{"/elsewhere": "TRUST_FOLDER"}`},
	"shop/opencode.jsonc":                 {"{\n  // servers\n  \"mcp\": {}\n}\n"},
	"home/.config/opencode/opencode.json": {`{"permission": {"bash": {"git *": "allow", /* rest */ "*": "ask"}}}`},
	"shop/.vscode/mcp.json":               {`{"inputs": [], "servers": {}}`},
	"blog/.cursor/mcp.json":               {"  \n"},
}

func TestAnyOrderOfConnectionsIsUndoneToTheByte(t *testing.T) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "40") != nil {
		t.Fatal("rapid has no such flag")
	}
	rapid.Check(t, func(r *rapid.T) {
		files := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(written)) {
			if text := rapid.SampledFrom(written[name]).Draw(r, name); rapid.IntRange(0, 3).Draw(r, "missing") > 0 {
				if files[name] = text; rapid.Bool().Draw(r, "windows") {
					files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
				}
			}
		}
		dir, _ := os.MkdirTemp(t.TempDir(), "")
		m := newMachine(r, dir, files)
		before, active := m.snapshot(), map[[2]string]bool{}
		for range rapid.IntRange(1, 6).Draw(r, "steps") {
			project, a := rapid.SampledFrom([]string{"shop", "blog"}).Draw(r, "project"), agents[rapid.IntRange(0, len(agents)-1).Draw(r, "agent")]
			options := rapid.Make[api.ConnectOptions]().Draw(r, "options")
			options.GateShell = options.GateShell && !options.ShellOff && hooks.Supported(a.name)
			options.ShellOff = options.ShellOff && a.shellSwitch != ""
			_, err := m.try(project, api.ConnectInput{Agent: a.name, Options: options})
			if a.name == "codex" && err != nil && strings.Contains(err.Error(), "other transport") {
				continue
			}
			m.must(err)
			active[[2]string{project, a.name}] = true
			if now := m.standing(project, a.name); !now.Connected || now.Options.Stdio != options.Stdio || options.ShellOff && now.Bypass {
				r.Fatalf("after connecting: %+v", now)
			}
			if again := m.connect(project, a.name, options); len(again.Files) > 0 {
				r.Fatalf("connecting again changes %+v", again.Files)
			}
		}
		order := slices.SortedFunc(maps.Keys(active), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
		order = rapid.Permutation(order).Draw(r, "order")
		for i, who := range order {
			m.disconnect(who[0], who[1])
			for _, other := range order[i+1:] {
				if !m.standing(other[0], other[1]).Connected {
					r.Fatalf("disconnecting %v cut %v off", who, other)
				}
			}
		}
		m.wantSnapshot(before)
		if string(m.stored) != `{"files":{},"folders":[]}` {
			r.Fatalf("the ledger keeps %s", m.stored)
		}
	})
}

// With the file edited in between, each key is taken back by itself.
func TestDisconnectKeepsLaterEdits(t *testing.T) {
	for name, texts := range written {
		comment := map[bool]string{true: "// later\n", false: "# later\n"}[strings.Contains(name, ".json")]
		a := agents[max(0, slices.IndexFunc(agents, func(a agent) bool { return strings.Contains(name, a.name) }))]
		project := strings.Replace(name[:len("home")], "home", "shop", 1)
		for _, text := range texts {
			m := newMachine(t, t.TempDir(), map[string]string{name: text})
			m.connect(project, a.name, api.ConnectOptions{ShellOff: a.shellSwitch != "", Instruct: true})
			m.write(name, comment+m.read(name))
			m.disconnect(project, a.name)
			got, kept := strings.CutPrefix(m.read(name), comment)
			same := got == text
			// A key that was taken out comes back last, and an empty root or null comes back as {}.
			if f := formatOf(name); f == (jsonFormat{}) && (strings.TrimSpace(text) == "" || strings.Contains(text, "null") || strings.Contains(text, `"exec"`)) {
				now, _ := f.decode(got)
				then, _ := f.decode(strings.Replace(text, "null", "{}", 1))
				same = asJSON(now) == asJSON(then)
			}
			if !kept || !same {
				t.Errorf("%s is\n%q, want the comment and\n%q", name, m.read(name), text)
			}
		}
	}
}

func TestNewLinesFollowTheFile(t *testing.T) {
	m := newMachine(t, t.TempDir(), map[string]string{"home/.codex/config.toml": "\ufeff[features]\r\nweb = true # why\r\n\r\n[tui]\r\nx = 1\r\n"})
	m.connect("shop", "codex", api.ConnectOptions{ShellOff: true})
	want := "\ufeff" + strings.ReplaceAll(`[features]
web = true # why
shell_tool = false

[tui]
x = 1

[mcp_servers.exec]
url = "http://127.0.0.1:8765/mcp"
default_tools_approval_mode = "approve"
enabled = false

[projects.`+asJSON(m.path("shop"))+`]
trust_level = "trusted"
`, "\n", "\r\n")
	if got := m.read("home/.codex/config.toml"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
