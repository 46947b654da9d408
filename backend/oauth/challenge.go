package oauth

import (
	"cmp"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// MissingScope reports whether a WWW-Authenticate header refuses a token for
// having too few permissions, and gives the scopes that it asks for, if any.
func MissingScope(challenge string) (scope string, missing bool) {
	return parameter(challenge, "scope"), parameter(challenge, "error") == "insufficient_scope"
}

// chooseScopes gives the scopes to ask for: the first there are of the entry's,
// the challenge's and those that the server lists. A server that wants more than
// was granted gets that in addition, so that no tool which works is lost.
func chooseScopes(configured []string, challenge string, listed, granted []string) []string {
	scope, missing := MissingScope(challenge)
	challenged := strings.Fields(scope)
	if len(challenged) == 0 {
		challenged = listed
	}
	switch {
	case missing:
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(configured, granted, challenged))))
	case len(configured) > 0:
		return configured
	}
	return challenged
}

// Each match takes a quoted value whole, so that words inside a description are not read as parameters.
var challengeParameter = lazyregexp.New(`([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]+))`)

func parameter(challenge, name string) string {
	for _, match := range challengeParameter.FindAllStringSubmatch(challenge, -1) {
		if strings.EqualFold(match[1], name) {
			return cmp.Or(match[2], match[3])
		}
	}
	return ""
}
