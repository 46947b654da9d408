// Package mcpserver is the agents' door: the exec MCP server on loopback.
// Callers here can only ask. Nothing on this port approves, accepts, changes
// policy or reads a secret.
package mcpserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/loopback"
)

// DefaultAddress is where a plain .mcp.json expects the server.
const DefaultAddress = "127.0.0.1:8765"

const instructions = `Runboard runs shell commands for this project and keeps its kanban board. ` +
	`Run every command with run_command, not another shell. Prefer run_action for what list_actions offers (test, lint, build, dev): its result counts as proof on cards. ` +
	`Answers are JSON with a status. On "pending" the owner is being asked, and on "queued" or "running" it has not ended: call read_run with the run_id to keep waiting. ` +
	`On "denied", read the error and do not work around it. If an answer has "blocked", follow it. ` +
	`To work from the board: list_cards, claim one with update_card, pass its id as "card" when you run, and move it once its checks pass.`

// Server is the exec server.
type Server struct {
	// MCP is open to further tools and options until Listen.
	MCP *server.MCPServer
	// Hooks are MCP's, for features to add to.
	Hooks *server.Hooks
	// Summary counts the other servers for /status.
	Summary func() string

	gate      *gate.Gate
	projects  *workspace.Workspace
	rootFor   func(project *workspace.Project, card string) string
	token     func() (string, error)
	transport *Transport
	clients   clientList
	bindings  sync.Map // secret path segment → binding

	mu      sync.Mutex
	address string
	servers []*http.Server
	current net.Listener
}

// newServer makes the server with its run tools. token reads the bearer token, and is called only for a caller that sends one.
func newServer(g *gate.Gate, projects *workspace.Workspace, bus *events.Bus, rootFor func(*workspace.Project, string) string, token func() (string, error)) *Server {
	s := &Server{gate: g, projects: projects, rootFor: rootFor, token: token, Hooks: &server.Hooks{}, Summary: func() string { return "0/0 server(s), 0 tool(s)" }}
	s.clients.changed = func() { bus.Changed("", api.TopicStatus) }
	s.MCP = server.NewMCPServer("runboard", api.Version,
		server.WithInstructions(instructions), server.WithToolCapabilities(true), server.WithRecovery(), server.WithHooks(s.Hooks))
	s.Hooks.AddOnSuccess(s.noteClient)
	s.transport = NewTransport(s.MCP)
	s.addRunTools()
	return s
}

// Listen starts serving, or moves to another address. Calls in progress at the old one go on.
func (s *Server) Listen(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if address == s.address {
		return nil
	}
	listener, err := loopback.Listen(address)
	if err != nil {
		return err
	}
	if s.current != nil {
		s.servers[len(s.servers)-1].SetKeepAlivesEnabled(false)
		_ = s.current.Close()
	}
	serving := loopback.NewServer(s)
	s.address, s.current, s.servers = listener.Addr().String(), listener, append(s.servers, serving)
	go func() { slog.Debug("exec server stopped", "cause", serving.Serve(listener)) }()
	return nil
}

// Address is the host and port being served, or "".
func (s *Server) Address() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.address
}

// Close lets answers that are on their way go out, then drops every connection.
func (s *Server) Close() {
	s.mu.Lock()
	servers := s.servers
	s.mu.Unlock()
	s.transport.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	for _, serving := range servers {
		if serving.Shutdown(ctx) != nil {
			_ = serving.Close()
		}
	}
}
