package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/loopback"
)

const boundPrefix = "/for/"

// Binding fixes who is calling, for a caller that the app itself set up.
type Binding struct {
	// Name is recorded as the client, whatever the caller says of itself.
	Name string
	// Dir, if set, stands for the caller's working directory.
	Dir string
	// Card, if set, is credited with every run.
	Card string

	// owner is set for the app's own client, which presses the owner's buttons, and whose address is known to nobody else.
	owner api.Actor
}

// actor is who calls through the binding.
func (b Binding) actor() api.Actor { return cmp.Or(b.owner, actor.Agent(b.Name)) }

type binding struct {
	Binding
	handler http.Handler
}

type bindingKey struct{}

// Bind gives a caller an unguessable address of its own on the agents' port,
// until release. A nil handler serves the exec server there.
func (s *Server) Bind(caller Binding, handler http.Handler) (url string, release func()) {
	if handler == nil {
		handler = s.transport
	}
	secret := strings.ToLower(rand.Text())
	s.bindings.Store(secret, binding{caller, handler})
	return "http://" + s.Address() + boundPrefix + secret, func() { s.bindings.Delete(secret) }
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status, reason := loopback.Refuse(r); status != 0 {
		refuse(w, status, reason)
		return
	}
	var bound binding
	if secret, ok := strings.CutPrefix(r.URL.Path, boundPrefix); ok {
		found, _ := s.bindings.Load(secret)
		bound, _ = found.(binding)
	}
	if !bound.owner.IsOwner() {
		if reason := s.authorize(r); reason != "" {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, reason)
			return
		}
	}
	switch path := r.URL.Path; {
	case bound.handler != nil:
		bound.handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), bindingKey{}, bound.Binding)))
	case path == "/mcp" || path == "/mcp/" || path == "/" && r.Method == http.MethodPost:
		s.transport.ServeHTTP(w, r)
	case path == "/status" && r.Method == http.MethodGet:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"version": api.Version, "mcp": s.Summary()})
	default:
		refuse(w, http.StatusNotFound, "There is nothing here. Runboard's exec server is at /mcp.")
	}
}

// authorize gives the reason to refuse a caller, or "".
func (s *Server) authorize(r *http.Request) string {
	header := r.Header.Get("Authorization")
	if header == "" {
		if loopback.Peer(r.Context()).SameUser() {
			return ""
		}
		return "This connection does not come from the user who runs Runboard. Send the bearer token that `runboard token` prints."
	}
	scheme, sent, _ := strings.Cut(header, " ")
	token, err := s.token()
	if err != nil && !api.IsCode(err, api.CodeNotFound) {
		return "Bearer access is off, because the keychain cannot be used. The owner's own processes need no token."
	}
	if err != nil || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(sent), []byte(token)) != 1 {
		return "The bearer token is wrong. `runboard token` prints the right one."
	}
	return ""
}

func refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": map[string]any{"code": -32600, "message": reason}})
}
