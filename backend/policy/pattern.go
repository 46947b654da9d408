package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
)

// Validate says why a rule could never apply, or returns nil.
func Validate(rule api.Rule) error {
	switch rule.Decision {
	case "", api.DecisionAllow, api.DecisionAsk, api.DecisionDeny:
	default:
		return api.Errorf(api.CodeInvalid, "The decision %q is unknown. Use allow, ask or deny.", rule.Decision)
	}
	_, _, err := readPattern(rule.Pattern)
	return err
}

// readPattern gives a pattern's leading assignments and the words that follow them.
func readPattern(pattern string) (assigns, argv []string, err error) {
	if len(pattern) > MaxLineBytes {
		return nil, nil, api.Errorf(api.CodeLimit, "The pattern is longer than the limit of 128 KiB. Shorten it.")
	}
	tokens, err := splitPattern(pattern)
	if err != nil {
		return nil, nil, err
	}
	program := slices.IndexFunc(tokens, func(token string) bool { return !isAssignment(token) })
	if program < 0 || tokens[program] == "" {
		return nil, nil, api.Errorf(api.CodeInvalid, "The pattern names no program. Write the start of a command, such as `npm test`.")
	}
	return tokens[:program:program], tokens[program:], nil
}

// splitPattern removes shell quoting and expands nothing.
func splitPattern(pattern string) ([]string, error) {
	var (
		tokens []string
		token  []byte
		begun  bool
		quote  byte
	)
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == 0:
			return nil, api.Errorf(api.CodeInvalid, "The pattern holds a NUL byte. Remove it.")
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(pattern) && (quote == 0 || isQuotedEscape(pattern[i+1])):
			i++
			token, begun = append(token, pattern[i]), true
		case quote != 0:
			token = append(token, c)
		case c == '\'' || c == '"':
			quote, begun = c, true
		case strings.IndexByte("|&;<>", c) >= 0:
			return nil, api.Errorf(api.CodeInvalid,
				"The pattern holds an unquoted `%c`, but a rule matches the words of one command. Write a rule for each command, without redirections.", c)
		case strings.IndexByte(" \t\r\n", c) >= 0:
			if begun {
				tokens = append(tokens, string(token))
			}
			token, begun = token[:0], false
		default:
			token, begun = append(token, c), true
		}
	}
	if quote != 0 {
		return nil, api.Errorf(api.CodeInvalid, "The pattern opens a %c quote and never closes it. Close it.", quote)
	}
	if begun {
		tokens = append(tokens, string(token))
	}
	return tokens, nil
}

// joinPattern is the inverse of splitPattern.
func joinPattern(tokens []string) string {
	quoted := make([]string, len(tokens))
	for i, token := range tokens {
		quoted[i] = token
		if token == "" || strings.ContainsAny(token, shellSyntax+" \t") {
			quoted[i] = "'" + strings.ReplaceAll(token, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// shellSyntax holds the characters, blanks aside, that a shell may read as more than text.
const shellSyntax = "|&;<>()$`\\\"'*?[]{}#!\r\n"

// isQuotedEscape reports whether a backslash escapes c inside double quotes.
func isQuotedEscape(c byte) bool { return strings.IndexByte("\"\\$`", c) >= 0 }

func isAssignment(token string) bool {
	name, _, found := strings.Cut(token, "=")
	return found && syntax.ValidName(name)
}

var inertNames = setOf("CI NO_COLOR FORCE_COLOR TERM LANG TZ NODE_ENV RUST_BACKTRACE PYTHONUNBUFFERED CGO_ENABLED GOOS GOARCH")

// isInert reports whether an assignment cannot change which code a program runs.
func isInert(assign string) bool {
	const plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+-"
	name, value, _ := strings.Cut(assign, "=")
	return assign == "GIT_PAGER=cat" || (inertNames[name] || strings.HasPrefix(name, "LC_")) && strings.Trim(value, plain) == ""
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
