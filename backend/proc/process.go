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
	// answerTime is left to whoever waits for the end, before the look for leftovers competes with them.
	answerTime = 10 * time.Millisecond
	// politeTime is how long a tree has to end by itself.
	politeTime = 3 * time.Second
	// forceTime bounds the wait for a process that cannot be killed, such as one that became root.
	forceTime = 5 * time.Second
)

// Process is a child, the leader, and all that it starts.
type Process struct {
	// Stdin is set if the Spec asked for it, and closes with Done.
	Stdin io.WriteCloser

	label, tag string
	pid        int
	supervisor *Supervisor
	tree       *tree

	exitCode int
	done     chan struct{}
	settled  chan struct{} // closes after done, once leftovers were looked for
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

// ExitCode is the leader's, 128+n for signal n, or -1 before Done.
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
		case <-time.After(2 * drainTime): // a stuck writer holds Done
		}
	})
}

func (p *Process) watch(cmd *exec.Cmd, streams *streams) {
	streams.start()
	_ = cmd.Wait() // the state tells all
	p.tree.leaderExited()
	p.exitCode = exitCode(cmd.ProcessState)
	streams.drain()
	close(p.done)
	time.Sleep(answerTime)
	p.remains()
	close(p.settled)
}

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

func (p *Process) release() {
	if p.gone.CompareAndSwap(false, true) {
		p.supervisor.forget(p)
		p.tree.release()
		close(p.released)
	}
}

// waitUntil polls, quickly at first, and reports whether done came true within limit.
func waitUntil(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
