package runlog

import (
	"time"

	"runboard/backend/api"
)

const (
	publishEvery = 25 * time.Millisecond
	publishLimit = 64 << 10
)

// readable is how far readers may go: while the run lasts, not into half a character. It needs w.mu.
func (w *Writer) readable() int64 {
	if w.finished {
		return w.recent.end()
	}
	return w.recent.start + int64(len(wholeRunes(w.recent.data)))
}

// announce tells those who follow the log that it grew. It needs w.mu.
func (w *Writer) announce() {
	w.wakeWaiters()
	if w.publish != nil && w.publishDue == nil {
		w.publishDue = time.AfterFunc(publishEvery-min(time.Since(w.publishedAt), publishEvery), w.publishNow)
	}
}

func (w *Writer) publishNow() {
	if w.publish == nil {
		return
	}
	w.publishing.Lock()
	defer w.publishing.Unlock()
	if output, ok := w.nextOutput(); ok {
		w.publish(output)
	}
}

func (w *Writer) nextOutput() (api.Output, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.publishDue = nil
	from, to := w.published, w.readable()
	if from >= to {
		return api.Output{}, false
	}
	w.published, w.publishedAt = to, time.Now()
	output := api.Output{RunID: w.runID, Offset: to, Next: to, Live: w.scanner.scan(w.recent)}
	if to-from <= publishLimit {
		if text := validText(w.recent.from(from)[:to-from]); len(text) <= publishLimit {
			output.Offset, output.Text = from, text
		}
	}
	return output, true
}

func (w *Writer) grownPast(offset int64) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished || w.readable() > offset {
		return already
	}
	if w.waiters == nil {
		w.waiters = map[int64]chan struct{}{}
	}
	if w.waiters[offset] == nil {
		w.waiters[offset] = make(chan struct{})
	}
	return w.waiters[offset]
}

// wakeWaiters needs w.mu.
func (w *Writer) wakeWaiters() {
	for offset, grown := range w.waiters {
		if w.finished || w.readable() > offset {
			close(grown)
			delete(w.waiters, offset)
		}
	}
}
