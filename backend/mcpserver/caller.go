package mcpserver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
	"runboard/backend/loopback"
	"runboard/backend/peer"
)

const (
	maxClientName = 60
	// A client whose process is unknown counts as connected for this long after its last call.
	unknownClientLife = 10 * time.Minute
)

// newCall starts a judge.Call with who is calling and the project that the call
// belongs to. project and card are the tool's arguments, and may be empty.
func (s *Server) newCall(ctx context.Context, project, card string) (judge.Call, error) {
	bound, isBound := ctx.Value(bindingKey{}).(Binding)
	cwd := bound.Dir
	if !isBound {
		cwd = loopback.Peer(ctx).Cwd()
	}
	target, err := s.projects.Resolve(project, cwd)
	if api.IsCode(err, api.CodeNotFound) {
		return judge.Call{}, api.Errorf(api.CodeRefused, "%v", err) // Only the owner can open a project.
	} else if err != nil {
		return judge.Call{}, err
	}
	// A caller in a worktree that names the main checkout still means its own files.
	if project != "" && cwd != "" && target.Root == target.Project.Root {
		if root, ok := s.projects.WorktreeOf(target.Project, cwd); ok {
			target.Root = root
		}
	}
	if bound.Card != "" {
		if own, _ := s.projects.Resolve("", bound.Dir); own != target {
			return judge.Call{}, api.Errorf(api.CodeRefused, "This conversation works in %s. Leave out `project`.", bound.Dir)
		}
	}
	call := judge.Call{Project: target.Project.Root, Root: target.Root, Caller: s.caller(ctx), Card: cmp.Or(bound.Card, card)}
	s.seen(ctx, call.Caller.Name, call.Project)
	return call, nil
}

// caller is who the app set the caller up as, or else an agent under the name that it claims.
func (s *Server) caller(ctx context.Context) api.Actor {
	if bound, ok := ctx.Value(bindingKey{}).(Binding); ok {
		return bound.actor()
	}
	return actor.Agent(claimedName(ctx))
}

// claimedName is made safe to show, and never reads as the owner's.
func claimedName(ctx context.Context) string {
	var claimed string
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		claimed = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		claimed = session.GetClientInfo().Name
	}
	if claimed == "" {
		claimed = loopback.Peer(ctx).Name()
	}
	return safeName(claimed)
}

func safeName(claimed string) string {
	name := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, claimed)))
	claimed = string(name[:min(len(name), maxClientName)])
	if strings.HasPrefix(strings.ToLower(claimed), "owner") {
		return "agent calling itself " + claimed
	}
	return cmp.Or(claimed, "agent")
}

// noteClient shows an agent as connected from its first message on.
func (s *Server) noteClient(ctx context.Context, _ any, method mcp.MCPMethod, _, _ any) {
	if method == mcp.MethodInitialize || method == mcp.MethodToolsList {
		s.seen(ctx, s.caller(ctx).Name, "")
	}
}

func (s *Server) seen(ctx context.Context, name, project string) {
	if bound, _ := ctx.Value(bindingKey{}).(Binding); !bound.owner.IsOwner() {
		s.clients.see(clientKey{loopback.Peer(ctx).PID(), name}, project)
	}
}

// Clients are the agents that have called and still live.
func (s *Server) Clients() []api.Client { return s.clients.list() }

type clientKey struct {
	pid  int
	name string
}

type clientList struct {
	changed func()

	mu    sync.Mutex
	known map[clientKey]api.Client
	// sweep runs only while there are clients, so an idle app never wakes for it.
	sweep *time.Timer
}

func (l *clientList) see(key clientKey, project string) {
	const maxClients = 200
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known == nil {
		l.known = map[clientKey]api.Client{}
	}
	before, known := l.known[key]
	if !known && len(l.known) >= maxClients {
		return
	}
	l.known[key] = api.Client{Name: key.name, Project: cmp.Or(project, before.Project), LastSeen: time.Now().UTC()}
	if !known || l.known[key].Project != before.Project {
		l.changed()
	}
	l.sweepLater()
}

func (l *clientList) sweepLater() {
	if l.sweep == nil && len(l.known) > 0 {
		l.sweep = time.AfterFunc(5*time.Second, func() {
			l.list()
			l.mu.Lock()
			defer l.mu.Unlock()
			l.sweep = nil
			l.sweepLater()
		})
	}
}

func (l *clientList) list() []api.Client {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.known)
	maps.DeleteFunc(l.known, func(key clientKey, client api.Client) bool {
		if key.pid == 0 {
			return time.Since(client.LastSeen) > unknownClientLife
		}
		return !peer.Alive(key.pid)
	})
	if len(l.known) != before {
		l.changed()
	}
	return slices.SortedFunc(maps.Values(l.known), func(a, b api.Client) int { return strings.Compare(a.Name, b.Name) })
}
