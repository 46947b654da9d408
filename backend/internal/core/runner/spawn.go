package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/shellworker"
)

// Linux refuses a single argument of 128 KiB, which a line of the longest allowed length would be.
const maxScriptArgument = 128<<10 - 1

// BashTakes reports whether an approved line would run in real Bash. If not, the built-in shell runs it, and it cannot be a filter.
func BashTakes(scope policy.Scope, line string) bool {
	return len(line) <= maxScriptArgument && findBash(scope) != ""
}

func findBash(scope policy.Scope) string {
	bash := policy.LookPath("bash", scope)
	if runtime.GOOS != "windows" {
		return bash
	}
	// The bash that Windows ships starts WSL, which has other files and programs. Git's will do.
	if lower := strings.ToLower(bash); bash != "" && !strings.Contains(lower, `\system32\`) && !strings.Contains(lower, `\windowsapps\`) {
		return bash
	}
	if git := policy.LookPath("git", scope); git != "" {
		beside := filepath.Join(filepath.Dir(git), "..", "bin", "bash.exe")
		if _, err := os.Stat(beside); err == nil {
			return beside
		}
	}
	return ""
}

// runCommand runs one command to its end.
func (r *Runner) runCommand(ctx context.Context, run Execution, command Command) Exit {
	scope := command.Scope
	switch {
	case command.Program != nil:
		return r.runProgram(ctx, run, scope, *command.Program)
	case command.Approved && BashTakes(scope, command.Line):
		return r.runProgram(ctx, run, scope, policy.Direct{Path: findBash(scope), Argv: []string{"bash", "--noprofile", "--norc", "-c", "--", reportingFolder(command.Line, run.folderMark)}})
	}
	job := shellworker.Job{Line: command.Line, Root: scope.Root, Rules: command.Rules, Approved: command.Approved, FolderMark: run.folderMark}
	worker := proc.Spec{Path: r.parts.Worker, Argv: []string{r.parts.Worker, shellworker.Arg}, Dir: scope.Root, Env: scope.Env}
	return r.spawn(ctx, run, worker, nil, job.Encode())
}

func (r *Runner) runProgram(ctx context.Context, run Execution, scope policy.Scope, program policy.Direct) Exit {
	if program.Path != "" {
		return r.spawn(ctx, run, proc.Spec{Path: program.Path, Argv: program.Argv, Dir: scope.Root, Env: scope.Env}, program.Env, nil)
	}
	name := program.Argv[0]
	if info, err := os.Stat(filepath.Join(scope.Root, name)); err == nil && strings.Contains(name, "/") {
		_, _ = fmt.Fprintf(run.Stderr, "%s: cannot be executed (%s)\n", name, info.Mode())
		return Exit{Code: 126}
	}
	_, _ = fmt.Fprintf(run.Stderr, "%s: command not found\n", name)
	return Exit{Code: 127}
}

func withAssignments(env, assignments []string) []string {
	for _, assignment := range assignments {
		prefix := assignment[:strings.IndexByte(assignment, '=')+1]
		env = append(slices.DeleteFunc(slices.Clone(env), func(old string) bool { return strings.HasPrefix(old, prefix) }), assignment)
	}
	return env
}

// start starts a process in the run's cell, if it has one.
func (r *Runner) start(run Execution, spec proc.Spec, assignments []string) (*proc.Process, error) {
	if run.cell != nil {
		return run.cell.Start(spec, assignments)
	}
	spec.Env = withAssignments(spec.Env, assignments)
	return r.parts.Supervisor.Start(spec)
}

// spawn runs a process to its end. workerJob, if any, is written to a pipe that
// then stays open, since the built-in shell takes its closing for the app's death.
func (r *Runner) spawn(ctx context.Context, run Execution, spec proc.Spec, assignments []string, workerJob []byte) Exit {
	spec.Label, spec.Stdout, spec.Stderr = "run "+run.RunID, run.Stdout, run.Stderr
	spec.Stdin = workerJob != nil || run.stdin != nil
	spec.Env = append(slices.Clip(spec.Env), "PWD="+spec.Dir)
	process, err := r.start(run, spec, assignments)
	if err != nil {
		_, _ = fmt.Fprintf(run.Stderr, "%s: %v\n", spec.Argv[0], err)
		return Exit{Code: proc.StartFailureCode(err)}
	}
	if workerJob != nil {
		defer process.Stdin.Close()
		go func() { _, _ = process.Stdin.Write(workerJob) }() // A worker that died first says why on stderr.
	} else if run.stdin != nil {
		go func() {
			defer process.Stdin.Close()
			_, _ = io.Copy(process.Stdin, run.stdin) // A program may stop reading whenever it likes.
			_, _ = io.Copy(io.Discard, run.stdin)
		}()
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		process.Stop()
		<-process.Done()
	}
	return Exit{Code: process.ExitCode(), process: process}
}
