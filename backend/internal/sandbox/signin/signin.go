// Package signin keeps the owner's credentials out of a confined run's
// environment and of its package tools' settings.
//
// Such a settings file often holds both a registry's address, which a run needs,
// and a token, which it must not have unless the owner offers it. So a run sees a
// copy without the credentials. They are known by their names and by their place
// in an address: a secret under a harmless name is not recognised.
package signin

import (
	"os"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/textfile"
)

const maxFileSize = 1 << 20

// File is a file of the owner's that holds a sign-in.
type File struct {
	Path string
	// Tools are the programs that read it.
	Tools []string
	// Redacted is its text without the credentials.
	Redacted string
}

// places are the sign-in files. Those marked onlySecrets hold nothing that a run needs.
var places = []struct {
	tools, patterns string
	onlySecrets     bool
}{
	{"npm pnpm yarn bun", "~/.npmrc $NPM_CONFIG_USERCONFIG $npm_config_userconfig", false},
	{"pnpm", "$XDG_CONFIG_HOME/pnpm/rc $XDG_CONFIG_HOME/pnpm/auth.ini", false},
	{"yarn", "~/.yarnrc ~/.yarnrc.yml", false},
	{"bun", "~/.bunfig.toml $XDG_CONFIG_HOME/.bunfig.toml", false},
	{"pip", "$XDG_CONFIG_HOME/pip/pip.conf ~/.pip/pip.conf $PIP_CONFIG_FILE", false},
	{"uv", "$XDG_CONFIG_HOME/uv/uv.toml", false},
	{"uv", "$XDG_DATA_HOME/uv/credentials/credentials.toml", true},
	{"poetry", "$XDG_CONFIG_HOME/pypoetry/auth.toml", true},
	{"twine", "~/.pypirc", true},
	{"conda", "~/.condarc", false},
	{"go pip uv curl", "~/.netrc $NETRC", true},
	{"go", "$XDG_CONFIG_HOME/go/env", false},
	{"cargo", "~/.cargo/credentials.toml ~/.cargo/credentials $CARGO_HOME/credentials.toml $CARGO_HOME/credentials", true},
	{"cargo", "~/.cargo/config.toml $CARGO_HOME/config.toml", false},
	{"mvn", "~/.m2/settings.xml", false},
	{"mvn", "~/.m2/settings-security.xml", true},
	{"gradle", "~/.gradle/gradle.properties $GRADLE_USER_HOME/gradle.properties", false},
	{"sbt", "~/.sbt/.credentials ~/.ivy2/.credentials", true},
	{"gem", "~/.gem/credentials $XDG_DATA_HOME/gem/credentials", true},
	{"bundle gem", "~/.bundle/config ~/.gemrc", false},
	{"composer", "~/.composer/auth.json $XDG_CONFIG_HOME/composer/auth.json", true},
	{"dotnet nuget", "~/.nuget/NuGet/NuGet.Config", false},
	{"mix", "~/.hex/hex.config", true},
	{"dart", "~/.pub-cache/credentials.json $XDG_CONFIG_HOME/dart/pub-credentials.json $XDG_CONFIG_HOME/dart/pub-tokens.json", true},
	{"git", "~/.gitconfig $XDG_CONFIG_HOME/git/config", false},
}

// Files lists the owner's sign-in files that hold a credential, which are the ones that can be offered to a run.
func Files(env layout.Env) (files []File) {
	for _, place := range places {
		for pattern := range strings.FieldsSeq(place.patterns) {
			path := layout.Real(env.Expand(pattern))
			if !isFilled(path) || slices.ContainsFunc(files, func(known File) bool { return known.Path == path }) {
				continue
			}
			file := File{Path: path, Tools: strings.Fields(place.tools)}
			// A file that cannot be read as text is hidden whole.
			content, err := textfile.Read(path, maxFileSize)
			if err == nil && !place.onlySecrets {
				file.Redacted = Redact(content.Text)
				if file.Redacted == content.Text {
					continue
				}
			}
			files = append(files, file)
		}
	}
	return files
}

func isFilled(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Rules shows the owner's files without their credentials. That includes the
// shell's start-up files, where the variables that a run does not get are often set.
func Rules(env layout.Env) (rules []layout.Rule) {
	for _, file := range Files(env) {
		rules = append(rules, layout.Rule{Kind: layout.Redacted, Path: file.Path, Content: file.Redacted})
	}
	for name := range strings.FieldsSeq(".profile .bash_profile .bashrc .zshenv .zprofile .zshrc .config/fish/config.fish") {
		path := layout.Real(env.Expand("~/" + name))
		content, err := textfile.Read(path, maxFileSize)
		if err != nil {
			continue
		}
		if redacted := redactExports(content.Text); redacted != content.Text {
			rules = append(rules, layout.Rule{Kind: layout.Redacted, Path: path, Content: redacted})
		}
	}
	return rules
}

var (
	// secretLine is a setting such as "//host/:_authToken=…", "password: …" or Bundler's "BUNDLE_HOST__COM: …".
	secretLine = lazyregexp.New(`(?im)^[^=\n<\[]*?(token|password|passphrase|secret|secretkey|_auth|authident|extraheader|api.?key|[.:]key|smtppass|BUNDLE_\w+__(com|org|net|io|dev))["']?[ \t]*([=:]|[ \t]").*\n?`)
	// secretField is one inside a line, as in TOML's { url = "…", token = "…" }.
	secretField = lazyregexp.New(`(?i)([{,]\s*(token|password)\s*=\s*)("[^"]*"|'[^']*')`)
	secretTag   = lazyregexp.New(`(?is)(<(password|passphrase|privateKey)>)[^<]*|(<value>)\s*Bearer[^<]*|(key="\w*password"\s+value=")[^"]*`)
	// secretUser is the sign-in within an address. Over HTTP, a user's name alone is often a token.
	secretUser = lazyregexp.New(`(https?://)[^/\s"'@]+@|(://)[^/\s"'@:]*:[^/\s"'@]+@`)
)

// Redact takes the credentials out of a settings file.
func Redact(text string) string {
	text = secretField.ReplaceAllString(text, `$1""`)
	text = secretLine.ReplaceAllString(text, "")
	text = secretTag.ReplaceAllString(text, "$1$3$4")
	return secretUser.ReplaceAllString(text, "$1$2")
}

var export = lazyregexp.New(`^(\s*(?:export\s+|set\s+(?:-\w+\s+)+)?(\w+)[= ])("[^"$` + "`" + `]*"|'[^']*'|[\w./+=:@~-]+)`)

// redactExports empties the credential variables that a script sets to a literal value.
func redactExports(script string) string {
	var redacted strings.Builder
	for line := range strings.Lines(script) {
		if mentionsSecret(line) {
			match := export.FindStringSubmatch(line)
			if match != nil && IsSecretName(match[2]) {
				line = match[1] + "''" + line[len(match[0]):]
			}
		}
		redacted.WriteString(line)
	}
	return redacted.String()
}
