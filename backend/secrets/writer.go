package secrets

import (
	"bytes"
	"io"
)

// maxHeldBytes keeps a program that prints nothing but escape sequences from filling the memory.
const maxHeldBytes = 4 * MaxValueBytes

// Writer masks what passes to w, even a value that arrives in pieces. It holds
// back only an ending that could begin a value; Close writes that, and leaves w open.
func (m *Masker) Writer(w io.Writer) io.WriteCloser { return &maskingWriter{masker: m, out: w} }

type maskingWriter struct {
	masker *Masker
	out    io.Writer
	held   []byte
	// covered counts the held bytes that belong to a mask already written.
	covered int
}

func (w *maskingWriter) Write(chunk []byte) (int, error) {
	values := *w.masker.values.Load()
	text := chunk
	if len(w.held) > 0 {
		text = append(w.held, chunk...)
	}
	if err := w.emit(text, settledLength(text, values), values); err != nil {
		return 0, err
	}
	return len(chunk), nil
}

func (w *maskingWriter) Close() error {
	return w.emit(w.held, len(w.held), *w.masker.values.Load())
}

// emit writes the masked form of text[:cut] and holds the rest.
func (w *maskingWriter) emit(text []byte, cut int, values [][]byte) error {
	ready, reach := replaceUpTo(text, find(text, values), w.covered, cut)
	w.held, w.covered = bytes.Clone(text[cut:]), max(reach-cut, 0)
	if len(ready) == 0 {
		return nil
	}
	_, err := w.out.Write(ready)
	return err
}

// settledLength measures the beginning of text that nothing written later can
// make part of a value. It never ends inside an escape sequence.
func settledLength(text []byte, values [][]byte) int {
	if len(values) == 0 {
		return len(text)
	}
	cut := len(text) - possibleStart(text, values)
	sequences := escapes(text)
	if sequences == nil {
		return cut
	}
	visible := withoutEscapes(text, sequences)
	if open := possibleStart(visible.text, values); open > 0 {
		if start := visible.source(len(visible.text) - open); len(text)-start <= maxHeldBytes {
			cut = min(cut, start)
		}
	}
	for _, found := range sequences {
		if found.start < cut && (cut < found.end || found.unfinished) {
			return found.start
		}
	}
	return cut
}
