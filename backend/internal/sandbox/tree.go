package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/internal/gitrun"
	"runboard/backend/internal/sandbox/gitguard"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/signin"
	"runboard/backend/internal/sandbox/wayout"
	"runboard/backend/proc"
)

// cell is what a system does to confine one tree's runs.
type cell interface {
	// enforce puts rules in force, and gives them back with those that the system added.
	enforce(layout.Layout) (layout.Layout, error)
	// start has the Supervisor start a program, confined. It calls run.settle before the program can do anything.
	start(run *Run, spec proc.Spec) (*proc.Process, error)
	// listenForProxy and listenForCalls accept connections from inside.
	listenForProxy() (net.Listener, error)
	listenForCalls() (net.Listener, error)
	// intercept accepts the connections that runs make to a port of their localhost.
	intercept(port int) []net.Listener
	// listening lists the servers inside, given the Supervisor's labels of the runs.
	listening(labels []string) ([]netip.AddrPort, error)
	// dialer connects to such a server. It is nil where the owner shares the runs' localhost.
	dialer() func(netip.AddrPort) (net.Conn, error)
	// busy reports whether any process is known to live inside. With clear, those that do are killed.
	busy(clear bool) (bool, error)
	// gitChanges tells when a rule for git's data may have to be enforced again.
	gitChanges() <-chan struct{}
	close()
}

// tree is the sandbox of one working tree.
type tree struct {
	sandbox *Sandbox
	path    string
	// dir holds its caches and scripts.
	dir string
	// ctx ends with it.
	ctx    context.Context
	cancel context.CancelFunc

	mu   sync.Mutex
	cell cell
	// env is the owner's environment at the latest run.
	env layout.Env
	// base are the rules that hold for as long as the cell does.
	base layout.Layout
	// trustedPath are the folders of the owner's PATH that no run can write to.
	trustedPath []string
	// exits are the names of the scripts.
	exits []string
	guard gitguard.Guard
	// suspect means that a run may have written since git's data was last inspected.
	suspect bool
	// unswept means the same for the nested repositories that git does not know yet.
	unswept  bool
	findings []gitguard.Finding
	runs     map[string]*Run // by token
	lastUsed time.Time
	letIn    map[int]*opening
	forwards map[int]*forward
}

func newTree(s *Sandbox, path string) *tree {
	t := &tree{sandbox: s, path: path, dir: s.folderFor(path), runs: map[string]*Run{}, letIn: map[int]*opening{}, forwards: map[int]*forward{}}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

func (t *tree) scripts() string { return filepath.Join(t.dir, "bin") }

// open needs t.mu.
func (t *tree) open() error {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return err
	}
	t.guard = gitguard.Guard{Tree: t.path, Data: gitguard.DataOf(t.path), CanWrite: func(path string) bool { return t.base.CanWrite(path) }, ListFiles: t.listFiles}
	t.planBase()
	t.guard.NoteUntracked()
	opened, err := openCell(t)
	if err != nil {
		return err
	}
	t.cell = opened
	calls, err := t.cell.listenForCalls()
	if err != nil {
		return err
	}
	go serve(t.ctx, calls, func(conn net.Conn) { wayout.Receive(t.ctx, conn, t.answer) })
	// A script for a program that is not installed would make "command -v" lie.
	installed := map[string][]string{}
	for name, words := range t.sandbox.options.Exits {
		if t.env.Find(name) != "" {
			installed[name], t.exits = words, append(t.exits, name)
		}
	}
	if err := wayout.WriteScripts(t.scripts(), t.sandbox.helper, calls.Addr().String(), installed, t.env.Find); err != nil {
		return err
	}
	go t.watch()
	return nil
}

func (t *tree) listFiles(checkout string, options ...string) ([]string, error) {
	if t.trustedProgram("git") == "" {
		return nil, errors.New("git is not installed")
	}
	git := gitrun.Git{Dir: checkout, WorkTree: checkout, Env: t.trustedEnv(t.env), Supervisor: t.sandbox.options.Supervisor}
	// A run can make git wait for ever, with a pipe in a file's place.
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	result, err := git.Run(ctx, append([]string{"ls-files", "-z"}, options...)...)
	if err == nil && result.Code != 0 {
		err = errors.New(result.Complaint)
	}
	return strings.Split(result.Output, "\x00"), err
}

