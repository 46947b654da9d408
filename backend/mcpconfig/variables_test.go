package mcpconfig

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
)

var errLocked = errors.New("locked")

func (w *world) resolve(name string) Resolved {
	w.t.Helper()
	return w.entry(name).Resolve(Variables{Places: w.Places, Workspace: w.Root, Secret: func(name string) (string, api.SecretSource, error) {
		if w.secrets[name] == "locked" {
			return "", "", errLocked
		}
		return w.secrets[name], w.stored(name), nil
	}})
}

func (w *world) stored(name string) api.SecretSource {
	if w.secrets[name] == "" {
		return ""
	}
	return api.SecretFromProject
}

func TestVariables(t *testing.T) {
	w := newWorld(t, map[string]string{"vars.env": "IN_FILE=file\nBOTH=file\nALL=file", "~/key": "from disk\n"})
	w.env = map[string]string{"A": "a", "EMPTY": "", "BOTH": "shell", "ALL": "shell", "LOOP": "${A}", "STUCK": "shell"}
	w.secrets = map[string]string{"ALL": "keychain", "my-id": "asked", "STUCK": "locked"}
	for text, want := range map[string]string{
		"${A}-${env:A}-{env:A}": "a-a-a", "${EMPTY}|${EMPTY:-d}|${NO:-${A} b}": "|d|a b", "${LOOP}": "${A}",
		"${IN_FILE} ${BOTH} ${ALL} ${STUCK}": "file file keychain shell", "${input:my-id} {{ALL}} ${input:preset}": "asked keychain p",
		"${file:~/key}": "from disk", "$A $(id) %A% {{.Name}} ${NO}": "$A $(id) %A% {{.Name}} ${NO}",
		"~/x": w.Home + "/x", "~x a~/": "~x a~/", "${workspaceFolder}${/}${workspaceFolderBasename}": filepath.Join(w.Root, "my project"),
	} {
		w.write(".mcp.json", `{"inputs": [{"id": "preset", "default": "p"}], "mcpServers": {"a": {"command": "x", "envFile": "vars.env", "args": ["`+text+`"]}}}`)
		resolved := w.resolve("a")
		same(t, resolved.Spec.Args[0], want)
		same(t, resolved.Err, nil)
		same(t, len(resolved.Warnings), strings.Count(text, "${NO}"))
		same(t, resolved.PerTree, strings.Contains(text, "workspace"))
	}

	w.write(".gemini/settings.json", `{"mcpServers": {"g": {"command": "$A", "args": ["{{NEW}}", "{{STUCK}}"], "env": {"P": "%A%"}}}}`)
	w.OS = "windows"
	resolved := w.resolve("g")
	same(t, []any{resolved.Spec.Command, resolved.Spec.Env["P"], resolved.Asks, resolved.Err}, []any{"a", "a", []string{"NEW"}, errLocked})
}

func TestDigestFollowsWhatIsContacted(t *testing.T) {
	w := newWorld(t, map[string]string{
		".kern/config.json": `{"mcpServers": {"a": {"url": "https://${HOST}/", "headers": {"X": "${KEY}"}}}}`,
		".kern/.env":        "HOST=one.example\nKEY=1"})
	first := w.resolve("a")
	same(t, first.Spec.URL, "https://one.example/")
	w.write(".kern/.env", "HOST=one.example\nKEY=2")
	same(t, w.resolve("a").Digest, first.Digest)
	w.write(".kern/.env", "HOST=two.example\nKEY=2")
	same(t, w.resolve("a").Digest == first.Digest, false)
}

func TestSplitCommand(t *testing.T) {
	for line, want := range map[string]string{
		`npx  -y "a b" 'c "d"' e\ f`:              `npx|-y|a b|c "d"|e f`,
		`"C:\Program Files\x.exe" \\host\s "D:\"`: `C:\Program Files\x.exe|\\host\s|D:\`,
		`${BIN:-a b} $(x) ""`:                     `${BIN:-a b}|$(x)|`,
	} {
		same(t, strings.Join(SplitCommand(line), "|"), want)
	}
}

func TestTokens(t *testing.T) {
	// The stretch in «» is the token.
	for _, c := range [][3]string{
		{fieldHeader, "Authorization", "Bearer «abc123»"}, {fieldHeader, "X-Api-Key", "«k»"}, {fieldHeader, "X-Region", "eu-west-1"},
		{fieldHeader, "Authorization", "Bearer ${TOKEN}"}, {fieldHeader, "X-Other", "«ghp_0123456789abcdefghij»"},
		{fieldEnv, "GITHUB_TOKEN", "«plain words»"}, {fieldEnv, "PGPASSWORD", "«hunter2»"}, {fieldEnv, "apiKey", "«abcd»"},
		{fieldEnv, "MAX_TOKENS", "40000"}, {fieldEnv, "TOKEN_FILE", "token.txt"}, {fieldEnv, "APP_CREDENTIALS", "/etc/app/creds.json"},
		{fieldEnv, "USE_AUTH", "true"}, {fieldEnv, "TOKEN", "$TOKEN"}, {fieldEnv, "AUTHOR", "someone"}, {fieldEnv, "X", "«a1B2c3D4e5F6g7H8i9J0k1L2m3»"},
		{fieldEnv, "DATABASE_URL", "postgres://app:«p%40ss»@db.example:5432/app"},
		{fieldURL, "", "https://tools.example/mcp?team=blue&api_key=«abc»&x=1"}, {fieldURL, "", "https://tools.example/s/«0123456789abcdef0123456789abcdef»/mcp"},
		{fieldURL, "", "https://auth.example:8443/mcp?project_ref=abcdefghijklmnopqrstuvwxyz"},
		{fieldArgument, "--api-key", "«abcdef»"}, {fieldArgument, "", "--token=«abcdef»"}, {fieldArgument, "--header", "Authorization: Bearer «abcdefgh»"},
		{fieldArgument, "-e", "API_TOKEN"}, {fieldArgument, "", "example/auth:1.2.3"}, {fieldArgument, "--no-auth", "serve"},
		{fieldArgument, "-y", "@modelcontextprotocol/server-sequential-thinking"}, {fieldCommand, "", "serve --token «abcdef» -v"},
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(c[2])
		marked := text
		for _, found := range findTokens(place{c[0], c[1]}, text) {
			marked = strings.Replace(marked, text[found.start:], "«"+text[found.start:found.end]+"»"+text[found.end:], 1)
		}
		same(t, marked, c[2])
	}
}

func TestFilter(t *testing.T) {
	filter := Filter{Allowed: []string{"read_*", "write"}, Disallowed: []string{"read_secret"}}
	same(t, []bool{filter.Passes("read_file"), filter.Passes("read_secret"), filter.Passes("other")}, []bool{true, false, false})
	same(t, []bool{filter.Within(Filter{}), Filter{}.Within(filter), Filter{Allowed: []string{"write"}}.Within(filter)}, []bool{true, false, false})
}
