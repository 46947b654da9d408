package mcpconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/secrets"
)

var (
	// An option without a value has nothing to hide. "-pHunter2" has.
	loneOption = lazyregexp.New(`^(-[A-Za-z]|--[\w-]*)$`)
	// valueLead is the part of an argument that stays in the file when its value moves.
	valueLead = lazyregexp.New(`^(--?[\w.-]+=)?([A-Z_][A-Z0-9_]*=)?`)
)

// markedValue is a value that goes to the keychain although it was not recognised as a token.
type markedValue struct {
	at   place
	text string
	// standIn is the reference that holds its place until the secret has a name.
	standIn string
}

// markValues lists in the preview what an entry would hold in plain text. It
// takes out the values that the owner marked, and those that hold a known secret.
func (p *Plan) markValues(server string, spec api.ServerSpec) (api.ServerSpec, []markedValue) {
	var marked []markedValue
	scripts := scriptsOf(spec)
	spec = rewrite(spec, func(at place, text string) string {
		if !slices.Contains([]string{fieldArgument, fieldEnv, fieldURL, fieldHeader, fieldClientID}, at.field) {
			return text
		}
		readAs, lead := at, ""
		switch {
		case at.field == fieldArgument && loneOption.MatchString(text):
			return text
		case at.field == fieldArgument && slices.Contains(scripts, text):
			readAs = place{field: fieldScript}
		case strings.HasPrefix(text, "~/"):
			lead = "~/" // The home folder is not expanded in a secret.
		case at.field == fieldArgument:
			lead = valueLead.FindString(text)
			at.name = cmp.Or(strings.TrimSuffix(lead, "="), at.name)
		}
		tokens := findTokens(readAs, text)
		return replaceLiterals(text, len(lead), func(start, end int) string {
			value, shown := text[start:end], redactStretch(text, tokens, start, end)
			isWhole := shown == text[len(lead):]
			if shown == "" || !isWhole && !hasOwnWords(shown) {
				return value
			}
			id := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", server, at, shown)))
			known := p.keychain.Holds != nil && p.keychain.Holds(shown)
			moves := known || slices.Contains(p.marked, id)
			if moves {
				shown = secrets.Mask
			} else if bareVariable.MatchString(value) && sensitive(at.name) {
				p.warn("%q gets %s as it is written. Write ${%s} for the variable, or mark the value as secret.", server, value, strings.Trim(value, "$%"))
			}
			if !known {
				p.Preview.Values = appendNew(p.Preview.Values, api.PlainValue{ID: id, Server: server, Field: describePlace(at), Text: shown})
			}
			if !moves {
				return value
			}
			scheme := authScheme.FindString(value)
			marked = append(marked, markedValue{at, value[len(scheme):], fmt.Sprintf("${\x00%d}", len(marked))})
			return scheme + marked[len(marked)-1].standIn
		})
	})
	return spec, marked
}

// hasOwnWords reports whether a redacted text is more than masks, a scheme such as "Bearer", and punctuation.
func hasOwnWords(shown string) bool {
	rest := strings.ReplaceAll(authScheme.ReplaceAllString(shown, ""), secrets.Mask, "")
	return strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// replaceLiterals copies text, with something else for each stretch after from
// that lies between its references. A reference cannot move to the keychain,
// since a secret's value is not expanded.
func replaceLiterals(text string, from int, with func(start, end int) string) string {
	out := text[:from]
	for _, reference := range bracedReference.FindAllStringIndex(text, -1) {
		out += with(from, reference[0]) + text[reference[0]:reference[1]]
		from = reference[1]
	}
	return out + with(from, len(text))
}

// redactStretch gives text[start:end] with the tokens in it masked.
func redactStretch(text string, tokens []token, start, end int) (shown string) {
	for _, t := range tokens {
		if t.start < end && start < t.end {
			shown, start = shown+text[start:max(start, t.start)]+secrets.Mask, min(t.end, end)
		}
	}
	return shown + text[start:end]
}
