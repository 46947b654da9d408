package gateway

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
)

// Forwardable names a project's enabled and accepted servers, shared or not.
// The digest changes when one comes, goes or is edited. On return, their tokens are masked.
func (g *Gateway) Forwardable(project *workspace.Project) (names []string, digest string) {
	s, err := g.ready(context.Background(), project)
	if err != nil {
		return nil, ""
	}
	<-g.masked
	g.vault.CatchUp()
	s.state.Lock()
	defer s.state.Unlock()
	var versions []string
	for _, k := range s.known {
		if k.usable() {
			names, versions = append(names, k.Name), append(versions, k.row.Digest)
		}
	}
	return names, hashOf(versions)
}

// Unaccepted names a server in one of these files of a working tree that is on and not accepted, if there is one.
func (g *Gateway) Unaccepted(project *workspace.Project, root string, files []string) (name, file string) {
	s, err := g.of(project.Root)
	if err != nil || len(files) == 0 {
		return "", ""
	}
	s.Reload()
	// A worktree has its own copies of the files, which may say something else.
	options := s.options()
	inTree := options
	inTree.Root = root
	for _, entry := range new(mcpconfig.Reader).Load(inTree).Entries {
		if entry.Spec.Disabled || !slices.Contains(files, entry.Origin.File) {
			continue
		}
		if own, err := s.lookUp(entry.Name); err == nil && (own.Spec.Disabled || own.Origin.Destination == api.DestinationPrivate) {
			continue
		}
		if k := s.describe(entry, options.Places); !s.ledger.Active(k.trusted.Content) && !mcpconfig.IsBuiltIn(k.outline.Spec, k.Name, options.Listen) {
			return k.Name, filepath.Join(root, k.Origin.File)
		}
	}
	return "", ""
}

// Forward is one server, open to the calls of an agent in one working tree.
type Forward struct {
	// Close ends that, and with it a server that ran for this working tree alone.
	Close func()

	servers *servers
	key     instanceKey
}

// Forward opens a server for a working tree. One whose entry uses ${workspaceFolder} is started there.
func (g *Gateway) Forward(project *workspace.Project, root, server string) (*Forward, error) {
	s, err := g.ready(context.Background(), project)
	if err != nil {
		return nil, err
	}
	if _, err := s.lookUp(server); err != nil {
		return nil, err
	}
	release := s.hold(instanceKey{server, root}, func(held *lease) { held.forwards++ })
	return &Forward{servers: s, key: instanceKey{server, root}, Close: sync.OnceFunc(func() {
		release(func(held *lease) { held.forwards, held.linger = held.forwards-1, 0 })
	})}, nil
}

// Tools lists the server's tools under their own names. Agents list only once,
// so while ctx lasts it waits for a server that is starting.
func (f *Forward) Tools(ctx context.Context) (listing Listing) {
	k, running, err := f.servers.serving(f.key.name, f.key.root)
	if err != nil {
		return listing
	}
	ctx, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	for _, tool := range running.Settled(ctx).Tools {
		if mcpconfig.FilterOf(k.Spec).Passes(tool.Name) {
			listing.add(tool.Name, tool)
		}
	}
	return listing
}
