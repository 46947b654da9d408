package allowlist

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/internal/spelling"
	"runboard/backend/jsonfile"
)

var keyKinds = map[string]jsonfile.Kind{
	"pattern":   jsonfile.String,
	"decision":  jsonfile.String,
	"permanent": jsonfile.Bool,
	"exact":     jsonfile.Bool,
	"writes":    jsonfile.Bool,
	"outside":   jsonfile.Bool,
}

var keyNames = slices.Sorted(maps.Keys(keyKinds))

// refusals, as another key or its value, show that the writer did not mean to allow.
var refusals = []string{"deny", "denied", "ask", "block", "blocked", "forbid", "forbidden", "reject"}

func readRule(entry jsonfile.Node) (api.Rule, *api.Problem) {
	bad := func(at jsonfile.Node, format string, args ...any) (api.Rule, *api.Problem) {
		return api.Rule{}, &api.Problem{File: File, Line: at.Line(), Message: "This rule is left out: " + fmt.Sprintf(format, args...)}
	}
	if entry.Kind() != jsonfile.Object {
		return bad(entry, `it is %s. Write it like {"pattern": "npm test"}.`, entry.Kind())
	}
	seen := map[string]bool{}
	for _, member := range entry.Members() {
		key, value := member.Key, member.Value
		want, known := keyKinds[key]
		switch {
		case known && seen[key]:
			return bad(value, "%q is given twice. Keep one.", key)
		case known && value.Kind() != want:
			return bad(value, "%q must be %s, not %s.", key, want, value.Kind())
		case known:
			seen[key] = true
		case misspelt(key) != "":
			return bad(value, "%q is not a key. Did you mean %q?", key, misspelt(key))
		case refuses(member) && !entry.Get("decision").Exists():
			return bad(value, `%q is not a key, and without a "decision" the rule would allow. Write "decision": "deny" or "ask".`, key)
		}
	}
	pattern, decision := entry.Get("pattern"), entry.Get("decision")
	rule := api.Rule{
		Pattern:  pattern.Text(),
		Decision: api.DecisionAllow,
		Exact:    entry.Get("exact").Raw() == "true",
		Writes:   entry.Get("writes").Raw() == "true",
		Outside:  entry.Get("outside").Raw() == "true",
		Once:     entry.Get("permanent").Raw() == "false",
	}
	if decision.Exists() {
		rule.Decision = api.Decision(fold(decision.Text()))
	}
	switch {
	case strings.TrimSpace(rule.Pattern) == "":
		return bad(entry, `it needs a "pattern", such as "npm test".`)
	case !utf8.ValidString(pattern.Raw()):
		return bad(pattern, "its pattern is not UTF-8. Save the file as UTF-8.")
	case !isDecision(rule.Decision):
		return bad(decision, `"decision" must be "allow", "ask" or "deny", not %q.`, decision.Text())
	}
	return rule, nil
}

// ignoredKeys warns of the keys that resemble a known one, but too loosely to leave their rule out.
func ignoredKeys(entry jsonfile.Node) (problems []api.Problem) {
	for _, member := range entry.Members() {
		warning := spelling.Warning(member.Key, keyNames...)
		if warning != "" {
			problems = append(problems, api.Problem{File: File, Line: member.Value.Line(), Message: warning, Warning: true})
		}
	}
	return problems
}

func isDecision(d api.Decision) bool {
	return d == api.DecisionAllow || d == api.DecisionAsk || d == api.DecisionDeny
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func refuses(member jsonfile.Member) bool {
	key, raw := fold(member.Key), member.Value.Raw()
	return slices.Contains(refusals, fold(member.Value.Text())) ||
		slices.Contains(refusals, key) && raw != "false" ||
		slices.Contains([]string{"allow", "allowed", "enabled"}, key) && raw == "false"
}

// misspelt gives the known key that is at most one slip of the fingers from key.
func misspelt(key string) string {
	for known := range keyKinds {
		a, b := fold(key), known
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
		if swapped || len(a) <= 1 && len(b) <= 1 {
			return known
		}
	}
	return ""
}
