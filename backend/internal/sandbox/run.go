package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"runboard/backend/internal/netproxy"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
)

// lingerInterval is how often a run that has left children behind is asked whether they still live.
const lingerInterval = 2 * time.Second

// Request says where a run works, and what it may have beyond the usual.
type Request struct {
	// RunID is passed to the callbacks.
	RunID string
	// Tree is the working tree. Its git data is found from it.
	Tree string
	// Assignments are the line's own NAME=value words. Unlike the owner's variables they are
	// not scrubbed, and they take effect only once the run is confined. Never put them in the Spec's Env.
	Assignments []string
	// Folders are further real paths that the run may write to. What is hidden below them stays hidden.
	Folders []string
	// SignIns are paths from signin.Files, or names of variables, that the run gets as they are.
	SignIns []string
	// Ports are ports of the owner's localhost that the tree can reach while the run
	// lives, unless a server inside already has that number. Never name one of Runboard's own.
	Ports []int
}

// Run is a confined process. Stop it and wait for it as with any other.
type Run struct {
	*proc.Process

	tree    *tree
	request Request
	label   string
	token   string
	// dir is the folder in which it started.
	dir string
	// env is the owner's environment.
	env   layout.Env
	rules layout.Layout
	// folders are the granted ones that were not writable anyway.
	folders   []string
	proxyPort int
	// ctx ends when the run's last process has.
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	refused []Block
}

// Start is the Supervisor's Start, confined. spec.Env must be the owner's
// environment for the project. The first run in a tree takes some tens of
// milliseconds longer. If the self-test fails, the error is its Status.
func (s *Sandbox) Start(request Request, spec proc.Spec) (*Run, error) {
	if status := s.Status(spec.Env); !status.Available {
		return nil, status
	}
	return s.start(request, spec)
}

func (s *Sandbox) start(request Request, spec proc.Spec) (run *Run, err error) {
	path := layout.Real(request.Tree)
	if path == "" {
		return nil, cannotConfine(fmt.Errorf("the working tree %s is missing", request.Tree))
	}
	for range 3 {
		var t *tree
		t, err = s.treeAt(path)
		if err == nil {
			run, err = t.start(request, spec)
		}
		if !errors.Is(err, errEnded) {
			break
		}
	}
	return run, err
}

func (t *tree) start(request Request, spec proc.Spec) (*Run, error) {
	run := &Run{tree: t, request: request, label: spec.Label, token: rand.Text(), dir: spec.Dir, env: spec.Env}
	run.ctx, run.cancel = context.WithCancel(t.ctx)
	if err := t.admit(run, spec); err != nil {
		run.release()
		return nil, err
	}
	go run.follow()
	return run, nil
}

// admit opens the tree if need be, gives the run its proxy and ports, and starts it.
func (t *tree) admit(run *Run, spec proc.Spec) (err error) {
	spec.Argv, err = command(spec, run.env.With(run.request.Assignments...))
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.unlock()
	if t.ctx.Err() != nil {
		return errEnded
	}
	t.env, t.lastUsed = run.env, time.Now()
	isNew := t.cell == nil
	if isNew {
		err = t.open()
	}
	var proxy net.Listener
	if err == nil {
		proxy, err = t.cell.listenForProxy()
	}
	if err != nil {
		if isNew || errors.Is(err, errEnded) {
			t.closeLocked()
		}
		return cannotConfine(err)
	}
	run.proxyPort = proxy.Addr().(*net.TCPAddr).Port
	options := t.sandbox.options
	go netproxy.Proxy{Decide: run.decide, Upstream: netproxy.UpstreamFrom(run.env), Resolve: options.Resolve, Dial: options.Dial}.Serve(run.ctx, proxy)
	t.runs[run.token] = run
	t.letPortsIn(run.request.Ports)
	spec.Env = t.environment(run)
	run.Process, err = t.cell.start(run, spec)
	return err
}

// settle works out the run's rules from the files that exist now, and puts them in force. It needs the tree's lock.
func (r *Run) settle() (err error) {
	r.tree.inspect(true)
	r.tree.suspect, r.tree.unswept = true, true
	r.rules, err = r.tree.enforce()
	if err != nil {
		return cannotConfine(err)
	}
	r.folders, err = extraFolders(r.rules, r.request.Folders)
	return err
}

// command gives the words to execute inside. A program that was found on PATH is
// named bare, so that it keeps its name and meets the way out's script, if it has one.
func command(spec proc.Spec, env layout.Env) ([]string, error) {
	argv := slices.Clone(spec.Argv)
	if len(argv) == 0 {
		argv = []string{spec.Path}
	}
	if filepath.Base(spec.Path) == spec.Path {
		argv[0], spec.Path = spec.Path, ""
	}
	found, err := interp.LookPathDir(spec.Dir, expand.ListEnviron("PATH="+env.Get("PATH")), argv[0])
	if spec.Path == "" && err != nil {
		return nil, &exec.Error{Name: argv[0], Err: exec.ErrNotFound}
	}
	if spec.Path != "" && spec.Path != found {
		argv[0] = spec.Path
	}
	return argv, nil
}

// follow keeps the run's proxy and way out open until its last process has gone.
func (r *Run) follow() {
	<-r.Done()
	for r.Lingering() && r.ctx.Err() == nil {
		select {
		case <-r.Gone():
		case <-r.ctx.Done():
		case <-time.After(lingerInterval):
		}
	}
	r.release()
}

func (r *Run) release() {
	r.cancel()
	t := r.tree
	t.mu.Lock()
	defer t.unlock()
	if t.runs[r.token] != nil {
		delete(t.runs, r.token)
		t.shutPortsOut(r.request.Ports)
		t.lastUsed = time.Now()
	}
}

// Released closes once the run's last process has gone, and with it the run's proxy and way out.
func (r *Run) Released() <-chan struct{} { return r.ctx.Done() }

// isAlive needs the tree's lock.
func (r *Run) isAlive() bool {
	if r.Process == nil {
		return false
	}
	select {
	case <-r.Gone():
		return false
	default:
		return true
	}
}

// openRuns needs t.mu.
func (t *tree) openRuns() []*Run { return slices.Collect(maps.Values(t.runs)) }

// labels are the Supervisor's names for the open runs. It needs t.mu.
func (t *tree) labels() (labels []string) {
	for _, run := range t.runs {
		labels = append(labels, run.label)
	}
	return labels
}

func (r *Run) decide(ctx context.Context, request netproxy.Request) error {
	err := errors.New("no host is allowed")
	// It counts as refused while it waits, since the tool may give up and exit before we hear of that.
	block := Block{Kind: BlockedHost, Need: request.Host}
	r.note(block)
	if connect := r.tree.sandbox.options.Connect; connect != nil {
		err = connect(ctx, r.request.RunID, request)
	}
	if err == nil {
		r.forget(block)
	}
	return err
}
