package shellworker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/interp"

	"runboard/backend/policy"
)

// exec performs a command that call has let through.
func (sh *shell) exec(ctx context.Context, args []string) (err error) {
	hc, at := interp.HandlerCtx(ctx), placeOf(ctx)
	defer survive(at.stderr, func() { err = status(exitSyntax) })
	find := func() string { return policy.LookPath(args[0], policy.Scope{Root: at.dir, Env: at.env}) }
	switch args[0] {
	case timeStart:
		sh.clocks.Store(args[1], time.Now())
		return status(hc.LastExitStatus)
	case timeEnd:
		if start, ok := sh.clocks.Load(args[1]); ok {
			reportTime(at.stderr, start.(time.Time))
		}
		return status(hc.LastExitStatus)
	case viaExec:
		if args = args[1:]; !policy.PrefersProgram(args[0]) || find() == "" {
			return hc.Builtin(ctx, args)
		}
	}
	if wrapper, ok := sh.rules.Unwrap(args); ok {
		return status(sh.perform(ctx, wrapper, args[wrapper.Inner:], at))
	}
	path := find()
	if path == "" {
		say(at.stderr, "%s: command not found", args[0])
		return status(exitNotFound)
	}
	return status(start(ctx, path, args, at))
}

func status(code int) error {
	if code == 0 {
		return nil
	}
	// Windows has wider codes, and one of those must not turn into success.
	if uint8(code) == 0 {
		code = exitFailed
	}
	return interp.ExitStatus(code)
}

func (sh *shell) perform(ctx context.Context, wrapper policy.Wrapper, inner []string, at place) int {
	at.env = slices.Concat(at.env, wrapper.Assigns)
	switch {
	case wrapper.Kind == policy.WrapShell:
		// The word after the script is $0.
		return sh.script(ctx, inner[0], inner[min(2, len(inner)):], at)
	case wrapper.Kind == policy.WrapTime:
		defer reportTime(at.stderr, time.Now())
	case wrapper.Limit > 0:
		limited, cancel := context.WithTimeout(ctx, wrapper.Limit)
		defer cancel()
		if code := sh.run(limited, statement(inner...), nil, at); limited.Err() == nil {
			return code
		}
		return exitTimedOut
	}
	return sh.run(ctx, statement(inner...), nil, at)
}

func reportTime(stderr io.Writer, start time.Time) {
	took := time.Since(start)
	fmt.Fprintf(stderr, "\nreal\t%dm%.3fs\n", took/time.Minute, (took % time.Minute).Seconds())
}

// start runs a program to its end. It stays in the worker's group, where the app's signals reach it.
func start(ctx context.Context, path string, args []string, at place) int {
	cmd := exec.CommandContext(ctx, path)
	cmd.Args, cmd.Dir, cmd.Env = args, at.dir, at.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = at.stdin, shared(at.stdout), shared(at.stderr)
	cmd.Cancel = func() error {
		stopProgram(cmd.Process.Pid)
		return nil
	}
	if _, limited := ctx.Deadline(); limited {
		// An orphan that holds a captured stream must not outlast a timeout.
		cmd.WaitDelay = grace
	}
	if err := cmd.Start(); err != nil {
		if ctx.Err() == nil {
			say(at.stderr, "%s could not be started: %v", args[0], err)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return exitNotFound
		}
		return exitCannotRun
	}
	_ = cmd.Wait()
	if state, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && state.Signaled() {
		return exitSignal + int(state.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// captureLock guards the buffers of substitutions, which several stages of a pipeline may write at once.
var captureLock sync.Mutex

type captured struct{ buffer io.Writer }

func (c captured) Write(p []byte) (int, error) {
	captureLock.Lock()
	defer captureLock.Unlock()
	return c.buffer.Write(p)
}

func shared(w io.Writer) io.Writer {
	if _, isFile := w.(*os.File); isFile {
		return w
	}
	return captured{w}
}
