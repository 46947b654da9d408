package hub

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"runboard/backend/internal/lazyregexp"
)

const (
	tailBytes     = 64 << 10
	outboxLength  = 1024
	lastLineBytes = 600
)

// outbox writes to a server's stdin from a goroutine of its own, so that a
// server which has stopped reading cannot hold a caller past its context.
type outbox chan []byte

func newOutbox(ctx context.Context, stdin io.Writer) outbox {
	queue := make(outbox, outboxLength)
	go func() {
		for {
			select {
			case message := <-queue:
				_, _ = stdin.Write(message) // A server that has gone is reported by its exit.
			case <-ctx.Done():
				return
			}
		}
	}()
	return queue
}

func (o outbox) Write(message []byte) (int, error) {
	select {
	case o <- append([]byte(nil), message...):
		return len(message), nil
	default:
		return 0, errors.New("the server has stopped reading its input")
	}
}

func (o outbox) Close() error { return nil }

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, chunk...); len(t.text) > 2*tailBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-tailBytes:]...)
	}
	return len(chunk), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text[max(0, len(t.text)-tailBytes):]), "\uFFFD")
}

const crashLines = 40

var thrownError = lazyregexp.New(`^\w*Error( \[\w+\])?: `)

func (t *tail) lastLines(count int) string {
	lines := strings.FieldsFunc(t.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	// Node follows the cause of a crash with a stack and its own version.
	for _, line := range slices.Backward(lines[max(0, len(lines)-crashLines):]) {
		if thrownError.MatchString(line) {
			lines = []string{line}
			break
		}
	}
	text := strings.Join(lines[max(0, len(lines)-count):], "\n")
	return strings.ToValidUTF8(text[max(0, len(text)-lastLineBytes):], "")
}
