package bridge

import (
	"context"
	"encoding/json"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// link is the client's standing with one instance of the server at one address.
type link struct {
	Endpoint
	http *http.Client
	// hello is the client's initialize request, if it made one, and greeting the server's answer.
	hello             *message
	greeting          []byte
	session, revision string
	// current ends when another link takes over. Calls in progress go on.
	current context.Context
	retire  context.CancelFunc
}

// links keeps the current link.
type links struct {
	locate Locate
	hello  atomic.Pointer[message]

	turn *semaphore.Weighted
	last *link
}

func newLinks(locate Locate) *links { return &links{locate: locate, turn: semaphore.NewWeighted(1)} }

// get asks where the server is every time: after a quit, another program may have its port.
func (l *links) get(ctx context.Context, start bool) (*link, error) {
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	endpoint, err := l.locate(ctx, start)
	if err != nil {
		return nil, err
	}
	hello := l.hello.Load()
	if last := l.last; last != nil {
		if last.Endpoint == endpoint && last.hello == hello && last.current.Err() == nil {
			return last, nil
		}
		last.retire()
		last.http.CloseIdleConnections()
	}
	fresh := &link{Endpoint: endpoint, hello: hello, http: &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 16},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if hello != nil {
		if err := fresh.introduce(ctx); err != nil {
			return nil, err
		}
	}
	fresh.current, fresh.retire = context.WithCancel(context.Background())
	l.last = fresh
	return fresh, nil
}

// introduce repeats the client's own handshake, so that a restarted server knows its name.
func (k *link) introduce(ctx context.Context) error {
	response, err := k.do(ctx, http.MethodPost, k.hello)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if k.greeting, err = readAnswer(response, k.hello.ID, func([]byte) {}); err != nil {
		return err
	}
	var greeting struct {
		Result struct{ ProtocolVersion string }
	}
	if err := json.Unmarshal(k.greeting, &greeting); err != nil {
		return err
	}
	if k.session, k.revision = response.Header.Get("Mcp-Session-Id"), greeting.Result.ProtocolVersion; k.revision == "" {
		return nil // The greeting is a refusal, which the client gets.
	}
	_, err = k.post(ctx, &message{raw: notification("notifications/initialized", nil)}, func([]byte) {})
	return err
}

// close tells the server that the session is over. Failing that, it expires.
func (l *links) close(ctx context.Context) {
	last := l.last
	if last == nil {
		return
	}
	defer last.http.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if endpoint, err := l.locate(ctx, false); err == nil && endpoint == last.Endpoint && last.session != "" {
		if response, err := last.do(ctx, http.MethodDelete, &message{}); err == nil {
			_ = response.Body.Close()
		}
	}
}
