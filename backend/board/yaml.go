package board

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"runboard/backend/internal/lazyregexp"
)

// decode prepares a YAML header for reading, and says what is wrong with it, if
// anything. A broken one is still read, entry by entry.
//
// The forms that Backlog.md writes are read without the YAML library, which
// takes many times as long as reading the file.
func (h *header) decode() (fault string) {
	if h.isSimple() {
		return ""
	}
	var entries map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(quoteHandles(h.text[h.start:h.end])), &entries); err != nil {
		return "Its YAML is not valid (" + oneLine(strings.TrimPrefix(err.Error(), "yaml: ")) + "), so Backlog.md may skip it."
	}
	h.parsed = make(map[string][]string, len(entries))
	for key, node := range entries {
		h.parsed[key] = scalars(&node)
	}
	return ""
}

func (h header) isSimple() bool {
	at := h.start
	for i, f := range h.fields {
		if f.start != at || i > 64 || len(f.key) > 64 || h.text[f.start:f.value-1] != f.key ||
			strings.Trim(f.key, "abcdefghijklmnopqrstuvwxyz_") != "" || f.key == "null" || f.key == "" ||
			slices.ContainsFunc(h.fields[:i], func(other field) bool { return other.key == f.key }) {
			return false
		}
		if _, ok := simpleValue(h.text[f.value:f.end]); !ok {
			return false
		}
		at = f.end
	}
	return at == h.end
}

// simpleValue reads what follows a colon, if it is a scalar, a folded scalar or a block list.
func simpleValue(text string) (items []string, ok bool) {
	first, at := lineAt(text, 0)
	if at == len(text) && first != " >-" && first != "" {
		if first == " []" {
			return nil, true
		}
		value, ok := simpleScalar(first[1:])
		if value == "" {
			return nil, ok && first[0] == ' '
		}
		return []string{value}, ok && first[0] == ' '
	}
	for at < len(text) {
		var line string
		line, at = lineAt(text, at)
		if item, isItem := strings.CutPrefix(line, "  - "); first == "" && isItem {
			if line, ok = simpleScalar(item); !ok || line == "" {
				return nil, false
			}
		} else if line, ok = strings.CutPrefix(line, "  "); !ok || first != " >-" || !isTidy(line) {
			return nil, false
		}
		items = append(items, line)
	}
	if first != "" && items != nil {
		items = []string{strings.Join(items, " ")}
	}
	return items, true
}

func simpleScalar(text string) (value string, ok bool) {
	switch {
	case !isTidy(text):
		return "", false
	case text[0] == '\'':
		inner, closed := strings.CutSuffix(text[1:], "'")
		return strings.ReplaceAll(inner, "''", "'"), closed && !strings.Contains(strings.ReplaceAll(inner, "''", ""), "'")
	case text[0] == '"':
		inner, closed := strings.CutSuffix(text[1:], `"`)
		return inner, closed && !strings.ContainsAny(inner, `"\`)
	}
	return text, !strings.ContainsRune("-?:,[]{}#&*!|>%@`~", rune(text[0])) && !strings.EqualFold(text, "null") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.HasSuffix(text, ":")
}

// isTidy reports text that is printable and has no space at its ends.
func isTidy(text string) bool {
	return text != "" && text[0] != ' ' && text[len(text)-1] != ' ' &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// readYAMLValue reads one entry by itself. What YAML refuses is taken as it is written.
func readYAMLValue(text string) []string {
	if items, ok := simpleValue(text); ok {
		return items
	}
	var entry map[string]yaml.Node
	if yaml.Unmarshal([]byte(quoteHandles("key:"+text)), &entry) == nil {
		node := entry["key"]
		return scalars(&node)
	}
	return []string{oneLine(text)}
}

func scalars(node *yaml.Node) (items []string) {
	nodes := []*yaml.Node{resolved(node)}
	if nodes[0].Kind == yaml.SequenceNode {
		nodes = nodes[0].Content
	}
	for _, item := range nodes {
		if item = resolved(item); item.Kind == yaml.ScalarNode && item.Tag != "!!null" && item.Value != "" {
			items = append(items, item.Value)
		}
	}
	return items
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

var (
	bareHandle   = lazyregexp.New(`(?m)^([\w-]+: +| *- +)(@[^\s'#][^\r\n'#]*?)( +#.*| *\r?)$`)
	flowList     = lazyregexp.New(`(?m)^[\w-]+: +\[.*@.*\]`)
	handleInFlow = lazyregexp.New(`([\[,] *)(@[^,\]'"]*[^,\]'" ])`)
)

// quoteHandles mends @name, which YAML forbids and Backlog.md accepts.
func quoteHandles(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	text = flowList.ReplaceAllStringFunc(text, func(line string) string { return handleInFlow.ReplaceAllString(line, "$1'$2'") })
	return bareHandle.ReplaceAllString(text, "$1'$2'$3")
}

var (
	plainScalar = lazyregexp.New(`^\pL[\pL\pN _./()-]*$`)
	yamlWord    = lazyregexp.New(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
	commentAt   = lazyregexp.New(`^(?: *(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"|\[.*\])| *[^'"\[ #].*?|)([ \t]+#.*)$`)
)

// quoteYAML writes one line of text so that it reads back as that text.
func quoteYAML(text string) string {
	if plainScalar.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func yamlList(items []string) string {
	if len(items) == 0 {
		return " []"
	}
	var list strings.Builder
	for _, item := range items {
		list.WriteString("\n  - " + quoteYAML(item))
	}
	return list.String()
}

func trailingComment(value string) string {
	if match := commentAt.FindStringSubmatch(value); match != nil {
		return match[1]
	}
	return ""
}

// oneLine makes text safe as a value: no line break or control character survives.
func oneLine(text string) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return r == ' ' || unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) || r == 0xfeff || r == 0xfffe || r == 0xffff
	}), " "))
}
