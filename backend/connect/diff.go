package connect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/secrets"
)

var (
	// Any value under such a key may be a credential, whatever it looks like.
	privateKey = regexp.MustCompile(`(?i)^(env|environment|set|(http_)?headers|o?auth)$`)
	quoted     = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`)
	assignment = regexp.MustCompile(`["']?\s*[=:]\s*(["'])`)
)

// diff shows the edits, with the file's tokens masked.
func (d *draft) diff(name string) string {
	after := d.text
	if d.removed() {
		after = ""
	}
	diff := udiff.Unified(name, name, d.file.Text, after)
	var tokens []string
	if d.format != nil {
		before, _ := d.format.decode(d.file.Text)
		tokens = tokensIn("", before, false)
	}
	// Comments hold tokens too, and are read line by line as NAME=value.
	for line := range strings.Lines(diff) {
		tokens = append(tokens, mcpconfig.Tokens(api.ServerSpec{Args: []string{assignment.ReplaceAllString(line, "=$1")}})...)
	}
	masker := secrets.NewMasker()
	for _, token := range tokens {
		masker.Add(token)
	}
	// The masker passes over short values, and knows only the usual escapes.
	return masker.String(quoted.ReplaceAllStringFunc(diff, func(literal string) string {
		value := literal[1 : len(literal)-1]
		_ = api.Unmarshal([]byte(literal), &value) // A TOML literal has no escapes.
		if slices.Contains(tokens, value) {
			return literal[:1] + secrets.Mask + literal[:1]
		}
		return literal
	}))
}

func tokensIn(key string, value any, private bool) (tokens []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			tokens = append(tokens, tokensIn(name, inner, private || privateKey.MatchString(key))...)
		}
	case []any:
		tokens = mcpconfig.Tokens(api.ServerSpec{Args: texts(value)})
		for _, item := range value {
			tokens = append(tokens, tokensIn(key, item, private)...)
		}
	case string:
		if private && value != "" {
			return append(strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' }), value)
		}
		tokens = mcpconfig.Tokens(api.ServerSpec{Env: map[string]string{key: value}})
		if strings.Contains(value, "://") {
			tokens = append(tokens, mcpconfig.Tokens(api.ServerSpec{URL: value})...)
		}
	}
	return tokens
}
