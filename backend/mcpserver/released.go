package mcpserver

import (
	"runboard/backend/core/gate"
	"runboard/backend/core/gateway"
	"runboard/backend/core/kanban"
	"runboard/backend/internal/released"
)

// New makes the server with its run tools. token reads the bearer token, and is called only for a caller that sends one.
func New(g *gate.Gate, token func() (string, error)) *Server {
	return newServer(released.Behind(g).Gate, g.Workspace, g.Bus, g.RootFor, token)
}

// AddCardTools adds the tools that read and change cards.
func (s *Server) AddCardTools(boards *kanban.Kanban) {
	s.addCardTools(released.Behind(boards), noStage, nil)
}

// AddGateway offers each project's shared tools to the callers in that project, as <server>__<tool>.
func (s *Server) AddGateway(g *gateway.Gateway) { s.addGateway(released.Behind(g)) }

// Forward serves one of the owner's servers, shared or not, at an address of its
// own, with its tools under their own names. Calls are credited to caller.Name
// and caller.Card, and pass the same filters, guards, approvals and log as shared
// ones. caller.Dir is an open project or a worktree of one, and is what
// ${workspaceFolder} means. release ends the address, and a server that ran for that tree alone.
func (s *Server) Forward(g *gateway.Gateway, caller Binding, name string) (url string, release func(), err error) {
	return s.forward(released.Behind(g), caller, name)
}
