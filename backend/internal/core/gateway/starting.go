package gateway

import (
	"context"
	"time"

	"runboard/backend/internal/core/workspace"
)

// listingWait is how long a listing waits for shared servers that are starting.
// It has to stay well below the 10 s after which Codex gives up on the exec
// server, and with it on Runboard's own tools.
const listingWait = 5 * time.Second

// AwaitShared is Shared, after a short wait for the shared servers that are
// starting. Some agents list the tools only once, and ignore the notification
// that the list has changed.
func (g *Gateway) AwaitShared(ctx context.Context, project *workspace.Project) Listing {
	ctx, cancel := context.WithTimeout(ctx, listingWait)
	defer cancel()
	s, err := g.ready(ctx, project)
	if err != nil {
		return Listing{}
	}
	for _, running := range s.sharedInstances() {
		running.Settled(ctx)
	}
	s.state.Lock()
	defer s.state.Unlock()
	s.catalog = nil // A server that has just connected may not have said so yet.
	return s.tools().shared
}

// sharedInstances gives the project's started servers that agents may use.
func (s *servers) sharedInstances() []*instance {
	s.state.Lock()
	defer s.state.Unlock()
	var shared []*instance
	for _, k := range s.known {
		running := s.running(k, s.project.Root)
		if running != nil && s.shared[k.Name] {
			shared = append(shared, running)
		}
	}
	return shared
}
