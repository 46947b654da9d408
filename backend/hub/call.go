package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
)

// Progress is a server's report on a call.
type Progress struct {
	Done, Total float64
	Message     string
}

// Answer is a server's reply to a call: a result, or an error of the protocol.
type Answer struct {
	Result json.RawMessage
	Error  *mcp.JSONRPCErrorDetails
}

// Call sends one call, provided that the tool is still what the caller saw.
// If the server has forgotten the session, the call goes out again in a new one.
// Ending ctx cancels it at the server. report must not block.
func (s *Server) Call(ctx context.Context, tool Tool, arguments json.RawMessage, report func(Progress)) (Answer, error) {
	s.Settled(ctx)
	s.mu.Lock()
	c, status := s.current, s.status
	s.mu.Unlock()
	if c == nil {
		return Answer{}, s.Unavailable(status)
	}
	if !offers(status.Tools, tool) {
		return Answer{}, errToolChanged
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()

	token := strconv.FormatInt(c.calls.Add(1), 10)
	c.progress.Store(token, report)
	defer c.progress.Delete(token)
	var sent delivery
	tap, response := tapped(context.WithValue(ctx, deliveryKey{}, &sent))
	neverRan := func() bool { return c.streamable && sent.accepted.Load() == 0 }
	err := c.inSession(ctx, func(again bool) (expired bool, err error) {
		if again {
			// The server may have lost the session because a new version of it was started.
			signal(c.stale)
			tools, err := c.listTools(ctx)
			if err != nil {
				return false, err
			}
			if !offers(tools, tool) {
				return false, errToolChanged
			}
		}
		_, err = c.client.CallTool(tap, mcp.CallToolRequest{
			Params: mcp.CallToolParams{Name: tool.Name, RawArguments: arguments, Meta: &mcp.Meta{ProgressToken: token}}})
		return isExpiry(err) && neverRan(), err
	})
	masker := s.hub.Masker
	switch {
	case response.Error != nil:
		text, _ := json.Marshal(response.Error)
		var masked mcp.JSONRPCErrorDetails
		err := json.Unmarshal(masker.JSON(text), &masked)
		return Answer{Error: &masked}, err
	case response.Result != nil:
		return Answer{Result: masker.JSON(response.Result)}, nil
	case errors.Is(err, errToolChanged):
		return Answer{}, err
	case err == nil:
		err = errors.New("it answered with neither a result nor an error")
	case c.ctx.Err() == nil && ctx.Err() != nil:
		return Answer{}, ctx.Err()
	}
	return Answer{}, s.lost(c, err, neverRan())
}

var errToolChanged = api.Errorf(api.CodeConflict, "The tool changed just before the call, so it was not called. Call again.")

// offers reports whether tools has the tool, with the same description and schemas.
func offers(tools []Tool, tool Tool) bool {
	return slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == tool.Name && t.Digest == tool.Digest })
}

// lost words the failure of a call, and says whether it may have had an effect.
func (s *Server) lost(c *connection, err error, neverRan bool) error {
	signal(c.stale)
	cause := "The call failed: " + plain(err).Error() + "."
	switch {
	case errors.Is(err, transport.ErrMessageTooLarge):
		cause = errTooLarge.Message
	case isExpiry(err):
		c.fail(fault(api.RemedyReconnect, "The server ended the session.", "Wait a moment, or reconnect."))
	}
	known, isKnown := errors.AsType[*Fault](errors.Join(err, context.Cause(c.ctx)))
	if isKnown {
		cause = known.Message
	} else if c.ctx.Err() != nil {
		cause = "The connection was closed."
	}
	if isKnown && known.Remedy.Kind == api.RemedySignIn {
		cause += " The owner can sign in under Settings, MCP servers."
	}
	cause = s.hub.Masker.String(cause)
	if neverRan {
		return api.Errorf(api.CodeUnavailable, "Server %q did not run the call. %s", s.name, cause)
	}
	return api.Errorf(api.CodeUnavailable, "Server %q did not answer. %s The call was not repeated, and may or may not have taken effect.", s.name, cause)
}

// Unavailable is the error for a call to a server in that status.
func (s *Server) Unavailable(status Status) error {
	cause := map[api.ServerState]string{api.ServerConnecting: "It is still starting. Call again in a moment.", api.ServerOff: "It was switched off."}[status.State]
	if status.Fault != nil {
		cause = fmt.Sprintf("%s The owner can see it under Settings, MCP servers.", status.Fault.Message)
	}
	return api.Errorf(api.CodeUnavailable, "Server %q is not connected. %s", s.name, cause)
}

var errTooLarge = fault(api.RemedyReconnect, "The server sent a message larger than the limit of 32 MiB.", "Ask it for less at a time.")

// waitFor reports whether done closed within limit.
func waitFor(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
