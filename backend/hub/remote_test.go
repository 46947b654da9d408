package hub

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return site.URL
}

func TestSSEIsTriedOnlyAfterSomeRefusals(t *testing.T) {
	t.Parallel()
	for status, wantsGet := range map[int]bool{400: true, 404: true, 405: true, 401: false, 403: false, 500: false} {
		var got atomic.Bool
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				got.Store(true)
				w.WriteHeader(http.StatusTeapot)
			} else {
				w.WriteHeader(status)
			}
		})
		has(t, start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: url}).Settled(t.Context()).Fault, fmt.Sprint("HTTP ", status))
		if got.Load() != wantsGet {
			t.Errorf("after %d, SSE tried: %v", status, got.Load())
		}
	}
}

func TestHelperHeadersAndARefusedStream(t *testing.T) {
	t.Parallel()
	tools := server.NewStreamableHTTPServer(hubtest.WhoAmI())
	var refused atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get("Authorization") != "Bearer from-helper" {
			refused.Add(1)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tools.ServeHTTP(w, r)
	})
	s := start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: url, Headers: map[string]string{"authorization": "old"},
		Env: map[string]string{"T": "from-helper"}, HeadersHelper: `echo "{\"Authorization\": \"Bearer $T\"}"`})
	hubtest.Await(t, "the stream's refusal", func() bool { return refused.Load() > 0 })
	has(t, call(t, s, "whoami", `{}`), "Bearer [secret]")
	has(t, start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: url, HeadersHelper: "echo oops"}).Settled(t.Context()).Fault, "no JSON object")
}

func TestARedirectToAnotherOriginIsNotFollowed(t *testing.T) {
	t.Parallel()
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusTemporaryRedirect) })
	has(t, start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: url}).Settled(t.Context()).Fault, "redirects to "+other)
}

func TestAServerThatIsOnlyStateless(t *testing.T) {
	t.Parallel()
	tools := hubtest.WhoAmI()
	handler := server.NewStreamableHTTPServer(tools)
	var listening atomic.Bool
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte(`"initialize"`)) {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		listening.CompareAndSwap(false, bytes.Contains(body, []byte("subscriptions/listen")))
		handler.ServeHTTP(w, r)
	})
	s := start(t, api.ServerSpec{Transport: api.TransportHTTP, URL: url, Headers: map[string]string{"Authorization": "me"}})
	has(t, call(t, s, "whoami", `{}`), `"me"`)
	hubtest.Await(t, "the subscription", listening.Load)
	hubtest.Await(t, "the new tool", func() bool {
		tools.AddTool(mcp.NewTool("new"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return nil, nil })
		return len(s.Status().Tools) == 2
	})
}

func TestARemoteServerThatRestarts(t *testing.T) {
	for name, transport := range map[string]api.Transport{"sse": api.TransportSSE, "streamableHttp": api.TransportHTTP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, port, kill := hubtest.Everything(t, name, 0)
			s := start(t, api.ServerSpec{Transport: transport, URL: url})
			call(t, s, "echo", `{"message": "one"}`)
			kill()
			hubtest.Await(t, "the failure", func() bool { return s.Status().State == api.ServerFailed })
			hubtest.Everything(t, name, port)
			hubtest.Await(t, "the return", func() bool { return s.Status().State == api.ServerConnected })
			has(t, call(t, s, "echo", `{"message": "two"}`), "two")
		})
	}
}
