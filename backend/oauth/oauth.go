// Package oauth signs the owner in to remote MCP servers, with PKCE, and keeps
// the tokens fresh. Tokens are stored in the keychain alone, and belong to one
// server address: a changed URL never receives them.
package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"runboard/backend/api"
	"runboard/backend/secrets"
	"runboard/backend/vault"
)

// ErrExpired says that the stored tokens no longer work and could not be renewed.
var ErrExpired = errors.New("The sign-in has expired.")

// Accounts hands out one Account per server, so that projects which share a
// server never spend the same refresh token twice.
type Accounts struct {
	Vault  *vault.Vault
	Masker *secrets.Masker
	known  sync.Map
}

// Account is the sign-in for one server.
type Account struct {
	*Accounts
	name     string
	resource string

	mu sync.Mutex
	// abandon ends the sign-in that is under way.
	abandon func()
}

// grant is what the keychain holds.
type grant struct {
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitzero"`
	AuthMethod   string           `json:"auth_method,omitzero"`
	Token        *transport.Token `json:"token"`
	// Scopes were asked for at the sign-in. A token need not repeat them.
	Scopes []string `json:"scopes,omitzero"`
	location
}

// For gives the account of a server's URL, whose query does not count.
func (a *Accounts) For(address string) *Account {
	if parsed, err := url.Parse(address); err == nil {
		parsed.RawQuery, parsed.Fragment, parsed.User = "", "", nil
		address = parsed.String()
	}
	sum := sha256.Sum256([]byte(address))
	account, _ := a.known.LoadOrStore(address, &Account{Accounts: a, resource: address, name: fmt.Sprintf("%soauth-%x", vault.InternalPrefix, sum[:12])})
	return account.(*Account)
}

// Close ends every sign-in that is under way.
func (a *Accounts) Close() {
	for _, account := range a.known.Range {
		account.(*Account).replaceSignIn(nil)
	}
}

// SignedIn does not touch the keychain.
func (a *Account) SignedIn() bool {
	_, ok := a.Vault.Find("", a.name)
	return ok
}

// SignOut forgets the tokens.
func (a *Account) SignOut() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.SignedIn() {
		return nil
	}
	return a.Vault.Delete("", a.name)
}

// Header gives the Authorization header, or "" when not signed in. It renews a
// token that has expired, or that the server refused.
func (a *Account) Header(ctx context.Context, refused string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	stored, err := a.load()
	if err != nil || stored.Token == nil {
		return "", err
	}
	token := stored.Token
	// A token is renewed a little early, so that it does not expire on its way.
	margin := min(30*time.Second, time.Duration(token.ExpiresIn)*time.Second/4)
	if header(token) != refused && (token.ExpiresAt.IsZero() || time.Until(token.ExpiresAt) > margin) {
		return header(token), nil
	}
	if token.RefreshToken == "" {
		return "", ErrExpired
	}
	var renewal exchange
	handler := a.newHandler(&stored, transport.OAuthConfig{CredentialsIssuer: token.Issuer, HTTPClient: renewal.client()})
	// A refresh token is spent once it is sent, so the answer is awaited even if the caller leaves.
	renewed, err := handler.RefreshToken(context.WithoutCancel(ctx), token.RefreshToken)
	switch {
	case err == nil:
		return header(renewed), nil
	case header(token) != refused && !token.IsExpired():
		return header(token), nil // The renewal was early, and the old token still works.
	}
	return "", renewal.renewalError(err)
}

func header(token *transport.Token) string { return "Bearer " + token.AccessToken }

func (a *Account) load() (stored grant, err error) {
	secret, ok := a.Vault.Find("", a.name)
	if !ok {
		return stored, nil
	}
	text, err := a.Vault.Value(secret)
	if api.IsCode(err, api.CodeNotFound) {
		return stored, ErrExpired
	} else if err != nil {
		return stored, err
	}
	if api.Unmarshal([]byte(text), &stored) != nil || stored.Token == nil {
		return stored, ErrExpired
	}
	a.mask(stored)
	return stored, nil
}

func (a *Account) mask(stored grant) {
	for _, value := range []string{stored.Token.AccessToken, stored.Token.RefreshToken, stored.ClientSecret} {
		a.Masker.Add(value)
	}
}

func (a *Account) newHandler(client *grant, config transport.OAuthConfig) *transport.OAuthHandler {
	config.ClientID, config.ClientSecret, config.TokenEndpointAuthMethod = client.ClientID, client.ClientSecret, client.AuthMethod
	config.ProtectedResourceMetadataURL, config.AuthServerMetadataURL = client.MetadataURL, client.ServerMetadataURL
	config.PKCEEnabled = true
	config.TokenStore = &tokenStore{account: a, client: client}
	handler := transport.NewOAuthHandler(config)
	// The library insists that the metadata names exactly this URL. discover has checked that it covers the server.
	handler.SetBaseURL(cmp.Or(client.Resource, a.resource))
	return handler
}

// tokenStore saves each token together with the client that it was issued to.
type tokenStore struct {
	account *Account
	client  *grant
}

func (s *tokenStore) GetToken(context.Context) (*transport.Token, error) {
	stored, err := s.account.load()
	if err == nil && stored.Token == nil {
		err = transport.ErrNoToken
	}
	return stored.Token, err
}

func (s *tokenStore) SaveToken(_ context.Context, token *transport.Token) error {
	if token.AccessToken == "" {
		return errors.New("the authorization server sent no access token")
	}
	stored := *s.client
	stored.Token = token
	s.account.mask(stored)
	text, err := api.Marshal(stored)
	if err != nil {
		return err
	}
	return s.account.Vault.Set("", s.account.name, string(text))
}
