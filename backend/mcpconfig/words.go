package mcpconfig

import (
	"strconv"
	"strings"
	"unicode"

	"runboard/backend/api"
)

// SplitCommand splits a command line at spaces outside quotes and variables. It
// is no shell: a backslash escapes only a space or a double quote, so Windows
// paths survive.
func SplitCommand(line string) []string {
	var words []string
	var word strings.Builder
	var quote byte
	started := false
	for i := 0; i < len(line); i++ {
		c, rest := line[i], line[i+1:]
		switch {
		case c == '$' && strings.HasPrefix(rest, "{") && strings.Contains(rest, "}"):
			end := i + 1 + strings.IndexByte(rest, '}')
			word.WriteString(line[i : end+1])
			i = end
		case c == '\\' && (quote == 0 && strings.HasPrefix(rest, " ") || quote != '\'' && escapesQuote(rest)):
			i++
			word.WriteByte(line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteByte(c)
		}
		started = true
	}
	if started {
		words = append(words, word.String())
	}
	return words
}

// In "C:\dir\" the last backslash is part of the path.
func escapesQuote(rest string) bool {
	return len(rest) > 1 && rest[0] == '"' && rest[1] != ' '
}

// Target is a spec's command line or URL, on one line.
func Target(spec api.ServerSpec) string {
	if spec.Transport != api.TransportStdio {
		return spec.URL
	}
	words := []string{spec.Command}
	for _, arg := range spec.Args {
		if arg == "" || strings.ContainsFunc(arg, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
