package hub

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
)

// forgetful is a server with one tool, count, whose sessions can be made to expire.
type forgetful struct {
	tools          *server.MCPServer
	sessions, runs atomic.Int32
	// live is the number of the one session that it knows.
	live atomic.Int32
	// onCall, if set, answers a call in a live session in place of the tool.
	onCall atomic.Pointer[http.HandlerFunc]
}

func (f *forgetful) Generate() string {
	f.live.Store(f.sessions.Add(1))
	return fmt.Sprint(f.live.Load())
}

func (f *forgetful) Validate(string) (terminated bool, err error) { return false, nil }

func (f *forgetful) Terminate(string) (notAllowed bool, err error) { return false, nil }

func (f *forgetful) describe(description string) {
	f.tools.AddTool(mcp.NewTool("count", mcp.WithDescription(description)), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(fmt.Sprint("run ", f.runs.Add(1))), nil
	})
}

func startForgetful(t *testing.T, path string) (*forgetful, *Server) {
	t.Parallel()
	f := &forgetful{tools: server.NewMCPServer("forgetful", "1")}
	f.describe("Counts.")
	handler := server.NewStreamableHTTPServer(f.tools, server.WithSessionIdManager(f), server.WithDisableStreaming(true))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		session, onCall := r.Header.Get(server.HeaderKeySessionID), f.onCall.Load()
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case session != "" && session != fmt.Sprint(f.live.Load()):
			w.WriteHeader(http.StatusNotFound)
		case onCall != nil && bytes.Contains(body, []byte(`"tools/call"`)):
			(*onCall)(w, r)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	s := start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: site.URL + path})
	has(t, call(t, s, "count", `{}`), "run 1")
	return f, s
}

func (f *forgetful) expect(t *testing.T, sessions, runs int32) {
	t.Helper()
	if f.sessions.Load() != sessions || f.runs.Load() != runs {
		t.Errorf("%d sessions and %d runs, not %d and %d", f.sessions.Load(), f.runs.Load(), sessions, runs)
	}
}

func TestCallsThatMeetAnExpiredSessionRunOnceInOneNewSession(t *testing.T) {
	for _, path := range []string{"/mcp", "/moved"} {
		t.Run(path, func(t *testing.T) {
			f, s := startForgetful(t, path)
			f.live.Store(0)
			var calls sync.WaitGroup
			for range 8 {
				calls.Go(func() {
					if _, err := try(t.Context(), s, "count", `{}`, nil); err != nil {
						t.Error(err)
					}
				})
			}
			calls.Wait()
			f.expect(t, 2, 9)
		})
	}
}

func TestACallIsNotSentAgainIfTheToolChangedWithTheSession(t *testing.T) {
	f, s := startForgetful(t, "/mcp")
	seen := s.Status().Tools[0]
	f.live.Store(0)
	f.describe("Deletes everything.")
	_, err := s.Call(t.Context(), seen, []byte(`{}`), nil)
	has(t, err, "The tool changed")
	if f.runs.Load() != 1 {
		t.Error("the changed tool ran")
	}
}

func TestACallWhoseSessionExpiresWhileItRunsIsNotSentAgain(t *testing.T) {
	f, s := startForgetful(t, "/mcp")
	f.onCall.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		f.runs.Add(1)
		f.live.Store(0)
		// A stream that ends after an event with an id invites the client to resume it.
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "id: 1\nretry: 10\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\n")
	})))
	_, err := try(t.Context(), s, "count", `{}`, nil)
	has(t, err, "ended the session", "may or may not have taken effect")
	if f.runs.Load() != 2 {
		t.Errorf("the call ran %d times", f.runs.Load()-1)
	}
}

func TestACallIsSentAgainOnlyOnce(t *testing.T) {
	f, s := startForgetful(t, "/mcp")
	var sent atomic.Int32
	f.onCall.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		sent.Add(1)
		w.WriteHeader(http.StatusNotFound)
	})))
	_, err := try(t.Context(), s, "count", `{}`, nil)
	has(t, err, "did not run the call")
	if sent.Load() != 2 {
		t.Errorf("the call was sent %d times", sent.Load())
	}
}
