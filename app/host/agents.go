package host

import (
	"time"

	"runboard/app/launch"
	"runboard/backend/core/gateway"
	"runboard/backend/core/handoff"
	"runboard/backend/core/workspace"
	"runboard/backend/mcpserver"
)

func (h *Host) wireAgents() error {
	agents, err := handoff.New(handoff.Parts{
		Gate: h.Gate, Doors: agentDoors{h.Exec}, Bridge: launch.CommandLine(), WorktreeDir: h.Dir.Path("worktrees"),
		Serving: h.Mode == Service, Quitting: h.Quitting(),
	})
	if err != nil {
		return err
	}
	agents.Register(h.Router)
	if h.Mode == Service {
		go func() {
			if h.awaitExecServer() {
				agents.Resume()
			}
		}()
	}
	return nil
}

// awaitExecServer waits for the port, which opens after the projects and the gate. It is false if the app ends first.
func (h *Host) awaitExecServer() bool {
	for h.Exec.Address() == "" {
		select {
		case <-h.Quitting():
			return false
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// agentDoors gives conversations their addresses on the agents' port.
type agentDoors struct{ exec *mcpserver.Server }

func (d agentDoors) Servers(project *workspace.Project) (names []string, digest string) {
	names, digest = gateway.Serving(project).Forwardable(project)
	return names, digest + " at " + d.exec.Address()
}

func (d agentDoors) Open(project *workspace.Project, caller handoff.Caller, server string, reached func()) (url string, release func(), err error) {
	binding := mcpserver.Binding{Name: caller.Name, Dir: caller.Dir, Card: caller.Card}
	if server == "" {
		url, release = d.exec.Bind(binding, nil)
	} else if url, release, err = d.exec.Forward(gateway.Serving(project), binding, server); err != nil {
		return "", nil, err
	}
	d.exec.OnFirstUse(url, reached)
	return url, release, nil
}
