// Package hub keeps connections to other MCP servers, over stdio, streamable
// HTTP and SSE.
//
// Each server is looked after by a goroutine of its own, so one that fails or
// hangs delays no other. One that dies is started again with growing pauses. A
// call that may have run is never sent again; one that the server turned away
// for an expired session or token is. What a server sends is handed on as it
// came, except that known secrets are masked.
package hub

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/oauth"
	"runboard/backend/proc"
	"runboard/backend/secrets"
)

const (
	maxMessageBytes = 32 << 20
	// A first npx or uvx has to download the server.
	defaultStartup = 60 * time.Second
	firstPause     = 500 * time.Millisecond
	longestPause   = 2 * time.Minute
	// A connection that lasted this long starts the pauses afresh.
	healthyAfter = 30 * time.Second
)

// Hub starts servers.
type Hub struct {
	Supervisor *proc.Supervisor
	Masker     *secrets.Masker
}

// Target is what to connect to, with every variable expanded.
type Target struct {
	Spec api.ServerSpec
	// Words are tried as the command when it is no program as a whole.
	Words []string
	// Root is the working tree, and LoginEnv the owner's environment there.
	Root     string
	LoginEnv []string
	// Account may be nil.
	Account *oauth.Account
}

// Fault is why a server is not connected.
type Fault struct {
	Message string
	Remedy  api.Remedy
	// Challenge is the WWW-Authenticate header of a server that wants a sign-in.
	Challenge string
	// Final faults are not tried again until Reconnect.
	Final bool
}

func (f *Fault) Error() string { return f.Message }

func fault(kind api.RemedyKind, message, remedy string) *Fault {
	return &Fault{Message: message, Remedy: api.Remedy{Kind: kind, Text: remedy}}
}

// Status is where a server stands.
type Status struct {
	State api.ServerState
	// Fault is also set for a connected server that wants a sign-in with more scopes for some of its tools.
	Fault *Fault
	// Tools outlast a connection until an attempt to restore it has failed.
	Tools          []Tool
	Implementation string
}

// Server is a connection that restores itself.
type Server struct {
	hub     *Hub
	name    string
	prepare func() (Target, error)
	changed func()
	output  *tail

	stop      context.CancelFunc
	reconnect chan struct{}
	done      chan struct{}

	mu      sync.Mutex
	status  Status
	current *connection
	// settled is open while a connection is expected soon.
	settled chan struct{}
	abort   context.CancelCauseFunc
}

var errReplaced = errors.New("Runboard reconnected to the server.")

// Start connects in the background, once the server that it replaces, if any,
// has ended. prepare runs before each attempt. changed hears of every new
// Status, and must not block.
func (h *Hub) Start(name string, replaces *Server, prepare func() (Target, error), changed func()) *Server {
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		hub: h, name: name, prepare: prepare, changed: changed, output: &tail{}, stop: stop,
		reconnect: make(chan struct{}, 1), done: make(chan struct{}), settled: make(chan struct{}),
		status: Status{State: api.ServerConnecting},
	}
	go func() {
		defer close(s.done)
		if replaces != nil {
			<-replaces.Stop()
		}
		s.keep(ctx)
		s.set(Status{State: api.ServerOff}, nil, false)
	}()
	return s
}

func (s *Server) keep(ctx context.Context) {
	pause := firstPause
	for ctx.Err() == nil {
		attempt, abort := context.WithCancelCause(ctx)
		s.mu.Lock()
		s.abort = abort
		select {
		case <-s.reconnect:
		default:
		}
		s.mu.Unlock()
		lasted, err := s.attempt(attempt)
		interrupted := attempt.Err() != nil
		abort(nil)
		if lasted > healthyAfter || interrupted {
			pause = firstPause
		}
		if interrupted {
			continue
		}

		status := Status{State: api.ServerFailed, Fault: s.explain(err)}
		if status.Fault.Remedy.Kind == api.RemedySignIn {
			status.State = api.ServerNeedsSignIn
		}
		var retry <-chan time.Time
		if !status.Fault.Final {
			retry = time.After(pause)
		}
		soon := lasted > 0 && !status.Fault.Final && pause <= 4*firstPause
		if soon {
			status.Tools = s.Status().Tools
		}
		s.set(status, nil, soon)
		select {
		case <-retry:
			pause = min(2*pause, longestPause)
		case <-s.reconnect:
			pause = firstPause
		case <-ctx.Done():
		}
	}
}

// attempt connects and stays until the connection is over.
func (s *Server) attempt(ctx context.Context) (lasted time.Duration, err error) {
	target, err := s.prepare()
	if err != nil || ctx.Err() != nil {
		return 0, err
	}
	c, err := s.connect(ctx, target)
	if err != nil {
		return 0, err
	}
	defer c.close()
	began := time.Now()
	for {
		status := Status{State: api.ServerConnected, Tools: c.tools, Implementation: c.implementation}
		if narrow := c.narrowSignIn.Load(); narrow != nil {
			status.Fault = s.explain(narrow)
		}
		s.set(status, c, false)
		select {
		case <-c.stale:
			if err := c.refresh(); err == nil {
				continue
			}
		case <-c.ctx.Done():
		}
		return max(time.Since(began), 1), context.Cause(c.ctx)
	}
}

func (s *Server) explain(err error) *Fault {
	known, ok := errors.AsType[*Fault](err)
	if !ok {
		known = fault(api.RemedyReconnect, "The connection failed: "+err.Error(), "Check that the server is running, then reconnect.")
	}
	masked := *known
	masked.Message = s.hub.Masker.String(known.Message)
	return &masked
}

func (s *Server) set(status Status, c *connection, expected bool) {
	s.mu.Lock()
	if c != nil && c.ctx.Err() != nil {
		s.mu.Unlock()
		return
	}
	s.status, s.current = status, c
	s.expect(expected)
	s.mu.Unlock()
	s.changed()
}

// expect needs mu.
func (s *Server) expect(expected bool) {
	if expected && s.settled == nil {
		s.settled = make(chan struct{})
	} else if !expected && s.settled != nil {
		close(s.settled)
		s.settled = nil
	}
}

// Status never blocks.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Settled waits, while ctx lasts, for a server that is starting or about to restart.
func (s *Server) Settled(ctx context.Context) Status {
	s.mu.Lock()
	if s.current != nil && s.current.ctx.Err() != nil {
		s.expect(true) // It has just died, and its keeper is about to say so.
	}
	settled := s.settled
	s.mu.Unlock()
	if settled != nil {
		select {
		case <-settled:
		case <-ctx.Done():
		}
	}
	return s.Status()
}

// Stderr is the end of what the server printed outside the protocol.
func (s *Server) Stderr() string { return s.hub.Masker.String(s.output.String()) }

// Reconnect drops the connection, if there is one, and tries again at once.
func (s *Server) Reconnect() {
	s.mu.Lock()
	if s.status.State == api.ServerOff {
		s.mu.Unlock()
		return
	}
	s.status, s.current = Status{State: api.ServerConnecting, Tools: s.status.Tools}, nil
	s.expect(true)
	if s.abort != nil {
		s.abort(errReplaced)
	}
	signal(s.reconnect)
	s.mu.Unlock()
	s.changed()
}

// Stop ends the server for good. The channel closes once its processes are gone.
func (s *Server) Stop() <-chan struct{} {
	s.stop()
	return s.done
}

func signal(pending chan<- struct{}) {
	select {
	case pending <- struct{}{}:
	default:
	}
}

func startupLimit(spec api.ServerSpec) time.Duration {
	return cmp.Or(time.Duration(spec.StartupTimeoutMS)*time.Millisecond, defaultStartup)
}
