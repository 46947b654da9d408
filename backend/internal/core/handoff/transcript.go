package handoff

import (
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/store"
)

const (
	// flushEvery is how often a stream reaches the database and the screen.
	flushEvery = 80 * time.Millisecond
	// maxText is where a long message goes on in a new one.
	maxText = 64 << 10
	// maxUnsaved bounds what waits for a database that refuses writes.
	maxUnsaved = 500
	// The transcript is trimmed each time that this much was written.
	trimEvery = 128 << 10
)

// transcript writes a conversation's messages. It holds only those that can still change.
type transcript struct {
	handoff     *Handoff
	id, project string

	mu            sync.Mutex
	seq, revision int64
	unsaved       map[int64]*api.Message
	untrimmed     int
	flushing      *time.Timer
	closed        bool
	// streaming is the message that is still arriving, through a writer that masks a secret even when it comes in pieces.
	streaming *api.Message
	text      strings.Builder
	masked    io.WriteCloser
	tools     map[string]*toolCall
	// proposing are the tool calls that hold their edits whole, oldest first.
	proposing []*toolCall
}

func openTranscript(h *Handoff, c api.Conversation) (t *transcript, err error) {
	t = &transcript{handoff: h, id: c.ID, project: c.Project, unsaved: map[int64]*api.Message{}, tools: map[string]*toolCall{}}
	t.seq, t.revision, err = h.DB.TranscriptEnd(c.ID)
	return t, err
}

func (t *transcript) add(message api.Message) {
	message.Text = t.handoff.clip(message.Text, maxText)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.append(&message)
}

// append needs mu.
func (t *transcript) append(message *api.Message) {
	t.endStream()
	t.seq++
	message.Seq, message.At = t.seq, time.Now().UTC()
	t.touch(message)
}

// touch needs mu.
func (t *transcript) touch(message *api.Message) {
	if t.closed || len(t.unsaved) >= maxUnsaved && !t.flush() {
		return
	}
	t.unsaved[message.Seq] = message
	if t.flushing == nil {
		t.flushing = time.AfterFunc(flushEvery, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if t.flushing = nil; !t.closed {
				t.flush()
			}
		})
	}
}

// stream adds a piece to the message that is arriving.
func (t *transcript) stream(kind api.MessageKind, piece string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.streaming == nil || t.streaming.Kind != kind {
		if strings.TrimSpace(piece) == "" {
			return
		}
		message := &api.Message{Kind: kind}
		t.append(message)
		t.streaming, t.masked = message, t.handoff.Masker.Writer(&t.text)
	}
	_, _ = io.WriteString(t.masked, piece)
	t.spill()
}

// spill moves the text that has arrived into its message, and into new ones if it is long. It needs mu.
func (t *transcript) spill() {
	text := t.text.String()
	if len(text) > maxText {
		for len(text) > maxText {
			cut := maxText
			for cut > maxText-utf8.UTFMax && !utf8.RuneStart(text[cut]) {
				cut--
			}
			if line := strings.LastIndexByte(text[:cut], '\n'); line > maxText/2 {
				cut = line + 1
			}
			t.streaming.Text, text = text[:cut], text[cut:]
			t.touch(t.streaming)
			t.seq++
			t.streaming = &api.Message{Seq: t.seq, Kind: t.streaming.Kind, At: time.Now().UTC()}
		}
		t.text.Reset()
		t.text.WriteString(text)
	}
	t.streaming.Text = t.text.String()
	t.touch(t.streaming)
}

// endStream needs mu.
func (t *transcript) endStream() {
	if t.streaming != nil {
		_ = t.masked.Close()
		t.spill()
		t.streaming = nil
		t.text.Reset()
	}
}

// flush needs mu.
func (t *transcript) flush() bool {
	if len(t.unsaved) == 0 {
		return true
	}
	t.revision++
	err := t.handoff.DB.Write(func(tx *store.Tx) error {
		for _, message := range t.unsaved {
			size, err := tx.PutMessage(t.id, t.revision, *message)
			if err != nil {
				return err
			}
			t.untrimmed += size
		}
		if t.untrimmed < trimEvery {
			return nil
		}
		t.untrimmed = 0
		return tx.TrimTranscript(t.id)
	})
	if err != nil {
		slog.Error("save a transcript", "error", err)
		return false
	}
	clear(t.unsaved)
	t.handoff.Bus.Publish(api.Event{Type: api.EventChanged, Project: t.project, Topic: api.TopicTranscript, Subject: t.id})
	return true
}

// settle saves everything at the end of a turn.
func (t *transcript) settle() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endStream()
	clear(t.tools)
	t.proposing = nil
	t.flush()
}

func (t *transcript) close() {
	t.settle()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
}
