package board

import (
	"iter"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// span is a line, or a heading's words, with the offsets of the whole line.
type span struct {
	text       string
	start, end int
}

// fence follows fenced code blocks. It holds the marker of the open one.
type fence string

// holds reports whether the next line is code.
func (f *fence) holds(line string) bool {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return *f != ""
	}
	rest := strings.TrimLeft(line, line[:1])
	switch {
	case *f == "" && line[0] == '`' && strings.Contains(rest, "`"):
		return false
	case *f == "":
		*f = fence(line[:len(line)-len(rest)])
	case rest == "" && strings.HasPrefix(line, string(*f)):
		*f = ""
	}
	return true
}

// prose yields the lines from an offset on that are not code.
func prose(text string, at int) iter.Seq[span] {
	return func(yield func(span) bool) {
		var code fence
		for at < len(text) {
			line, next := lineAt(text, at)
			if !code.holds(line) && !yield(span{line, at, next}) {
				return
			}
			at = next
		}
	}
}

// closeFence gives the line that ends a code block which text leaves open, if it does.
func closeFence(text string) string {
	var code fence
	for line := range strings.Lines(text) {
		code.holds(line)
	}
	if code == "" {
		return ""
	}
	return string(code) + "\n"
}

// heading gives level 0 for a line that is none.
func heading(line string) (level int, words string) {
	words = strings.TrimLeft(line, "#")
	if level = len(line) - len(words); level == 0 || level > 6 || strings.TrimLeft(words, " \t\u00a0") == words {
		return 0, ""
	}
	return level, strings.TrimSpace(words)
}

// firstHeading prefers the top level, so that a section such as "Why" is a title only if nothing else is.
// The headings of questions and answers are never one.
func firstHeading(text string, at int) (found span, ok bool) {
	for line := range prose(text, at) {
		level, words := heading(line.text)
		discussion := level == 2 && strings.EqualFold(words, "Questions") || level == 3 && entryHeading.MatchString(words)
		if words != "" && !discussion && (level == 1 || !ok) {
			if found, ok = (span{words, line.start, line.end}), true; level == 1 {
				break
			}
		}
	}
	return found, ok
}

func skipBlank(text string, at int) int {
	for at < len(text) {
		line, next := lineAt(text, at)
		if !isBlank(line) || text[next-1] != '\n' {
			break
		}
		at = next
	}
	return at
}

var taskItem = lazyregexp.New(`^[\s>]*(?:[-*+]|\d{1,9}[.)])\s+\[([ xX])\](?:\s|$)`)

func checklist(body string) *api.Progress {
	var progress api.Progress
	for line := range prose(body, 0) {
		if !strings.Contains(line.text, "[") {
			continue
		}
		if match := taskItem.FindStringSubmatch(line.text); match != nil {
			if progress.Total++; match[1] != " " {
				progress.Done++
			}
		}
	}
	if progress.Total == 0 {
		return nil
	}
	return &progress
}

// hasConflict finds git's markers. In front matter, half a conflict counts.
func hasConflict(text string, half bool) bool {
	starts := func(marker string) bool {
		return strings.HasPrefix(text, marker) || strings.Contains(text, "\n"+marker)
	}
	if half {
		return starts("<<<<<<<") || starts(">>>>>>>")
	}
	return starts("<<<<<<<") && starts(">>>>>>>")
}
