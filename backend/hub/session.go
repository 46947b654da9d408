package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"

	"runboard/backend/api"
)

var ownImplementation = mcp.Implementation{Name: "runboard", Version: api.Version}

// session replaces a streamable HTTP session that the server has forgotten. It
// does so within the connection, so that other calls under way are not cut off.
type session struct {
	wire    transport.Interface
	version string
	// turn is held while a new session starts, and guards number.
	turn *semaphore.Weighted
	// number counts the sessions, so that requests which meet the same expiry start only one.
	number int
}

// inSession runs request. If that reports an expired session, inSession starts a
// new one and runs request once more, with again set.
func (c *connection) inSession(ctx context.Context, request func(again bool) (expired bool, err error)) error {
	if c.session == nil {
		_, err := request(false)
		return err
	}
	number, err := c.session.current(ctx)
	if err != nil {
		return err
	}
	expired, err := request(false)
	if !expired {
		return err
	}
	if err := c.session.replace(ctx, number); err != nil {
		// A handshake that broke off halfway leaves nothing to go on with.
		c.fail(plain(err))
		return err
	}
	_, err = request(true)
	return err
}

// current waits for a session that is starting, and gives its number.
func (s *session) current(ctx context.Context) (int, error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer s.turn.Release(1)
	return s.number, nil
}

// replace starts a new session, unless the one with that number has been replaced already.
// It speaks to the transport directly, because the library's client cannot be
// initialized while other requests use it.
func (s *session) replace(ctx context.Context, expired int) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	if s.number != expired {
		return nil
	}
	response, err := s.wire.SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId("new-session"), Method: string(mcp.MethodInitialize),
		Params: mcp.InitializeParams{ProtocolVersion: s.version, ClientInfo: ownImplementation},
	})
	if err != nil {
		return err
	}
	var greeting struct{ ProtocolVersion string }
	if json.Unmarshal(response.Result, &greeting) != nil || greeting.ProtocolVersion != s.version {
		return fmt.Errorf("it ended the session, and would not start another in protocol revision %s", s.version)
	}
	s.number++
	return s.wire.SendNotification(ctx, mcp.JSONRPCNotification{
		JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: string(mcp.MethodNotificationInitialized)},
	})
}

func isExpiry(err error) bool { return errors.Is(err, transport.ErrSessionTerminated) }

// delivery counts the HTTP requests of one call that the server may have acted
// on. The error alone does not tell: the library reports an expired session also
// when the call was accepted and only the stream of its answer could not be resumed.
type delivery struct{ accepted atomic.Int32 }

type deliveryKey struct{}

// noteDelivery counts a request for the call that it belongs to. response is nil if none came.
func noteDelivery(request *http.Request, response *http.Response) {
	call, isCall := request.Context().Value(deliveryKey{}).(*delivery)
	if !isCall {
		return
	}
	if response != nil {
		switch response.StatusCode {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
			return
		}
	}
	call.accepted.Add(1)
}
