package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"runboard/backend/api"
)

const signInLifetime = 10 * time.Minute

// SignIn gives the page at which the owner signs in, and listens on loopback for
// the browser's return. challenge is the server's WWW-Authenticate header, if it
// sent one. done hears how it ended, unless the owner never came back.
func (a *Account) SignIn(ctx context.Context, settings api.ServerOAuth, challenge string, done func(error)) (page string, err error) {
	a.replaceSignIn(nil)
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(settings.CallbackPort)))
	if err != nil {
		return "", api.Errorf(api.CodeUnavailable, "The browser cannot return to port %d: %w. Free it, or change callbackPort.", settings.CallbackPort, err)
	}
	redirect := fmt.Sprintf("http://%s/callback", listener.Addr())
	if settings.CallbackPort != 0 {
		// Clients that were registered by hand were registered with this name.
		redirect = fmt.Sprintf("http://localhost:%d/callback", settings.CallbackPort)
	}
	state, verifier := rand.Text(), rand.Text()+rand.Text()
	client := &grant{ClientID: settings.ClientID, ClientSecret: settings.ClientSecret}
	handler, err := a.prepare(ctx, client, settings.Scopes, challenge, redirect)
	if err == nil {
		page, err = authorizationPage(ctx, handler, client, state, verifier)
	}
	if err != nil {
		_ = listener.Close()
		return "", api.Errorf(api.CodeUnavailable, "Signing in could not begin: %s.", a.Masker.String(err.Error()))
	}

	server := &http.Server{ReadHeaderTimeout: 10 * time.Second}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/callback" || r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that Runboard is waiting for.", http.StatusBadRequest)
			return
		}
		a.mu.Lock()
		err := handler.ProcessAuthorizationCallback(r.Context(), r.URL.Query(), verifier)
		a.mu.Unlock()
		if err != nil {
			err = api.Errorf(api.CodeRefused, "Signing in failed: %s.", a.Masker.String(err.Error()))
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			_, _ = fmt.Fprintln(w, "You are signed in. Close this tab and return to Runboard.")
		}
		go func() { _ = server.Shutdown(context.Background()) }()
		done(err)
	})
	expiry := time.AfterFunc(signInLifetime, func() { _ = server.Close() })
	a.replaceSignIn(func() {
		expiry.Stop()
		_, _ = server.Close(), listener.Close()
	})
	go func() { _ = server.Serve(listener) }()
	return page, nil
}

// prepare finds the server's authorization server, and notes in client where it is and which scopes to ask for.
func (a *Account) prepare(ctx context.Context, client *grant, configured []string, challenge, redirect string) (*transport.OAuthHandler, error) {
	var signIn exchange
	found, listed, err := discover(ctx, signIn.client(), a.resource, challenge)
	if err != nil {
		return nil, err
	}
	client.location, client.Scopes = found, chooseScopes(configured, challenge, listed, a.grantedScopes())
	handler := a.newHandler(client, transport.OAuthConfig{RedirectURI: redirect, Scopes: client.Scopes, HTTPClient: signIn.client()})
	_, err = handler.GetServerMetadata(ctx)
	// After an outage the library would go on with endpoints that it has guessed.
	return handler, cmp.Or(signIn.outage, err)
}

// grantedScopes gives the scopes of the present sign-in, if there is one that can be read.
func (a *Account) grantedScopes() []string {
	stored, err := a.load()
	if err != nil || stored.Token == nil {
		return nil
	}
	if len(stored.Scopes) > 0 {
		return stored.Scopes
	}
	return strings.Fields(stored.Token.Scope)
}

func authorizationPage(ctx context.Context, handler *transport.OAuthHandler, client *grant, state, verifier string) (string, error) {
	metadata, err := handler.GetServerMetadata(ctx)
	if err != nil {
		return "", err
	}
	for _, endpoint := range []string{metadata.AuthorizationEndpoint, metadata.TokenEndpoint} {
		if parsed, err := url.Parse(endpoint); err != nil || parsed.Scheme != "https" && (parsed.Scheme != "http" || !isLocal(parsed.Hostname())) {
			return "", fmt.Errorf("the authorization server's address %q is not https", endpoint)
		}
	}
	if client.ClientID == "" {
		if err := handler.RegisterClient(ctx, "Runboard"); err != nil {
			return "", fmt.Errorf("%w. If the server does not register clients itself, give its entry an OAuth client id", err)
		}
		client.ClientID, client.ClientSecret, client.AuthMethod = handler.GetClientID(), handler.GetClientSecret(), handler.GetTokenEndpointAuthMethod()
	}
	page, err := handler.GetAuthorizationURL(ctx, state, transport.GenerateCodeChallenge(verifier))
	if err != nil {
		return "", err
	}
	if endpoint := metadata.AuthorizationEndpoint; strings.Contains(endpoint, "?") {
		// The library adds a second question mark to an endpoint that has a query of its own.
		page = endpoint + "&" + strings.TrimPrefix(page, endpoint+"?")
	}
	if slices.Contains(client.Scopes, "offline_access") {
		// OpenID Connect grants this scope, and so a refresh token, only with this prompt.
		page += "&prompt=consent"
	}
	return page, nil
}

func isLocal(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (a *Account) replaceSignIn(abandon func()) {
	a.mu.Lock()
	earlier := a.abandon
	a.abandon = abandon
	a.mu.Unlock()
	if earlier != nil {
		earlier()
	}
}
