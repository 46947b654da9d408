package connect

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/secrets"
)

var quoted = lazyregexp.New(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`)

// diff shows the edits, with the file's tokens masked.
func (d *draft) diff(name string) string {
	after := d.text
	if d.removed() {
		after = ""
	}
	diff := udiff.Unified(name, name, d.file.Text, after)
	var tokens []string
	if d.format != nil {
		before, _ := d.format.decode(d.file.Text)
		tokens = tokensIn("", before, false)
	}
	tokens = append(tokens, tokensInText(diff)...)
	masker := secrets.NewMasker()
	for _, token := range tokens {
		masker.Add(token)
	}
	// The masker passes over weak values, and knows only the usual escapes.
	return masker.String(quoted.ReplaceAllStringFunc(diff, func(literal string) string {
		value := literal[1 : len(literal)-1]
		_ = api.Unmarshal([]byte(literal), &value) // A TOML literal has no escapes.
		if slices.Contains(tokens, value) {
			return literal[:1] + secrets.Mask + literal[:1]
		}
		for _, token := range tokens {
			if len(token) > 3 && secrets.Weak(token) {
				// It is masked only where a value stands, since the same word may be a name elsewhere.
				literal = strings.NewReplacer(":"+token+"@", ":"+secrets.Mask+"@", "="+token, "="+secrets.Mask, " "+token, " "+secrets.Mask).Replace(literal)
			}
		}
		return literal
	}))
}
