package actions

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/internal/lazyregexp"
)

// quoting is the context in which a placeholder stands.
type quoting int

const (
	// misplaced is every place that was not found to be safe.
	misplaced quoting = iota
	// untouched is not filled: it is in a comment, or escaped as \{name}.
	untouched
	wholeWord
	bare
	inSingleQuotes
	inDoubleQuotes
)

// slot is a placeholder in a shell line.
type slot struct {
	placeholder
	quoting quoting
}

// lineTemplate is a shell line, filled by putting quoted values into its source.
type lineTemplate struct {
	source string
	slots  []slot
	// arguments are the words that the line's programs receive.
	arguments []word
}

var (
	harmlessInQuotes = lazyregexp.New(`^[\w ./:@%+,=#-]+$`)
	openParameter    = lazyregexp.New(`\$[\w\\\n]*$`)
)

func compileLine(source string, known names) (template, error) {
	t := &lineTemplate{source: source}
	for _, p := range known.find(source) {
		t.slots = append(t.slots, slot{placeholder: p})
	}
	// Without placeholders there is nothing to place, and the policy judges the syntax.
	if len(t.slots) == 0 {
		return t, nil
	}
	// The parser takes a carriage return for a space and bash does not, so they could disagree on the quoting.
	if strings.Contains(source, "\r") {
		return nil, invalid("A command with placeholders cannot hold a carriage return. Remove it.")
	}
	if strings.Count(source, "(")+strings.Count(source, "{") > maxBrackets {
		return nil, invalid("A command with placeholders is limited to %d brackets. Move it into a script.", maxBrackets)
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if err != nil {
		return nil, invalid("The command is not valid shell: %v.", err)
	}
	if err := t.place(file); err != nil {
		return nil, err
	}
	for _, s := range t.slots {
		if s.quoting == misplaced {
			return nil, invalid("{%s} stands where the shell would evaluate its value. Use it in a program's arguments, or as NAME={%[1]s} before a program.", s.name)
		}
	}
	return t, nil
}

// maxBrackets bounds the parser's recursion.
const maxBrackets = 1000

func (t *lineTemplate) used() (names []string) {
	for _, s := range t.slots {
		if s.quoting != untouched {
			names = append(names, s.name)
		}
	}
	return names
}

func (t *lineTemplate) fill(values map[string]string) Filled {
	var line strings.Builder
	from := 0
	for _, s := range t.slots {
		if s.quoting != untouched {
			line.WriteString(t.source[from:s.start])
			line.WriteString(t.quoted(s, values[s.name]))
			from = s.end
		}
	}
	line.WriteString(t.source[from:])
	return Filled{Line: line.String(), Ask: askAboutOptions(t.arguments, values)}
}

// quoted writes a value for its slot. All but plain text goes in single quotes, where bash reads nothing.
func (t *lineTemplate) quoted(s slot, value string) string {
	switch s.quoting {
	case wholeWord:
		return quote(value)
	case inSingleQuotes:
		return strings.ReplaceAll(value, "'", `'\''`)
	case inDoubleQuotes:
		text := `"` + singleQuoted(value) + `"`
		if harmlessInQuotes.MatchString(value) && !openParameter.MatchString(t.source[:s.start]) {
			text = value
		}
		if t.escaped(s) {
			// The backslash was literal before the brace, and must stay so before a quote.
			return `\` + text
		}
		return text
	}
	return singleQuoted(value)
}

func (t *lineTemplate) escaped(s slot) bool {
	before := t.source[:s.start]
	return (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1
}
