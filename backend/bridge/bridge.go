// Package bridge carries MCP between a client on stdio and the exec server's HTTP.
//
// Messages pass unchanged, in any protocol revision. The bridge outlives the
// app: it finds it anew for each request and introduces the client again. A
// request that may have arrived is never sent twice.
package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// lastAnswers is how long requests that start nothing may still be answered once the input has ended.
const lastAnswers = 5 * time.Second

// Endpoint is where the server is now.
type Endpoint struct {
	URL string
	// Instance changes when the server restarts.
	Instance int
}

// Locate finds the server. It may start the app only if start is set.
type Locate func(ctx context.Context, start bool) (Endpoint, error)

type bridge struct {
	links *links
	// life ends a little after input does.
	life, input context.Context
	requests    sync.WaitGroup
	cancels     sync.Map // request id → *context.CancelFunc
	watching    sync.Once

	writing sync.Mutex
	out     io.Writer
}

// Serve runs until in or ctx ends, which cancels the calls in progress.
func Serve(ctx context.Context, in io.Reader, out io.Writer, locate Locate) {
	life, end := context.WithCancel(ctx)
	defer end()
	input, endInput := context.WithCancel(life)
	defer endInput()
	b := &bridge{links: newLinks(locate), life: life, input: input, out: out}
	for lines := readLines(input, in); input.Err() == nil; {
		select {
		case line, open := <-lines:
			if open {
				b.receive(line)
			} else {
				endInput()
			}
		case <-input.Done():
		}
	}
	defer time.AfterFunc(lastAnswers, end).Stop()
	b.requests.Wait()
	b.links.close(life)
}

func readLines(ctx context.Context, in io.Reader) <-chan []byte {
	lines := make(chan []byte)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(in); ; {
			line, err := reader.ReadBytes('\n')
			if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
				select {
				case lines <- line:
				case <-ctx.Done():
					return
				}
			}
			if err != nil {
				return
			}
		}
	}()
	return lines
}

func (b *bridge) receive(line []byte) {
	var batch []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		if work := b.accept(line); work != nil {
			b.requests.Go(func() { b.write(work()) })
		}
		return
	}
	// Revision 2025-03-26 has batches, which the server takes one by one.
	var working sync.WaitGroup
	answers := make([][]byte, len(batch))
	for i, item := range batch {
		if work := b.accept(item); work != nil {
			working.Go(func() { answers[i] = work() })
		}
	}
	b.requests.Go(func() {
		working.Wait()
		var given []json.RawMessage
		for _, answer := range answers {
			if answer != nil {
				given = append(given, answer)
			}
		}
		if given != nil {
			b.write(encode(given))
		}
	})
}

// accept does what must happen in the order of the input. The rest is work, which gives the answer, if any.
func (b *bridge) accept(raw []byte) (work func() []byte) {
	m, err := parse(raw)
	switch {
	case err != nil:
		return func() []byte {
			return failure(nil, mcp.PARSE_ERROR, "The line is not a JSON-RPC message: "+err.Error())
		}
	case m.Method == "notifications/cancelled":
		// Closing the response cancels in every revision, and cannot reach another client's call.
		if cancel, ok := b.cancels.Load(string(m.params().RequestID)); ok {
			(*cancel.(*context.CancelFunc))()
		}
		return nil
	case m.Method == "notifications/initialized":
		return nil // Each link sends its own.
	case m.Method == "" || m.ID == nil:
		return func() []byte {
			_, _ = b.send(b.input, m, false, b.write) // Nobody waits for the outcome.
			return nil
		}
	case m.Method == mcp.MethodInitialize:
		b.links.hello.Store(m)
	}
	parent := b.life
	if m.Method == mcp.MethodToolsCall || m.Method == mcp.MethodSubscriptionsListen {
		parent = b.input
	}
	ctx, cancel := context.WithCancel(parent)
	b.cancels.Store(string(m.ID), &cancel)
	return func() []byte {
		defer cancel()
		defer b.cancels.CompareAndDelete(string(m.ID), &cancel)
		answer, err := b.answer(ctx, m)
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil:
			return failure(m.ID, mcp.INTERNAL_ERROR, err.Error())
		}
		return answer
	}
}

func (b *bridge) answer(ctx context.Context, m *message) ([]byte, error) {
	switch {
	case len(m.raw) > maxRequest:
		return failure(m.ID, mcp.INVALID_REQUEST, "The request is over the limit of 1 MiB. Send less."), nil
	case m.Method == mcp.MethodPing:
		// A ping is about the bridge, and must not start an app that the owner has quit.
		return encode(map[string]any{"jsonrpc": "2.0", "id": m.ID, "result": struct{}{}}), nil
	case m.Method == mcp.MethodSubscriptionsListen:
		return b.listen(ctx, m)
	case m.Method == mcp.MethodInitialize:
		link, err := b.links.get(ctx, true)
		if err != nil {
			return nil, err
		}
		// The stream opens first, so that no change after the client's first listing is missed.
		b.watching.Do(func() {
			opening, tried := context.WithCancel(ctx)
			b.requests.Go(func() { b.watch(tried) })
			<-opening.Done()
		})
		return link.greeting, nil
	}
	return b.send(ctx, m, true, b.write)
}

// send tries again only if no connection could be made, as when the app is just quitting.
func (b *bridge) send(ctx context.Context, m *message, start bool, other func([]byte)) (answer []byte, err error) {
	for range 2 {
		var current *link
		if current, err = b.links.get(ctx, start); err != nil {
			return nil, err
		}
		if answer, err = current.post(ctx, m, other); !isUnreachable(err) {
			break
		}
	}
	return answer, err
}

func (b *bridge) write(message []byte) {
	var line bytes.Buffer
	if json.Compact(&line, message) != nil {
		return
	}
	line.WriteByte('\n')
	b.writing.Lock()
	defer b.writing.Unlock()
	_, _ = b.out.Write(line.Bytes()) // A client that is gone closes the input too.
}
