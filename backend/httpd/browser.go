package httpd

import (
	"crypto/rand"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/loopback"
	"runboard/backend/peer"
	"runboard/backend/rpc"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// ContentPolicy lets a page load nothing but its own files, and be framed by nothing.
const ContentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// PagePolicy also lets the page's own scripts compile WebAssembly, in which the highlighter for diffs is written. They may not call eval.
const PagePolicy = ContentPolicy + "; script-src 'self' 'wasm-unsafe-eval'"

// Browser serves the page and, to a caller with a key, the operations. The key
// travels in a header: a cookie would reach every other port of this host too.
type Browser struct {
	db         *store.Store
	page       http.Handler
	operations http.Handler

	mu   sync.Mutex
	keys map[string]bool // hash → used since the start
}

// NewBrowser knows the keys of earlier starts, so that a browser stays signed in.
func NewBrowser(o Operations, db *store.Store, assets fs.FS) (*Browser, error) {
	hashes, err := db.BrowserKeys()
	b := &Browser{db: db, page: http.FileServerFS(assets), keys: map[string]bool{}}
	for _, hash := range hashes {
		b.keys[hash] = false
	}
	if _, missing := fs.Stat(assets, "index.html"); missing != nil {
		b.page = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This program was built without its page. Build it with `build/task build`.", http.StatusNotFound)
		})
	}
	b.operations = o.handler(func(caller *peer.Peer) rpc.Actor {
		return rpc.Actor{Who: api.Actor{Kind: api.ActorOwner, Door: api.DoorBrowser}, Descent: func() (string, bool) { return o.Supervisor.Owns(caller.PID()) }}
	})
	return b, err
}

// NewKey makes a key that signs a browser in. Only its hash is kept.
func (b *Browser) NewKey() (string, error) {
	key := strings.ToLower(rand.Text())
	if err := b.db.TouchBrowserKey(trust.Hash(key)); err != nil {
		return "", err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.keys[trust.Hash(key)] = true
	return key, nil
}

func (b *Browser) signedIn(r *http.Request) bool {
	hash := trust.Hash(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	b.mu.Lock()
	defer b.mu.Unlock()
	used, known := b.keys[hash]
	if known && !used {
		b.keys[hash] = b.db.TouchBrowserKey(hash) == nil
	}
	return known
}

func (b *Browser) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", PagePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	switch status, reason := loopback.Refuse(r); {
	case status != 0:
		fail(w, status, api.Errorf(api.CodeRefused, "%s", reason))
	case !strings.HasPrefix(r.URL.Path, "/api/"):
		if strings.HasPrefix(r.URL.Path, "/assets/") {
			header.Set("Cache-Control", "max-age=31536000, immutable")
		}
		b.page.ServeHTTP(w, r)
	case b.signedIn(r):
		b.operations.ServeHTTP(w, r)
	default:
		fail(w, http.StatusUnauthorized, api.Errorf(api.CodeRefused, "This browser is not signed in. Open the link that `runboard serve` prints."))
	}
}
