package oauth_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/hub/hubtest"
	"runboard/backend/oauth"
	"runboard/backend/secrets"
	"runboard/backend/secrets/keyringtest"
	"runboard/backend/store"
	"runboard/backend/vault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// TestSignIn shares one private keychain among its parts, because a process connects to only one D-Bus.
func TestSignIn(t *testing.T) {
	keyringtest.Use(t)
	db, err := store.Open(filepath.Join(t.TempDir(), "db"))
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	accounts := &oauth.Accounts{Masker: secrets.NewMasker()}
	accounts.Vault, err = vault.Open(db, secrets.NewKeychain("test"), accounts.Masker)
	must(t, err)
	t.Cleanup(accounts.Close)

	for name, test := range map[string]func(*testing.T, *oauth.Accounts){
		"asks for what the TypeScript SDK asks for": testShapes,
		"refuses metadata about another server":     testForeignResource,
		"does not guess endpoints during an outage": testOutageAtSignIn,
		"is offered again for a missing scope":      testMissingScope,
		"outlasts an outage at renewal":             testOutageAtRenewal,
		"is asked for after a refused renewal":      testRefusedRenewal,
		"stored by 0.1.0 is renewed":                testReleasedGrant,
	} {
		t.Run(name, func(t *testing.T) { test(t, accounts) })
	}
}

// connected is a mock, and Runboard's connection to it.
type connected struct {
	*mock
	t       *testing.T
	account *oauth.Account
	server  *hub.Server
}

func connect(t *testing.T, accounts *oauth.Accounts, m *mock) connected {
	c := connected{mock: m, t: t, account: accounts.For(m.url)}
	target := hub.Target{Spec: api.ServerSpec{Transport: api.TransportHTTP, URL: m.url}, Account: c.account}
	c.server = (&hub.Hub{Masker: accounts.Masker}).Start("mock", nil, func() (hub.Target, error) { return target, nil }, func() {})
	t.Cleanup(func() {
		<-c.server.Stop()
		must(t, c.account.SignOut()) // A later mock may get the same port.
	})
	return c
}

// begin waits until a sign-in is offered, and starts it.
func (c connected) begin(scopes ...string) (page string, err error) {
	var fault *hub.Fault
	hubtest.Await(c.t, "the offer to sign in", func() bool {
		fault = c.server.Status().Fault
		return fault != nil && fault.Remedy.Kind == api.RemedySignIn
	})
	return c.account.SignIn(c.t.Context(), api.ServerOAuth{Scopes: scopes}, fault.Challenge, func(error) {})
}

func (c connected) signIn(scopes ...string) {
	c.t.Helper()
	page, err := c.begin(scopes...)
	must(c.t, err)
	response, err := http.Get(page)
	must(c.t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("the sign-in ended with %s", response.Status)
	}
	c.server.Reconnect()
	c.server.Settled(c.t.Context())
}

// whoAmI calls the tool, and gives its result or the error.
func (c connected) whoAmI() string {
	status := c.server.Settled(c.t.Context())
	if len(status.Tools) == 0 {
		return fmt.Sprint(status.State, status.Fault)
	}
	answer, err := c.server.Call(c.t.Context(), status.Tools[0], []byte("{}"), nil)
	return fmt.Sprint(string(answer.Result), err)
}

const signedIn = "Bearer [secret]"

var plainShape = shape{resourceAt: resourceAtPath, resource: "/v1/mcp"}

func testShapes(t *testing.T, accounts *oauth.Accounts) {
	cases := map[string]struct {
		shape
		asked string
	}{
		"resource metadata under the path":        {plainShape, "resource=ORIGIN/v1/mcp"},
		"the resource is the origin":              {shape{resourceAt: resourceAtRoot, named: true}, "resource=ORIGIN"},
		"the resource is a parent path":           {shape{resourceAt: "/about", named: true, resource: "/v1/"}, "resource=ORIGIN/v1/"},
		"authorization metadata only at the root": {shape{}, ""},
		"resource metadata only at the root": {
			shape{resourceAt: resourceAtRoot, resource: "/v1/mcp", issuer: "/tenant", serverAt: serverAtRoot + "/tenant"}, "resource=ORIGIN/v1/mcp"},
		"scopes only in scopes_supported": {
			shape{resourceAt: resourceAtPath, listed: []string{"read", "offline_access"}}, "resource=ORIGIN, scope=read offline_access, prompt=consent"},
		"a scope in the challenge": {shape{resourceAt: resourceAtPath, listed: []string{"read", "admin"}, challenged: "read"}, "resource=ORIGIN, scope=read"},
		"an endpoint with a query": {shape{endpointQuery: "?tenant=shop"}, "tenant=shop"},
		"a lifetime in a string":   {shape{lifetime: "3600"}, ""},
	}
	mocks := map[string]*mock{}
	sdk := exec.CommandContext(t.Context(), "node", "testdata/sdk-sign-in.mjs")
	sdk.Env = []string{"HOME=" + t.TempDir()}
	for name, c := range cases {
		mocks[name] = startMock(t, c.shape)
		sdk.Args = append(sdk.Args, mocks[name].url)
	}
	if printed, err := sdk.CombinedOutput(); err != nil {
		t.Fatalf("the SDK could not sign in: %v\n%s", err, printed)
	}
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			c := connect(t, accounts, mocks[name])
			bySDK := c.asked()
			c.signIn()
			if c.asked() != want.asked || bySDK != want.asked {
				t.Errorf("Runboard asked for %q and the SDK for %q, not %q", c.asked(), bySDK, want.asked)
			}
			says(t, c.whoAmI(), signedIn)
			c.change(func() { c.access = "" })
			says(t, c.whoAmI(), signedIn)
		})
	}
}

