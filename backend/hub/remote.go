package hub

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client/transport"

	"runboard/backend/api"
	"runboard/backend/oauth"
)

// The library's log lines could repeat a URL with a token in it.
var silent = slog.New(slog.DiscardHandler)

func (c *connection) openRemote(target Target) error {
	address, err := url.Parse(target.Spec.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		invalid := fault(api.RemedyEdit, "Its URL is not a valid http or https address.", "Correct the URL, or set the variables in it.")
		invalid.Final = true
		return invalid
	}
	helped, err := c.runHeadersHelper(target)
	if err != nil {
		return err
	}
	trip := &roundTripper{connection: c, base: http.DefaultTransport.(*http.Transport).Clone(), headers: http.Header{}, account: target.Account}
	trip.base.MaxIdleConnsPerHost = 16
	for _, headers := range []map[string]string{target.Spec.Headers, helped} {
		for name, value := range headers {
			trip.headers.Set(name, value)
		}
	}
	c.cleanups = append(c.cleanups, trip.base.CloseIdleConnections)
	web := &http.Client{Transport: trip, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != address.Scheme || next.URL.Host != address.Host || len(via) > 5 {
			return fault(api.RemedyEdit, fmt.Sprintf("The server redirects to %s://%s, which was not accepted.", next.URL.Scheme, next.URL.Host),
				"Put the address that it redirects to into the entry.")
		}
		return nil
	}}

	if target.Spec.Transport == api.TransportSSE {
		return trip.explain(c.openSSE(address, web))
	}
	wire, err := transport.NewStreamableHTTP(address.String(), transport.WithHTTPBasicClient(web), transport.WithHTTPLogger(silent),
		transport.WithContinuousListening(), // Servers with sessions announce list changes only on that stream.
		transport.WithContinuousListeningBackoff(2*firstPause, longestPause),
		transport.WithHTTPMaxMessageBytes(maxMessageBytes))
	if err != nil {
		return err
	}
	err = trip.explain(c.handshake(wire, func(error) bool { return trip.refusal.Load() == http.StatusBadRequest }))
	if err != nil && slices.Contains([]int32{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, trip.refusal.Load()) {
		// If this fails too, the first error is the one that says more.
		second := c.openSSE(address, web)
		if wanted, ok := errors.AsType[*Fault](second); second == nil || ok && wanted.Remedy.Kind == api.RemedySignIn {
			return second
		}
	}
	return err
}

func (c *connection) openSSE(address *url.URL, web *http.Client) error {
	wire, err := transport.NewSSE(address.String(), transport.WithHTTPClient(web), transport.WithSSELogger(silent),
		transport.WithResponseTimeout(math.MaxInt64), transport.WithMaxMessageBytes(maxMessageBytes))
	if err != nil {
		return err
	}
	wire.SetConnectionLostHandler(func(err error) {
		if errors.Is(err, transport.ErrMessageTooLarge) {
			c.fail(errTooLarge)
		}
		c.fail(fault(api.RemedyReconnect, "The server closed its event stream.", "Check that the server is running, then reconnect."))
	})
	return c.handshake(wire, func(error) bool { return false })
}

// roundTripper adds the entry's headers and the sign-in, and notices a server that has gone.
type roundTripper struct {
	*connection
	base    *http.Transport
	headers http.Header
	account *oauth.Account
	// refusal is the first status of 400 or more that counts.
	refusal  atomic.Int32
	posted   atomic.Bool
	streamed atomic.Bool
}

