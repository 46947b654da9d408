package mcpserver

import (
	"net/http"
	"strings"
	"sync"
)

// OnFirstUse tells hear of the first request to an address that Bind or Forward gave. Call it before the address is given out.
func (s *Server) OnFirstUse(url string, hear func()) {
	_, secret, _ := strings.Cut(url, boundPrefix)
	found, _ := s.bindings.Load(secret)
	if bound, ok := found.(binding); ok {
		hear, inner := sync.OnceFunc(hear), bound.handler
		bound.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			hear()
			inner.ServeHTTP(w, r)
		})
		s.bindings.Store(secret, bound)
	}
}
