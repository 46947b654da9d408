package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// variableOf gives the last variable that a preset starts with, among these files.
func variableOf(t *testing.T, name string, files map[string]string) (string, error) {
	t.Helper()
	root := t.TempDir()
	for file, text := range files {
		file = filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "ROOT", filepath.ToSlash(root))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	preset, _ := Named(name)
	env, err := Spec{Preset: preset, Project: root + "/project", Dir: root + "/tree", LoginEnv: []string{"HOME=" + root + "/home"}}.environment()
	return env[len(env)-1], err
}

func TestOpencodeAsksButKeepsWhatItsSettingsDeny(t *testing.T) {
	const ask, deny = `{"bash":"ask"}`, `{"bash":"deny"}`
	for settings, want := range map[string]string{
		``:                                  ask,
		`{"permission": {"bash": "allow"}}`: ask,
		`{"permission": {"*": "deny", "bash": "allow"}}`:               ask,
		`{"permission": {"bash": "deny"}} // mine`:                     deny,
		`{"permission": {"*": "deny"}}`:                                deny,
		`{"permission": "deny"}`:                                       deny,
		`{"tools": {"bash": false}}`:                                   deny,
		`{"permission": {"bash": {"git *": "allow", "rm *": "deny"}}}`: `{"bash*":{"*":"ask","rm *":"deny"}}`,
	} {
		for _, file := range []string{"home/.config/opencode/opencode.jsonc", "tree/opencode.json"} {
			if got, err := variableOf(t, "opencode", map[string]string{file: settings}); got != "OPENCODE_PERMISSION="+want || err != nil {
				t.Errorf("%s in %s: %s, %v", settings, file, got, err)
			}
		}
	}
}

func TestGeminiIsNotTrustedWithAFolderOfSettingsThatTheOwnerHasNotTrusted(t *testing.T) {
	for _, files := range []map[string]string{
		{},
		{"tree/.gemini/settings.json": "{}", "home/.gemini/trustedFolders.json": `{"ROOT/project": "TRUST_FOLDER"}`},
	} {
		if got, err := variableOf(t, "gemini", files); got != "GEMINI_CLI_TRUST_WORKSPACE=true" || err != nil {
			t.Errorf("%v: %s, %v", files, got, err)
		}
	}
	if _, err := variableOf(t, "gemini", map[string]string{"tree/.gemini/settings.json": "{}"}); err == nil || !strings.Contains(err.Error(), "does not trust") {
		t.Errorf("got %v", err)
	}
}