func (t *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	response, sent, err := t.send(request, "")
	if err == nil && response.StatusCode == http.StatusUnauthorized && sent != "" {
		// The server did nothing with the request, so sending it with a new token repeats nothing.
		_ = response.Body.Close()
		response, _, err = t.send(request, sent)
	}
	if err != nil {
		if request.Context().Err() == nil {
			signal(t.stale)
		}
		return nil, err
	}
	isStream := request.Method == http.MethodGet
	challenge := strings.Join(response.Header.Values("WWW-Authenticate"), ", ")
	scope, lacksScope := oauth.MissingScope(challenge)
	switch {
	case response.StatusCode < 400 && isStream:
		t.streamed.Store(true)
	case response.StatusCode < 400:
		t.posted.Store(true)
	case isStream && t.posted.Load() && !t.streamed.Swap(false):
		// A server need not offer the stream. Only losing one that it had is a bad sign.
	case response.StatusCode == http.StatusUnauthorized:
		_ = response.Body.Close()
		signal(t.stale)
		return nil, t.unauthorized(challenge)
	case response.StatusCode == http.StatusForbidden && lacksScope && t.headers.Get("Authorization") == "":
		_ = response.Body.Close()
		wanted := widerSignIn(scope, challenge)
		t.narrowSignIn.Store(wanted)
		signal(t.stale)
		return nil, wanted
	default:
		t.refusal.CompareAndSwap(0, int32(response.StatusCode))
		signal(t.stale)
	}
	return response, nil
}

// send gives the sign-in's header too, if it sent one.
func (t *roundTripper) send(original *http.Request, refused string) (response *http.Response, sent string, err error) {
	request := original.Clone(original.Context())
	maps.Copy(request.Header, t.headers)
	if refused != "" && original.GetBody != nil {
		if request.Body, err = original.GetBody(); err != nil {
			return nil, "", err
		}
	}
	if t.account != nil && request.Header.Get("Authorization") == "" {
		sent, err = t.account.Header(request.Context(), refused)
		switch {
		case errors.Is(err, oauth.ErrExpired):
			// Without a token, the server answers with the challenge that a new sign-in needs.
		case api.IsCode(err, api.CodeUnavailable):
			return nil, "", KeychainFault(err)
		case err != nil:
			return nil, "", fault(api.RemedyReconnect, "You are signed in, but "+err.Error()+".", "Runboard tries again by itself.")
		case sent != "":
			request.Header.Set("Authorization", sent)
		}
	}
	response, err = t.base.RoundTrip(request)
	noteDelivery(request, response)
	return response, sent, err
}

func (t *roundTripper) unauthorized(challenge string) *Fault {
	if t.headers.Get("Authorization") != "" {
		return fault(api.RemedyEdit, "The server refused the entry's token (HTTP 401).", "Give the entry a valid token.")
	}
	wanted := fault(api.RemedySignIn, "The server wants you to sign in (HTTP 401).", "Sign in, or give the entry a token.")
	wanted.Challenge, wanted.Final = challenge, true
	return wanted
}

// widerSignIn is the fault for a token that is valid, but lacks a scope.
func widerSignIn(scope, challenge string) *Fault {
	message := "The server wants more permissions than the sign-in gave (HTTP 403)."
	if scope != "" {
		message += fmt.Sprintf(" It asks for %.200q.", scope)
	}
	wanted := fault(api.RemedySignIn, message, "Sign in again to grant them.")
	wanted.Challenge, wanted.Final = challenge, true
	return wanted
}

// explain names the HTTP status behind a failed handshake.
func (t *roundTripper) explain(err error) error {
	status := int(t.refusal.Load())
	if _, known := errors.AsType[*Fault](err); err == nil || known || status == 0 {
		return err
	}
	message := fmt.Sprintf("The server answered HTTP %d %s.", status, http.StatusText(status))
	switch {
	case status == http.StatusForbidden:
		return fault(api.RemedyEdit, message, "Check the entry's token and what it is allowed to do.")
	case status >= 500 || status == http.StatusTooManyRequests:
		return fault(api.RemedyReconnect, message, "The trouble is at the server. Reconnect once it has recovered.")
	}
	return fault(api.RemedyEdit, message, "Check the URL and the transport. The path often ends in /mcp or /sse.")
}

// KeychainFault is for a secret that cannot be read. It is final, because each
// further attempt would bring up the unlock dialog again.
func KeychainFault(err error) *Fault {
	locked := fault(api.RemedyReconnect, err.Error(), "Reconnect once the keychain answers.")
	locked.Final = true
	return locked
}
