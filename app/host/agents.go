package host

import (
	"runboard/app/launch"
	"runboard/backend/core/gateway"
	"runboard/backend/core/handoff"
	"runboard/backend/core/kanban"
	"runboard/backend/core/workspace"
	"runboard/backend/mcpserver"
)

func (h *Host) wireAgents(boards *kanban.Kanban, servers *gateway.Gateway) (err error) {
	h.agents, err = handoff.New(handoff.Parts{
		Gate: h.Gate, Boards: boards, Doors: agentDoors{h.Exec, servers}, Bridge: launch.CommandLine(), WorktreeDir: h.Dir.Path("worktrees"),
		Serving: h.Mode == Service, Quitting: h.Quitting(),
	})
	if err == nil {
		h.agents.Register(h.Router)
	}
	return err
}

// resumeAgents needs the agents' port. The start does not wait for it, since it waits for the login shell.
func (h *Host) resumeAgents() error {
	if h.Mode == Service {
		go h.agents.Resume()
	}
	return nil
}

// agentDoors gives conversations their addresses on the agents' port.
type agentDoors struct {
	exec    *mcpserver.Server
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
	binding := mcpserver.Binding{Name: caller.Name, Dir: caller.Dir, Card: caller.Card}
	if server == "" {
		url, release = d.exec.Bind(binding, nil)
	} else if url, release, err = d.exec.Forward(d.servers, binding, server); err != nil {
		return "", nil, err
	}
	d.exec.OnFirstUse(url, reached)
	return url, release, nil
}
