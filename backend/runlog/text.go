package runlog

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// textLimit is the number of characters that a tool result may hold.
const textLimit = 10_000

func validText(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") }

// wholeRunes drops a character that is cut off at the end.
func wholeRunes(data []byte) []byte {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax+1); i-- {
		if !utf8.RuneStart(data[i]) {
			continue
		}
		if !utf8.FullRune(data[i:]) {
			return data[:i]
		}
		break
	}
	return data
}

// fromWholeRune drops a character that is cut off at the start.
func fromWholeRune(data []byte) []byte {
	for n := 1; n < utf8.UTFMax && len(data) > 0 && !utf8.RuneStart(data[0]); n++ {
		data = data[1:]
	}
	return data
}

func isPlain(data []byte) bool {
	return bytes.IndexByte(data, ansi.ESC) < 0 && bytes.IndexByte(data, '\r') < 0 && utf8.Valid(data)
}

// plainLine is a line as a terminal leaves it: no colours, and only the last state of a progress bar.
func plainLine(line []byte) []byte {
	if isPlain(line) {
		return line
	}
	for {
		cut := bytes.LastIndexByte(line, '\r')
		text := ansi.Strip(validText(line[cut+1:]))
		if cut < 0 || strings.TrimSpace(text) != "" {
			return bytes.ToValidUTF8([]byte(text), nil)
		}
		line = line[:cut]
	}
}

// plainText goes line by line, so that a broken escape sequence cannot swallow the rest.
func plainText(data []byte) string {
	if isPlain(data) {
		return string(data)
	}
	var text strings.Builder
	for line := range bytes.Lines(data) {
		line, ended := bytes.CutSuffix(line, []byte{'\n'})
		text.Write(plainLine(line))
		if ended {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func length(text string) int { return utf8.RuneCountInString(text) }

func firstRunes(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

func lastRunes(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// around shortens text to about n characters near the byte at.
func around(text string, at, n int) string {
	if length(text) <= n {
		return text
	}
	for at = min(at, len(text)-1); !utf8.RuneStart(text[at]); {
		at--
	}
	before := lastRunes(text[:at], n/4)
	after := firstRunes(text[at:], n-length(before))
	if len(before) < at {
		before = "…" + before
	}
	if at+len(after) < len(text) {
		after += "…"
	}
	return before + after
}
