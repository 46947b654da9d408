package gate

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/shellworker"
	"runboard/backend/store"
)

// Linux refuses a single argument of 128 KiB, which a line of the longest allowed length would be.
const maxScriptArgument = 128<<10 - 1

// runInBash is for a line that the owner approved or accepted. No other text reaches a real shell.
func (g *Gate) runInBash(ctx context.Context, run Execution, scope policy.Scope, line string) Exit {
	bash := findBash(scope)
	if bash == "" || len(line) > maxScriptArgument {
		return g.runInWorker(ctx, run, scope, line, nil, true)
	}
	return g.runProgram(ctx, run, scope, policy.Direct{Path: bash, Argv: []string{"bash", "--noprofile", "--norc", "-c", "--", line}})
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

func (g *Gate) runInWorker(ctx context.Context, run Execution, scope policy.Scope, line string, rules []api.Rule, approved bool) Exit {
	job := shellworker.Job{Line: line, Root: scope.Root, Rules: rules, Approved: approved}
	return g.spawn(ctx, run, proc.Spec{Path: g.Worker, Argv: []string{g.Worker, shellworker.Arg}, Dir: scope.Root, Env: scope.Env}, job.Encode())
}

func (g *Gate) runProgram(ctx context.Context, run Execution, scope policy.Scope, program policy.Direct) Exit {
	if program.Path == "" {
		if info, err := os.Stat(filepath.Join(scope.Root, program.Argv[0])); err == nil && strings.Contains(program.Argv[0], "/") {
			_, _ = fmt.Fprintf(run.Stderr, "%s: cannot be executed (%s)\n", program.Argv[0], info.Mode())
			return Exit{Code: 126}
		}
		_, _ = fmt.Fprintf(run.Stderr, "%s: command not found\n", program.Argv[0])
		return Exit{Code: 127}
	}
	return g.spawn(ctx, run, proc.Spec{Path: program.Path, Argv: program.Argv, Dir: scope.Root, Env: withAssignments(scope.Env, program.Env)}, nil)
}

func withAssignments(env, assignments []string) []string {
	for _, assignment := range assignments {
		prefix := assignment[:strings.IndexByte(assignment, '=')+1]
		env = append(slices.DeleteFunc(slices.Clone(env), func(old string) bool { return strings.HasPrefix(old, prefix) }), assignment)
	}
	return env
}

// spawn runs a process to its end. input, if any, is written to a pipe that then stays open.
func (g *Gate) spawn(ctx context.Context, run Execution, spec proc.Spec, input []byte) Exit {
	spec.Label, spec.Stdout, spec.Stderr, spec.Stdin = "run "+run.RunID, run.Stdout, run.Stderr, input != nil || run.stdin != nil
	spec.Env = append(slices.Clip(spec.Env), "PWD="+spec.Dir)
	process, err := g.Supervisor.Start(spec)
	if err != nil {
		_, _ = fmt.Fprintf(run.Stderr, "%s: %v\n", spec.Argv[0], err)
		return Exit{Code: proc.StartFailureCode(err)}
	}
	if input != nil {
		defer process.Stdin.Close()
		go func() { _, _ = process.Stdin.Write(input) }() // A worker that died first says why on stderr.
	}
	if run.stdin != nil {
		go func() {
			defer process.Stdin.Close()
			_, _ = io.Copy(process.Stdin, run.stdin) // A program may stop reading whenever it likes.
			_, _ = io.Copy(io.Discard, run.stdin)
		}()
	}
	store.PrepareStack()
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
