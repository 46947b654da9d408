// Package suite finds the tests in source files, and says which of them a change deletes, skips or adds.
//
// It goes by patterns and indentation, and runs nothing. Comments and the insides of strings are never
// taken for code, so a test that is commented out is gone, and one that is quoted was never there.
package suite

import (
	"cmp"
	"slices"
	"strings"
)

// Test is a test, or a group of tests, and where it is declared.
type Test struct {
	Path string
	Line int
	Name string
}

// block is a stretch of a file: a test, a group of tests, or the whole file.
type block struct {
	Test
	// start and end are offsets in the file, and include any annotations.
	start, end int
	// body is the text that identifies a test whose name has changed.
	body    string
	isGroup bool
	parent  *block
	marks   []*mark
}

// mark is something in the code that keeps tests from running, or their failure from counting.
type mark struct {
	at   int
	line int
	text string
	// only is set if it skips all the other tests.
	only bool
	// conditional is set if it may not apply, as with a skip on one system.
	conditional bool
	// ofFile is set for one that holds for its file, although it is no statement.
	ofFile bool
	owner  *block
}

// allMarks gives the marks on a block and on all that enclose it.
func (b *block) allMarks() (marks []*mark) {
	for ; b != nil; b = b.parent {
		marks = append(marks, b.marks...)
	}
	return marks
}

// parse gives the tests of a file, and nothing for a file that no runner would look at.
// Among them are those that only hold subtests, which have isGroup set.
func parse(path, text string) []*block {
	language := languageOf(path)
	if language == nil || text == "" {
		return nil
	}
	s := newSource(path, text, language)
	blocks, marks := language.find(s)
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(a.start, b.start) })
	tests := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return b.isGroup })

	file := &block{Test: Test{Path: path}, end: len(text) + 1, isGroup: true}
	enclosing := func(from *block, at int) *block {
		for at >= from.end {
			from = from.parent
		}
		return from
	}
	last := file
	for _, b := range blocks {
		b.parent = enclosing(last, b.start)
		b.parent.isGroup, last = true, b
	}
	for _, m := range marks {
		m.owner = file
		if next, _ := slices.BinarySearchFunc(blocks, m.at+1, func(b *block, at int) int { return cmp.Compare(b.start, at) }); next > 0 {
			m.owner = enclosing(blocks[next-1], m.at)
		}
		// A skip in a helper function applies only to the tests that call it, which cannot be known from here.
		if m.owner != file || m.ofFile || s.indentAt(m.at) == 0 {
			m.line, m.text = s.lineNumber(m.at), strings.TrimSpace(m.text)
			m.owner.marks = append(m.owner.marks, m)
		}
	}
	return tests
}
