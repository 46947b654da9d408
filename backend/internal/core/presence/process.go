package presence

import (
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/proctable"
)

var shells = []string{"sh", "bash", "dash", "zsh", "fish", "ksh", "cmd", "pwsh", "powershell"}

// agentProcess finds the agent from the parent of its hook, which is the agent itself or a shell that it started for the hook.
func agentProcess(hookParent int) proctable.Identity {
	for _, process := range proctable.Lineage(hookParent) {
		if !slices.Contains(shells, proctable.Name(process.PID)) {
			return process.Identity
		}
	}
	return proctable.Identity{}
}

// dropEnded forgets the sessions whose agent has exited, and reports whether there were any. It needs mu.
func (p *presence) dropEnded() bool {
	count := len(p.sessions)
	p.sessions = slices.DeleteFunc(p.sessions, func(s *session) bool { return s.process.PID != 0 && !s.process.Running() })
	return len(p.sessions) < count
}

// watch runs for as long as there are sessions, so an app without any has no timer.
func (p *presence) watch() {
	for watching := true; watching; {
		select {
		case <-p.Quitting:
			return
		case <-time.After(watchInterval):
		}
		p.mu.Lock()
		dropped := p.dropEnded()
		p.watching = len(p.sessions) > 0
		watching = p.watching
		p.mu.Unlock()
		if dropped {
			p.Bus.Changed("", api.TopicTerminals)
		}
	}
}
