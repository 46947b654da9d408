package secrets

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Mask stands in for a secret.
const Mask = "[secret]"

// Masker hides known values in text. It is safe for concurrent use, and a value
// that is added takes effect in writers that are already open.
type Masker struct {
	// values are all the spellings to look for. The list is replaced, never changed, so readers need no lock.
	values atomic.Pointer[[][]byte]
	source atomic.Pointer[func()]

	changing sync.Mutex
	// forms holds the spellings of each value. An exempt value has none.
	// It is a pointer because Masker was released as a comparable type, which a map field would end.
	forms *map[string][][]byte
}

// NewMasker knows no values yet.
func NewMasker() *Masker {
	m := &Masker{forms: &map[string][][]byte{}}
	m.values.Store(new([][]byte))
	return m
}

// Add hides a value from now on, unless it is Weak or exempt. It is also hidden
// as JSON and URLs spell it, with colour codes inside it, and line by line.
func (m *Masker) Add(value string) {
	if value = strings.TrimSpace(value); Weak(value) {
		return
	}
	m.changing.Lock()
	defer m.changing.Unlock()
	if _, known := (*m.forms)[value]; known {
		return
	}
	(*m.forms)[value] = spellings(value)
	m.values.Store(new(slices.Concat(*m.values.Load(), (*m.forms)[value])))
}

// Exempt keeps a value readable, whether it was added before or is added later.
// It is for values that are public, such as the choices that a prompt offers.
func (m *Masker) Exempt(value string) {
	m.changing.Lock()
	defer m.changing.Unlock()
	value = strings.TrimSpace(value)
	wasHidden := (*m.forms)[value] != nil
	(*m.forms)[value] = nil
	if wasHidden {
		m.values.Store(new(slices.Concat(slices.Collect(maps.Values(*m.forms))...)))
	}
}

// SetSource names the function that CatchUp calls. It should add the values
// that could not be read so far, and return at once when there are none.
func (m *Masker) SetSource(addMissing func()) { m.source.Store(&addMissing) }

// CatchUp learns the values that have become readable, as when the keychain
// starts after the app. Call it before masking text that will be stored. It may
// wait a few seconds for the keychain, but never opens an unlock dialog.
func (m *Masker) CatchUp() {
	if addMissing := m.source.Load(); addMissing != nil {
		(*addMissing)()
	}
}

// String returns s with every known value masked.
func (m *Masker) String(s string) string {
	values := *m.values.Load()
	if len(values) == 0 {
		return s
	}
	text := []byte(s)
	spans := find(text, values)
	if spans == nil {
		return s
	}
	return string(replace(text, spans))
}
