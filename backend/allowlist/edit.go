package allowlist

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// editing keeps this process's edits from conflicting with each other.
var editing sync.Mutex

// Edit removes and adds rules in one write. One of each changes that entry in
// place. Removing an absent rule, or adding one that is there, does nothing.
func Edit(root string, remove, add []api.Rule) error {
	remove, add = withDefaults(remove), withDefaults(add)
	for _, rule := range add {
		if err := validate(rule); err != nil {
			return err
		}
	}
	if err := textfile.CheckWritable(root, File); err != nil {
		return err
	}
	editing.Lock()
	defer editing.Unlock()
	doc, err := open(root)
	if err != nil {
		return api.Errorf(api.CodeInvalid, "%s Nothing was saved; fix the file first.", jsonfile.ProblemOf(File, err))
	}
	if err := apply(doc, remove, add); err != nil {
		return err
	}
	return doc.Save()
}

func apply(doc *jsonfile.Doc, remove, add []api.Rule) error {
	// A bad entry holds its place as the zero Rule.
	var rules []api.Rule
	for _, entry := range doc.Root().Items() {
		rule, _ := readRule(entry)
		rules = append(rules, rule)
	}
	if len(remove) == 1 && len(add) == 1 && !slices.Contains(rules, add[0]) {
		if i := slices.Index(rules, remove[0]); i >= 0 {
			if err := rewrite(doc, i, rules[i], add[0]); err != nil {
				return err
			}
			rules[i] = add[0]
		}
	}
	removed, added, present := setOf(remove), setOf(add), setOf(rules)
	for i, rule := range slices.Backward(rules) {
		if removed[rule] && !added[rule] {
			if err := doc.Remove(i); err != nil {
				return err
			}
		}
	}
	var fresh []any
	for _, rule := range add {
		if !present[rule] {
			present[rule] = true
			fresh = append(fresh, slices.DeleteFunc(fieldsOf(rule), func(f jsonfile.Field) bool { return f.Value == nil }))
		}
	}
	return doc.AppendAll(fresh)
}

func setOf(rules []api.Rule) map[api.Rule]bool {
	set := map[api.Rule]bool{}
	for _, rule := range rules {
		set[rule] = true
	}
	return set
}

func rewrite(doc *jsonfile.Doc, index int, from, to api.Rule) (err error) {
	before := fieldsOf(from)
	for i, field := range fieldsOf(to) {
		switch {
		case field == before[i] && field.Key != "permanent":
		case field.Value == nil:
			err = errors.Join(err, doc.Remove(index, field.Key))
		default:
			err = errors.Join(err, doc.Set(field.Value, index, field.Key))
		}
	}
	return err
}

// fieldsOf lists every key, with nil for one that is left out as the default.
func fieldsOf(rule api.Rule) jsonfile.Fields {
	return jsonfile.Fields{
		{Key: "pattern", Value: rule.Pattern},
		{Key: "permanent", Value: !rule.Once},
		{Key: "decision", Value: unless(rule.Decision, api.DecisionAllow)},
		{Key: "exact", Value: unless(rule.Exact, false)},
		{Key: "writes", Value: unless(rule.Writes, false)},
		{Key: "outside", Value: unless(rule.Outside, false)},
	}
}

func unless[T comparable](value, standard T) any {
	if value == standard {
		return nil
	}
	return value
}

func withDefaults(rules []api.Rule) []api.Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].Decision = cmp.Or(rules[i].Decision, api.DecisionAllow)
	}
	return rules
}

func validate(rule api.Rule) error {
	switch {
	case strings.TrimSpace(rule.Pattern) == "":
		return api.Errorf(api.CodeInvalid, "A rule needs a pattern, such as npm test.")
	case !utf8.ValidString(rule.Pattern):
		return api.Errorf(api.CodeInvalid, "The pattern %q is not valid UTF-8, so it cannot be saved.", rule.Pattern)
	case !isDecision(rule.Decision):
		return api.Errorf(api.CodeInvalid, "A rule's decision must be allow, ask or deny, not %q.", rule.Decision)
	}
	return nil
}
