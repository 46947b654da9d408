package actions

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

var (
	cardNames   = []string{"card.id", "card.title", "card.path"}
	braced      = lazyregexp.New(`\{[\pL\pN_.-]+\}`)
	needsNoCare = lazyregexp.New(`^[\w./:@%+,=-]+$`)
)

// names are the placeholders that an action may use, with their kinds.
type names map[string]api.InputKind

func namesOf(a api.Action) names {
	known := names{}
	for _, name := range cardNames {
		known[name] = api.InputText
	}
	for _, input := range a.Inputs {
		known[input.Name] = input.Kind
	}
	return known
}

// placeholder is a {name} in a text.
type placeholder struct {
	name       string
	start, end int
}

// find lists the placeholders in text. ${name} is the shell's.
func (n names) find(text string) (found []placeholder) {
	for _, at := range braced.FindAllStringIndex(text, -1) {
		name := text[at[0]+1 : at[1]-1]
		if _, known := n[name]; known && !strings.HasSuffix(text[:at[0]], "$") {
			found = append(found, placeholder{name, at[0], at[1]})
		}
	}
	return found
}

func (n names) split(text string) (w word) {
	from := 0
	for _, p := range n.find(text) {
		w = append(w.withText(text[from:p.start]), piece{name: p.name})
		from = p.end
	}
	return w.withText(text[from:])
}

// word is one argument, without its quotes.
type word []piece

// piece is literal text, a placeholder, or something that the shell expands.
type piece struct {
	text    string
	name    string
	dynamic bool
}

// unknown stands in a word's outline for a piece that is not literal. No command holds it.
const unknown = "\x00"

func (w word) withText(text string) word {
	if text == "" {
		return w
	}
	return append(w, piece{text: text})
}

// outline is the word's text as far as it is known before the run.
func (w word) outline() string {
	var text strings.Builder
	for _, p := range w {
		text.WriteString(p.text)
		if p.text == "" {
			text.WriteString(unknown)
		}
	}
	return text.String()
}

func (w word) names() (names []string) {
	for _, p := range w {
		if p.name != "" {
			names = append(names, p.name)
		}
	}
	return names
}

func (w word) fill(values map[string]string) string {
	var text strings.Builder
	for _, p := range w {
		text.WriteString(p.text)
		if p.name != "" {
			text.WriteString(values[p.name])
		}
	}
	return text.String()
}

// startsOption names the placeholder whose value could make an argument start with "-".
func (w word) startsOption(values map[string]string) string {
	atStart, emptied := true, ""
	for _, p := range w {
		switch {
		case p.dynamic:
			// An expansion may be empty, or end in a space that starts a new argument.
			atStart = true
		case p.name == "":
			if atStart && emptied != "" && p.text[0] == '-' {
				return emptied
			}
			atStart = false
		case atStart && strings.HasPrefix(values[p.name], "-"):
			return p.name
		case values[p.name] != "":
			atStart = false
		case atStart:
			emptied = p.name
		}
	}
	return ""
}

// quote makes text one literal word of bash.
func quote(text string) string {
	if needsNoCare.MatchString(text) {
		return text
	}
	return singleQuoted(text)
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func quoteAll(argv []string) string {
	words := slices.Clone(argv)
	for i, argument := range argv {
		words[i] = quote(argument)
	}
	if strings.Contains(argv[0], "=") || syntax.IsKeyword(argv[0]) || argv[0] == "elif" {
		words[0] = singleQuoted(argv[0])
	}
	return strings.Join(words, " ")
}
