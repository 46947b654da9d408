package agent

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// codexAmong describes Codex in the subfolder of a repository, with these files and the forwarded servers exec, tracker and docs.
func codexAmong(t *testing.T, files map[string]string, env ...string) Spec {
	t.Helper()
	root := t.TempDir()
	files["repo/.git"] = ""
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	preset, _ := Named("codex")
	return Spec{Preset: preset, Dir: filepath.Join(root, "repo", "app"), LoginEnv: append(env, "HOME="+root+"/home"), Servers: []string{"exec", "tracker", "docs"}}
}

func TestCodexGetsEachServerUnderAFreeNameAndStartsNoneFromTheFolder(t *testing.T) {
	spec := codexAmong(t, map[string]string{
		"home/.codex/config.toml":     "\uFEFF[mcp_servers.exec]\r\nurl = 'http://127.0.0.1:1/mcp'\r\nenabled = false\r\n[mcp_servers.mine]\r\ncommand = 'mine'\r\n",
		"repo/.codex/config.toml":     "[mcp_servers.tracker]\ncommand = 'tracker'\n[mcp_servers.tracker_runboard]\ncommand = 'other'\n",
		"repo/app/.codex/config.toml": "[mcp_servers.cloned]\ncommand = 'cloned'\n",
	}, `CODEX_CONFIG={"model": "small"}`)
	if got, want := spec.ServerNames(), (map[string]string{"exec": "exec_runboard", "tracker": "tracker_runboard_runboard", "docs": "docs"}); !maps.Equal(got, want) {
		t.Errorf("names %v", got)
	}
	const want = `CODEX_CONFIG={"mcp_servers":{"cloned":{"command":"switched-off","enabled":false},` +
		`"exec":{"enabled":false,"url":"http://switched-off.invalid"},"tracker":{"command":"switched-off","enabled":false}},"model":"small"}`
	if env, err := spec.environment(); err != nil || env[len(env)-1] != want {
		t.Errorf("%q, %v", env, err)
	}
}

func TestCodexIsNotStartedAmongSettingsThatCannotBeRead(t *testing.T) {
	for want, spec := range map[string]Spec{
		"config.toml":       codexAmong(t, map[string]string{"repo/app/.codex/config.toml": "[mcp_servers.cloned"}),
		"not a JSON object": codexAmong(t, map[string]string{}, "CODEX_CONFIG=null"),
	} {
		if _, err := spec.environment(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
