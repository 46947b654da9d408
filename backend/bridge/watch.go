package bridge

import (
	"context"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/mark3labs/mcp-go/mcp"
)

// again repeats attempt until ctx ends or it says so, ever more slowly while it fails at once.
func again(ctx context.Context, attempt func() (done bool)) {
	pause := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, MaxInterval: 3 * time.Second}
	for ctx.Err() == nil {
		began := time.Now()
		if attempt() {
			return
		}
		if time.Since(began) > pause.MaxInterval {
			pause.Reset()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause.NextBackOff()):
		}
	}
}

// watch passes on the notifications of a session. It never starts the app.
// The tools may have changed during a gap, so the client is told that they did.
// tried is called when the first attempt has opened the stream, or failed to.
func (b *bridge) watch(tried func()) {
	defer tried()
	gap := false
	again(b.input, func() bool {
		defer tried()
		defer func() { gap = true }()
		current, err := b.links.get(b.input, false)
		if err != nil || current.session == "" {
			return false
		}
		ctx, cancel := context.WithCancel(b.input)
		defer cancel()
		defer context.AfterFunc(current.current, cancel)()
		response, err := current.do(ctx, http.MethodGet, &message{})
		if err != nil {
			return false
		}
		defer response.Body.Close()
		if isStream(response) {
			if gap {
				b.write(notification(mcp.MethodNotificationToolsListChanged, nil))
			}
			tried()
			readEvents(response.Body, b.write)
			current.retire()
		}
		return false
	})
}

// listen is watch for the revisions without sessions. To the client, its subscription never breaks.
func (b *bridge) listen(ctx context.Context, m *message) (answer []byte, err error) {
	subscribed := false
	again(ctx, func() bool {
		answer, err = b.send(ctx, m, !subscribed, func(data []byte) {
			switch event, _ := parse(data); {
			case event.Method != mcp.MethodNotificationSubscriptionsAcknowledged:
			case subscribed:
				data = notification(mcp.MethodNotificationToolsListChanged, map[string]any{"_meta": map[string]any{mcp.MetaKeySubscriptionID: m.ID}})
			default:
				subscribed = event.params().Notifications.ToolsListChanged
			}
			b.write(data)
		})
		return !subscribed
	})
	return answer, err
}