func testForeignResource(t *testing.T, accounts *oauth.Accounts) {
	// The last of these lengthens the port, and so names another origin.
	for _, resource := range []string{"/v2/mcp", "/v1/m", "/v1/mcp/inner", "0/v1/mcp"} {
		_, err := connect(t, accounts, startMock(t, shape{resourceAt: "/about", named: true, resource: resource})).begin()
		says(t, err, "which is not this server")
	}
}

func testOutageAtSignIn(t *testing.T, accounts *oauth.Accounts) {
	c := connect(t, accounts, startMock(t, plainShape))
	c.change(func() { c.failures = map[string]failure{serverAtRoot: {status: http.StatusServiceUnavailable}} })
	_, err := c.begin()
	says(t, err, "HTTP 503")
}

func testMissingScope(t *testing.T, accounts *oauth.Accounts) {
	for method, state := range map[string]api.ServerState{"tools/call": api.ServerConnected, "initialize": api.ServerNeedsSignIn} {
		c := connect(t, accounts, startMock(t, shape{challenged: "admin"}))
		c.change(func() { c.scopeFor = map[string]string{method: "write"} })
		c.signIn("read")
		says(t, c.whoAmI(), "more permissions", `"write"`)
		says(t, c.server.Status().State, string(state))
		c.signIn()
		says(t, c.asked(), "scope=read write")
		says(t, c.whoAmI(), signedIn)
		if fault := c.server.Status().Fault; fault != nil {
			t.Errorf("after the wider sign-in: %v", fault)
		}
	}
}

func testOutageAtRenewal(t *testing.T, accounts *oauth.Accounts) {
	for _, failures := range []map[string]failure{
		{"/auth/token": {http.StatusServiceUnavailable, `{"error": "unavailable"}`}},
		{"/auth/token": {http.StatusTooManyRequests, `{"error": "slow_down"}`}},
		{"/auth/token": {http.StatusBadRequest, `{"error": "temporarily_unavailable"}`}},
		{serverAtRoot + "/tenant": {status: http.StatusServiceUnavailable}},
		{resourceAtPath: {status: http.StatusBadGateway}},
	} {
		c := connect(t, accounts, startMock(t, shape{resourceAt: resourceAtPath, issuer: "/tenant", serverAt: serverAtRoot + "/tenant"}))
		c.signIn()
		c.change(func() { c.access, c.failures = "", failures })
		says(t, c.whoAmI(), "did not run the call", "You are signed in", "could not be renewed")
		hubtest.Await(t, "the failure", func() bool { return c.server.Status().State == api.ServerFailed })
		c.change(func() { c.failures = nil })
		c.server.Reconnect()
		says(t, c.whoAmI(), signedIn)
	}
}

func testRefusedRenewal(t *testing.T, accounts *oauth.Accounts) {
	for _, refusal := range []failure{{http.StatusBadRequest, `{"error": "invalid_grant"}`}, {http.StatusUnauthorized, "No."}} {
		c := connect(t, accounts, startMock(t, plainShape))
		c.signIn()
		c.change(func() { c.access, c.failures = "", map[string]failure{"/auth/token": refusal} })
		says(t, c.whoAmI(), "wants you to sign in")
	}
}

func testReleasedGrant(t *testing.T, accounts *oauth.Accounts) {
	m := startMock(t, shape{resourceAt: "/about", named: true, resource: "/v1/mcp"})
	m.change(func() { m.refresh, m.authorized = "old-refresh", url.Values{"resource": {m.url}} })
	sum := sha256.Sum256([]byte(m.url))
	must(t, accounts.Vault.Set("", fmt.Sprintf("%soauth-%x", vault.InternalPrefix, sum[:12]), fmt.Sprintf(
		`{"client_id":"registered","metadata_url":"%s/about","token":{"issuer":%[1]q,"access_token":"old-access","token_type":"bearer","refresh_token":"old-refresh"}}`, m.origin)))
	says(t, connect(t, accounts, m).whoAmI(), signedIn)
}
