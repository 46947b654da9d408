package proc

import (
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// streams are a child's standard files. One that is nil is the null device.
type streams struct {
	stdin, stdout, stderr *os.File // the child's ends
	input                 io.WriteCloser
	pumps                 []*pump
}

func openStreams(spec Spec) (s *streams, err error) {
	s = &streams{}
	if spec.Stdin {
		read, write, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		s.stdin, s.input = read, write
	}
	s.stdout, err = s.pipeTo(spec.Stdout)
	// One writer for both streams gets one pipe, which keeps their lines in order.
	if reflect.ValueOf(spec.Stdout).Comparable() && spec.Stdout == spec.Stderr {
		s.stderr = s.stdout
	} else if err == nil {
		s.stderr, err = s.pipeTo(spec.Stderr)
	}
	if err != nil {
		s.closeChildEnds()
		s.closeOwnEnds()
		return nil, err
	}
	return s, nil
}

// pipeTo opens a pipe whose contents are copied to a writer, and gives the child's end of it.
func (s *streams) pipeTo(to io.Writer) (*os.File, error) {
	if to == nil {
		return nil, nil
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.pumps = append(s.pumps, &pump{from: read, to: to, ended: make(chan struct{})})
	return write, nil
}

func (s *streams) command(spec Spec) *exec.Cmd {
	cmd := &exec.Cmd{Path: spec.Path, Args: spec.Argv, Dir: spec.Dir, Env: spec.Env}
	if s.stdin != nil {
		cmd.Stdin = s.stdin
	}
	if s.stdout != nil {
		cmd.Stdout = s.stdout
	}
	if s.stderr != nil {
		cmd.Stderr = s.stderr
	}
	if len(spec.Files) == 3 {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = spec.Files[0], spec.Files[1], spec.Files[2]
	}
	return cmd
}

func (s *streams) closeChildEnds() {
	for _, file := range []*os.File{s.stdin, s.stdout, s.stderr} {
		_ = file.Close() // nil and closed files only answer with an error
	}
}

func (s *streams) closeOwnEnds() {
	s.closeInput()
	for _, p := range s.pumps {
		_ = p.from.Close()
	}
}

func (s *streams) closeInput() {
	if s.input != nil {
		_ = s.input.Close()
	}
}

func (s *streams) start() {
	for _, p := range s.pumps {
		go p.run()
	}
}

// drain waits for the output to end, but no longer than drainTime, since a leftover child may hold
// a pipe open for ever. Whatever is printed afterwards is discarded. The time that a slow writer
// takes over what the leader left in the pipes does not count, so that none of it is lost.
func (s *streams) drain() {
	s.closeInput()
	deadline := time.Now().Add(drainTime)
	for _, p := range s.pumps {
		p.owed.Store(largestPipe)
	}
	for _, p := range s.pumps {
		p.cutOff(deadline)
	}
}

// largestPipe is the most that a program can make a pipe hold, unless it is root.
const largestPipe = 1 << 20

// negligibleDelay is so small a part of drainTime that the pump has had time to empty the pipe.
const negligibleDelay = drainTime / 8

// pump reads a pipe to its end even when nobody listens, so that no child blocks or gets SIGPIPE.
type pump struct {
	from  *os.File
	ended chan struct{}

	// owed is set when the leader exits, and counts down the bytes that may still be its own.
	owed atomic.Int64

	mu sync.Mutex
	to io.Writer
	// delayed is how long the writer has taken over such bytes.
	delayed time.Duration
}

func (p *pump) run() {
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	defer p.from.Close()
	defer close(p.ended)
	for {
		n, err := p.from.Read(buffer[:])
		if err != nil {
			return
		}
		p.deliver(buffer[:n])
	}
}

func (p *pump) deliver(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	began := time.Now()
	if _, err := p.to.Write(data); err != nil {
		p.to = io.Discard
	}
	if p.owed.Add(-int64(len(data))) >= 0 {
		p.delayed += time.Since(began)
	}
}

// cutOff waits for the pipe's end, or until the deadline. The wait begins anew if the writer was slow in it.
// Nothing is delivered after it.
func (p *pump) cutOff(deadline time.Time) {
	for wait := time.Until(deadline); ; {
		select {
		case <-p.ended:
			return
		case <-time.After(wait):
		}
		p.mu.Lock()
		wasSlow := p.delayed >= negligibleDelay
		p.delayed, wait = 0, drainTime
		if !wasSlow {
			p.to = io.Discard
		}
		p.mu.Unlock()
		if !wasSlow {
			return
		}
	}
}
