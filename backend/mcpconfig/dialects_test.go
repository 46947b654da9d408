package mcpconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
)

func TestAnEnvFileIsPassedAsWritten(t *testing.T) {
	const text = `# A comment = no variable
DATA=${HOME}/data
PASSWORD=abc$DEF1x
this line is odd
export SPACED = two words # and a comment
HASH=a#b
EMPTY= # nothing
COLON: value
QUOTED="a # b $C" # a comment
BREAK="a\nb"
SINGLE='a\nb'
JSON="{\"a\": 1}"
FOLDER="C:\Users\me\"
KEY="first
  second"
OPEN='never closed
LAST=it's here
`
	want := map[string]string{
		"DATA": "${HOME}/data", "PASSWORD": "abc$DEF1x", "SPACED": "two words", "HASH": "a#b", "EMPTY": "", "COLON": "value",
		"QUOTED": "a # b $C", "BREAK": "a\nb", "SINGLE": `a\nb`, "JSON": `{"a": 1}`, "FOLDER": `C:\Users\me\`,
		"KEY": "first\n  second", "OPEN": "'never closed", "LAST": "it's here",
	}
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		w := newWorld(t, map[string]string{".env": saved, ".mcp.json": `{"mcpServers": {"a": {"command": "x", "envFile": ".env"}}}`})
		w.env["HOME"] = w.Home
		resolved := w.resolve("a")
		same(t, resolved.Spec.Env, want)
		same(t, resolved.Warnings, []string{
			`Server "a": in its env file .env, line 4 is not NAME=value, and is skipped.`,
			`Server "a": in its env file .env, line 16 opens a quote that does not close, so the quote is part of the value.`,
			`Server "a": in its env file .env, line 2 holds a ${…}, which is passed on as written.`,
		})
	}
}

func TestManyOddLinesGiveOneWarning(t *testing.T) {
	w := newWorld(t, map[string]string{".env": strings.Repeat("odd\n", 500) + "A=b", ".mcp.json": `{"mcpServers": {"a": {"command": "x", "envFile": ".env"}}}`})
	resolved := w.resolve("a")
	same(t, resolved.Spec.Env, map[string]string{"A": "b"})
	same(t, resolved.Warnings, []string{`Server "a": in its env file .env, line 1 (like 499 more) is not NAME=value, and is skipped.`})
}

func TestOpencodeReadsAFileFromBesideItsConfig(t *testing.T) {
	for _, config := range []string{"opencode.json", ".opencode/opencode.json", "~/.config/opencode/opencode.json"} {
		w := newWorld(t, map[string]string{
			"~/key": "at home\n", strings.TrimSuffix(config, "opencode.json") + "keys/a": "beside\r\n",
			config: `{"mcp": {"a": {"type": "local", "command": ["x", "{file: 1}"], "environment":
				{"NEAR": "{file:./keys/a}", "AUTH": "Bearer {file:~/key}", "NESTED": "{file:{env:HOME}/key}"}}}}`,
		})
		w.env["HOME"], w.Inherit["inheritOpencodeMcps"] = w.Home, true
		want := map[string]string{"NEAR": "beside", "AUTH": "Bearer at home", "NESTED": "at home"}
		same(t, w.resolve("a").Spec.Env, want)
		same(t, w.resolve("a").Spec.Args, []string{"{file: 1}"})

		// A copy in one of Runboard's lists still reads the same files.
		plan := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "a", Replace: "a", Spec: new(Redact(w.entry("a").Spec))})
		same(t, len(plan.Secrets), 0)
		same(t, w.entry("a").Origin.Destination, api.DestinationPrivate)
		same(t, w.resolve("a").Spec.Env, want)
	}
}

func TestCodexSignInSettingsAreRead(t *testing.T) {
	w := newWorld(t, map[string]string{".codex/config.toml": `[mcp_servers.a]
url = "https://tools.example/mcp"
scopes = ["read", "write"]
http_headers_helper = "./headers.sh"
oauth = {client_id = "app", client_secret = "shh", callback_port = 8123}`})
	spec := w.resolve("a").Spec
	same(t, spec.OAuth, &api.ServerOAuth{ClientID: "app", ClientSecret: "shh", CallbackPort: 8123, Scopes: []string{"read", "write"}})
	same(t, spec.HeadersHelper, "./headers.sh")

	// Clearing these settings in the form removes them from the file, however they are spelt.
	w.write(".mcp.json", `{"mcpServers": {"b": {"url": "https://tools.example/", "scopes": ["read"], "http_headers_helper": "x"}}}`)
	cleared := api.ServerSpec{Transport: "http", URL: "https://tools.example/"}
	w.save(api.ServerEdit{Kind: api.ServerPut, Name: "b", Replace: "b", Spec: &cleared})
	same(t, w.entry("b").Spec, cleared)
}

func TestAVariableMovesAToolsUserFile(t *testing.T) {
	for _, c := range []struct{ setting, variable, value, file string }{
		{"inheritGeminiMcps", "GEMINI_CLI_HOME", "~/moved", "~/moved/.gemini/settings.json"},
		{"inheritCopilotMcps", "COPILOT_HOME", "~/moved", "~/moved/mcp-config.json"},
		{"inheritClineMcps", "CLINE_DIR", "~/moved", "~/moved/data/settings/cline_mcp_settings.json"},
		{"inheritClineMcps", "CLINE_DATA_DIR", "~/moved", "~/moved/settings/cline_mcp_settings.json"},
		{"inheritOpencodeMcps", "OPENCODE_CONFIG", "~/mine.json", "~/mine.json"},
		{"inheritOpencodeMcps", "OPENCODE_CONFIG_DIR", "~/moved", "~/moved/opencode.jsonc"},
		{"inheritOpencodeMcps", "OPENCODE_CONFIG_DIR", "~/.config/opencode", "~/.config/opencode/opencode.json"},
	} {
		w := newWorld(t, map[string]string{c.file: `{"mcpServers": {"a": {"command": "x"}}}`})
		w.env[c.variable], w.Inherit[c.setting] = w.path(c.value), true
		same(t, []any{w.entry("a").Origin.File, len(w.entry("a").Shadows)}, []any{w.path(c.file), 0})
	}

	w := newWorld(t, map[string]string{
		".gemini/settings.json":                      `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c": {"command": "x"}}}`,
		"~/moved/.gemini/settings.json":              `{"mcp": {"excluded": ["a"]}}`,
		"~/moved/.gemini/mcp-server-enablement.json": `{"b": {"enabled": false}}`,
		"~/.gemini/settings.json":                    `{"mcp": {"excluded": ["c"]}}`,
	})
	w.env["GEMINI_CLI_HOME"] = w.path("~/moved")
	same(t, w.list(), "-a -b c")
}

