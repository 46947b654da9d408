package gitrun

import (
	"context"
	"strings"
)

// Steps runs commands one after another. After the first failure it runs none, and Err says what failed.
// Its copies share that failure, so a copy may change Git or Ctx for some of the steps.
type Steps struct {
	Ctx context.Context
	Git Git
	err *error
}

// Steps begins a series of commands.
func (g Git) Steps(ctx context.Context) Steps { return Steps{Ctx: ctx, Git: g, err: new(error)} }

// Err is the first failure, or nil.
func (s Steps) Err() error { return *s.err }

// Failed reports whether a step has failed.
func (s Steps) Failed() bool { return *s.err != nil }

// Fail records an error, unless there is an earlier one. Nil changes nothing.
func (s Steps) Fail(err error) {
	if *s.err == nil {
		*s.err = err
	}
}

// Exec runs a command, and counts an exit code above tolerated as a failure.
func (s Steps) Exec(tolerated int, args ...string) (output string, code int) {
	s.Fail(s.Ctx.Err())
	if s.Failed() {
		return "", -1
	}
	result, err := s.Git.Expect(s.Ctx, tolerated, args...)
	s.Fail(err)
	return result.Output, result.Code
}

// Run gives what a command prints, without the last line break.
func (s Steps) Run(args ...string) string {
	output, _ := s.Exec(0, args...)
	return strings.TrimSuffix(output, "\n")
}

// Ask is Run for a command that says no by exiting with 1.
func (s Steps) Ask(args ...string) (string, bool) {
	output, code := s.Exec(1, args...)
	return strings.TrimSuffix(output, "\n"), code == 0
}

// List splits what a command prints with -z.
func (s Steps) List(args ...string) []string {
	output, _ := s.Exec(0, args...)
	return Fields(output)
}

// Contains reports whether ancestor is the commit, or in its history.
func (s Steps) Contains(commit, ancestor string) bool {
	_, yes := s.Ask("merge-base", "--is-ancestor", ancestor, commit)
	return yes
}

// Fields splits output that was printed with -z.
func Fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
