package mcpconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
)

// world is a home, a project and a data directory, with files named from their common parent.
type world struct {
	t *testing.T
	Options
	Reader
	dir          string
	env, secrets map[string]string
}

func newWorld(t *testing.T, files map[string]string) *world {
	w := &world{t: t, dir: t.TempDir(), env: map[string]string{}, secrets: map[string]string{}}
	w.Options = Options{Listen: "127.0.0.1:4100", Inherit: map[string]bool{}, Places: Places{
		Root: filepath.Join(w.dir, "my project"), Home: filepath.Join(w.dir, "home"), Data: filepath.Join(w.dir, "data"), OS: "linux",
		Getenv: func(name string) (string, bool) { value, ok := w.env[name]; return value, ok },
	}}
	w.write("~/.keep", "")
	w.write(".keep", "")
	for name, text := range files {
		w.write(name, text)
	}
	return w
}

func (w *world) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.Home, rest)
	}
	if slices.Contains(destinations, api.Destination(name)) {
		return w.ListPath(api.Destination(name))
	}
	return filepath.Join(w.Root, name)
}

func (w *world) write(name, text string) {
	path := w.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", filepath.ToSlash(w.Root))), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) load() *Config { return w.Load(w.Options) }

func (w *world) entry(name string) Entry {
	w.t.Helper()
	config := w.load()
	entry, ok := config.Find(name)
	if !ok {
		w.t.Fatalf("no server %q; problems: %v", name, config.Problems)
	}
	return entry
}

// list names the winners, with "-" before those that are off.
func (w *world) list() string {
	var names []string
	for _, entry := range w.load().Entries {
		names = append(names, map[bool]string{true: "-"}[entry.Spec.Disabled]+entry.Name)
	}
	return strings.Join(names, " ")
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func TestSpellings(t *testing.T) {
	const address = "https://tools.example/mcp"
	type pairs = map[string]string
	for _, c := range []struct {
		file, text string
		want       api.ServerSpec
	}{
		{".mcp.json", "\ufeff{\r\n// note\r\n\"servers\": {\"a\": {\"command\": \"x//y\", \"args\": [\"-p\", 80,], // why\r\n\"env\": {\"N\": 1.50, \"B\": true, \"U\": null}, \"timeout\": 2000,}}}",
			api.ServerSpec{Transport: "stdio", Command: "x//y", Args: []string{"-p", "80"}, Env: pairs{"N": "1.50", "B": "true"}, UnsetEnv: []string{"U"}, TimeoutMS: 2000}},
		{".roo/mcp.json", `{"mcpServers": {"a": {"type": "streamable-http", "url": "URL", "timeout": 30, "disabled": true, "disabledTools": ["x"], "alwaysAllow": ["y"]}}}`,
			api.ServerSpec{Transport: "http", URL: address, TimeoutMS: 30000, Disabled: true, DisallowedTools: []string{"x"}}},
		{".gemini/settings.json", `{"mcpServers": {"a": {"url": "https://old.example", "httpUrl": "URL", "includeTools": ["x"], "excludeTools": ["y"]}}}`,
			api.ServerSpec{Transport: "http", URL: address, AllowedTools: []string{"x"}, DisallowedTools: []string{"y"}}},
		{"opencode.jsonc", `{"mcp": {"a": {"type": "local", "command": ["x", "y"], "environment": {"A": "b"}, "enabled": false}}}`,
			api.ServerSpec{Transport: "stdio", Command: "x", Args: []string{"y"}, Env: pairs{"A": "b"}, Disabled: true}},
		{".opencode/opencode.json", `{"mcp": {"timeout": 5, "servers": {"a": {"type": "remote", "url": "URL", "oauth": false}}}}`,
			api.ServerSpec{Transport: "http", URL: address}},
		{".zed/settings.json", `{"context_servers": {"a": {"command": {"path": "x", "args": ["y"], "env": {"A": "b"}}}}}`,
			api.ServerSpec{Transport: "stdio", Command: "x", Args: []string{"y"}, Env: pairs{"A": "b"}}},
		{".codex/config.toml", "[mcp_servers.a]\ncommand = 'x'\nenv = {\n A = 'b',\n}\nenv_vars = ['C', {name = 'D'}]\nstartup_timeout_sec = 1.5\nenabled_tools = []\n[mcp_servers.a.tools.t]\nmode = 1\n",
			api.ServerSpec{Transport: "stdio", Command: "x", Env: pairs{"A": "b"}, ForwardEnv: []string{"C", "D"}, StartupTimeoutMS: 1500, AllowedTools: []string{}}},
		{".codex/config.toml", "[mcp_servers.a]\nurl = 'URL'\nbearer_token_env_var = 'T'\nhttp_headers = {X = 'y'}\nenv_http_headers = {Z = 'V'}",
			api.ServerSpec{Transport: "http", URL: address, Headers: pairs{"Authorization": "Bearer ${T}", "X": "y", "Z": "${V}"}}},
		{".cursor/mcp.json", `{"mcpServers": {"a": {"url": "URL", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${S}", "scopes": ["r w"]}, "tools": [{"name": "x"}]}}}`,
			api.ServerSpec{Transport: "http", URL: address, OAuth: &api.ServerOAuth{ClientID: "id", ClientSecret: "${S}", Scopes: []string{"r", "w"}}}},
		{"~/.cline/data/settings/cline_mcp_settings.json", `{"mcpServers": {"a": {"url": "URL"}}}`, api.ServerSpec{Transport: "sse", URL: address}},
		{"~/.cline/data/settings/cline_mcp_settings.json", `{"mcpServers": {"a": {"transport": {"type": "streamableHttp", "url": "URL"}}}}`, api.ServerSpec{Transport: "http", URL: address}},
		{"~/.codeium/windsurf/mcp_config.json", `{"mcpServers": {"a": {"serverUrl": "URL", "tools": ["*"]}}}`, api.ServerSpec{Transport: "http", URL: address}},
	} {
		t.Run(c.file, func(t *testing.T) {
			w := newWorld(t, pairs{c.file: strings.ReplaceAll(c.text, "URL", address)})
			w.Inherit = map[string]bool{"inheritClineMcps": true, "inheritWindsurfMcps": true}
			same(t, w.entry("a").Spec, c.want)
			same(t, len(w.load().Problems), 0)
		})
	}
}

func TestEachSourceBeatsThoseBefore(t *testing.T) {
	w := newWorld(t, nil)
	order := strings.Fields(`~/.claude/settings.json ~/.claude.json ~/.config/Claude/claude_desktop_config.json ~/.copilot/mcp-config.json
		~/.codeium/windsurf/mcp_config.json ~/.gemini/settings.json ~/.codex/config.toml ~/.cline/data/settings/cline_mcp_settings.json
		~/.config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json ~/.config/zed/settings.json
		~/.config/opencode/opencode.json ~/.cursor/mcp.json ~/.vscode/mcp.json ~/.config/Code/User/profiles/p/mcp.json ~/.config/Code/User/mcp.json user
		.roo/mcp.json .zed/settings.json opencode.json .gemini/settings.json .codex/config.toml .kern/config.json .cursor/mcp.json .vscode/mcp.json .mcp.json private`)
	for _, source := range w.Inherited(w.Options) {
		w.Inherit[source.ID] = true
	}
	for i, file := range order {
		text := `{"mcpServers": {"a": {"command": "%d"}}}`
		if strings.HasSuffix(file, ".toml") {
			text = `mcp_servers.a.command = "%d"`
		}
		w.write(file, fmt.Sprintf(text, i))
		if entry := w.entry("a"); entry.Spec.Command != fmt.Sprint(i) || len(entry.Shadows) != i || entry.Origin.Line != 1 {
			t.Fatalf("after %s: %+v", file, entry)
		}
	}
}

func TestInheritingIsOffAtFirst(t *testing.T) {
	w := newWorld(t, map[string]string{
		"~/moved/.claude.json": `{"mcpServers": {"a": {"command": "user"}}, "projects": {
			"ROOT": {"mcpServers": {"a": {"command": "local"}}}, "/other": {"mcpServers": {"b": {"command": "x"}}}}}`,
	})
	w.env["CLAUDE_CONFIG_DIR"] = w.path("~/moved")
	same(t, w.list(), "")
	same(t, w.Inherited(w.Options)[0].Servers, []api.InheritedServer{
		{Name: "a", Transport: "stdio", Enabled: true, Target: "user", ShadowedBy: "Claude Code (this project)"},
		{Name: "a", Transport: "stdio", Enabled: true, Target: "local"}})
	w.Inherit["inheritClaudeCodeMcps"] = true
	same(t, w.list(), "a")
}

func TestWaysToSwitchOff(t *testing.T) {
	w := newWorld(t, map[string]string{
		".mcp.json":                            `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c": {"command": "x"}, "d": {"command": "x"}, "on": {"command": "x"}}}`,
		"private":                              `{"mcpServers": {"a": {"enabled": false}, "nothing": {"enabled": false}}}`,
		"user":                                 `{"mcpServers": {"b": {"enabled": false}}}`,
		"~/.claude.json":                       `{"projects": {"ROOT": {"disabledMcpjsonServers": ["c"]}}}`,
		".claude/settings.local.json":          `{"disabledMcpjsonServers": ["d", "h"]}`,
		".gemini/settings.json":                `{"mcp": {"allowed": ["e", "G", "h"], "excluded": ["e"]}, "mcpServers": {"e": {"command": "x"}, "f": {"command": "x"}, "G": {"command": "x"}, "h": {"command": "x"}}}`,
		"~/.gemini/mcp-server-enablement.json": `{"g": {"enabled": false}}`,
	})
	same(t, w.list(), "-G -a -b -c -d -e -f h on")
}

func TestABadEntryHidesNoOther(t *testing.T) {
	w := newWorld(t, map[string]string{
		".cursor/mcp.json":   "{\n\"mcpServers\": {\n oops",
		".codex/config.toml": "\n[mcp_servers.a\n",
		".vscode/mcp.json":   `{"loose": {"command": "x"}}`,
		".zed/settings.json": `{"context_servers": {"z": {"settings": {}}}}`,
		".mcp.json": `{"mcpServers": {"good": {"command": "x"}, "_comment": "hello",
			"list": {"command": "x", "env": {"A": [1]}},
			"socket": {"type": "ws", "url": "wss://tools.example"},
			"pipe": {"url": "unix:///tmp/s"},
			"exec": {"type": "http", "url": "http://127.0.0.1:8765/mcp"}, "self": {"url": "http://localhost:4100/"}, "bridge": {"command": "/opt/runboard", "args": ["mcp"]},
			"runboard": {"command": "x"}}}`,
	})
	same(t, w.list(), "good")
	want := []string{".zed/settings.json:1: Server \"z\" was not loaded: servers that a Zed", ".codex/config.toml:2: Not valid TOML", ".cursor/mcp.json:3: Not valid JSON",
		".vscode/mcp.json:1: Servers are read only inside", `.mcp.json:2: Server "list"`, `.mcp.json:3: Server "socket"`, `.mcp.json:4: Server "pipe"`, `.mcp.json:6: The name "runboard"`}
	problems := w.load().Problems
	if !slices.EqualFunc(problems, want, func(p api.Problem, start string) bool { return strings.HasPrefix(p.String(), start) }) {
		t.Errorf("problems: %q", problems)
	}
	w.write(".mcp.json", "{")
	same(t, w.list(), "good")
	w.write(".mcp.json", "")
	same(t, w.list(), "")
}

func TestPaste(t *testing.T) {
	for text, name := range map[string]string{
		`{"mcpServers": {"a": {"command": "x"}}}`:                  "a",
		"```json\n{\"a\": {\"command\": \"x\"}}\n```":              "a",
		`"a": {"command": "x"},`:                                   "a",
		`{"mcp": {"servers": {"a": {"command": "x"}}}}`:            "a",
		`{"context_servers": {"a": {"command": "x"}}}`:             "a",
		"[mcp_servers.a]\ncommand = 'x'":                           "a",
		`{"command": "npx", "args": ["-y", "@a/mcp-notes@1.0.0"]}`: "mcp-notes",
	} {
		if parsed := Parse(text); len(parsed.Servers) != 1 || parsed.Servers[0].Name != name || parsed.Marks != nil {
			t.Errorf("%s: %+v", text, parsed)
		}
	}
	marks := Parse("{\n \"é\": ]}").Marks
	same(t, [2]int{marks[0].Line, marks[0].Column}, [2]int{2, 7})
}

func FuzzParse(f *testing.F) {
	f.Add(`{"mcpServers": {"a": {"command": "x 'y z' ${A:-${B}} {{C}}", "args": ["--token", "abcdefgh"], "env": {"KEY": "v", "N": null}}}}`)
	f.Add(`{"url": "https://u:p@tools.example/?key=abc", "headers": {"Authorization": "Bearer {env:X}"}}`)
	f.Add("[mcp_servers.a]\ncommand = 'x'\nenv_vars = ['A']")
	f.Fuzz(func(t *testing.T, text string) {
		parsed := Parse(text)
		for _, mark := range parsed.Marks {
			if mark.Line < 1 || mark.Column < 1 || mark.Message == "" {
				t.Fatalf("mark %+v", mark)
			}
		}
		for _, server := range parsed.Servers {
			SplitCommand(server.Spec.Command)
			shown := Redact(server.Spec)
			if plain, _ := api.Marshal(server.Spec); strings.Contains(string(plain), "secret]") {
				continue
			}
			if back, complete := unredact(shown, server.Spec); !complete || !reflect.DeepEqual(back, server.Spec) {
				t.Fatalf("%+v came back as %+v", server.Spec, back)
			}
		}
	})
}
