package mcpserver

import (
	"net/http"
	"runboard/backend/api"

	"runboard/backend/core/gate"
	"runboard/backend/internal/core"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/review"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/released"
)

// App is what the backend needs of the program that hosts it.
type App = core.App

// Backend is the core, with the exec server in front of it.
type Backend struct {
	Exec *Server
	// Shell serves `runboard exec`, at api.ExecPath on the socket.
	Shell http.Handler
	// Gate is the core's gate under its released name. Its hooks are for reading.
	Gate *gate.Gate
	// Start opens the projects, and Resume takes up their conversations once Exec listens.
	Start  func() error
	Resume func()
	// Close ends all that the backend started.
	Close func()
}

// Wire makes the whole backend, as core.Wire lays it out. It is here because Go lets nothing under
// app import backend/internal, and this is the one released package that stands above the whole core.
// parts are the same services as app's, for the released gate. token is as for New.
func Wire(app App, parts gate.Parts, token func() (string, error)) (*Backend, error) {
	var exec *Server
	c, err := core.Wire(app, func(c *core.Core) handoff.Doors {
		exec = newServer(c.Gate, app.Projects, app.Bus, c.Index.RootFor, token)
		// The queues and the reviews are made after the doors.
		stageOf := func(project *workspace.Project, card string) api.Stage { return c.Queues.StageOf(project, card) }
		exec.addCardTools(c.Boards, stageOf, func() *review.Reviews { return c.Reviews })
		exec.addGateway(c.Servers)
		return agentDoors{exec, c.Servers}
	})
	if err != nil {
		return nil, err
	}
	buttons := NewButtons(exec)
	buttons.Register(app.Router)
	hooks := gate.Hooks{
		Fingerprint: c.Proof.Fingerprint,
		CardRoot:    func(project *workspace.Project, card string) string { return c.Index.Of(project, card).Dir },
	}
	return &Backend{
		Exec: exec, Shell: newShellDoor(c, app), Gate: released.Place(&gate.Gate{Parts: parts, Hooks: hooks}, c), Start: c.Start, Resume: c.Resume,
		Close: func() {
			c.Close()
			buttons.Close()
			exec.Close()
		},
	}, nil
}

// agentDoors gives conversations their addresses on the agents' port.
type agentDoors struct {
	exec    *Server
	servers *gateway.Gateway
}

func (d agentDoors) Unaccepted(project *workspace.Project, root string, files []string) (name, file string) {
	return d.servers.Unaccepted(project, root, files)
}

func (d agentDoors) Servers(project *workspace.Project) (names []string, digest string) {
	names, digest = d.servers.Forwardable(project)
	return names, digest + " at " + d.exec.Address()
}

func (d agentDoors) Open(caller handoff.Caller, server string, reached func()) (url string, release func(), err error) {
	binding := Binding{Name: caller.Name, Dir: caller.Dir, Card: caller.Card}
	if server == "" {
		url, release = d.exec.Bind(binding, nil)
	} else if url, release, err = d.exec.forward(d.servers, binding, server); err != nil {
		return "", nil, err
	}
	d.exec.OnFirstUse(url, reached)
	return url, release, nil
}
