package policy

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// word is a shell word as far as it can be known before the line runs.
type word struct {
	// text has its quotes removed; the dynamic parts stand as they were written.
	text    string
	dynamic bool
	// Whatever a dynamic word becomes begins with head and ends with tail.
	head, tail string
	// rooted is set when it begins with a folder such as ~, and so is no option.
	rooted bool
}

// anyWords stands for arguments that come from elsewhere, as those of xargs do.
var anyWords = word{text: "…", dynamic: true}

func (w word) couldBe(token string) bool {
	if !w.dynamic {
		return w.text == token
	}
	if w.rooted && strings.HasPrefix(token, "-") {
		return false
	}
	// An option can carry a value, or more letters, in the same word, so the tail says nothing about it.
	if isOption(token) && isOption(w.head) {
		joinsLetters := len(token) == 2 && !strings.HasPrefix(w.head, "--")
		return joinsLetters || strings.HasPrefix(token, w.head) || spellsOption(w.head, token)
	}
	return strings.HasPrefix(token, w.head) && strings.HasSuffix(token, w.tail)
}

func literals(argv []string) []word {
	words := make([]word, len(argv))
	for i, arg := range argv {
		words[i].text = arg
	}
	return words
}

func texts(words []word) []string {
	argv := make([]string, len(words))
	for i, w := range words {
		argv[i] = w.text
	}
	return argv
}

func isDynamic(w word) bool { return w.dynamic }

// readArgument reads a word in a place where globs and braces expand.
func readArgument(w *syntax.Word) word { return readWord(w, true) }

// readValue reads an assignment's value or a here-string, where they do not.
func readValue(w *syntax.Word) word { return readWord(w, false) }

func readWord(w *syntax.Word, patterns bool) word {
	if w == nil {
		return word{}
	}
	if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~`) {
		return word{text: lit.Value}
	}
	r := wordReader{patterns: patterns, bracket: -1}
	for i, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok && i == 0 && strings.HasPrefix(lit.Value, "~") {
			user, _, _ := strings.Cut(lit.Value, "/")
			r.rooted = true
			r.vary(0, len(user))
		}
		r.part(part, false)
	}
	result := word{text: string(r.text), dynamic: r.dynamic, rooted: r.rooted && !r.splits}
	if r.dynamic && !r.splits {
		result.head, result.tail = result.text[:r.from], result.text[min(r.to, len(r.text)):]
	}
	return result
}

type wordReader struct {
	patterns bool
	text     []byte
	// from and to enclose all that is dynamic in text; splits is set when that can become several words.
	from, to                int
	dynamic, splits, rooted bool
	bracket                 int
	braces                  []openBrace
}

type openBrace struct {
	at      int
	expands bool
}

func (r *wordReader) vary(from, to int) {
	if !r.dynamic {
		r.from, r.dynamic = from, true
	}
	r.from, r.to = min(r.from, from), max(r.to, to)
}

func (r *wordReader) expansion(text string) {
	r.vary(len(r.text), len(r.text)+len(text))
	r.text = append(r.text, text...)
}

func (r *wordReader) part(part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		r.literal(part.Value, quoted)
	case *syntax.SglQuoted:
		text := part.Value
		if part.Dollar {
			// With no arguments, Format only decodes escapes, which cannot fail.
			text, _, _ = expand.Format(&expand.Config{}, text, nil)
			text, _, _ = strings.Cut(text, "\x00")
		}
		r.text = append(r.text, text...)
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			if text, ok := heredocText(inner); ok {
				r.text = append(r.text, text...)
			} else {
				r.part(inner, true)
			}
		}
	case *syntax.ParamExp:
		if !isKnownParameter(part) {
			r.splits = r.splits || !quoted || !isSimple(part) || part.Exp != nil || !syntax.ValidName(part.Param.Value)
			r.expansion("${…}")
			return
		}
		r.rooted = r.rooted || len(r.text) == 0 && part.Param.Value != "?"
		r.expansion("$" + part.Param.Value)
	default:
		r.splits = r.splits || !quoted
		r.expansion("$(…)")
	}
}

func (r *wordReader) literal(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || isQuotedEscape(text[i+1])) {
			i++
		} else if !quoted && r.patterns {
			r.notePattern(text[i:])
		}
		r.text = append(r.text, text[i])
	}
}

// notePattern looks at the unquoted character that begins rest.
func (r *wordReader) notePattern(rest string) {
	at, top := len(r.text), len(r.braces)-1
	switch c := rest[0]; {
	case c == '*' || c == '?':
		r.vary(at, at+1)
	case c == '[' && r.bracket < 0:
		r.bracket = at
	case c == ']' && r.bracket >= 0:
		r.vary(r.bracket, at+1)
	case c == '{':
		r.braces = append(r.braces, openBrace{at: at})
	case top >= 0 && (c == ',' || strings.HasPrefix(rest, "..")):
		r.braces[top].expands = true
	case top >= 0 && c == '}':
		if r.braces[top].expands {
			r.vary(r.braces[top].at, at+1)
		}
		r.braces = r.braces[:top]
	}
}

// isKnownParameter accepts $?, $PWD and $HOME, with braces or without, and with no operator.
func isKnownParameter(p *syntax.ParamExp) bool {
	return isSimple(p) && p.Exp == nil && (p.Param.Value == "?" || p.Param.Value == "PWD" || p.Param.Value == "HOME")
}

// isSimple reports whether p names its variable outright, and neither indexes, slices nor rewrites it.
func isSimple(p *syntax.ParamExp) bool {
	return p.Param != nil && !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Names == 0
}
