package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/gateway"
	"runboard/backend/core/workspace"
	"runboard/backend/gitdir"
	"runboard/backend/loopback"
)

// AddGateway offers each project's shared tools to the callers in that project, as <server>__<tool>.
func (s *Server) AddGateway(g *gateway.Gateway) {
	s.Summary = g.Counts
	relay(s.MCP, s.Hooks, func(ctx context.Context) []mcp.Tool {
		if project := s.callersProject(ctx); project != nil {
			return g.Shared(project.Root).Tools
		}
		return nil
	}, func(ctx context.Context, name string, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		call, err := s.sharedCall(ctx, g, name, request)
		switch {
		case err == nil:
			return passOn(ctx, g, call, request)
		case api.IsCode(err, api.CodeNotFound) && !strings.Contains(name, "__"):
			return nil, protocolError(mcp.JSONRPCErrorDetails{Code: mcp.INVALID_PARAMS, Message: fmt.Sprintf("There is no tool %q.", name)})
		}
		return refusal(err), nil
	})

	var mu sync.Mutex
	digests := map[string]string{}
	g.Subscribe(func(root string) {
		mu.Lock()
		defer mu.Unlock()
		if digest := g.Shared(root).Digest; digest != digests[root] {
			digests[root] = digest
			s.MCP.SendNotificationToAllClients(mcp.MethodNotificationToolsListChanged, nil)
		}
	})
}

// callersProject is nil for a caller that belongs to no open project. Listing tools is no reason to tell the owner of that.
func (s *Server) callersProject(ctx context.Context) *workspace.Project {
	bound, isBound := ctx.Value(bindingKey{}).(Binding)
	dir := bound.Dir
	if !isBound {
		dir = loopback.Peer(ctx).Cwd()
	}
	if project, err := s.gate.Workspace.Get(dir); err == nil {
		return project
	}
	if _, inRepository := gitdir.FindRoot(dir); dir != "" && inRepository {
		return nil
	}
	target, _ := s.gate.Workspace.Resolve("", "")
	return target.Project
}

func (s *Server) sharedCall(ctx context.Context, g *gateway.Gateway, name string, request mcp.CallToolRequest) (gate.Call, error) {
	// The argument "project" is ours, unless the tool has one of that name itself.
	arguments := request.Params.RawArguments
	named, _ := request.GetArguments()["project"].(string)
	if !filepath.IsAbs(named) || s.ownsProjectArgument(ctx, g, name) {
		named = ""
	}
	call, err := s.newCall(ctx, named, "")
	if err != nil {
		return call, err
	}
	project, err := s.gate.Workspace.Get(call.Project)
	if err != nil {
		return call, err
	}
	origin, err := g.Find(ctx, project, name)
	if err != nil {
		return call, err
	}
	if named != "" && !declaresProject(g.Shared(project.Root).Tools, name) {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(arguments, &fields) // It is an object: it has "project".
		delete(fields, "project")
		arguments, _ = json.Marshal(fields)
	}
	call.Server, call.Tool, call.Arguments = origin.Server, origin.Tool, arguments
	return call, nil
}

func (s *Server) ownsProjectArgument(ctx context.Context, g *gateway.Gateway, name string) bool {
	project := s.callersProject(ctx)
	return project != nil && declaresProject(g.Shared(project.Root).Tools, name)
}

func declaresProject(tools []mcp.Tool, name string) bool {
	var schema struct{ Properties map[string]json.RawMessage }
	at := slices.IndexFunc(tools, func(tool mcp.Tool) bool { return tool.Name == name })
	return at >= 0 && json.Unmarshal(tools[at].RawInputSchema, &schema) == nil && schema.Properties["project"] != nil
}
