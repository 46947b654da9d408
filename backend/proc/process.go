package proc

import (
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// drainTime is how long a leftover child's output still counts after the leader's exit.
	drainTime = 800 * time.Millisecond
	// politeTime is how long a tree has to end by itself.
	politeTime = 3 * time.Second
	// forceTime bounds the wait for a process that cannot be killed, such as one that became root.
	forceTime = 5 * time.Second
)

// Process is a child of the app, called the leader, together with everything that it starts.
type Process struct {
	// Stdin is set if the Spec asked for it, and closes with Done.
	Stdin io.WriteCloser

	label, tag string
	pid        int
	supervisor *Supervisor
	tree       *tree

	exitCode int
	done     chan struct{}
	settled  chan struct{} // closes after done, once the first look for leftover processes is over
	gone     atomic.Bool
	released chan struct{}
	stop     sync.Once
}

// PID is the leader's process id.
func (p *Process) PID() int { return p.pid }

// Done closes when the leader has exited and its output is delivered. Nothing is written after that.
func (p *Process) Done() <-chan struct{} { return p.done }

// Gone closes once the whole tree is known to have ended: after Stop, or when Lingering finds so.
func (p *Process) Gone() <-chan struct{} { return p.released }

// ExitCode is the leader's exit code, or 128+n if signal n ended it. It is -1 until Done closes.
func (p *Process) ExitCode() int {
	select {
	case <-p.done:
		return p.exitCode
	default:
		return -1
	}
}

// Lingering reports whether anything of the tree still runs.
func (p *Process) Lingering() bool {
	select {
	case <-p.done:
		<-p.settled
		return p.remains()
	default:
		return true
	}
}

// Stop ends the whole tree, politely and then by force, and returns when it is gone.
func (p *Process) Stop() {
	p.stop.Do(func() {
		if p.gone.Load() {
			return
		}
		if p.tree.end() {
			defer p.release()
		}
		select {
		case <-p.settled:
		case <-time.After(2 * drainTime): // Done stays open while a Write of the output is stuck.
		}
	})
}

// watch waits for the leader and its output, closes Done, and then looks for processes that it left behind.
func (p *Process) watch(cmd *exec.Cmd, streams *streams) {
	streams.start()
	_ = cmd.Wait() // The exit code is read from ProcessState below.
	p.tree.leaderExited()
	p.exitCode = exitCode(cmd.ProcessState)
	streams.drain()
	close(p.done)
	p.remains()
	close(p.settled)
}

// remains reports whether anything of the tree still runs, and releases the tree if nothing does.
func (p *Process) remains() bool {
	if p.gone.Load() {
		return false
	}
	if p.tree.alive() {
		return true
	}
	p.release()
	return false
}

// release forgets a tree that has ended, and closes Gone. Later calls do nothing.
func (p *Process) release() {
	if p.gone.CompareAndSwap(false, true) {
		p.supervisor.forget(p)
		p.tree.release()
		close(p.released)
	}
}
