// Package shellworker runs a command line in the app's own binary, started again, so that no line
// can crash the app or use up its memory.
//
// The app starts the worker in a session or Job Object of its own, writes a Job to its stdin and
// holds that pipe open. The worker judges the line again, checks each command and file as it gets
// there, and exits with the line's code. When the pipe closes, it ends everything it started.
package shellworker

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/sandbox"
	"runboard/backend/policy"
	"runboard/backend/proc"
)

// Arg is the first argument that makes the app's binary a worker.
const Arg = "__shell-worker"

// The exit codes that the worker gives for reasons of its own, as a shell would.
const (
	exitFailed    = 1
	exitSyntax    = 2
	exitTimedOut  = 124
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignal    = 128
)

// Job is a line to run.
type Job struct {
	Line string
	Root string
	// Rules are those that the line was judged by, deny and ask rules included.
	Rules []api.Rule
	// Approved skips every check.
	Approved bool
	// FolderMark, if set, has the worker end its stderr with a NUL byte, the mark, the line's last folder and another NUL.
	FolderMark string
}

// Encode gives what the worker reads on its stdin.
func (j Job) Encode() []byte {
	var encoded bytes.Buffer
	// Neither the type nor the buffer can make this fail.
	_ = gob.NewEncoder(&encoded).Encode(j)
	return encoded.Bytes()
}

// MainIfAsked becomes the worker, and never returns, if the process was started as one.
// It does the same for the other parts that the app's binary can play: the warden of package proc,
// and the sandbox's helpers. Call it first in main.
func MainIfAsked() {
	proc.WardenIfAsked()
	sandbox.MainIfAsked()
	if len(os.Args) > 1 && os.Args[1] == Arg {
		exit(work())
	}
}

func work() int {
	leadGroup()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go watchMemory(cancel)
	var job Job
	if err := gob.NewDecoder(os.Stdin).Decode(&job); err != nil {
		say(os.Stderr, "The worker was given no job: %v.", err)
		return exitCannotRun
	}
	sh := newShell(job)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = sh.halt(exitSignal+int(syscall.SIGTERM), "")
		abort(exitSignal + int(syscall.SIGTERM))
	}()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		// The whole group has had the signal, so what is running gets time to finish by itself.
		code := exitSignal + int((<-signals).(syscall.Signal))
		_ = sh.halt(code, "")
		time.Sleep(grace)
		abort(code)
	}()
	if !job.Approved {
		if verdict := sh.rules.Decide(job.Line, sh.scope); verdict.Verdict.Verdict != api.OutcomeRun {
			say(os.Stderr, "Nothing was run. %s", verdict.Reason)
			return exitCannotRun
		}
	}
	code := sh.script(ctx, job.Line, nil, place{dir: job.Root, env: sh.scope.Env, stdout: os.Stdout, stderr: os.Stderr})
	if top := sh.top.Load(); top != nil && job.FolderMark != "" {
		fmt.Fprintf(os.Stderr, "\x00%s%s\x00", job.FolderMark, top.Dir)
	}
	if halted := sh.halted.Load(); halted != 0 {
		return int(halted)
	}
	return code
}

func newShell(job Job) *shell {
	return &shell{rules: policy.Compile(job.Rules), scope: policy.Scope{Root: job.Root, Env: os.Environ()}, approved: job.Approved}
}

func say(to io.Writer, format string, args ...any) {
	fmt.Fprintf(to, "runboard: "+format+"\n", args...)
}
