package mcpconfig

import (
	"regexp"
	"slices"
	"strings"

	"runboard/backend/secrets"
)

// ShadowedTokens lists the tokens that are written in entries which another of the same name replaces.
func (c *Config) ShadowedTokens() (values []string) {
	for _, entry := range c.all {
		if winner, _ := c.Find(entry.Name); winner.Origin != entry.Origin {
			values = append(values, Tokens(entry.Spec)...)
		}
	}
	return values
}

// tokenHider gives a function that masks, in the text of a list, the tokens that
// its entries held and the values that are moving. A strong one is masked
// wherever it stands, in comments too. A weak one is masked only in its own
// place, since "postgres" may also be the name of the server.
func tokenHider(entries []Entry, moving []NewSecret) func(text string) string {
	masker := secrets.NewMasker()
	for _, secret := range moving {
		masker.Add(secret.Value)
	}
	var edits []func(string) string
	for _, entry := range entries {
		tokens := Tokens(entry.Spec)
		for _, token := range tokens {
			masker.Add(token)
		}
		if !slices.ContainsFunc(tokens, secrets.Weak) {
			continue
		}
		var redacted []string
		rewrite(Redact(entry.Spec), func(_ place, text string) string {
			redacted = append(redacted, text)
			return text
		})
		rewrite(entry.Spec, func(at place, text string) string {
			if redacted[0] != text {
				edits = append(edits, hideInPlace(at, text, redacted[0]))
			}
			redacted = redacted[1:]
			return text
		})
	}
	return func(text string) string {
		for _, edit := range edits {
			text = edit(text)
		}
		return vendorToken.ReplaceAllLiteralString(masker.String(text), secrets.Mask)
	}
}

var jsonEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// hideInPlace replaces a value in JSON text by its redacted form.
func hideInPlace(at place, value, redacted string) func(string) string {
	value, redacted = jsonEscapes.Replace(value), jsonEscapes.Replace(redacted)
	if redacted != secrets.Mask {
		return strings.NewReplacer(value, redacted).Replace
	}
	// The value is a token as a whole, so only the name before it tells it from the same word elsewhere.
	name := regexp.QuoteMeta(jsonEscapes.Replace(at.name))
	if at.field == fieldClientSecret {
		name = `(?i:client_?secret)`
	}
	pattern, err := regexp.Compile(`("` + name + `"\s*[:,]\s*"?)` + regexp.QuoteMeta(value))
	if err != nil {
		return strings.NewReplacer(value, redacted).Replace
	}
	return func(text string) string { return pattern.ReplaceAllString(text, "${1}"+secrets.Mask) }
}
