package connect

import (
	"strings"

	"runboard/backend/textfile"
)

func newlineOf(text string) string { return (&textfile.File{Text: text}).Newline() }

// lineEnd is where the line that holds offset ends, before its line break.
func lineEnd(text string, offset int) int {
	if at := strings.IndexAny(text[offset:], "\r\n"); at >= 0 {
		return offset + at
	}
	return len(text)
}

// withParagraph appends lines after a blank one. A file with no final line break stays so.
func withParagraph(text, lines string) string {
	newline := newlineOf(text)
	lines = strings.ReplaceAll(lines, "\n", newline)
	switch {
	case text == "":
		return lines + newline
	case strings.HasSuffix(text, "\n"):
		return text + newline + lines + newline
	}
	return text + newline + newline + lines
}

// withoutLines cuts whole lines and one line break, and for a paragraph the blank line that set it off.
func withoutLines(text string, start, end int, paragraph bool) string {
	trimEnd := func(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }
	trimStart := func(text string) string { return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n") }
	before, after := trimEnd(text[:start]), text[end:]
	if start == 0 {
		if after = trimStart(after); paragraph {
			return trimStart(after)
		}
		return after
	}
	if paragraph && strings.HasSuffix(before, "\n") {
		before = trimEnd(before)
	}
	return before + after
}

// findLines locates whole lines in text, or gives -1.
func findLines(text, lines string) (start, end int) {
	for _, newline := range []string{"\n", "\r\n"} {
		lines := strings.ReplaceAll(lines, "\n", newline)
		if start = strings.Index("\n"+text+newline, "\n"+lines+newline); start >= 0 {
			return start, start + len(lines)
		}
	}
	return -1, -1
}
