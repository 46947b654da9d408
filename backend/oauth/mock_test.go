package oauth_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/hub/hubtest"
)

const (
	resourceAtRoot = "/.well-known/oauth-protected-resource"
	resourceAtPath = resourceAtRoot + "/v1/mcp"
	serverAtRoot   = "/.well-known/oauth-authorization-server"
)

// shape is how a server publishes its OAuth metadata. Addresses are paths on the mock.
type shape struct {
	// resourceAt is where the resource metadata is, if there is any, and named whether the challenge says so.
	resourceAt string
	named      bool
	// resource, issuer and listed are what the resource metadata says.
	resource, issuer string
	listed           []string
	// serverAt is where the authorization server's metadata is. The default is the root.
	serverAt string
	// challenged is the scope in the challenge.
	challenged string
	// endpointQuery is a query that the authorization endpoint has of its own.
	endpointQuery string
	// lifetime is the value of expires_in. The default is an hour.
	lifetime any
}

// mock is an MCP server at /v1/mcp together with its authorization server, whose endpoints cannot be guessed.
type mock struct {
	shape
	origin, url string

	mu sync.Mutex
	// authorized is the query of the last visit to the authorization page.
	authorized      url.Values
	access, refresh string
	// failures maps a path to the status and body that it answers with in place of its own.
	failures map[string]failure
	// scopeFor maps an MCP method to the scope that it needs.
	scopeFor map[string]string
}

type failure struct {
	status int
	body   string
}

func startMock(t *testing.T, s shape) *mock {
	m := &mock{shape: s}
	tools := server.NewStreamableHTTPServer(hubtest.WhoAmI(), server.WithDisableStreaming(true))
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if m.serve(w, r) {
			tools.ServeHTTP(w, r)
		}
	}))
	m.origin = "http://" + site.Listener.Addr().String()
	m.url = m.origin + "/v1/mcp"
	site.Start()
	t.Cleanup(site.Close)
	return m
}

// change edits the mock, or reads it, while no request does.
func (m *mock) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
}

// serve answers a request, unless it is for the MCP server and may go on.
func (m *mock) serve(w http.ResponseWriter, r *http.Request) (admitted bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if failed, fails := m.failures[r.URL.Path]; fails {
		http.Error(w, failed.body, failed.status)
		return false
	}
	type object = map[string]any
	answer := json.NewEncoder(w).Encode
	switch r.URL.Path {
	case "/v1/mcp":
		return m.admit(w, r)
	case m.resourceAt:
		_ = answer(object{"resource": m.origin + m.resource, "authorization_servers": []string{m.origin + m.issuer}, "scopes_supported": append([]string{}, m.listed...)})
	case cmp.Or(m.serverAt, serverAtRoot):
		_ = answer(object{"issuer": m.origin + m.issuer, "authorization_endpoint": m.origin + "/auth/page" + m.endpointQuery,
			"token_endpoint": m.origin + "/auth/token", "registration_endpoint": m.origin + "/auth/clients", "response_types_supported": []string{"code"}})
	case "/auth/clients":
		var client object
		if json.NewDecoder(r.Body).Decode(&client) != nil || client["scope"] == "" {
			http.Error(w, `{"error": "invalid_client_metadata"}`, http.StatusBadRequest)
			break
		}
		_ = answer(object{"client_id": "registered", "redirect_uris": client["redirect_uris"]})
	case "/auth/page":
		m.authorized = r.URL.Query()
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=granted&state="+r.FormValue("state"), http.StatusFound)
	case "/auth/token":
		proof := sha256.Sum256([]byte(r.FormValue("code_verifier")))
		byCode := r.FormValue("code") == "granted" && base64.RawURLEncoding.EncodeToString(proof[:]) == m.authorized.Get("code_challenge")
		byRefresh := m.refresh != "" && r.FormValue("refresh_token") == m.refresh
		if !byCode && !byRefresh || r.FormValue("resource") != m.authorized.Get("resource") {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
			break
		}
		m.access, m.refresh = rand.Text(), rand.Text()
		_ = answer(object{"access_token": m.access, "refresh_token": m.refresh, "token_type": "bearer", "expires_in": cmp.Or(m.lifetime, 3600)})
	default:
		http.NotFound(w, r)
	}
	return false
}

func (m *mock) admit(w http.ResponseWriter, r *http.Request) bool {
	if m.access == "" || r.Header.Get("Authorization") != "Bearer "+m.access {
		challenge := `Bearer realm="mock"`
		if m.named {
			challenge += fmt.Sprintf(`, resource_metadata=%q`, m.origin+m.resourceAt)
		}
		if m.challenged != "" {
			challenge += fmt.Sprintf(`, scope=%q`, m.challenged)
		}
		w.Header().Set("WWW-Authenticate", challenge)
		w.WriteHeader(http.StatusUnauthorized)
		return false
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	for method, scope := range m.scopeFor {
		if bytes.Contains(body, []byte(`"`+method+`"`)) && !slices.Contains(strings.Fields(m.authorized.Get("scope")), scope) {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", error_description="not in scope=this", scope=%q`, scope))
			w.WriteHeader(http.StatusForbidden)
			return false
		}
	}
	return true
}

// asked sums up what the last client asked for at the authorization page, without what differs from client to client.
func (m *mock) asked() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var parts []string
	for _, name := range []string{"resource", "scope", "prompt", "tenant"} {
		if m.authorized.Has(name) {
			parts = append(parts, name+"="+strings.Replace(m.authorized.Get(name), m.origin, "ORIGIN", 1))
		}
	}
	return strings.Join(parts, ", ")
}
