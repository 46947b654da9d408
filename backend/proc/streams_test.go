package proc

import (
	"strings"
	"testing"
	"time"
)

// stallingWriter takes longer over its first write than the drain would wait.
type stallingWriter struct {
	strings.Builder
	stalling chan struct{}
}

func (w *stallingWriter) Write(data []byte) (int, error) {
	if w.Len() == 0 {
		close(w.stalling)
		<-time.After(drainTime + drainTime/4)
	}
	return w.Builder.Write(data)
}

func TestASlowWriterGetsWhatWasLeftInThePipe(t *testing.T) {
	t.Parallel()
	writer := &stallingWriter{stalling: make(chan struct{})}
	streams, err := openStreams(Spec{Stdout: writer})
	if err != nil {
		t.Fatal(err)
	}
	streams.start()
	_, _ = streams.stdout.WriteString("first ")
	<-writer.stalling
	_, _ = streams.stdout.WriteString("last")
	streams.closeChildEnds()
	streams.drain()
	if writer.String() != "first last" {
		t.Errorf("got %q", writer.String())
	}
}
