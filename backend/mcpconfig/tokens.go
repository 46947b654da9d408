package mcpconfig

import (
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/secrets"
)

var (
	nameWord     = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+`)
	passwordWord = lazyregexp.New(`(?i)(password|passwd|passphrase|passcode|pwd)$|^(db|pg|sql|smtp|admin|root|user)?(pass|pw)$`)
	secretWord   = lazyregexp.New(`(?i)(token|secret|(api|access|auth|private|secret|license)key)$|^(key|pat|psk|auth|authorization|bearer|creds|credentials?|cookie|jwt|sig|signature|dsn)$`)
	harmlessWord = lazyregexp.New(`(?i)^(file|path|dir|url|uri|id|name|type|mode|method|endpoint|header|var|limit|ttl|timeout|sock|host|port|server|enabled)$`)
	notAToken    = lazyregexp.New(`(?i)^(true|false|yes|no|on|off|none|null|oauth|\d{1,3}|--?[a-z-]+)$|^(~|\.\.?|[a-z]:)[/\\]|^/[\w./ -]*$|^https?://[^@]*$`)
	// People choose passwords, so one may look like a number, an option or a short path.
	notAPassword = lazyregexp.New(`(?i)^(true|false|yes|no|on|off|none|null|[01]|--[a-z-]+|-[a-z])$|^(~|\.\.?|[a-z]:)[/\\]|^/[\w. -]+/[\w./ -]*$`)
	// Variables are written in capitals by custom, so "$uper" is a password and "$TOKEN" is not.
	bareVariable = lazyregexp.New(`^(\$[A-Z_][A-Z0-9_]*|%[A-Z_][A-Z0-9_]*%)$`)
	portAndPath  = lazyregexp.New(`^\d{1,5}[/?]`)
	authScheme   = lazyregexp.New(`(?i)^(bearer|basic|token|bot|apikey) +`)

	// Each of these ends where a value starts, and has the value's name as its group.
	namedValue  = lazyregexp.New(`([\w.-]+)(?: ?= ?|"?: ?)`)
	optionValue = lazyregexp.New(`(?:^|\s)(--[\w-]+) +`)

	// Each of these has the token as its group.
	urlPassword = lazyregexp.New(`://[^/\s:@]*:([^/\s]+|\d*[^\d/\s@][^\s@]*(?:@[^/\s]*)?)@`)
	dsnPassword = lazyregexp.New(`^\w+:(.+)@(?:tcp|unix)\(`)
	bearerValue = lazyregexp.New(`(?i)\bbearer +([\w.~+/=-]{8,})`)
	vendorToken = lazyregexp.New(`\b((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|rb_|hf_|ntn_|npm_|sbp_|figd_|lin_api_|tvly-|ctx7sk-|AKIA|AIza)[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`)
	longWord    = lazyregexp.New(`(?:^|[/=])([\w-]{24,}=*)`)
	hexadecimal = lazyregexp.New(`^[0-9a-f-]{32,}$`)
)

// sensitive reports whether a variable, header or option is named like a credential.
func sensitive(name string) bool {
	if name == "PWD" || name == "OLDPWD" {
		return false // These are the shell's folders.
	}
	words := nameWord.FindAllString(name, -1)
	return slices.ContainsFunc(words, func(word string) bool { return secretWord.MatchString(word) || passwordWord.MatchString(word) }) &&
		!harmlessWord.MatchString(words[len(words)-1]) && words[0] != "no"
}

func couldBeToken(value string) bool {
	return value != "" && value != secrets.Mask && !bareVariable.MatchString(value) &&
		(!notAToken.MatchString(value) || value[0] == '/' && len(value) >= 32 && random(value))
}

func couldBePassword(name, value string) bool {
	words := nameWord.FindAllString(name, -1)
	return len(words) > 0 && passwordWord.MatchString(words[len(words)-1]) &&
		value != "" && value != secrets.Mask && !bareVariable.MatchString(value) && !notAPassword.MatchString(value)
}

// random reports whether text changes between digits and the two cases as often as generated keys do.
func random(text string) bool {
	kind := func(c byte) int {
		return slices.IndexFunc([]string{"09", "az", "AZ"}, func(r string) bool { return r[0] <= c && c <= r[1] })
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		if before, now := kind(text[i-1]), kind(text[i]); before >= 0 && now >= 0 && before != now {
			changes++
		}
	}
	return changes*5 >= len(text)*2 && strings.ContainsAny(text, "0123456789")
}

// token is a credential within a text, and the name that it goes by there.
type token struct {
	start, end int
	name       string
}

