package jsonfile

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// The parser recurses and builds a tree, so a file within MaxSize could still exhaust it.
const (
	maxDepth  = 200
	maxValues = 2_000_000
)

// SyntaxError says where and why a document does not parse.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// source is one version of a document's text with its tree. It never changes.
type source struct {
	text     string
	root     *hujson.Value
	newlines func() []int
}

func parse(text string) (*source, error) {
	s := &source{text: text, newlines: sync.OnceValue(func() (offsets []int) {
		for i := range len(text) {
			if text[i] == '\n' {
				offsets = append(offsets, i)
			}
		}
		return offsets
	})}
	input, empty, err := s.screen()
	if err != nil || empty {
		return s, err
	}
	root, err := hujson.Parse(input)
	if err != nil {
		return nil, s.explain(err)
	}
	s.root = &root
	return s, nil
}

func (s *source) lineAt(offset int) int { return 1 + sort.SearchInts(s.newlines(), offset) }

// screen applies the limits and gives the parser's input. That has the text's
// offsets, but plain comments and a last newline: the parser insists on both.
func (s *source) screen() (input []byte, empty bool, err error) {
	text := s.text
	input = append(append(make([]byte, 0, len(text)+1), text...), '\n')
	empty = true
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		if end := commentEnd(text, i); end > i {
			for ; i < end; i++ {
				if input[i] >= utf8.RuneSelf {
					input[i] = '?'
				}
			}
			i--
			continue
		}
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
			values++
		case ']', '}':
			depth--
		case ',':
			values++
		case '/':
			if strings.HasPrefix(text[i:], "/*") {
				return nil, false, &SyntaxError{s.lineAt(i), "This comment is never closed. Add */."}
			}
		}
		empty = false
		if depth > maxDepth {
			return nil, false, &SyntaxError{s.lineAt(i), fmt.Sprintf("Values are nested deeper than the limit of %d.", maxDepth)}
		}
		if values > maxValues {
			return nil, false, &SyntaxError{s.lineAt(i), fmt.Sprintf("The file has more than the limit of %d values.", maxValues)}
		}
	}
	return input, empty, nil
}

// commentEnd gives the end of the comment that starts at i, or i. A line comment ends before its line end.
func commentEnd(text string, i int) int {
	if text[i] != '/' {
		return i
	}
	if strings.HasPrefix(text[i:], "//") {
		line, _, _ := strings.Cut(text[i:], "\n")
		return i + len(strings.TrimSuffix(line, "\r"))
	}
	if strings.HasPrefix(text[i:], "/*") {
		if length := strings.Index(text[i+2:], "*/"); length >= 0 {
			return i + length + len("/**/")
		}
	}
	return i
}

// explain turns the parser's error into a sentence. It quotes no literal, which might be a secret.
func (s *source) explain(err error) *SyntaxError {
	line, column := 1, 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	line = min(line, s.lineAt(len(strings.TrimRight(s.text, whitespace))))
	cause := errors.Unwrap(err).Error()
	rest := s.text
	if line > 1 {
		rest = rest[s.newlines()[line-2]+1:]
	}
	switch {
	case strings.HasPrefix(rest, "<<<<<<<"):
		return &SyntaxError{line, "The file has an unresolved merge conflict. Resolve it."}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &SyntaxError{line, "Not valid JSON: the file ends too early. Look for a missing bracket or quote."}
	case strings.HasPrefix(cause, `invalid literal: "`):
		cause = `a string has a line break, a tab or a lone backslash (write \n, \t or \\), or lacks its closing quote`
	case strings.HasPrefix(cause, "invalid literal"):
		cause = "text needs double quotes, unless it is a number, true, false or null"
	case strings.HasPrefix(cause, `invalid character '\x00'`):
		cause = "the file has NUL bytes; save it as UTF-8"
	}
	return &SyntaxError{line, fmt.Sprintf("Not valid JSON at column %d: %s.", column, cause)}
}
