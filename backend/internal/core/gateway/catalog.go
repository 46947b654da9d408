package gateway

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
	"runboard/backend/trust"
)

// startupWait is how long a call waits for a server that is still starting.
const startupWait = 30 * time.Second

// Listing is a set of tools as agents see it.
type Listing struct {
	Tools []mcp.Tool
	// Digest changes when they do.
	Digest string
}

// add passes a definition on whole, except that a call is never passed on as a task.
func (l *Listing) add(name string, tool hub.Tool) {
	listed := mcp.Tool{Name: name, Description: tool.Description, RawInputSchema: tool.Fields["inputSchema"]}
	if schema := tool.Fields["outputSchema"]; string(schema) != "null" {
		listed.RawOutputSchema = schema
	}
	for key, field := range map[string]any{"title": &listed.Title, "annotations": &listed.Annotations, "icons": &listed.Icons, "_meta": &listed.Meta} {
		_ = json.Unmarshal(tool.Fields[key], field) // One that is absent or malformed is left out.
	}
	l.Tools, l.Digest = append(l.Tools, listed), trust.Hash(l.Digest, name, tool.Digest, string(tool.Fields["annotations"]))
}

// catalog is a project's tools at one moment.
type catalog struct {
	names   map[hub.Origin]string
	origins map[string]hub.Origin
	shared  Listing
}

// tools needs the state lock.
func (s *servers) tools() *catalog {
	if s.catalog != nil {
		return s.catalog
	}
	var origins []hub.Origin
	offered := map[hub.Origin]hub.Tool{}
	for _, k := range s.known {
		running := s.running(k, s.project.Root)
		if running == nil {
			continue
		}
		for _, tool := range running.Status().Tools {
			origin := hub.Origin{Server: k.Name, Tool: tool.Name}
			origins = append(origins, origin)
			if s.shared[k.Name] && mcpconfig.FilterOf(k.Spec).Passes(tool.Name) {
				offered[origin] = tool
			}
		}
	}
	s.catalog = &catalog{names: hub.SharedNames(origins), origins: map[string]hub.Origin{}}
	for _, origin := range origins {
		if tool, ok := offered[origin]; ok {
			s.catalog.origins[s.catalog.names[origin]] = origin
			s.catalog.shared.add(s.catalog.names[origin], tool)
		}
	}
	return s.catalog
}

// sharedName needs the state lock.
func (s *servers) sharedName(server, tool string) string {
	origin := hub.Origin{Server: server, Tool: tool}
	if name, ok := s.tools().names[origin]; ok {
		return name
	}
	return hub.SharedNames([]hub.Origin{origin})[origin]
}

// Shared lists the tools that a project's agents see. It waits for no server.
func (g *Gateway) Shared(project string) Listing {
	s, err := g.of(project)
	if err != nil {
		return Listing{}
	}
	s.state.Lock()
	defer s.state.Unlock()
	return s.tools().shared
}

// Find gives the server and tool behind a shared name. If its server is still starting, it waits for that.
func (g *Gateway) Find(ctx context.Context, project *workspace.Project, name string) (hub.Origin, error) {
	s, err := g.ready(ctx, project)
	if err != nil {
		return hub.Origin{}, err
	}
	s.state.Lock()
	origin, found := s.tools().origins[name]
	var candidates []string
	if !found {
		candidates = slices.DeleteFunc(slices.Sorted(maps.Keys(s.shared)), func(server string) bool { return !strings.HasPrefix(name, hub.NamePrefix(server)) })
	}
	s.state.Unlock()
	if found {
		return origin, nil
	}

	ctx, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	cause := api.Errorf(api.CodeNotFound, "There is no tool %q in this project. List the tools again; the owner decides which servers and tools are shared.", name)
	for _, server := range candidates {
		if _, running, err := s.serving(server, project.Root); err != nil {
			cause = err
		} else if status := running.Settled(ctx); status.State != api.ServerConnected {
			cause = running.Unavailable(status)
		}
	}
	s.state.Lock()
	defer s.state.Unlock()
	if candidates != nil {
		s.catalog = nil // A server that has just connected may not have said so yet.
	}
	if origin, found = s.tools().origins[name]; !found {
		return origin, cause
	}
	return origin, nil
}

// ready gives an open project's servers once they have been read.
func (g *Gateway) ready(ctx context.Context, project *workspace.Project) (*servers, error) {
	s, err := g.of(project.Root)
	if err != nil {
		return nil, err
	}
	if !s.live {
		s.Reload()
	}
	select {
	case <-s.loaded:
		return s, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
