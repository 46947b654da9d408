package oauth

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"runboard/backend/internal/lazyregexp"
)

// exchange carries the HTTP requests of one sign-in or one renewal, which follow
// one another. It remembers what the library's errors leave out: the library
// takes metadata that is unavailable for metadata that does not exist, and drops
// the status of a failed token request.
type exchange struct {
	// outage is set by a request that got no real answer, until a later one succeeds.
	outage error
	// status is that of the last POST.
	status int
}

func (e *exchange) client() *http.Client {
	return &http.Client{Transport: e, Timeout: 30 * time.Second, CheckRedirect: checkRedirect}
}

// checkRedirect keeps credentials, which travel in a POST, within their origin, and all requests on https.
func checkRedirect(next *http.Request, via []*http.Request) error {
	leaksCredentials := via[0].Method == http.MethodPost && !sameOrigin(via[0].URL, next.URL)
	dropsTLS := via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https"
	if leaksCredentials || dropsTLS || len(via) >= 10 {
		return fmt.Errorf("the redirect to %s://%s was not followed", next.URL.Scheme, next.URL.Host)
	}
	return nil
}

var quotedLifetime = lazyregexp.New(`("expires_in"\s*:\s*)"(\d+)"`)

func (e *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	isPost := request.Method == http.MethodPost
	if isPost && request.Header.Get("Content-Type") == "application/json" {
		// The library registers a client without scopes with an empty scope, which strict servers refuse.
		body, err := readAndClose(request.Body)
		if err != nil {
			return nil, err
		}
		body = bytes.Replace(body, []byte(`"scope":"",`), nil, 1)
		request = request.Clone(request.Context())
		request.Body, request.ContentLength, request.GetBody = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		e.outage = fmt.Errorf("%s did not answer: %w", request.URL.Host, err)
		return nil, err
	}
	switch status := response.StatusCode; {
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		e.outage = fmt.Errorf("%s answered HTTP %d %s", request.URL.Host, status, http.StatusText(status))
	case status < 300:
		e.outage = nil
	}
	if isPost {
		e.status = response.StatusCode
		// Some servers write a token's lifetime as a string, which the library cannot decode.
		body, err := readAndClose(response.Body)
		if err != nil {
			return nil, err
		}
		response.Body = io.NopCloser(bytes.NewReader(quotedLifetime.ReplaceAll(body, []byte("$1$2"))))
	}
	return response, nil
}

func readAndClose(body io.ReadCloser) ([]byte, error) {
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, maxDocumentBytes))
}

// renewalError gives ErrExpired if the renewal was refused, and otherwise the
// trouble, which may pass and so is no reason to ask the owner for a new sign-in.
func (e *exchange) renewalError(err error) error {
	answer, isAnswer := errors.AsType[transport.OAuthError](err)
	switch {
	case e.outage != nil:
		err = e.outage
	case answer.ErrorCode == "temporarily_unavailable" || answer.ErrorCode == "server_error":
	case isAnswer || errors.Is(err, transport.ErrOAuthAuthorizationRequired) || e.status == http.StatusBadRequest || e.status == http.StatusUnauthorized:
		return ErrExpired
	}
	return fmt.Errorf("the token could not be renewed: %w", err)
}
