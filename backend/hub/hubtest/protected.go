package hubtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// WhoAmI is an MCP server whose one tool, whoami, answers with the request's Authorization header.
func WhoAmI() *server.MCPServer {
	tools := server.NewMCPServer("whoami", "1", server.WithToolCapabilities(true))
	tools.AddTool(mcp.NewTool("whoami"), func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(request.Header.Get("Authorization")), nil
	})
	return tools
}

// Protected is WhoAmI behind an authorization server that registers clients,
// insists on PKCE, signs anybody in at once, and rotates refresh tokens.
type Protected struct {
	URL string

	mu                         sync.Mutex
	challenge, access, refresh string
	issued                     []string
}

// Protect starts one.
func Protect(t testing.TB) *Protected {
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	p := &Protected{URL: site.URL + "/mcp"}
	for pattern, answer := range map[string]map[string]any{
		"/about": {"resource": p.URL, "authorization_servers": []string{site.URL}},
		"/.well-known/oauth-authorization-server": {"issuer": site.URL, "authorization_endpoint": site.URL + "/authorize",
			"token_endpoint": site.URL + "/token", "registration_endpoint": site.URL + "/register"},
		"POST /register": {"client_id": "registered"},
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(answer) })
	}
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+url.Values{"code": {"granted"}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	})
	mux.HandleFunc("POST /token", p.token)
	tools := server.NewStreamableHTTPServer(WhoAmI())
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		valid := p.access != "" && p.access == strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		p.mu.Unlock()
		if valid {
			tools.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+site.URL+`/about"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	return p
}

func (p *Protected) token(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	proof := sha256.Sum256([]byte(r.FormValue("code_verifier")))
	byCode := r.FormValue("code") == "granted" && base64.RawURLEncoding.EncodeToString(proof[:]) == p.challenge
	byRefresh := p.refresh != "" && r.FormValue("refresh_token") == p.refresh
	if !byCode && !byRefresh || r.FormValue("client_id") != "registered" || r.FormValue("resource") != p.URL {
		http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
		return
	}
	// The access token is longer than one keychain item on Windows.
	p.challenge, p.access, p.refresh = "", strings.Repeat(rand.Text(), 110), rand.Text()
	p.issued = append(p.issued, p.access, p.refresh)
	_ = json.NewEncoder(w).Encode(map[string]any{"access_token": p.access, "refresh_token": p.refresh, "token_type": "bearer", "expires_in": 3600})
}

// Revoke ends the access token, and the refresh token too if asked.
func (p *Protected) Revoke(refreshToo bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.access = ""; refreshToo {
		p.refresh = ""
	}
}

// Issued lists every token so far, two for each grant.
func (p *Protected) Issued() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]string(nil), p.issued...)
}
