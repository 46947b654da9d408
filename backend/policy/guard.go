package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"runboard/backend/api"
	"runboard/backend/internal/exits"
)

// guard applies the deny and ask rules to a command, and reports whether one matched.
func (j *judge) guard(f frame, args []word, in dirs) bool {
	program := j.guards.next[baseName(args[0].text)]
	if program == nil {
		return false
	}
	matched := false
	for _, args := range [][]word{args, j.withoutPlaceOptions(args, in)} {
		for n, length := program, 1; n != nil; length++ {
			for _, rule := range n.rules {
				if (!rule.Exact || length == len(args)) && rule.appliesWith(f.assigns) {
					matched = true
					j.apply(f, rule.Rule)
				}
			}
			if length == len(args) {
				break
			}
			// A dynamic word counts as it is written, so that `rm -rf ~` can be denied.
			n = n.next[args[length].text]
		}
	}
	if !matched && j.nearMiss == "" {
		j.noteNearMiss(f, program, j.withoutPlaceOptions(args, in))
	}
	return matched
}

// noteNearMiss looks for a deny or ask rule that the command would match if its options stood in another
// order, as `git reset -q --hard` would. A command that leaves the sandbox is judged at its edge instead.
func (j *judge) noteNearMiss(f frame, program *node, args []word) {
	search := nearSearch{assigns: f.assigns}
	for _, w := range args[1:] {
		if !w.dynamic && isOption(w.text) {
			search.literal = append(search.literal, w.text)
		}
	}
	slices.Sort(search.literal)
	search.literal = slices.Compact(search.literal)
	n, rule := program, search.below(program, nil)
	for i := 1; rule == nil && i < len(args); i++ {
		text := args[i].text
		switch {
		case n.next[text] != nil:
			n = n.next[text]
			// With no extra option the rule counts too: an option before it is why it did not match.
			rule = cmp.Or(n.guardFor(f), search.below(n, nil))
		case text == "-c" && n == program && baseName(args[0].text) == "git":
			i++ // Its value is no subcommand.
		case !isOption(text):
			return
		}
	}
	if rule != nil && !exits.Needed(asCalled(args)) {
		j.nearMiss = f.part() + " comes close to the " + string(rule.Decision) + " rule " + cite(rule.Pattern) + "."
	}
}

// guardFor gives a rule that ends at n, and takes any further arguments.
func (n *node) guardFor(f frame) *api.Rule {
	for i, rule := range n.rules {
		if !rule.Exact && rule.appliesWith(f.assigns) {
			return &n.rules[i].Rule
		}
	}
	return nil
}

func (j *judge) apply(f frame, rule api.Rule) {
	j.marks = append(j.marks, f.inLine())
	if rule.Decision != api.DecisionDeny {
		reason := f.part() + " matches the ask rule " + cite(rule.Pattern) + "."
		j.raise(api.OutcomeAsk, reason)
		j.askRule = cmp.Or(j.askRule, reason)
	} else if j.raise(api.OutcomeDeny, f.part()+" is refused by the deny rule "+cite(rule.Pattern)+".") {
		j.denial = rule
	}
}

func (e entry) appliesWith(assigns []string) bool {
	return !slices.ContainsFunc(e.assigns, func(assign string) bool { return !slices.Contains(assigns, assign) })
}

// nearGuard finds a deny or ask rule that shares a start with args, and whose other tokens are, or
// could come from, later words, one of them at least from the free words at the end.
func (j *judge) nearGuard(f frame, args []word, free int) *api.Rule {
	covered := max(len(args)-free, 1)
	n := j.guards.next[baseName(args[0].text)]
	if n == nil || covered == len(args) {
		return nil
	}
	search := nearSearch{assigns: f.assigns}
	for _, w := range args[covered:] {
		if w.dynamic {
			search.dynamic = append(search.dynamic, w)
		} else {
			search.literal = append(search.literal, w.text)
		}
	}
	slices.Sort(search.literal)
	search.literal = slices.Compact(search.literal)
	for i := 1; i < covered; i++ {
		// Options may stand anywhere. Two other words that differ are two subcommands, or two targets.
		search.spelled = texts(args[i:covered])
		for _, token := range search.reachable(n) {
			if token != args[i].text && (strings.HasPrefix(token, "-") || strings.HasPrefix(args[i].text, "-")) {
				if rule := search.below(n.next[token], []string{token}); rule != nil {
					return rule
				}
			}
		}
		if n = n.next[args[i].text]; n == nil {
			return nil
		}
	}
	search.spelled = nil
	return search.below(n, nil)
}

type nearSearch struct {
	assigns []string
	// spelled are words of the allow rule. The owner chose them, so they alone make nothing near.
	spelled []string
	literal []string
	dynamic []word
}

func (s nearSearch) below(n *node, extra []string) *api.Rule {
	for i, rule := range n.rules {
		// An exact rule is near only if the dynamic words could make the command that very one.
		near := slices.ContainsFunc(extra, func(token string) bool { return !slices.Contains(s.spelled, token) })
		if rule.Exact {
			near = len(s.dynamic) > 0 && !slices.ContainsFunc(slices.Concat(s.spelled, s.literal), func(text string) bool { return !slices.Contains(extra, text) })
		}
		if near && rule.appliesWith(s.assigns) {
			return &n.rules[i].Rule
		}
	}
	for _, token := range s.reachable(n) {
		if rule := s.below(n.next[token], append(extra, token)); rule != nil {
			return rule
		}
	}
	return nil
}

// reachable lists the tokens after n that the free words could supply.
func (s nearSearch) reachable(n *node) []string {
	if len(n.next) == 0 {
		return nil
	}
	var tokens []string
	for _, text := range slices.Concat(s.spelled, s.literal) {
		if n.next[text] != nil {
			tokens = append(tokens, text)
		}
	}
	for _, option := range n.options {
		if slices.ContainsFunc(s.literal, func(text string) bool { return spellsOption(text, option) }) {
			tokens = append(tokens, option)
		}
	}
	if len(s.dynamic) > 0 {
		for _, token := range n.tokens {
			if slices.ContainsFunc(s.dynamic, func(w word) bool { return w.couldBe(token) }) {
				tokens = append(tokens, token)
			}
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// spellsOption reports whether text is another way to give option: --out=x for --output, -uf for -f.
func spellsOption(text, option string) bool {
	if strings.HasPrefix(text, "--") {
		name, _, _ := strings.Cut(text, "=")
		return len(name) > 2 && strings.HasPrefix(option, name)
	}
	letters, ok := strings.CutPrefix(text, "-")
	if !ok || len(option) != 2 {
		return false
	}
	if end := strings.IndexFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		letters = letters[:end]
	}
	return strings.Contains(letters, option[1:])
}
