package mcpserver

import (
	"context"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/judge"
)

const forwardedInstructions = `Runboard passes these tools on. A call that answers with status "pending" or "running" has not ended: ` +
	`call read_run of the exec server with its run_id to get the result.`

// forward does the work of Forward.
func (s *Server) forward(g *gateway.Gateway, caller Binding, name string) (url string, release func(), err error) {
	target, err := s.projects.Resolve(caller.Dir, "")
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
			return s.passOn(ctx, g, judge.Call{
				Project: target.Project.Root, Root: target.Root, Caller: caller.actor(), Card: caller.Card,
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
