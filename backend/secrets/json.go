package secrets

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON masks the strings and numbers of a document, however they are escaped,
// and leaves it valid. One that holds no secret comes back untouched.
func (m *Masker) JSON(document []byte) []byte {
	values := *m.values.Load()
	if len(values) == 0 || !bytes.Contains(document, []byte(`\`)) && find(document, values) == nil {
		return document
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(document), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	var out []byte
	done := 0
	for {
		if kind := decoder.PeekKind(); kind != '"' && kind != '0' {
			if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return []byte(m.String(string(document)))
			}
			continue
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return []byte(m.String(string(document)))
		}
		text := []byte(raw)
		if raw.Kind() == '"' {
			text, _ = jsontext.AppendUnquote(nil, raw) // Invalid UTF-8 is replaced.
		}
		if spans := find(text, values); spans != nil {
			end := int(decoder.InputOffset())
			out, _ = jsontext.AppendQuote(append(out, document[done:end-len(raw)]...), replace(text, spans))
			done = end
		}
	}
	if done == 0 {
		return document
	}
	return append(out, document[done:]...)
}
