package hub

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/sync/semaphore"

	"runboard/backend/api"
)

// connection is one life of a server. Its context ends with the cause of death.
type connection struct {
	server *Server
	ctx    context.Context
	fail   context.CancelCauseFunc
	// stale asks for the tools to be listed again, which also proves that the server lives.
	stale    chan struct{}
	cleanups []func()

	client         *client.Client
	hasTools       bool
	tools          []Tool
	implementation string
	progress       sync.Map // token → func(Progress)
	calls          atomic.Int64

	// streamable is set for streamable HTTP, and session too unless the protocol is the stateless one.
	streamable bool
	session    *session
	// narrowSignIn is set once the server has refused a request for want of a
	// scope. The connection stays, because its other tools may work.
	narrowSignIn atomic.Pointer[Fault]
}

func (s *Server) connect(ctx context.Context, target Target) (*connection, error) {
	c := &connection{server: s, stale: make(chan struct{}, 1)}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	limit := startupLimit(target.Spec)
	timer := time.AfterFunc(limit, func() {
		c.fail(fault(api.RemedyReconnect, fmt.Sprintf("The server did not answer within %s.", limit),
			"Check that the entry names an MCP server with this transport, then reconnect."))
	})
	defer timer.Stop()

	var err error
	if target.Spec.Transport == api.TransportStdio {
		err = c.openStdio(target)
	} else {
		err = c.openRemote(target)
	}
	if err == nil {
		c.tools, err = c.listTools(c.ctx)
	}
	if err != nil {
		c.fail(plain(err))
		c.close()
		return nil, context.Cause(c.ctx)
	}
	return c, nil
}

func (c *connection) close() {
	c.fail(nil)
	for i := len(c.cleanups) - 1; i >= 0; i-- {
		c.cleanups[i]()
	}
}

// handshake speaks initialize first, which old servers need, and turns to the
// stateless protocol only for a server that refuses it.
func (c *connection) handshake(wire transport.Interface, refused func(error) bool) error {
	c.cleanups = append(c.cleanups, func() { _ = wire.Close() })
	if err := wire.Start(c.ctx); err != nil {
		return err
	}
	tapped := &tap{Interface: wire}
	request := mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: ownImplementation}}
	initialize := func(options ...client.ClientOption) (*mcp.InitializeResult, error) {
		c.client = client.NewClient(tapped, options...)
		c.client.OnNotification(c.notified)
		if err := c.client.Start(c.ctx); err != nil {
			return nil, err
		}
		return c.client.Initialize(c.ctx, request)
	}
	result, err := initialize(client.WithProtocolVersion(mcp.LATEST_LEGACY_PROTOCOL_VERSION))
	if _, unreachable := errors.AsType[*transport.Error](err); err != nil && (!unreachable || refused(err)) {
		if modern, second := initialize(); second == nil {
			result, err = modern, nil
		}
	}
	if err != nil {
		return err
	}
	_, c.streamable = wire.(*transport.StreamableHTTP)
	if c.streamable && !mcp.IsModernProtocol(result.ProtocolVersion) {
		c.session = &session{wire: wire, version: result.ProtocolVersion, turn: semaphore.NewWeighted(1)}
	}
	c.hasTools = result.Capabilities.Tools != nil
	c.implementation = strings.TrimSpace(result.ServerInfo.Name + " " + result.ServerInfo.Version)
	if mcp.IsModernProtocol(result.ProtocolVersion) && c.hasTools && result.Capabilities.Tools.ListChanged {
		go c.listen()
	}
	return nil
}

// listen subscribes to list changes, which a stateless server sends only on request.
func (c *connection) listen() {
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		_ = c.client.Listen(c.ctx, mcp.SubscriptionFilter{ToolsListChanged: true})
		select {
		case <-time.After(pause):
			signal(c.stale)
		case <-c.ctx.Done():
			return
		}
	}
}

func (c *connection) notified(notification mcp.JSONRPCNotification) {
	switch notification.Method {
	case mcp.MethodNotificationToolsListChanged:
		signal(c.stale)
	case "notifications/progress":
		fields := notification.Params.AdditionalFields
		token, _ := fields["progressToken"].(string)
		if report, ok := c.progress.Load(token); ok {
			var progress Progress
			progress.Done, _ = fields["progress"].(float64)
			progress.Total, _ = fields["total"].(float64)
			message, _ := fields["message"].(string)
			progress.Message = c.server.hub.Masker.String(message)
			report.(func(Progress))(progress)
		}
	}
}

// refresh lists the tools again. A server that cannot is dead, unless it is only slow.
func (c *connection) refresh() error {
	ctx, cancel := context.WithTimeout(c.ctx, defaultStartup)
	defer cancel()
	began := time.Now()
	var tools []Tool
	err := c.inSession(ctx, func(bool) (expired bool, err error) {
		tools, err = c.listTools(ctx)
		return isExpiry(err), err
	})
	switch {
	case err == nil:
		c.tools = tools
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		signal(c.stale)
	default:
		c.fail(plain(err))
	}
	// A server that announces changes without end is not asked more often than this.
	if len(c.stale) > 0 {
		time.Sleep(100*time.Millisecond - time.Since(began))
	}
	return c.ctx.Err()
}

// plain drops the layers of wrapping, one of which repeats the URL.
func plain(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if wrapped, ok := errors.AsType[*transport.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// tap sits between the library's client and its transport. The client's types
// drop what they do not know, so results are taken from here as they came.
type tap struct {
	transport.Interface
	modern atomic.Bool
}

type tapKey struct{}

func tapped(ctx context.Context) (context.Context, *transport.JSONRPCResponse) {
	response := &transport.JSONRPCResponse{}
	return context.WithValue(ctx, tapKey{}, response), response
}

func (t *tap) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	response, err := t.Interface.SendRequest(ctx, request)
	isCall := request.Method == string(mcp.MethodToolsCall)
	if err != nil {
		// Over stateless HTTP, closing the response is the cancellation.
		if _, overHTTP := t.Interface.(*transport.StreamableHTTP); isCall && ctx.Err() != nil && (!overHTTP || !t.modern.Load()) {
			go t.cancel(request.ID)
		}
		return nil, err
	}
	if taken, ok := ctx.Value(tapKey{}).(*transport.JSONRPCResponse); ok {
		if *taken = *response; isCall {
			return &transport.JSONRPCResponse{ID: response.ID, Result: []byte(`{"content":[]}`)}, nil
		}
	}
	return response, nil
}

func (t *tap) cancel(id mcp.RequestId) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = t.SendNotification(ctx, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
		Method: string(mcp.MethodNotificationCancelled),
		Params: mcp.NotificationParams{AdditionalFields: map[string]any{"requestId": id}},
	}})
}

// Start does nothing: two clients may take turns on a transport that is started once.
func (t *tap) Start(context.Context) error { return nil }

func (t *tap) SetProtocolVersion(version string) {
	t.modern.Store(mcp.IsModernProtocol(version))
	if wire, ok := t.Interface.(transport.HTTPConnection); ok {
		wire.SetProtocolVersion(version)
	}
}

func (t *tap) SetRequestHandler(handler transport.RequestHandler) {
	if wire, ok := t.Interface.(transport.BidirectionalInterface); ok {
		wire.SetRequestHandler(handler)
	}
}
