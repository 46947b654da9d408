package signin

import (
	"slices"
	"strings"

	"runboard/backend/internal/sandbox/layout"
)

// secretEndings are the ends of words that mark a credential, as in GH_TOKEN and PGPASSWORD.
var secretEndings = strings.Fields("TOKEN SECRET SECRETS PASSWORD PASSWD PASSPHRASE CREDENTIAL CREDENTIALS APIKEY")

// secretLastWords mark a credential only at the end of a name: API_KEY is one, and GIT_CONFIG_KEY_0 is not.
var secretLastWords = strings.Fields("KEY AUTH PASS PWD PAT JWT DSN COOKIE WEBHOOK")

// IsSecretName reports whether a variable of that name usually holds a credential.
func IsSecretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == ':' })
	endsSecretly := func(word string) bool {
		return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	return slices.ContainsFunc(words, endsSecretly) ||
		len(words) > 1 && slices.Contains(secretLastWords, words[len(words)-1]) ||
		slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
}

var secretParts = strings.Fields("ACCESS_KEY PRIVATE_KEY API_KEY WEBHOOK_URL CONNECTION_STRING CUSTOM_HEADERS OP_SESSION BW_SESSION")

// mentionsSecret is a quick test that spares most lines of a script the slower, exact one.
func mentionsSecret(line string) bool {
	assigned, _, isAssignment := strings.Cut(line, "=")
	if isAssignment {
		return IsSecretName(assigned[strings.LastIndexAny(assigned, " \t")+1:])
	}
	return strings.HasPrefix(strings.TrimSpace(line), "set -")
}

// Scrub gives env without the variables that hold credentials, and without the
// sign-ins inside addresses. The variables named in offered stay as they are.
func Scrub(env layout.Env, offered []string) (scrubbed layout.Env) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case slices.Contains(offered, name):
		case IsSecretName(name):
			continue
		case strings.HasPrefix(strings.ToLower(value), "authorization:"):
			entry = name + "=" // Git refuses to start if one of its GIT_CONFIG_VALUE_n is missing.
		case strings.Contains(value, "@"):
			entry = secretUser.ReplaceAllString(entry, "$1$2")
		}
		scrubbed = append(scrubbed, entry)
	}
	return scrubbed
}
