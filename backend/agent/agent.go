// Package agent runs a coding agent and speaks the Agent Client Protocol with it.
//
// Whatever the agent does, it costs bounded memory and processor time: one that
// stays silent, floods, or ignores an interruption is ended with its whole
// process tree, and Err says why in words that tell the owner what to do.
package agent

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/proc"
)

// Limits say how long an agent may take.
type Limits struct {
	// Start is for each answer before the first prompt.
	Start time.Duration
	// Silence is for a turn in which it says nothing and waits for nothing.
	Silence time.Duration
	// Interrupt is for ending a turn when asked to.
	Interrupt time.Duration
	// Flood is how long on end it may write faster than it is read.
	Flood time.Duration
}

// DefaultLimits leave room for a slow model and a long build in the agent's own shell.
var DefaultLimits = Limits{Start: 90 * time.Second, Silence: 30 * time.Minute, Interrupt: 10 * time.Second, Flood: 20 * time.Second}

// Spec describes an agent to start.
type Spec struct {
	Preset
	// Label is what the supervisor calls its processes.
	Label, Path, Dir string
	// Project is the main checkout, of which Dir may be a worktree.
	Project  string
	LoginEnv []string
	Limits   Limits
	// Servers names the MCP servers that will be forwarded to it.
	Servers []string
	// Route, if set, sends its own shell through the gate.
	Route ShellRoute
	// Mask hides secrets in what the agent prints beside the protocol.
	Mask func(io.Writer) io.WriteCloser
	// Offered, if set, hears of each change to the agent's options and commands, in order. It must not call the Agent.
	Offered func(Offer)
}

// Agent is a running agent with one session.
type Agent struct {
	spec    Spec
	host    Host
	process *proc.Process
	conn    *acp.Connection
	wire    *wire
	printed *tail

	life context.Context
	end  context.CancelCauseFunc
	gone chan struct{}
	// replaying is set while the agent may be repeating a conversation that the host has already.
	replaying atomic.Bool

	abilities acp.AgentCapabilities
	session   acp.SessionId
	offer     offer

	mu sync.Mutex
	// turn closes when the turn in progress ends.
	turn chan struct{}
}

// Start runs the agent until ctx ends, Stop is called, or it fails.
func Start(ctx context.Context, supervisor *proc.Supervisor, spec Spec, host Host) (*Agent, error) {
	env, err := spec.environment()
	if err != nil {
		return nil, err
	}
	a := &Agent{spec: spec, host: host, printed: newTail(spec.Mask), gone: make(chan struct{})}
	output, stdout := io.Pipe()
	a.process, err = supervisor.Start(proc.Spec{
		Label: spec.Label, Path: spec.Path, Argv: spec.Argv, Dir: spec.Dir, Env: env,
		Stdout: stdout, Stderr: &pacedWriter{to: a.printed}, Stdin: true,
	})
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "%s could not be started: %w.", spec.Title, err)
	}
	a.life, a.end = context.WithCancelCause(ctx)
	a.wire = newWire(a)
	requests, toConn := io.Pipe()
	a.conn = acp.NewConnection(a.serve, a.wire, requests)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))

	go func() {
		<-a.process.Done()
		_ = stdout.Close()
	}()
	go func() {
		defer close(a.gone)
		stop := context.AfterFunc(a.life, func() { _, _ = output.Close(), requests.Close() })
		defer stop()
		err := a.wire.read(output, toConn)
		if err == nil {
			err = a.exited()
		}
		a.end(err)
		_, _, _ = output.Close(), toConn.Close(), a.process.Stdin.Close()
		a.process.Stop()
	}()
	return a, nil
}

// ErrLeft is Err for an agent that exited by itself with code 0, between turns.
var ErrLeft = errors.New("the agent has exited")

func (a *Agent) exited() error {
	code := a.process.ExitCode()
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case code == 0 && a.session != "" && a.turn == nil:
		return ErrLeft
	case a.session == "":
		return a.fault("exited with code %d before it was ready. Check in a terminal that it runs, is signed in, and speaks the Agent Client Protocol.", code)
	}
	return a.fault("exited unexpectedly, with code %d.", code)
}

// fault words a failure, with the last of what the agent printed.
func (a *Agent) fault(format string, args ...any) error {
	err := api.Errorf(api.CodeUnavailable, "%s "+format, append([]any{a.spec.Title}, args...)...)
	if printed := a.printed.String(); printed != "" {
		return api.Errorf(api.CodeUnavailable, "%w It printed:\n%s", err, printed)
	}
	return err
}

// Done closes when the agent can no longer be talked to.
func (a *Agent) Done() <-chan struct{} { return a.life.Done() }

// Err says why Done closed, and is nil before.
func (a *Agent) Err() error { return context.Cause(a.life) }

// Stop returns once the agent and all that it started are gone.
func (a *Agent) Stop() {
	a.end(nil)
	<-a.gone
}
