package secrets

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Mask stands in for a secret.
const Mask = "[secret]"

// Shorter values occur in ordinary text, and masking them would only garble it.
const minMaskedBytes = 6

// Masker hides known values in text. It is safe for concurrent use, and a value
// that is added takes effect in writers that are already open.
type Masker struct {
	adding sync.Mutex
	values atomic.Pointer[[][]byte]
}

// NewMasker knows no values yet.
func NewMasker() *Masker {
	m := &Masker{}
	m.values.Store(new([][]byte))
	return m
}

// Add hides a value from now on, also as JSON and URLs spell it.
func (m *Masker) Add(value string) {
	value = strings.TrimSpace(value)
	if len(value) < minMaskedBytes {
		return
	}
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value)}
	for _, escapeHTML := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(value) // a string always encodes
		forms = append(forms, quoted.String()[1:quoted.Len()-2])
	}
	m.adding.Lock()
	defer m.adding.Unlock()
	values := slices.Clone(*m.values.Load())
	for _, form := range forms {
		if !slices.ContainsFunc(values, func(known []byte) bool { return string(known) == form }) {
			values = append(values, []byte(form))
		}
	}
	m.values.Store(&values)
}

// String returns s with every known value masked.
func (m *Masker) String(s string) string {
	values := *m.values.Load()
	if !slices.ContainsFunc(values, func(value []byte) bool { return strings.Contains(s, string(value)) }) {
		return s
	}
	text := []byte(s)
	return string(replace(text, find(text, values)))
}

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
	if err := w.emit(text, len(text)-possibleStart(text, values), values); err != nil {
		return 0, err
	}
	return len(chunk), nil
}

func (w *maskingWriter) Close() error {
	return w.emit(w.held, len(w.held), *w.masker.values.Load())
}

// emit writes the masked form of text[:cut] and holds the rest.
func (w *maskingWriter) emit(text []byte, cut int, values [][]byte) error {
	var ready []byte
	done := w.covered
	for _, found := range find(text, values) {
		if found.start >= cut {
			break
		}
		if found.start >= done {
			ready = append(append(ready, text[done:found.start]...), Mask...)
		}
		done = max(done, found.end)
	}
	if done == 0 {
		ready = text[:cut]
	} else if done < cut {
		ready = append(ready, text[done:cut]...)
	}
	w.held, w.covered = bytes.Clone(text[cut:]), max(done-cut, 0)
	if len(ready) == 0 {
		return nil
	}
	_, err := w.out.Write(ready)
	return err
}

type span struct{ start, end int }

// find lists every occurrence, overlapping ones too, in order.
func find(text []byte, values [][]byte) []span {
	var spans []span
	for _, value := range values {
		for from := 0; ; from++ {
			at := bytes.Index(text[from:], value)
			if at < 0 {
				break
			}
			from += at
			spans = append(spans, span{from, from + len(value)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

func replace(text []byte, spans []span) []byte {
	var out []byte
	done := 0
	for _, found := range spans {
		if found.start >= done {
			out = append(append(out, text[done:found.start]...), Mask...)
		}
		done = max(done, found.end)
	}
	return append(out, text[done:]...)
}

// possibleStart measures the longest ending of text that is an unfinished value.
func possibleStart(text []byte, values [][]byte) int {
	longest := 0
	for _, value := range values {
		for n := min(len(value)-1, len(text)); n > longest; n-- {
			if text[len(text)-n] == value[0] && bytes.HasSuffix(text, value[:n]) {
				longest = n
			}
		}
	}
	return longest
}
