// Package events is the one ordered stream that keeps every screen current.
// Publishing never blocks: a reader that falls behind is told to reload.
package events

import (
	"context"
	"slices"
	"sync"
	"time"

	"runboard/backend/api"
)

const (
	maxQueuedEvents = 2048
	maxQueuedBytes  = 4 << 20
)

// Bus fans events out. Its zero value is ready.
type Bus struct {
	mu      sync.Mutex
	readers map[*Reader]struct{}
}

// Reader is one place in the stream.
type Reader struct {
	bus    *Bus
	wake   chan struct{}
	queue  []api.Event
	queued int
}

// Subscribe starts a reader, whose first event is a reload.
func (b *Bus) Subscribe() *Reader {
	reader := &Reader{bus: b, wake: make(chan struct{}, 1)}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.readers == nil {
		b.readers = map[*Reader]struct{}{}
	}
	b.readers[reader] = struct{}{}
	reader.push(api.Event{Type: api.EventReload})
	return reader
}

// Publish sends an event. Call it after the change is committed.
func (b *Bus) Publish(event api.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for reader := range b.readers {
		reader.push(event)
	}
}

// Changed says that topics are out of date, in one project or, if it is empty, in all.
func (b *Bus) Changed(project string, topics ...api.Topic) {
	for _, topic := range topics {
		b.Publish(api.Event{Type: api.EventChanged, Project: project, Topic: topic})
	}
}

func (r *Reader) push(event api.Event) {
	if event.Type == api.EventChanged && slices.Contains(r.queue, event) {
		return
	}
	r.queued += weight(event)
	if len(r.queue) >= maxQueuedEvents || r.queued > maxQueuedBytes {
		r.queue, r.queued, event = nil, 0, api.Event{Type: api.EventReload}
	}
	r.queue = append(r.queue, event)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// weight is about the memory in an event that a caller or a run can make large.
func weight(event api.Event) (bytes int) {
	switch {
	case event.Output != nil:
		return len(event.Output.Text)
	case event.Run != nil:
		return len(event.Run.Command)
	case event.Request != nil:
		return len(event.Request.Command) + len(event.Request.Arguments)
	}
	return 0
}

// Next waits for events and returns all that have gathered.
func (r *Reader) Next(ctx context.Context) ([]api.Event, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-r.wake:
		}
		r.bus.mu.Lock()
		batch := r.queue
		r.queue, r.queued = nil, 0
		r.bus.mu.Unlock()
		if len(batch) > 0 {
			return batch, nil
		}
	}
}

// Close ends the subscription.
func (r *Reader) Close() {
	r.bus.mu.Lock()
	defer r.bus.mu.Unlock()
	delete(r.bus.readers, r)
}

// A page redraws at most this often anyway, and a burst of single events stalls it.
const batchInterval = 10 * time.Millisecond

// Pump sends batches as JSON arrays until ctx ends or send fails. The first
// event after a quiet spell goes out at once.
func (r *Reader) Pump(ctx context.Context, send func(batch []byte) error) error {
	for {
		batch, err := r.Next(ctx)
		if err != nil {
			return err
		}
		text, err := api.Marshal(batch)
		if err != nil {
			return err
		}
		if err := send(text); err != nil {
			return err
		}
		time.Sleep(batchInterval)
	}
}
