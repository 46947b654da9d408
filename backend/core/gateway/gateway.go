// Package gateway joins the owner's MCP servers to the gate.
// It is the released front of backend/internal/core/gateway.
package gateway

import (
	"context"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/hub"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/released"
	"runboard/backend/rpc"
	"runboard/backend/secrets"
)

type (
	// Forward is one server, open to the calls of an agent in one working tree.
	Forward = gateway.Forward
	// Listing is a list of tools, with a digest that changes when it does.
	Listing = gateway.Listing
)

// Parts are what a gateway works with.
type Parts struct {
	Gate     *gate.Gate
	Keychain *secrets.Keychain
	// Home is the owner's home folder, and DataDir the app's.
	Home, DataDir string
	// Listen gives the address of the app's own server.
	Listen func() string
	// OnDemand starts a server only when it is called, for a process that serves one command.
	OnDemand bool
}

type front = released.Front[*gateway.Gateway]

// Gateway is safe for concurrent use.
type Gateway struct {
	Parts
	front
}

// New plugs a gateway into the gate and its workspace. Call it before projects are restored.
func New(parts Parts) (*Gateway, error) {
	g := parts.Gate
	inner, err := gateway.New(gateway.Parts{
		DB: g.DB, Bus: g.Bus, Projects: g.Workspace, Supervisor: g.Supervisor, Login: g.Env, Masker: g.Masker, Settings: g.Prefs.Get,
		Keychain: parts.Keychain, Home: parts.Home, DataDir: parts.DataDir, Listen: parts.Listen, OnDemand: parts.OnDemand,
	})
	if err != nil {
		return nil, err
	}
	released.Behind(g).Planners[api.CallTool] = inner.Plan
	g.Workspace.Extend(inner.Open)
	return released.Place(&Gateway{Parts: parts}, inner), nil
}

func (g *Gateway) inner() *gateway.Gateway { return released.Behind(g) }

// Register adds the operations on servers, secrets and guards.
func (g *Gateway) Register(r *rpc.Router) {
	c := released.Behind(g.Gate)
	g.inner().Register(r, c.Gate)
	c.Guards.Register(r)
}

// Call takes a tool call through the gate. Once the server has answered, the Payload is an
// *mcp.CallToolResult or an *mcp.JSONRPCErrorDetails. report may be nil, and must not block.
func (g *Gateway) Call(ctx context.Context, call gate.Call, wait time.Duration, report func(hub.Progress)) gate.Result {
	return gate.Result(g.inner().Call(ctx, released.Behind(g.Gate).Gate, judge.Call{
		Project: call.Project, Root: call.Root, Caller: actor.Agent(call.Client), Card: call.Card, Reason: call.Reason,
		Action: call.Action, Inputs: call.Inputs, Server: call.Server, Tool: call.Tool, Arguments: call.Arguments,
	}, wait, report))
}

// Close ends the sign-ins under way. Servers end with their projects.
func (g *Gateway) Close() { g.inner().Close() }

// Counts describes the enabled servers of all open projects, as in "2/3 server(s), 14 tool(s)".
func (g *Gateway) Counts() string { return g.inner().Counts() }

// Shared lists the tools that a project shares with agents.
func (g *Gateway) Shared(project string) Listing { return g.inner().Shared(project) }

// Find gives the server and the tool behind a shared name.
func (g *Gateway) Find(ctx context.Context, project *workspace.Project, name string) (hub.Origin, error) {
	return g.inner().Find(ctx, project, name)
}

// Subscribe tells hear when a project's tools may have changed. hear must not block.
func (g *Gateway) Subscribe(hear func(project string)) (cancel func()) {
	return g.inner().Subscribe(hear)
}

// Forwardable names the servers that can be forwarded to an agent. The digest changes when one comes, goes or is edited.
func (g *Gateway) Forwardable(project *workspace.Project) (names []string, digest string) {
	return g.inner().Forwardable(project)
}

// Forward opens a server for a working tree.
func (g *Gateway) Forward(project *workspace.Project, root, server string) (*Forward, error) {
	return g.inner().Forward(project, root, server)
}

// Unaccepted names a server in one of these files of a working tree that is not accepted, if there is one.
func (g *Gateway) Unaccepted(project *workspace.Project, root string, files []string) (name, file string) {
	return g.inner().Unaccepted(project, root, files)
}
