package suite

import (
	"slices"
	"strings"
)

// source is a file's text, with a copy in which patterns can be looked for.
type source struct {
	path, text string
	// code has the same length as text. Its comments and the insides of its strings are spaces, line breaks in strings too.
	code   string
	breaks []int
}

func newSource(path, text string, language *language) *source {
	code := []byte(text)
	for _, found := range language.notCode.FindAllStringSubmatchIndex(text, -1) {
		from, to, isComment := found[0], found[1], found[2] >= 0
		if !isComment {
			from, to = from+1, to-1
		}
		for i := from; i < to; i++ {
			if !isComment || code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	s := &source{path: path, text: text, code: string(code)}
	for i := range len(text) {
		if text[i] == '\n' {
			s.breaks = append(s.breaks, i)
		}
	}
	return s
}

func (s *source) lineNumber(at int) int {
	before, _ := slices.BinarySearch(s.breaks, at)
	return before + 1
}

// lineAt gives the offsets of the line of code that holds an offset, without its line break.
func (s *source) lineAt(at int) (start, end int) {
	start = strings.LastIndexByte(s.code[:at], '\n') + 1
	if length := strings.IndexByte(s.code[at:], '\n'); length >= 0 {
		return start, at + length
	}
	return start, len(s.code)
}

func (s *source) indentAt(at int) int {
	start, end := s.lineAt(at)
	return indentOf(s.code[start:end])
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// endOf gives where the statement ends that begins on the line of an offset. That is after the
// lines that are indented further, and those that only open or close it.
func (s *source) endOf(at int) int {
	_, end := s.lineAt(at)
	indent, next := s.indentAt(at), end
	for next < len(s.code) {
		start, lineEnd := s.lineAt(next + 1)
		line := s.code[start:lineEnd]
		content := strings.TrimSpace(line)
		next = lineEnd
		switch {
		case content == "":
		case indentOf(line) > indent, indentOf(line) == indent && (content == "end" || strings.ContainsRune("{})]", rune(content[0]))):
			end = lineEnd
		default:
			return end
		}
	}
	return end
}

// startOf gives where the annotations begin that stand above the line of an offset, or else where that line does.
func (s *source) startOf(at int) int {
	start, _ := s.lineAt(at)
	indent := s.indentAt(at)
	for above := start; above > 0; {
		from, to := s.lineAt(above - 1)
		line := s.code[from:to]
		content := strings.TrimSpace(line)
		above = from
		switch {
		case content == "" || indentOf(line) > indent || content == ")" || content == ")]":
		case indentOf(line) == indent && (content[0] == '@' || content[0] == '[' || strings.HasPrefix(content, "#[")):
			start = from
		default:
			return start
		}
	}
	return start
}

// declare makes the block whose name is between two offsets.
func (s *source) declare(from, to int, isGroup bool) *block {
	b := &block{
		Test:  Test{Path: s.path, Line: s.lineNumber(from), Name: strings.Trim(s.text[from:to], "\"'` \t\r\n")},
		start: s.startOf(from), end: max(s.endOf(from), to), isGroup: isGroup,
	}
	// The rest of the first line is much the same in all tests.
	b.body = s.text[to:b.end]
	if _, below, found := strings.Cut(b.body, "\n"); found {
		b.body = below
	}
	return b
}

// isGuarded reports whether the statement at an offset is in a branch, or has a condition on its own line.
func (s *source) isGuarded(at int) bool {
	start, end := s.lineAt(at)
	if condition.MatchString(s.code[start:end]) {
		return true
	}
	for indent := s.indentAt(at); start > 0; {
		start, end = s.lineAt(start - 1)
		if line := s.code[start:end]; indentOf(line) < indent && strings.Trim(line, "{ \t\r") != "" {
			return condition.MatchString(line)
		}
	}
	return false
}

// arguments splits the call whose opening bracket is at an offset. It gives each argument's offsets, and the offset after the call.
func (s *source) arguments(open int) (arguments [][2]int, end int) {
	depth, from := 0, open+1
	add := func(to int) {
		if argument := s.code[from:to]; strings.TrimSpace(argument) != "" {
			arguments = append(arguments, [2]int{to - len(strings.TrimLeft(argument, " \t\r\n")), to})
		}
		from = to + 1
	}
	for i := open; i < len(s.code); i++ {
		switch s.code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 1 {
				add(i)
			}
		}
		if depth == 0 {
			add(i)
			return arguments, i + 1
		}
	}
	add(len(s.code))
	return arguments, len(s.code)
}
