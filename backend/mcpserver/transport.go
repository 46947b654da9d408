package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const maxRequestBody = 1 << 20

// Transport serves an MCP server over streamable HTTP, so that no caller can cancel another's call.
type Transport struct{ streamable *server.StreamableHTTPServer }

// NewTransport wraps an MCP server. It does no access checks: Server.Bind gives it an address behind them.
func NewTransport(mcpServer *server.MCPServer) *Transport {
	return &Transport{server.NewStreamableHTTPServer(mcpServer,
		server.WithSessionIdManager(&optionalSessions{}), server.WithSessionIdleTTL(time.Hour))}
}

// optionalSessions keeps no state, so a session outlives a restart of the app, and a script needs none.
type optionalSessions struct {
	server.StatelessGeneratingSessionIdManager
}

func (m *optionalSessions) Validate(id string) (terminated bool, err error) {
	if id == "" {
		return false, nil
	}
	return m.StatelessGeneratingSessionIdManager.Validate(id)
}

func (t *Transport) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBody))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, "The request is over the limit of 1 MiB. Send less.")
			return
		} else if err != nil {
			return
		}
		if cancelsWithoutSession(r, body) {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	t.streamable.ServeHTTP(w, r)
}

// cancelsWithoutSession spots the notification that mcp-go would apply to any
// sessionless call with the same id. Such callers cancel by closing the response.
func cancelsWithoutSession(r *http.Request, body []byte) bool {
	if !bytes.Contains(body, []byte("cancelled")) && !bytes.Contains(body, []byte(`\u`)) {
		return false
	}
	var message struct {
		Method string
		Params struct {
			Meta map[string]any `json:"_meta"`
		}
	}
	_ = json.Unmarshal(body, &message) // The transport reports a malformed one.
	stateless := r.Header.Get(server.HeaderKeySessionID) == "" ||
		r.Header.Get(server.HeaderKeyProtocolVersion) >= mcp.ProtocolVersion20260728 ||
		message.Params.Meta["io.modelcontextprotocol/protocolVersion"] != nil
	return stateless && message.Method == "notifications/cancelled"
}

// Close ends the open streams and the sweeper of idle sessions.
func (t *Transport) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = t.streamable.Shutdown(ctx)
}
