// Package policy decides whether a command line may run without asking the owner.
//
// A line gets "run" only if rules cover every program it could start and every file it could
// redirect to. Whatever the package does not understand asks. Judging starts nothing, changes
// nothing, and takes bounded time and memory for any input. docs/policy.md is the manual.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
)

// The limits on a command line.
const (
	MaxLineBytes = 128 << 10
	MaxNesting   = 50
)

// Scope is where a line would run.
type Scope struct {
	// Root is the absolute path of the working root.
	Root string
	// Env is the run's environment, as NAME=value.
	Env []string
}

// Judgement is a verdict with what is needed to act on it.
type Judgement struct {
	api.Verdict
	// Used holds the rules that cover a line that runs, each once, or the rule that denies it.
	Used []api.Rule
	// Direct is set when the line runs and needs no shell.
	Direct *Direct
	// AskRule is a sentence that names the first ask rule that the line matches, or is empty.
	// Such a line asks even where something else, such as an accepted action, would cover it.
	AskRule string
	// NearMiss is a sentence that names a deny or ask rule which a line that asks would match if its options
	// stood in another order, or is empty. Such a line asks even where the sandbox would spare the question.
	NearMiss string
}

// Direct is one program with literal words and no redirection.
type Direct struct {
	// Path is empty when the program was not found.
	Path string
	Argv []string
	// Env holds the assignments to add to the run's environment.
	Env []string
}

// Decide judges a whole line.
func (s *Set) Decide(line string, scope Scope) Judgement {
	return s.judgement(line, scope, func(j *judge) { j.line(line) })
}

// judgement gives the verdict that read reaches. It may call read again, to see whether the rules on offer would be enough.
func (s *Set) judgement(line string, scope Scope, read func(*judge)) Judgement {
	j := newJudge(s, scope)
	read(j)
	result := Judgement{Verdict: api.Verdict{
		Verdict:  j.outcome,
		Reason:   j.reason,
		Segments: segments(line, j.marks),
		Programs: []api.Program{},
		Offer:    []api.Rule{},
	}}
	switch j.outcome {
	case api.OutcomeRun:
		result.Reason, result.Used, result.Direct = coveredBy(j.used), j.used, j.direct
	case api.OutcomeDeny:
		result.Used = []api.Rule{j.denial}
	case api.OutcomeAsk:
		result.AskRule, result.NearMiss = j.askRule, j.nearMiss
		if s.wouldRun(read, scope, j.offer) {
			result.Offer, result.Widths = j.offer, j.widths
			result.Private = slices.ContainsFunc(j.offer, func(r api.Rule) bool { return LooksSecret(r.Pattern) })
		}
	}
	for _, p := range j.uncovered {
		result.Programs = append(result.Programs, api.Program{Name: p.name, Path: LookPath(p.name, Scope{p.dir, scope.Env})})
	}
	return result
}

func (s *Set) wouldRun(read func(*judge), scope Scope, offer []api.Rule) bool {
	if len(offer) == 0 {
		return false
	}
	j := newJudge(s, scope)
	j.allowed = append(j.allowed, Compile(offer).allow)
	read(j)
	return j.outcome == api.OutcomeRun
}

func coveredBy(rules []api.Rule) string {
	const shown = 5
	switch len(rules) {
	case 0:
		return "It needs no rule."
	case 1:
		return "Covered by the rule " + cite(rules[0].Pattern) + "."
	}
	var names []string
	for _, rule := range rules[:min(shown, len(rules))] {
		names = append(names, cite(rule.Pattern))
	}
	if len(rules) > shown {
		names = append(names, fmt.Sprintf("%d more", len(rules)-shown))
	}
	last := len(names) - 1
	return "Covered by the rules " + strings.Join(names[:last], ", ") + " and " + names[last] + "."
}

// Programs lists the literal program words of a line or a pattern, each once, without the
// builtins and wrappers that Runboard performs itself.
func Programs(line string) []string {
	j := newJudge(Compile(nil), Scope{})
	j.line(line)
	var names []string
	for _, p := range j.uncovered {
		names = append(names, p.name)
	}
	return names
}
