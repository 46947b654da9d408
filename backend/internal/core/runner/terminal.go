package runner

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// terminalRoom is how much unread output a terminal holds.
const terminalRoom = 4 << 20

// Chunk is a piece of one of a run's two streams.
type Chunk struct {
	Stderr bool
	Data   []byte
}

// Terminal gives one caller a run's output as it was printed, with known secrets masked and the
// streams apart. While a reader is attached and behind, the run waits for it, as it would for a
// pipe. With no reader the run goes on, and the oldest unread output makes room for the newest.
type Terminal struct {
	wantsFolder bool

	mu       sync.Mutex
	changed  chan struct{}
	unread   []Chunk
	size     int
	dropped  int64
	attached bool
	started  bool
	folder   string
	waitsFor string
}

// NewTerminal makes a terminal with its reader attached. With wantsFolder, the shell is asked where its line ended.
func NewTerminal(wantsFolder bool) *Terminal {
	return &Terminal{wantsFolder: wantsFolder, attached: true, changed: make(chan struct{})}
}

// Reading is what a terminal had for its reader.
type Reading struct {
	Chunks []Chunk
	// Dropped counts the bytes before Chunks that were given up while no reader was attached.
	Dropped int64
	// Started is set once the run has begun with this terminal.
	Started bool
	// Folder is where the line ended, if its shell has said so.
	Folder string
	// WaitsFor names what the run has stopped to ask the owner about, if anything.
	WaitsFor string
	// Changed closes when there is more to read.
	Changed <-chan struct{}
}

// Read takes all unread output, and does not wait.
func (t *Terminal) Read() Reading {
	t.mu.Lock()
	defer t.mu.Unlock()
	reading := Reading{Chunks: t.unread, Dropped: t.dropped, Started: t.started, Folder: t.folder, WaitsFor: t.waitsFor}
	t.unread, t.size, t.dropped = nil, 0, 0
	t.wake()
	reading.Changed = t.changed
	return reading
}

// Attach says whether a reader is there.
func (t *Terminal) Attach(attached bool) { t.update(func() { t.attached = attached }) }

func (t *Terminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.wake()
}

// wake needs mu.
func (t *Terminal) wake() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// write waits for room, but not beyond ctx, so that a stuck reader cannot keep a run from being stopped.
func (t *Terminal) write(ctx context.Context, chunk Chunk) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.attached && t.size >= terminalRoom && ctx.Err() == nil {
		changed := t.changed
		t.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		t.mu.Lock()
	}
	// A program that is being stopped may still print, and gets some more room for its last words.
	room := terminalRoom
	if t.attached {
		room *= 2
	}
	for t.size > room {
		oldest := len(t.unread[0].Data)
		t.unread[0] = Chunk{}
		t.unread, t.size, t.dropped = t.unread[1:], t.size-oldest, t.dropped+int64(oldest)
	}
	t.unread, t.size = append(t.unread, chunk), t.size+len(chunk.Data)
	t.wake()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// alsoTo gives a writer that feeds the terminals as well as the log.
func alsoTo(ctx context.Context, log io.Writer, terminals []*Terminal, stderr bool) io.Writer {
	if len(terminals) == 0 {
		return log
	}
	for _, terminal := range terminals {
		terminal.update(func() { terminal.started = true })
	}
	return writerFunc(func(data []byte) (int, error) {
		_, _ = log.Write(data) // A log that cannot be written must not cost the caller its output.
		chunk := Chunk{Stderr: stderr, Data: bytes.Clone(data)}
		for _, terminal := range terminals {
			terminal.write(ctx, chunk)
		}
		return len(data), nil
	})
}

// Feeds reports whether an open run writes to this terminal. One that the caller only joined does not.
func (r *Runner) Feeds(runID string, terminal *Terminal) bool {
	run := r.Find(runID)
	return run != nil && slices.Contains(run.Spec.Terminals, terminal)
}

// tellTerminalsOfHolds needs the runner's mu.
func (run *Run) tellTerminalsOfHolds() {
	waitsFor := run.runner.parts.Masker.String(strings.Join(slices.Sorted(maps.Keys(run.holds)), ", "))
	for _, terminal := range run.Spec.Terminals {
		terminal.update(func() { terminal.waitsFor = waitsFor })
	}
}
