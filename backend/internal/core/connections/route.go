package connections

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"runboard/backend/api"
	"runboard/backend/connect"
	"runboard/backend/internal/hooks"
	"runboard/backend/store"
)

const (
	probePatience = time.Minute
	// probeLine begins each test line.
	probeLine = "true runboard-doctor-"
)

// checkRoutes adds a check for each agent whose shell should be gated, and corrects the agent's standing where it is not.
func (s *service) checkRoutes(ctx context.Context, f *findings, site connect.Site, ledger *connect.Ledger, running bool) {
	for i := range f.Agents {
		agent := &f.Agents[i]
		installed := connect.InstalledHooks(site, ledger, agent.Agent)
		if len(installed) == 0 && agent.GateObstacle == "" {
			continue
		}
		name, fault := agent.Title+"'s shell", agent.GateObstacle
		for _, hook := range installed {
			if err := s.probe(ctx, site, agent.Agent, hook, running); err != nil && fault == "" {
				fault = fmt.Sprintf("A test line did not reach the gate: %v. Run `runboard connect %s --gate-shell` again.", err, agent.Agent)
			}
		}
		switch {
		case fault != "":
			f.add(name, api.HealthFailed, "%s", fault)
			agent.Bypass, agent.ShellGated = agent.Bypass || agent.ShellGated, false
		case !running:
			f.add(name, api.HealthWarning, "Its hook sends a test line to `runboard exec`. Start Runboard to prove the rest of the way. %s", agent.GateLimit)
		case agent.GateLimit != "":
			f.add(name, api.HealthOK, "A test line went through its hook to the gate. Not promised: %s", agent.GateLimit)
		default:
			f.add(name, api.HealthOK, "A test line went through its hook to the gate.")
		}
	}
}

// probe sends a line that does nothing through an installed hook, and looks for it at the gate.
// Unless the app is running it stops after the hook, since the line would start the app.
func (s *service) probe(ctx context.Context, site connect.Site, agent, installed string, running bool) error {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	probe := hooks.Probe{
		Agent: agent, Installed: installed, Dir: site.Root, Env: s.Login.Get(site.Root).Env,
		Shell: cmp.Or(site.LookPath("bash"), "sh"), JavaScript: cmp.Or(site.LookPath("node"), site.LookPath("bun"), site.LookPath("opencode"), "node"),
	}
	line := probeLine + rand.Text()[:8]
	rewritten, err := probe.Rewrite(ctx, line)
	if err != nil || !running {
		return err
	}
	var arrived atomic.Bool
	defer s.RunChanged.Subscribe(func(run store.Run) {
		if run.Command == line {
			arrived.Store(true)
		}
	})()
	err = probe.Run(ctx, rewritten)
	if arrived.Load() {
		return nil
	}
	return cmp.Or(err, errors.New("the rewritten line ran somewhere else"))
}