// sweep also looks at the nested repositories that git does not know yet. That walks the whole tree, so it is not done for each run.
func (t *tree) sweep() {
	t.refresh()
	t.mu.Lock()
	defer t.unlock()
	if t.isOpen() {
		t.inspectUntracked()
	}
}

// inspectUntracked needs t.mu.
func (t *tree) inspectUntracked() {
	if t.unswept {
		t.unswept = t.suspect
		t.findings = append(t.findings, t.guard.InspectUntracked()...)
	}
}

// inspect disarms what was planted in git's data. It needs t.mu, and unlock reports the findings.
func (t *tree) inspect(protect bool) {
	t.findings = append(t.findings, t.guard.Inspect(t.suspect, protect)...)
}

// enforce brings the rules up to date with the files that exist now. It needs t.mu.
func (t *tree) enforce() (layout.Layout, error) {
	return t.cell.enforce(layout.New(t.base, t.secrets(), t.guard.Rules()).WithPins())
}

func (t *tree) secrets() []layout.Rule { return append(layout.Secrets(t.env), signin.Rules(t.env)...) }

// unlock releases t.mu, and then tells what was found while it was held.
func (t *tree) unlock() {
	findings := t.findings
	t.findings = nil
	t.mu.Unlock()
	for _, finding := range findings {
		if t.sandbox.options.Planted != nil {
			t.sandbox.options.Planted(t.path, finding)
		}
	}
}

func (t *tree) isOpen() bool { return t.cell != nil && t.ctx.Err() == nil }

// refresh catches up with what runs and the owner have done to the files.
func (t *tree) refresh() {
	t.mu.Lock()
	defer t.unlock()
	if !t.isOpen() || !t.suspect {
		return
	}
	// Asked first, because only a look that begins after the last process has gone is the final one.
	// A process that outlives every run has shaken off the Supervisor, and nobody could stop it.
	busy, err := t.cell.busy(len(t.runs) == 0)
	busy = busy || slices.ContainsFunc(t.openRuns(), (*Run).isAlive)
	t.inspect(false)
	t.suspect = busy
	if err == nil && busy {
		t.lastUsed = time.Now()
		_, err = t.enforce()
	}
	if errors.Is(err, errEnded) {
		t.closeLocked()
	}
}

// watch looks after the tree for as long as it is open.
func (t *tree) watch() {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	var told []Port
	for t.ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-t.cell.gitChanges():
		case <-t.ctx.Done():
		}
		t.refresh()
		ports := t.forwardPorts()
		if !slices.Equal(ports, told) && t.sandbox.options.Listening != nil {
			t.sandbox.options.Listening(t.path, ports)
		}
		told = ports
		t.closeIfIdle()
	}
	if len(told) > 0 && t.sandbox.options.Listening != nil {
		t.sandbox.options.Listening(t.path, nil)
	}
}

func (t *tree) closeIfIdle() {
	t.mu.Lock()
	defer t.unlock()
	if !t.suspect && len(t.runs) == 0 && time.Since(t.lastUsed) > t.sandbox.options.IdleTime {
		t.closeLocked()
	}
}

func (t *tree) close() {
	t.mu.Lock()
	defer t.unlock()
	t.closeLocked()
}

func (t *tree) closeLocked() {
	if t.ctx.Err() != nil {
		return
	}
	t.cancel()
	if t.cell != nil {
		t.cell.close()
	}
	if t.suspect {
		t.inspect(false)
	}
	t.inspectUntracked()
	t.sandbox.mu.Lock()
	defer t.sandbox.mu.Unlock()
	delete(t.sandbox.trees, t.path)
}

// serve hands each connection to handle, in a goroutine of its own, until ctx ends.
func serve(ctx context.Context, listener net.Listener, handle func(net.Conn)) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			go handle(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(100 * time.Millisecond) // We are out of descriptors, until some connection ends.
		}
	}
}

func cannotConfine(err error) error { return fmt.Errorf("the sandbox could not be set up: %w", err) }
