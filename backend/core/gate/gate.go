// Package gate is the one way that anything gets run: judge the call, park it
// for the owner if need be, record it, run it, and answer whoever waits.
//
// It is the released front of the judge, guards, inbox, runner and gate under
// backend/internal/core. The app itself is put together by mcpserver.Wire.
package gate

import (
	"context"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/prefs"
	"runboard/backend/core/workspace"
	"runboard/backend/events"
	"runboard/backend/internal/core"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/guards"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/released"
	"runboard/backend/policy"
	"runboard/backend/proc"
	"runboard/backend/rpc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

// Parts are what a gate works with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Prefs      *prefs.Prefs
	Workspace  *workspace.Workspace
	Logs       *runlog.Logs
	Supervisor *proc.Supervisor
	Env        *shellenv.Cache
	Masker     *secrets.Masker
	// Worker is the program to start as the shell worker.
	Worker string
}

type front = released.Front[*core.Core]

// Gate is safe for concurrent use.
type Gate struct {
	Parts
	Hooks Hooks
	front
}

// New makes a gate. Set its hooks and planners, then Start it.
func New(parts Parts) *Gate {
	g := &Gate{Parts: parts}
	db, bus, projects, masker := parts.DB, parts.Bus, parts.Workspace, parts.Masker
	settings := func() api.Settings { return parts.Prefs.Get() }

	c := &core.Core{Feeds: &feed.Feeds{}, Scopes: scopes.New(parts.Env), Planners: map[api.CallKind]judge.Planner{}}
	c.Judge = judge.New(judge.Parts{Projects: projects, Scopes: c.Scopes, Masker: masker, Settings: settings, Card: hooked{g}.card, Planners: c.Planners})
	c.Guards = guards.New(guards.Parts{DB: db, Bus: bus, Projects: projects, Scopes: c.Scopes, Supervisor: parts.Supervisor, Masker: masker})
	c.Inbox = inbox.New(db, bus, masker)
	c.Runner = runner.New(runner.Parts{
		DB: db, Bus: bus, Logs: parts.Logs, Masker: masker, Supervisor: parts.Supervisor, Changes: &c.Feeds.RunChanged,
		Slots: func() int { return settings().MaxRuns }, Worker: parts.Worker,
	})
	c.Gate = gate.New(gate.Parts{Judge: c.Judge, Guards: hooked{g}, Inbox: c.Inbox, Runner: c.Runner, Proof: hooked{g}, Projects: projects, DB: db, Bus: bus, Masker: masker})

	c.Feeds.RunChanged.Subscribe(hooked{g}.runChanged)
	projects.Extend(c.Guards.Open)
	projects.Closing = func(project *workspace.Project) error { return c.Runner.RefuseClosing(project.Root) }
	return released.Place(g, c)
}

func (g *Gate) core() *core.Core { return released.Behind(g) }

// Plug adds the planner of a further kind of call. Actions of kind mcp go to that of api.CallTool.
func (g *Gate) Plug(kind api.CallKind, planner Planner) { g.core().Planners[kind] = planner.inward }

// Start closes the record of runs that a crash cut short, and takes up the requests that were open.
func (g *Gate) Start() error { return g.core().Gate.Start() }

// Close stops every run and returns once their ends are recorded. Requests stay parked.
func (g *Gate) Close() { g.core().Gate.Close() }

// Register serves the operations on requests, runs, verdicts and the login environment.
func (g *Gate) Register(r *rpc.Router) {
	g.core().Gate.Register(r)
	g.core().Judge.Register(r, g.DB, g.Bus, g.Env)
}

// Submit judges a call, starts or parks it, and waits up to wait for the end.
// If ctx ends first, a run that nobody else shares is stopped; a request stays parked.
func (g *Gate) Submit(ctx context.Context, call Call, wait time.Duration) Result {
	return Result(g.core().Gate.Submit(ctx, call.inward(), wait))
}

// Await waits up to wait on a run or request, and fetches an answer that the owner gave meanwhile. Ending ctx stops nothing.
func (g *Gate) Await(ctx context.Context, runID string, wait time.Duration) Result {
	return Result(g.core().Gate.Await(ctx, runID, wait))
}

// Lines answers as Await does, with a page of the log, or the lines that match grep, as its stdout.
func (g *Gate) Lines(ctx context.Context, runID string, wait time.Duration, fromLine int64, grep string) Result {
	return Result(g.core().Gate.Lines(ctx, runID, wait, fromLine, grep))
}

// Stop ends a run with its whole process tree, or withdraws a request, and returns once that is recorded.
func (g *Gate) Stop(ctx context.Context, runID, by string) Result {
	return Result(g.core().Gate.Stop(ctx, runID, actor.Agent(by)))
}

// Answer settles a request. The first answer wins.
func (g *Gate) Answer(ctx context.Context, by string, answer api.AnswerInput) (api.Answered, error) {
	return g.core().Gate.Answer(ctx, actor.Owner(by), answer)
}

// Pending lists the parked requests of the open projects, oldest first.
func (g *Gate) Pending() []api.Request { return g.core().Gate.Pending() }

// Run finds a run, or a request by the id that its run will have.
func (g *Gate) Run(runID string) (api.Run, error) { return g.core().Gate.Run(runID) }

// OpenRuns are those queued or running, oldest first.
func (g *Gate) OpenRuns() []api.Run { return g.core().Runner.Open() }

// Runs pages the record, newest first, with open runs as they stand this moment.
func (g *Gate) Runs(page api.RunsInput) ([]api.Run, error) { return g.core().Runner.List(page) }

// ReadLog reads a page of a run's output.
func (g *Gate) ReadLog(ctx context.Context, input api.LogInput) (api.LogPage, error) {
	return g.core().Gate.ReadLog(ctx, input)
}

// LimitsChanged starts queued runs if the owner has made room for more, and prunes output and snapshots if there is less room for them.
func (g *Gate) LimitsChanged() {
	c := g.core()
	c.Runner.LimitsChanged()
	// A gate that New made confines nothing, and so has no snapshots.
	if c.Undo != nil {
		c.Undo.LimitChanged()
	}
}

// Scope is where, and with which environment, a call in root is judged and run.
func (g *Gate) Scope(project *workspace.Project, root string) policy.Scope {
	return g.core().Scopes.Of(project.Root, root)
}

// RootFor gives where the owner's runs for a card start.
func (g *Gate) RootFor(project *workspace.Project, card string) string {
	if card != "" && g.Hooks.CardRoot != nil {
		if root := g.Hooks.CardRoot(project, card); root != "" {
			return root
		}
	}
	return project.Root
}

// RefusalStatus tells a caller's mistake from what it may not do.
func RefusalStatus(err error) api.RunStatus { return gate.RefusalStatus(err) }
