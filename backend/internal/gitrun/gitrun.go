// Package gitrun is the one place where the app runs git for its own purposes.
//
// A repository's config and hooks can name programs for git to start, and whoever can write to the
// repository can change them. By default none of those run. A caller that needs some says so with Allow.
package gitrun

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/proc"
)

// maxComplaint is how many bytes of git's error output are kept.
const maxComplaint = 2000

// Git says where and how to run git.
type Git struct {
	Dir string
	// WorkTree, if set, is the top of the checkout, whatever the repository's config says.
	WorkTree string
	// Env is the environment to start from. Variables that would point git at another repository are dropped.
	Env []string
	// Index, if set, is a file to use in place of the repository's index.
	Index string
	// Input is what git reads on its standard input.
	Input string
	// Allow says which of the programs that the repository names may run.
	Allow Programs
	// HooksDir, if set, is where OwnersHooks takes the hooks from, whatever the repository's config says.
	HooksDir string
	// Supervisor, if set, starts git, so that whatever git starts can be ended with it. Git is then
	// looked up in the PATH of Env, and otherwise in the app's own.
	Supervisor *proc.Supervisor
	// MaxOutput is how many bytes of output are kept. Zero keeps all.
	MaxOutput int
}

// Result is what git printed, and how it exited.
type Result struct {
	Output string
	// Complaint is the start of git's error output.
	Complaint string
	Code      int
}

// Run runs one git command, named by args[0], and waits for it. An error means that git did not
// start. If git fails, or is stopped because ctx ended, the Result has a Code other than 0.
func (g Git) Run(ctx context.Context, args ...string) (Result, error) {
	argv, err := g.arguments(args)
	if err != nil {
		return Result{}, err
	}
	run := g.runDirectly
	if g.Supervisor != nil {
		run = g.runSupervised
	}
	stdout, stderr := &capped{limit: g.MaxOutput}, &capped{limit: maxComplaint}
	code, err := run(ctx, argv, stdout, stderr)
	return Result{Output: stdout.kept.String(), Complaint: strings.TrimSpace(stderr.kept.String()), Code: code}, err
}

// Expect is Run for a command that must exit with a code from 0 to tolerated. Anything else is an error to show the owner.
func (g Git) Expect(ctx context.Context, tolerated int, args ...string) (Result, error) {
	result, err := g.Run(ctx, args...)
	switch {
	case err != nil:
		return Result{Code: -1}, errors.Join(ctx.Err(), api.Errorf(api.CodeUnavailable, "Git could not be started: %w.", err))
	case result.Code > tolerated || result.Code < 0:
		return result, errors.Join(ctx.Err(), api.Errorf(api.CodeRefused, "git %s failed: %s", args[0], result.Complaint))
	}
	return result, nil
}

func (g Git) runSupervised(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	process, err := g.Supervisor.Start(proc.Spec{
		Label: "git", Argv: slices.Concat([]string{"git"}, args), Dir: g.Dir, Env: g.environment(), Stdout: stdout, Stderr: stderr,
		Stdin: g.Input != "",
	})
	if err != nil {
		return 0, err
	}
	if g.Input != "" {
		go func() {
			// If git stops reading early, its exit code says why.
			_, _ = io.WriteString(process.Stdin, g.Input)
			_ = process.Stdin.Close()
		}()
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
		process.Stop()
		<-process.Done()
	}
	return process.ExitCode(), nil
}

func (g Git) runDirectly(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = g.Dir, g.environment(), stdout, stderr
	command.Stdin = strings.NewReader(g.Input)
	hideWindow(command)
	err := command.Run()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// capped keeps what is written up to its limit, or all of it if the limit is 0.
type capped struct {
	kept  bytes.Buffer
	limit int
}

func (c *capped) Write(data []byte) (int, error) {
	room := len(data)
	if c.limit > 0 {
		room = min(room, c.limit-c.kept.Len())
	}
	c.kept.Write(data[:room])
	return len(data), nil
}
