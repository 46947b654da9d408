// Package policy judges command lines against an allowlist.
package policy

import "runboard/backend/api"

// Set is a compiled allowlist.
type Set struct{}

// Scope is where a line would run.
type Scope struct {
	Root string
	Env  []string
}

// Judgement is a verdict with what is needed to act on it.
type Judgement struct {
	api.Verdict
	Used   []api.Rule
	Direct *Direct
}

// Direct is a line that needs no shell.
type Direct struct {
	Path string
	Argv []string
	Env  []string
}

// Compile indexes rules.
func Compile([]api.Rule) *Set { return &Set{} }

// Validate checks a rule.
func Validate(api.Rule) error { return nil }

// Decide judges a line.
func (s *Set) Decide(string, Scope) Judgement {
	return Judgement{Verdict: api.Verdict{Verdict: api.OutcomeAsk}}
}

// LookPath finds a program.
func LookPath(string, Scope) string { return "" }

// LooksSecret spots credentials.
func LooksSecret(string) bool { return true }

// Programs lists a line's programs.
func Programs(string) []string { return nil }

// Starter is the starter set.
func Starter() []api.Rule { return nil }

// RunEnv prepares a run's environment.
func RunEnv(env []string) []string { return env }
