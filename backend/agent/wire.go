package agent

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	acp "github.com/coder/acp-go-sdk"
)

const (
	maxMessage = 8 << 20
	// maxOpenRequests also keeps one agent from filling the project's inbox.
	maxOpenRequests = 32
	// An agent is read at about 5 MiB or 5,000 messages a second.
	paceWindow  = 100 * time.Millisecond
	paceBudget  = 512 << 10
	messageCost = 1 << 10
	floodBreak  = 2 * time.Second
	keptPrinted = 2000
)

// wire stands between the agent's pipes and the protocol library. The library
// drops a connection whose notifications pile up and takes any number of
// requests at once, so wire makes the agent wait instead.
type wire struct {
	agent *Agent
	open  chan struct{}
	// heard is when the agent last spoke.
	heard atomic.Int64
}

type envelope struct {
	ID     *json.RawMessage  `json:"id"`
	Method string            `json:"method"`
	Params json.RawMessage   `json:"params"`
	Error  *acp.RequestError `json:"error"`
}

func newWire(a *Agent) *wire { return &wire{agent: a, open: make(chan struct{}, maxOpenRequests)} }

// epoch keeps silence on the monotonic clock, so that a machine's sleep or a new time of day is none.
var epoch = time.Now()

func (w *wire) hear() { w.heard.Store(int64(time.Since(epoch))) }

func (w *wire) quietFor() time.Duration { return time.Since(epoch) - time.Duration(w.heard.Load()) }

// read delivers updates itself, in order, and passes the rest on. It gives nil at the end of the output.
func (w *wire) read(from io.Reader, to io.Writer) error {
	a, lines := w.agent, bufio.NewScanner(from)
	lines.Buffer(nil, maxMessage)
	var pace pacer
	for lines.Scan() && a.Err() == nil {
		line := lines.Bytes()
		if pace.spend(len(line)) > a.spec.Limits.Flood {
			return a.fault("was stopped, because it kept sending more than anyone could read.")
		}
		var message envelope
		if json.Unmarshal(line, &message) != nil || message.ID == nil && message.Method == "" {
			_, _ = a.printed.Write(append(line, '\n'))
			continue
		}
		w.hear()
		switch {
		case message.ID == nil && message.Method != acp.ProtocolMethodCancelRequest:
			a.notified(message.Method, message.Params)
			continue
		case message.ID != nil && message.Method != "":
			select {
			case w.open <- struct{}{}:
			case <-a.Done():
			}
		}
		if _, err := to.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return a.fault("was stopped, because it sent a message over the limit of %d MiB.", maxMessage>>20)
	}
	return lines.Err()
}

// Write takes one whole message for the agent.
func (w *wire) Write(line []byte) (int, error) {
	n, err := w.agent.process.Stdin.Write(line)
	var message struct{ Method string }
	if json.Unmarshal(line, &message) == nil && message.Method == "" {
		select {
		case <-w.open:
		default:
		}
	}
	return n, err
}

type pacer struct {
	since time.Time
	spent int
	// The stretch in which the writer has been too fast without a break.
	floodStart, floodEnd time.Time
}

// spend sleeps off what is over the budget, and gives how long the writer has been too fast.
func (p *pacer) spend(bytes int) time.Duration {
	if time.Since(p.since) > paceWindow {
		p.since, p.spent = time.Now(), 0
	}
	if p.spent += bytes + messageCost; p.spent < paceBudget {
		return 0
	}
	if time.Since(p.floodEnd) > floodBreak {
		p.floodStart = p.since
	}
	time.Sleep(paceWindow*time.Duration(p.spent/paceBudget) - time.Since(p.since))
	p.since, p.floodEnd, p.spent = time.Now(), time.Now(), 0
	return time.Since(p.floodStart)
}

type pacedWriter struct {
	to   io.Writer
	pace pacer
}

func (w *pacedWriter) Write(data []byte) (int, error) {
	w.pace.spend(len(data))
	return w.to.Write(data)
}

// tail keeps the end of what an agent prints beside the protocol. It masks before it cuts.
type tail struct {
	mu     sync.Mutex
	masked io.Writer
	kept   lastBytes
}

type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	all := append(*b, data[max(0, len(data)-keptPrinted):]...)
	*b = all[max(0, len(all)-keptPrinted):]
	return len(data), nil
}

func newTail(mask func(io.Writer) io.WriteCloser) *tail {
	t := &tail{}
	t.masked = mask(&t.kept)
	return t
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.masked.Write(data)
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(t.kept), "")))
}
