package mcpconfig

import (
	"fmt"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

var (
	envAssignment = lazyregexp.New(`^\s*(?:export\s+)?([\p{L}\p{N}_.-]+)\s*[=:]`)
	envComment    = lazyregexp.New(`\s#.*`)
	// afterQuote is what may follow a closing quote on its line.
	afterQuote    = lazyregexp.New(`^[ \t]*(?:#.*)?(?:\n|$)`)
	anyLineEnd    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	quotedEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
)

// parseEnvFile reads NAME=value lines as VS Code reads an envFile: a "$" is
// never expanded, and a line that makes no sense costs only that line. The Go
// libraries for this format do neither. Unlike VS Code, it keeps a "#" within a
// word, as a shell does, because cutting there would shorten a password.
//
// The remarks name the lines that may not do what their writer meant. They
// quote nothing, since any line may hold a secret.
func parseEnvFile(text string) (values map[string]string, remarks []string) {
	values = map[string]string{}
	var skipped, unclosed, unexpanded []int
	rest := anyLineEnd.Replace(text)
	for number := 1; rest != ""; number++ {
		line, following, _ := strings.Cut(rest, "\n")
		assignment := envAssignment.FindStringSubmatch(line)
		if assignment == nil {
			if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
				skipped = append(skipped, number)
			}
			rest = following
			continue
		}
		name, valueAt := assignment[1], len(assignment[0])
		value := strings.TrimSpace(envComment.ReplaceAllString(line[valueAt:], ""))
		furtherLines := 0
		if strings.IndexAny(value, "\"'`") == 0 {
			inside, after, closed := cutQuoted(value[0], rest[valueAt:])
			if closed {
				furtherLines = strings.Count(inside, "\n")
				if value[0] == '"' {
					inside = quotedEscapes.Replace(inside)
				}
				value, following = inside, after
			} else {
				unclosed = append(unclosed, number)
			}
		}
		if strings.Contains(value, "${") {
			unexpanded = append(unexpanded, number)
		}
		values[name] = value
		rest, number = following, number+furtherLines
	}
	remark := func(lines []int, what string) {
		if len(lines) == 1 {
			remarks = append(remarks, fmt.Sprintf("line %d %s", lines[0], what))
		} else if len(lines) > 1 {
			remarks = append(remarks, fmt.Sprintf("line %d (like %d more) %s", lines[0], len(lines)-1, what))
		}
	}
	remark(skipped, "is not NAME=value, and is skipped")
	remark(unclosed, "opens a quote that does not close, so the quote is part of the value")
	remark(unexpanded, "holds a ${…}, which is passed on as written")
	return values, remarks
}

// cutQuoted finds the value that the first quote in text opens, and gives the
// lines that follow it. The value ends at the first such quote that ends a line.
// It may span lines, but not past a quote that belongs to another variable.
func cutQuoted(quote byte, text string) (inside, following string, closed bool) {
	text = text[strings.IndexByte(text, quote)+1:]
	onFirstLine := true
	for i := range len(text) {
		onFirstLine = onFirstLine && text[i] != '\n'
		if text[i] != quote {
			continue
		}
		// After a backslash, a quote closes only at the very end of the first line, as in "C:\dir\".
		escaped := i > 0 && text[i-1] == '\\'
		end := afterQuote.FindStringIndex(text[i+1:])
		if end != nil && (!escaped || onFirstLine && strings.TrimSpace(text[i+1:][:end[1]]) == "") {
			return text[:i], text[i+1+end[1]:], true
		}
		if !onFirstLine && !escaped {
			break
		}
	}
	return "", "", false
}
