package connect

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/mcpconfig"
)

var (
	// Any value under such a key may be a credential, whatever it looks like.
	privateKey = lazyregexp.New(`(?i)^(env|environment|set|(http_)?headers|o?auth)$`)
	assignment = lazyregexp.New(`["']?\s*[=:]\s*(["'])`)
)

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

// tokensInText reads line by line as NAME=value, since comments hold tokens too.
func tokensInText(text string) (tokens []string) {
	for line := range strings.Lines(text) {
		tokens = append(tokens, mcpconfig.Tokens(api.ServerSpec{Args: []string{assignment.ReplaceAllString(line, "=$1")}})...)
	}
	return slices.DeleteFunc(tokens, isVerdict)
}

// isVerdict tells a rule such as "gh auth token": "deny" from a credential, and so too the digest by which Codex trusts a hook.
func isVerdict(word string) bool {
	return word == "allow" || word == "ask" || word == "deny" || strings.HasPrefix(word, "sha256:")
}

// holdsToken looks at a value both as it is read and as it is spelled.
func (d *draft) holdsToken(key []string) bool {
	value, _ := lookUp(d.values, key...)
	tokens := slices.DeleteFunc(tokensIn(key[len(key)-1], value, false), isVerdict)
	return len(tokens) > 0 || len(tokensInText(d.format.spelling(d.text, key))) > 0
}

// dropsToken reports whether an edit took a token away, as with a comment inside what it removed.
func dropsToken(before, after string) bool {
	return slices.ContainsFunc(tokensInText(string(spliceOf(before, after).Old)), func(token string) bool {
		return strings.Count(after, token) < strings.Count(before, token)
	})
}

func (s splice) holdsToken() bool { return len(tokensInText(string(s.Old))) > 0 }
