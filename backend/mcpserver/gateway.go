package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/gitdir"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/loopback"
)

// addGateway offers each project's shared tools to the callers in that project, as <server>__<tool>.
func (s *Server) addGateway(g *gateway.Gateway) {
	s.Summary = g.Counts
	relay(s.MCP, s.Hooks, func(ctx context.Context) []mcp.Tool {
		if project := s.callersProject(ctx); project != nil {
			return g.AwaitShared(ctx, project).Tools
		}
		return nil
	}, func(ctx context.Context, name string, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		call, wait, err := s.sharedCall(ctx, g, name, request)
		switch {
		case err == nil:
			return s.passOn(ctx, g, call, request, wait, toolNamed(g.Shared(call.Project).Tools, name))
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
	if project, err := s.projects.Get(dir); err == nil {
		return project
	}
	if _, inRepository := gitdir.FindRoot(dir); dir != "" && inRepository {
		return nil
	}
	target, _ := s.projects.Resolve("", "")
	return target.Project
}

// sharedCall finds the project and the tool that a call means. The arguments
// project and wait_seconds are ours, unless the tool has one of that name itself.
func (s *Server) sharedCall(ctx context.Context, g *gateway.Gateway, name string, request mcp.CallToolRequest) (call judge.Call, wait *float64, err error) {
	takes := func(root, argument string) bool { return declares(toolNamed(g.Shared(root).Tools, name), argument) }
	named, _ := request.GetArguments()["project"].(string)
	if !filepath.IsAbs(named) {
		named = ""
	} else if slices.ContainsFunc(s.projects.Roots(), func(root string) bool { return takes(root, "project") }) {
		if own := s.callersProject(ctx); own != nil && takes(own.Root, "project") {
			named = ""
		}
	}
	if call, err = s.newCall(ctx, named, ""); err != nil {
		return call, nil, err
	}
	project, err := s.projects.Get(call.Project)
	if err != nil {
		return call, nil, err
	}
	origin, err := g.Find(ctx, project, name)
	if err != nil {
		return call, nil, err
	}
	call.Server, call.Tool, call.Arguments = origin.Server, origin.Tool, request.Params.RawArguments
	var given map[string]json.RawMessage
	_ = json.Unmarshal(call.Arguments, &given) // The gate refuses arguments that are no object.
	if (named != "" || string(given["project"]) == "null") && !takes(project.Root, "project") {
		call.Arguments = without(call.Arguments, "project")
	}
	if seconds := given["wait_seconds"]; seconds != nil && !takes(project.Root, "wait_seconds") {
		if json.Unmarshal(coerce(seconds, reflect.TypeOf(wait)), &wait) != nil {
			return call, nil, mistyped("wait_seconds", reflect.TypeOf(wait))
		}
		call.Arguments = without(call.Arguments, "wait_seconds")
	}
	return call, wait, nil
}

// toolNamed gives an empty tool if the list has none of that name.
func toolNamed(tools []mcp.Tool, name string) mcp.Tool {
	at := slices.IndexFunc(tools, func(tool mcp.Tool) bool { return tool.Name == name })
	if at < 0 {
		return mcp.Tool{}
	}
	return tools[at]
}

func declares(tool mcp.Tool, argument string) bool {
	var schema struct{ Properties map[string]json.RawMessage }
	return json.Unmarshal(tool.RawInputSchema, &schema) == nil && schema.Properties[argument] != nil
}

// without takes an object that is known to be one.
func without(object json.RawMessage, key string) json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(object, &fields)
	delete(fields, key)
	rest, _ := json.Marshal(fields)
	return rest
}