func TestACommandLineIsSavedAsAProgramAndItsArguments(t *testing.T) {
	for line, want := range map[string]string{
		`npx -y "some server" .`:             "npx|-y|some server|.|last",
		`./not/built/yet stdio`:              "./not/built/yet|stdio|last",
		`/not/installed --stdio`:             "/not/installed|--stdio|last",
		`"/not here/server" stdio`:           "/not here/server|stdio|last",
		`/not here/server`:                   "/not here/server|last",
		`C:\Program Files\server.exe`:        `C:\Program Files\server.exe|last`,
		`/home/o'brien/server`:               "/home/o'brien/server|last",
		`my tools/server`:                    "my tools/server|last",
		`${workspaceFolder}/my tools/server`: "${workspaceFolder}/my tools/server|last",
		`./my tools/server -p 1`:             "./my tools/server|-p|1|last",
		`${BIN:-a b} x`:                      "${BIN:-a b}|x|last",
	} {
		w := newWorld(t, map[string]string{"my tools/server": "#!/bin/sh\n"})
		if err := os.Chmod(filepath.Join(w.Root, "my tools/server"), 0o700); err != nil {
			t.Fatal(err)
		}
		plan := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "a", Spec: &api.ServerSpec{Transport: "stdio", Command: line, Args: []string{"last"}}})
		saved := w.entry("a").Spec
		same(t, strings.Join(append([]string{saved.Command}, saved.Args...), "|"), want)
		same(t, len(plan.Preview.Warnings) == 1, line == "/not here/server" || line[0] == 'C')

		again := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "a", Replace: "a", Spec: &saved})
		same(t, len(again.Preview.Files), 0)
	}
}

func TestACommandLineKeepsItsVariablesAndTokensApart(t *testing.T) {
	w := newWorld(t, nil)
	w.save(api.ServerEdit{Kind: api.ServerPut, Name: "a", Spec: &api.ServerSpec{Transport: "stdio", Command: `MODE="a b" serve --api-key abcdef123`}})
	same(t, w.entry("a").Spec, api.ServerSpec{
		Transport: "stdio", Command: "serve", Args: []string{"--api-key", "${A_API_KEY}"}, Env: map[string]string{"MODE": "a b"}})
	same(t, w.secrets, map[string]string{"A_API_KEY": "abcdef123"})
}

func TestAMisspeltKeyInOurListsIsNamed(t *testing.T) {
	const text = `{"mcpServer": {}, "mcpServers": {
"a": {"command": "x", "description": "d", "scope": "user", "_args": [], "alwaysAllow": [],
  "disalowedTools": ["drop"]},
"b": {"url": "https://tools.example/", "oauth": {"clientID": "app"}}}}`
	want := []string{
		`1 The key "mcpServer" is ignored. Did you mean "mcpServers"?`,
		`3 Server "a": The key "disalowedTools" is ignored. Did you mean "disallowedTools"?`,
		`4 Server "b": The key "clientID" is ignored. Did you mean "clientId"?`,
	}
	for _, list := range []string{"project", "user", "private"} {
		w := newWorld(t, map[string]string{list: text, ".cursor/mcp.json": text})
		var got []string
		for _, problem := range w.load().Problems {
			same(t, problem.Warning, true)
			got = append(got, fmt.Sprint(problem.Line, " ", problem.Message))
		}
		same(t, got, want)
		same(t, w.list(), "a b")
	}
	same(t, len(Parse(text).Marks), len(want))
}