// findTokens looks for credentials by the name they are given and by their shape.
func findTokens(at place, text string) []token {
	var found []token
	references := bracedReference.FindAllStringIndex(text, -1)
	holdsReference := func(start, end int) bool {
		return slices.ContainsFunc(references, func(r []int) bool { return start < r[1] && r[0] < end })
	}
	add := func(start, end int, name string) {
		value := text[start:end]
		computed := (at.field == fieldScript || at.field == fieldHelper) && scriptExpansion.MatchString(value) && !strings.HasSuffix(text[:start], "'")
		if (couldBeToken(value) || couldBePassword(name, value)) && !holdsReference(start, end) && !computed &&
			!slices.ContainsFunc(found, func(t token) bool { return start < t.end && t.start < end }) {
			found = append(found, token{start, end, name})
		}
	}
	if sensitive(at.name) {
		add(len(authScheme.FindString(text)), len(text), at.name)
	}
	for _, pattern := range []*lazyregexp.Regexp{urlPassword, dsnPassword} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			add(m[2], m[3], "password")
		}
	}
	for _, pattern := range []*lazyregexp.Regexp{namedValue, optionValue} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			name := text[m[2]:m[3]]
			if !sensitive(name) && (at.field != fieldURL || name != "code") && (name != "PWD" || !strings.Contains(text, ";")) {
				continue
			}
			start, end := valueExtent(at, text, m[2], m[1])
			if space := strings.IndexAny(text[start:end], " \t\n"); space >= 0 && holdsReference(start, end) {
				end = start + space
			}
			// A colon also parts a package from its version, and a host from its port.
			loose := text[m[3]] == ':' && at.field != fieldHeader && !headerOption.MatchString(at.name) &&
				(end-start < 12 || portAndPath.MatchString(text[start:end]))
			nextOption := pattern == optionValue && strings.HasPrefix(text[m[1]:], "-")
			if !loose && !nextOption {
				add(start, end, name)
			}
		}
	}
	for _, pattern := range []*lazyregexp.Regexp{bearerValue, vendorToken} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			add(m[2], m[3], at.name)
		}
	}
	for _, m := range longWord.FindAllStringSubmatchIndex(text, -1) {
		word := text[m[2]:m[3]]
		if at.field == fieldURL && (random(word) || hexadecimal.MatchString(word)) ||
			(at.field == fieldEnv || at.field == fieldHeader) && word == text && (random(word) || hexadecimal.MatchString(word)) {
			add(m[2], m[3], at.name)
		}
	}
	slices.SortFunc(found, func(a, b token) int { return a.start - b.start })
	return found
}

// replaceTokens copies a spec with something else in place of each token.
func replaceTokens(spec api.ServerSpec, with func(at place, name, value string) string) api.ServerSpec {
	scripts := scriptsOf(spec)
	return rewrite(spec, func(at place, text string) string {
		if len(text) > secrets.MaxValueBytes || at.field == fieldClientID || at.field == fieldCwd || at.field == fieldEnvFile {
			return text
		}
		readAs := at
		if (at.field == fieldArgument || at.field == fieldCommand) && slices.Contains(scripts, text) {
			readAs = place{field: fieldScript}
		}
		var out strings.Builder
		done := 0
		for _, t := range findTokens(readAs, text) {
			out.WriteString(text[done:t.start] + with(at, t.name, text[t.start:t.end]))
			done = t.end
		}
		return out.String() + text[done:]
	})
}

// Redact masks the tokens that are written in a spec.
func Redact(spec api.ServerSpec) api.ServerSpec {
	return replaceTokens(spec, func(place, string, string) string { return secrets.Mask })
}

// Tokens lists them.
func Tokens(spec api.ServerSpec) (values []string) {
	replaceTokens(spec, func(_ place, _, value string) string {
		values = append(values, value)
		return value
	})
	return values
}

// unredact puts back the texts of old that came from the form still masked.
func unredact(spec, old api.ServerSpec) (restored api.ServerSpec, complete bool) {
	originals := map[place][]string{}
	replaceTokens(old, func(at place, _, value string) string {
		originals[at] = append(originals[at], value)
		return value
	})
	complete = true
	restored = rewrite(spec, func(at place, text string) string {
		parts := strings.Split(text, secrets.Mask)
		text = parts[0]
		for _, part := range parts[1:] {
			if len(originals[at]) == 0 {
				complete = false
				break
			}
			text += originals[at][0] + part
			originals[at] = originals[at][1:]
		}
		return text
	})
	return restored, complete
}
