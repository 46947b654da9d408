package secrets

import (
	"bytes"
	"slices"
)

const (
	escapeByte = 0x1b
	// maxEscapeBytes is room for a hyperlink. What runs on for longer counts as text.
	maxEscapeBytes = 4096
)

// sequence is a terminal's escape sequence, as ECMA-48 defines them.
type sequence struct {
	span
	// unfinished is set when the text ends before the sequence does.
	unfinished bool
}

// escapes lists the sequences in a text, in order.
func escapes(text []byte) (sequences []sequence) {
	for from := 0; ; {
		at := bytes.IndexByte(text[from:], escapeByte)
		if at < 0 {
			return sequences
		}
		start := from + at
		length, finished := measureEscape(text[start:min(start+maxEscapeBytes, len(text))])
		if !finished && start+length < len(text) {
			length, finished = 1, true
		}
		from = start + length
		sequences = append(sequences, sequence{span{start, from}, !finished})
	}
}

// measureEscape gives the length of the sequence that text starts with.
func measureEscape(text []byte) (length int, finished bool) {
	if len(text) < 2 {
		return len(text), false
	}
	// A sequence is an introduction, a run of middle bytes, and one final byte.
	from, lastMiddle := 1, byte('/')
	switch text[1] {
	case ']':
		// A title or a hyperlink runs up to a bell, or to the sequence that ends it.
		end := bytes.IndexAny(text[2:], "\a\x1b\n")
		if end < 0 {
			return len(text), false
		}
		if text[2+end] == '\a' {
			end++
		}
		return 2 + end, true
	case '[':
		from, lastMiddle = 2, '?'
	}
	for i := from; i < len(text); i++ {
		if text[i] < ' ' || text[i] > '~' {
			return i, true
		}
		if text[i] > lastMiddle {
			return i + 1, true
		}
	}
	return len(text), false
}

// appendStyles copies the colour codes out of a text.
func appendStyles(out, text []byte) []byte {
	for _, found := range escapes(text) {
		if code := text[found.start:found.end]; bytes.HasPrefix(code, []byte("\x1b[")) && bytes.HasSuffix(code, []byte("m")) {
			out = append(out, code...)
		}
	}
	return out
}

// visibleText is a text without its escape sequences.
type visibleText struct {
	text []byte
	// gaps holds, for each sequence, where it stood in text. shifts holds how many bytes were left out up to its end.
	gaps, shifts []int
}

func withoutEscapes(text []byte, sequences []sequence) visibleText {
	visible := visibleText{text: make([]byte, 0, len(text))}
	done := 0
	for _, found := range sequences {
		visible.text, done = append(visible.text, text[done:found.start]...), found.end
		visible.gaps, visible.shifts = append(visible.gaps, len(visible.text)), append(visible.shifts, done-len(visible.text))
	}
	visible.text = append(visible.text, text[done:]...)
	return visible
}

// source gives the place in the original text of the byte at offset.
func (v visibleText) source(offset int) int {
	before, _ := slices.BinarySearch(v.gaps, offset+1)
	if before == 0 {
		return offset
	}
	return offset + v.shifts[before-1]
}
