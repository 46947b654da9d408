package mcpconfig

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/secrets"
)

// tokenMover takes the tokens out of one entry that is being written.
type tokenMover struct {
	*Plan
	config *Config
	server string
	global bool
	// replaced reports whether an entry ends with this edit.
	replaced func(Entry) bool
}

// move replaces each marked value and each token in spec by a reference to a new secret.
func (m tokenMover) move(spec api.ServerSpec, marked []markedValue) (api.ServerSpec, error) {
	var err error
	chosen := map[string]string{}
	reference := func(at place, label, value string) string {
		if at.field == fieldHelper {
			err = api.Errorf(api.CodeInvalid, "The headers helper of %q holds a token. Store it as a secret, and write $NAME in its place.", m.server)
		}
		if chosen[value] == "" {
			chosen[value] = m.freeName(spec, label)
			m.Secrets = append(m.Secrets, NewSecret{Name: chosen[value], Value: value, Global: m.global})
			m.Preview.Secrets = append(m.Preview.Secrets, api.MovedSecret{Name: chosen[value], Server: m.server, Field: describePlace(at)})
			if secrets.Weak(value) {
				m.warn("%s is short or a plain word, so it is not masked in output. Choose a stronger value if it protects anything.", chosen[value])
			}
		}
		return "${" + chosen[value] + "}"
	}
	moved := rewrite(spec, func(_ place, text string) string {
		for _, value := range marked {
			if strings.Contains(text, value.standIn) {
				text = strings.ReplaceAll(text, value.standIn, reference(value.at, value.at.name, value.text))
			}
		}
		return text
	})
	moved = replaceTokens(moved, reference)
	return moved, err
}

func describePlace(at place) string { return strings.TrimSpace(at.field + " " + at.name) }

// freeName names a secret after its server. No other entry may come to receive
// it, not even one of the same name in another list. So a stored name is used
// again only if the entry that is being replaced was alone in referring to it.
func (m tokenMover) freeName(spec api.ServerSpec, label string) string {
	scope := api.SecretFromProject
	if m.global {
		scope = api.SecretFromKeychain
	}
	base := secretNameFor(m.server, label)
	for n, name := 2, base; ; n, name = n+1, fmt.Sprintf("%s_%d", base, n) {
		ours, others := false, mentions(spec, name) || slices.ContainsFunc(m.Secrets, func(s NewSecret) bool { return s.Name == name })
		for _, entry := range m.config.all {
			if entry.Mentions(name) {
				ours, others = ours || m.replaced(entry), others || !m.replaced(entry)
			}
		}
		where := m.keychain.Stored(name)
		if !others && (where == "" || ours && where == scope) && (m.keychain.Reserved == nil || !m.keychain.Reserved(name, m.global)) {
			return name
		}
	}
}

func secretNameFor(server, label string) string {
	prefix, base := upperWords(server), upperWords(label)
	if base == "" || base == "AUTHORIZATION" {
		base = "TOKEN"
	}
	if !strings.HasPrefix(base, prefix+"_") {
		base = prefix + "_" + base
	}
	if base[0] <= '9' || base[0] == '_' {
		base = "MCP_" + strings.TrimPrefix(base, "_")
	}
	return base
}

func upperWords(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool {
		return (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}), "_")
}

// LooksMoved reports whether the entry refers to a secret as it would to a token
// that was moved out of it: written ${NAME}, and named after the server.
func (e Entry) LooksMoved(secret string) bool {
	return strings.HasPrefix(secret, strings.TrimSuffix(secretNameFor(e.Name, ""), "TOKEN")) && slices.Contains(references(e.Spec), "${"+secret+"}")
}

// Mentions reports whether the entry would receive a secret of that name.
func (e Entry) Mentions(secret string) bool { return mentions(e.portable(e.Spec), secret) }

func mentions(spec api.ServerSpec, name string) bool {
	return slices.Contains(spec.ForwardEnv, name) || slices.Contains(referencedNames(spec), name) ||
		slices.ContainsFunc(shellVariable.FindAllStringSubmatch(spec.HeadersHelper, -1), func(match []string) bool { return match[1] == name })
}

func referencedNames(spec api.ServerSpec) (names []string) {
	for _, reference := range references(spec) {
		name, _, _ := strings.Cut(strings.Trim(reference, "${} "), ":-")
		names = appendNew(names, strings.TrimPrefix(strings.TrimPrefix(name, "env:"), "input:"))
	}
	return names
}
