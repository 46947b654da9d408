// Package connections serves the operations that set coding agents up and check the set-up.
// Files are written only as a preview showed them, and one change at a time.
package connections

import (
	"context"
	"sync"

	"runboard/backend/api"
	"runboard/backend/connect"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/hooks"
	"runboard/backend/rpc"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

const ledgerSetting = "agent_connections"

// Parts are what the operations need of the app.
type Parts struct {
	DB       *store.Store
	Bus      *events.Bus
	Projects *workspace.Workspace
	Login    *shellenv.Cache
	// URL is where agents find the exec server, or will once the app runs.
	URL    func() string
	Status func() api.Status
	// Program is the command-line program, and Data the data folder. RunChanged shows that a test line reached the gate.
	// Without the three, no agent's shell can be gated.
	Program, Data string
	RunChanged    *feed.Feed[store.Run]
	CheckKeychain func() error
	Environment   func(ctx context.Context, root string) (api.Environment, error)
	// TestSandbox runs the self-test. It may be nil where there is no sandbox.
	TestSandbox func(root string) (api.Sandbox, error)
}

type service struct {
	Parts
	writing sync.Mutex
}

// Register serves the operations.
func Register(r *rpc.Router, parts Parts) {
	s := &service{Parts: parts}
	if parts.Data != "" {
		parts.Projects.Listed = func(roots []string) error {
			hooks.Sweep(parts.Data)
			return hooks.WriteKnown(parts.Data, roots)
		}
	}
	rpc.Handle(r, api.ListConnections, s.list)
	rpc.Handle(r, api.PreviewConnection, s.preview)
	rpc.HandleVoid(r, api.ApplyConnection, s.apply)
	rpc.Handle(r, api.ListAwaitedAgents, s.listAwaited)
	rpc.Handle(r, api.ListFirstCommands, s.firstCommands)
	rpc.HandleVoid(r, api.StopAwaitingAgents, s.stopAwaiting)
	rpc.Handle(r, api.RunDoctor, s.doctor)
}

func (s *service) list(_ context.Context, in api.ProjectRef) ([]api.Connection, error) {
	site, ledger, err := s.load(api.ConnectInput{Project: in.Project})
	if err != nil {
		return nil, err
	}
	return connect.Inspect(site, ledger), nil
}

func (s *service) plan(in api.ConnectInput) (*connect.Plan, *connect.Ledger, error) {
	// The agent would send its commands to whatever holds the port, without asking.
	if !in.Disconnect && !in.Options.Stdio {
		if fault := portFault(s.Status()); fault != "" {
			return nil, nil, api.Errorf(api.CodeUnavailable, "%s Agents would not reach Runboard there. Choose another address in Settings or with `runboard serve --listen`, then connect.", fault)
		}
	}
	site, ledger, err := s.load(in)
	if err != nil {
		return nil, nil, err
	}
	plan, err := connect.NewPlan(site, ledger, in)
	return plan, ledger, err
}

func (s *service) preview(_ context.Context, in api.ConnectInput) (api.ConnectPreview, error) {
	plan, _, err := s.plan(in)
	if err != nil {
		return api.ConnectPreview{}, err
	}
	return plan.Preview, nil
}

func (s *service) apply(_ context.Context, in api.ConnectInput) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	plan, ledger, err := s.plan(in)
	if err != nil {
		return err
	}
	if plan.Preview.Digest != in.Digest {
		return api.Errorf(api.CodeConflict, "A file changed after the diff was shown, so nothing was written. Look at the diff again.")
	}
	if !in.Disconnect {
		if _, err := s.Projects.Open(in.Project); err != nil {
			return err
		}
	}
	// Personal settings bear on every project.
	defer s.Bus.Changed("", api.TopicConnections)
	if err := plan.Save(func() error { return s.DB.SaveSetting(ledgerSetting, ledger) }); err != nil {
		return err
	}
	if !in.Disconnect && len(plan.Preview.Files) == 0 {
		return nil // Nothing changed, so there is nothing new to prove.
	}
	return s.await(plan.Root, in.Agent, !in.Disconnect)
}
