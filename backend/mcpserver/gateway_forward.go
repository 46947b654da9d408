package mcpserver

import (
	"context"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/gateway"
)

const forwardedInstructions = `Runboard passes these tools on. A call that answers with status "pending" or "running" has not ended: ` +
	`call read_run of the exec server with its run_id to get the result.`

// Forward serves one of the owner's servers, shared or not, at an address of its
// own, with its tools under their own names. Calls are credited to caller.Name
// and caller.Card, and pass the same filters, guards, approvals and log as shared
// ones. caller.Dir is an open project or a worktree of one, and is what
// ${workspaceFolder} means. release ends the address, and a server that ran for that tree alone.
func (s *Server) Forward(g *gateway.Gateway, caller Binding, name string) (url string, release func(), err error) {
	target, err := s.gate.Workspace.Resolve(caller.Dir, "")
	if err != nil {
		return "", nil, err
	}
	forward, err := g.Forward(target.Project, target.Root, name)
	if err != nil {
		return "", nil, err
	}
	// A listing with this context waits for no server.
	now, cancel := context.WithCancel(context.Background())
	cancel()
	hooks := &server.Hooks{}
	tools := server.NewMCPServer(name, api.Version,
		server.WithInstructions(forwardedInstructions), server.WithToolCapabilities(true), server.WithRecovery(), server.WithHooks(hooks))
	relay(tools, hooks, func(ctx context.Context) []mcp.Tool { return forward.Tools(ctx).Tools },
		func(ctx context.Context, tool string, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return passOn(ctx, g, gate.Call{
				Project: target.Project.Root, Root: target.Root, Client: caller.Name, Card: caller.Card,
				Server: name, Tool: tool, Arguments: request.Params.RawArguments,
			}, request, nil, toolNamed(forward.Tools(now).Tools, tool))
		})

	var mu sync.Mutex
	digest := forward.Tools(now).Digest
	unsubscribe := g.Subscribe(func(project string) {
		if project != target.Project.Root {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if current := forward.Tools(now).Digest; current != digest {
			digest = current
			tools.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
		}
	})
	transport := NewTransport(tools)
	url, unbind := s.Bind(caller, transport)
	return url, sync.OnceFunc(func() {
		unbind()
		unsubscribe()
		transport.Close()
		forward.Close()
	}), nil
}
