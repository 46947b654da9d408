package policy

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var errTooDeep = errors.New("the command is nested deeper than the limit of 50 levels")

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

func parse(script string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(&shallowReader{script: script}, "")
	if err == nil {
		parsers.Put(parser)
	}
	return file, err
}

// shallowReader stops a parser that has recursed too far. The parser has no limit of its own, and
// asking the stack spares a second lexer that could disagree with it about quoting.
type shallowReader struct {
	script string
	read   int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	// A level of nesting takes about 30 frames at most, so a line within the limit never comes near.
	const maxFrames = 80 * MaxNesting
	if r.read > 0 && r.read < len(r.script) && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	n, err := strings.NewReader(r.script[r.read:]).Read(p)
	r.read += n
	return n, err
}
