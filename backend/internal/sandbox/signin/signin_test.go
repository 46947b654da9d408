package signin

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/internal/sandbox/layout"
)

func TestRedactKeepsAllButTheCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"registry=https://r.example/\r\n//r.example:8/:_authToken=X\r\n_auth = X\r\nfund=false": "registry=https://r.example/\r\nfund=false",
		"npmScopes:\n  a:\n    npmAuthToken: X\n    npmAlwaysAuth: true\n":                      "npmScopes:\n  a:\n    npmAlwaysAuth: true\n",
		"\"//r.example/:_authToken\" \"X\"\n":                                                   "",
		"index-url = https://me:X@r.example/simple\n":                                           "index-url = https://r.example/simple\n",
		"registry = { url = \"https://r.example\", token = \"X\" }\n":                           "registry = { url = \"https://r.example\", token = \"\" }\n",
		"<server><id>a</id><password>\nX</password></server>":                                   "<server><id>a</id><password></password></server>",
		"<add key=\"ClearTextPassword\" value=\"X\" />":                                         "<add key=\"ClearTextPassword\" value=\"\" />",
		"BUNDLE_GEMS__EXAMPLE__COM: \"me:X\"\nBUNDLE_JOBS: \"4\"\n":                             "BUNDLE_JOBS: \"4\"\n",
		"[url \"https://X@g.example/\"]\n\tinsteadOf = ssh://git@g.example/\n":                  "[url \"https://g.example/\"]\n\tinsteadOf = ssh://git@g.example/\n",
		"[branch \"fix-token\"]\n[user]\n\temail = me@example.com\n\tsigningkey = 1\n":          "[branch \"fix-token\"]\n[user]\n\temail = me@example.com\n\tsigningkey = 1\n",
	} {
		if got := Redact(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	script := "export A_TOKEN='X' # why\nB_API_KEY=X\nset -gx C_SECRET X\nexport D_TOKEN=\"$(pass d)\"\nexport EDITOR=vi\n"
	want := "export A_TOKEN='' # why\nB_API_KEY=''\nset -gx C_SECRET ''\nexport D_TOKEN=\"$(pass d)\"\nexport EDITOR=vi\n"
	if got := redactExports(script); got != want {
		t.Errorf("got %q", got)
	}
}

func TestScrubKnowsCredentialsByName(t *testing.T) {
	secret := strings.Fields("GH_TOKEN= AWS_SECRET_ACCESS_KEY= AWS_ACCESS_KEY_ID= PGPASSWORD= OPENAI_API_KEY= MYSQL_PWD= npm_config__authToken= STRIPE_KEY=")
	plain := strings.Fields("PWD= OLDPWD= GIT_AUTHOR_NAME= TOKENIZERS_PARALLELISM= GIT_CONFIG_KEY_0= PATH= KEYTIMEOUT= EMAIL=me@example.com")
	if got := Scrub(slices.Concat(secret, plain), nil); !slices.Equal(got, plain) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyFilesWithACredentialAreOffered(t *testing.T) {
	home := layout.Real(t.TempDir())
	for name, text := range map[string]string{".npmrc": "\ufeff_authToken=X\n", ".yarnrc.yml": "nodeLinker: pnp\n", ".netrc": "machine a", ".pypirc": ""} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := ""
	for _, file := range Files(layout.Env{"HOME=" + home}) {
		got += fmt.Sprintf("%s %s %q;", filepath.Base(file.Path), file.Tools[0], file.Redacted)
	}
	if got != `.npmrc npm "";.netrc go "";` {
		t.Error(got)
	}
}
