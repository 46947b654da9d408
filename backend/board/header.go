package board

import (
	"slices"
	"strings"
)

// header is a block of "key: value" entries, with the place of each in the text.
type header struct {
	text   string
	yaml   bool
	fields []field
	// start and end span the block. A new entry goes at its end.
	start, end int
	// parsed is set where the YAML was too rich to be read line by line.
	parsed map[string][]string
}

// field spans an entry's lines. Its value starts after the colon.
type field struct {
	key               string
	start, value, end int
}

// lineAt gives the line that starts at an offset, without its end, and where the next starts.
func lineAt(text string, at int) (line string, next int) {
	line, next = text[at:], len(text)
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line, next = line[:i], at+i+1
	}
	return strings.TrimSuffix(line, "\r"), next
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\r") == "---" }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

type frontState int

const (
	frontMissing frontState = iota
	frontClosed
	frontUnclosed
)

// splitFront finds the front matter, and where the text after it starts.
func splitFront(text string, yaml bool) (h header, rest int, state frontState) {
	line, start := lineAt(text, 0)
	line = strings.TrimPrefix(line, "\ufeff")
	for isBlank(line) && start < len(text) {
		line, start = lineAt(text, start)
	}
	if !isFence(line) {
		return header{text: text, yaml: yaml}, 0, frontMissing
	}
	for at := start; at < len(text); {
		line, next := lineAt(text, at)
		if isFence(line) {
			return scanFields(text, start, at, yaml), next, frontClosed
		}
		at = next
	}
	return scanFields(text, start, len(text), yaml), 0, frontUnclosed
}

func scanFields(text string, at, end int, yaml bool) header {
	h := header{text: text, yaml: yaml, start: at, end: end, fields: make([]field, 0, 12)}
	continues := false
	for at < end {
		line, next := lineAt(text, at)
		trimmed := strings.TrimLeft(line, " \t")
		colon := strings.IndexByte(line, ':')
		indented := yaml && trimmed != line
		switch {
		case trimmed == "":
		case trimmed[0] == '#' && (!indented || !continues || !h.isBlock(h.fields[len(h.fields)-1])):
		case indented || strings.HasPrefix(trimmed, "- ") || yaml && line[0] == ']':
			if continues {
				h.fields[len(h.fields)-1].end = next
			}
		case colon > 0:
			key := strings.TrimSpace(line[:colon])
			if yaml {
				key = strings.Trim(key, `"'`)
			} else {
				key = strings.ToLower(key)
			}
			h.fields, continues = append(h.fields, field{key, at, at + colon + 1, next}), true
		default:
			continues = false
		}
		at = next
	}
	return h
}

// isBlock reports a YAML value in which # starts no comment.
func (h header) isBlock(f field) bool {
	value := strings.TrimLeft(h.text[f.value:f.end], " ")
	return value != "" && (value[0] == '>' || value[0] == '|')
}

func (h header) isIndented(f field) bool { return h.text[f.start] == ' ' || h.text[f.start] == '\t' }

// find gives the first entry of a key. One that is indented counts only if there is no other.
func (h header) find(key string) (found field, ok bool) {
	for _, f := range h.fields {
		if f.key == key && !h.isIndented(f) {
			return f, true
		} else if f.key == key && !ok {
			found, ok = f, true
		}
	}
	return found, ok
}

// value is empty for a key that is missing or null.
func (h header) value(key string) string {
	if h.yaml {
		return strings.Join(h.list(key), ", ")
	}
	f, ok := h.find(key)
	if !ok {
		return ""
	}
	line, _ := lineAt(h.text, f.value)
	if line = strings.TrimSpace(line); line != "null" {
		return line
	}
	return ""
}

func (h header) list(key string) []string {
	if h.parsed != nil {
		return h.parsed[key]
	}
	f, ok := h.find(key)
	if !ok {
		return nil
	}
	if h.yaml {
		return readYAMLValue(h.text[f.value:f.end])
	}
	value := h.value(key)
	if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
		value = value[1 : len(value)-1]
	}
	_, below := lineAt(h.text, f.value)
	for line := range strings.Lines(h.text[below:f.end]) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			value += "," + item
		}
	}
	return splitList(value)
}

// splitList cleans a list of names that commas separate.
func splitList(lists ...string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if item = oneLine(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// set gives the text with a key's value replaced. Value is all that follows the
// colon; an empty one removes the key.
func (h header) set(key, value string) string {
	eol := newline(h.text)
	value = strings.ReplaceAll(value, "\n", eol)
	first, ok := h.find(key)
	if !ok {
		before := h.text[:h.end]
		if value == "" {
			return h.text
		} else if before != "" && !strings.HasSuffix(before, "\n") {
			before += eol
		}
		return before + key + ":" + value + eol + h.text[h.end:]
	}
	text := h.text
	for _, f := range slices.Backward(h.fields) {
		switch {
		case f.key != key || f != first && h.isIndented(f):
		case value == "":
			text = text[:f.start] + h.comments(f) + text[f.end:]
		default:
			text = text[:f.value] + h.replacement(f, value, eol) + text[f.end:]
		}
	}
	return text
}

// replacement keeps the spacing, line end and comments of the entry it replaces.
func (h header) replacement(f field, value, eol string) string {
	old, next := lineAt(h.text, f.value)
	tail := h.text[f.value+len(old) : next]
	if h.yaml {
		tail = trailingComment(old) + tail
	}
	first, rest, several := strings.Cut(value, eol)
	if space := old[:len(old)-len(strings.TrimLeft(old, " "))]; space != "" && space != old && first != "" {
		first = space + strings.TrimLeft(first, " ")
	}
	if several {
		rest += eol
	}
	return first + tail + h.comments(f) + rest
}

func (h header) comments(f field) (kept string) {
	if h.yaml && h.isBlock(f) {
		return ""
	}
	_, below := lineAt(h.text, f.value)
	for line := range strings.Lines(h.text[below:f.end]) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			kept += line
		}
	}
	return kept
}

func newline(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
