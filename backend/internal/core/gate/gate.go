// Package gate is the one way that anything gets run. A call passes four parts, in this order:
//
//	judge    may it run, must it ask, or is it refused?
//	guards   does a program of the owner's object?
//	inbox    if it must ask: what does the owner say?
//	runner   record it, start it, and keep its log
//
// A decision is on disk before it takes effect, a run is recorded before it starts, and one
// grant starts one run. Whenever time has passed, as in the inbox or in the queue, the call
// meets the judge and the guards again. When in doubt, nothing runs.
package gate

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/record"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Guards may refuse a call that the rules let through. An error is the refusal.
type Guards interface {
	Check(ctx context.Context, call judge.Call, plan *judge.Plan) error
}

// Proof ties the run of a check to the code that it ran on.
type Proof interface {
	// Fingerprint identifies the files under root that the action's result depends on.
	Fingerprint(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error)
	// Observe watches those files from just before the run's start until ended is called.
	Observe(project *workspace.Project, run store.Run, action api.Action) (ended func(context.Context))
}

// Parts are what a gate works with. None may be nil.
type Parts struct {
	Judge  *judge.Judge
	Guards Guards
	Inbox  *inbox.Inbox
	Runner *runner.Runner
	Proof  Proof
	// Snapshots is used only for confined runs, so a gate whose judge confines nothing needs none.
	Snapshots Snapshots

	Projects *workspace.Workspace
	DB       *store.Store
	Bus      *events.Bus
	Masker   *secrets.Masker
}

// Gate is safe for concurrent use.
type Gate struct {
	parts Parts
	// admission makes one step of finding that a call has no run yet, and starting one.
	admission sync.Mutex
}

// New makes a gate. Call Start before the first call.
func New(parts Parts) *Gate { return &Gate{parts: parts} }

// Start closes the record of runs that a crash cut short, and takes up the requests that were open.
func (g *Gate) Start() error {
	if err := g.parts.Runner.Recover(); err != nil {
		return err
	}
	return g.parts.Inbox.Start(reviveCall)
}

// Close stops every run, and returns once their ends are recorded. Parked calls stay parked.
func (g *Gate) Close() {
	g.parts.Inbox.Shut()
	g.parts.Runner.Close()
}

// Submit judges a call, starts or parks it, and waits up to wait for the end.
// If ctx ends first, a run that nobody else shares is stopped; a request stays parked.
func (g *Gate) Submit(ctx context.Context, call judge.Call, wait time.Duration) runner.Result {
	patience := runner.Patience{Deadline: time.Now().Add(wait), ServiceReady: true}
	at, err := g.admit(ctx, call)
	if err != nil {
		return g.refusal(call.Root, err)
	}
	result := g.follow(ctx, at, patience)
	g.leave(at, ctx.Err() != nil)
	return result
}

// admit judges a call, and gives it its place.
func (g *Gate) admit(ctx context.Context, call judge.Call) (*place, error) {
	g.parts.Masker.CatchUp()
	call.Reason = record.Clip(g.parts.Masker.String(call.Reason))
	if err := g.restoreInputs(&call); err != nil {
		return nil, err
	}
	var at *place
	err := retryStale(func() error {
		plan, err := g.parts.Judge.Plan(ctx, call)
		if err != nil {
			return err
		}
		cleared, err := g.clear(ctx, call, plan)
		if err != nil {
			return err
		}
		at, err = g.enter(ctx, cleared)
		return err
	})
	return at, err
}

// errStale means that the rules, or the call's request, changed between the verdict and the record.
var errStale = errors.New("The project's rules keep changing. Try again.")

func retryStale(attempt func() error) (err error) {
	for range 20 {
		err = attempt()
		if !errors.Is(err, errStale) {
			break
		}
	}
	return err
}

// clearedCall is a call that neither a rule nor a guard refuses.
type clearedCall struct {
	judge.Call
	plan *judge.Plan
	// tree is the fingerprint of a check's code, and empty for a run that proves nothing.
	tree string
}

// clear applies a plan's verdict and the guards, makes a confined call ask if it could not be undone, and fingerprints the tree of a check.
func (g *Gate) clear(ctx context.Context, call judge.Call, plan *judge.Plan) (clearedCall, error) {
	switch plan.Verdict.Verdict {
	case api.OutcomeRun, api.OutcomeAsk:
	case api.OutcomeDeny:
		plan.Project.Used(plan.Policy, plan.Used)
		g.recordRefusal(call, plan, plan.DecidedBy, plan.Verdict.Reason)
		return clearedCall{}, api.Errorf(api.CodeRefused, "%s Do not retry or work around it; tell the user if it is needed.", plan.Verdict.Reason)
	default:
		return clearedCall{}, api.Errorf(api.CodeInvalid, "%s", plan.Verdict.Reason)
	}
	if err := g.askGuards(ctx, call, plan); err != nil {
		return clearedCall{}, err
	}
	g.askUnlessUndoable(ctx, plan)
	return clearedCall{call, plan, g.fingerprint(ctx, call.Root, plan)}, ctx.Err()
}

func (g *Gate) askGuards(ctx context.Context, call judge.Call, plan *judge.Plan) error {
	err := g.parts.Guards.Check(ctx, call, plan)
	if ctx.Err() != nil {
		return context.Cause(ctx) // The caller left, which is no guard's refusal.
	}
	if err != nil {
		g.recordRefusal(call, plan, "a guard", err.Error())
		return api.Errorf(api.CodeRefused, "%s", g.parts.Masker.String(err.Error()))
	}
	return nil
}

// fingerprint is empty for a run that proves nothing.
func (g *Gate) fingerprint(ctx context.Context, root string, plan *judge.Plan) string {
	if plan.Action == nil || plan.Action.Service {
		return ""
	}
	tree, err := g.parts.Proof.Fingerprint(ctx, plan.Project, root, *plan.Action)
	if err != nil {
		slog.Warn("fingerprint", "root", root, "error", err)
		return ""
	}
	return tree
}

func (g *Gate) recordRefusal(call judge.Call, plan *judge.Plan, by, why string) {
	brief := func(text string) string { return record.Clip(g.parts.Masker.String(text)) }
	err := g.parts.DB.Write(func(tx *store.Tx) error {
		return tx.AddHistory(api.HistoryEntry{
			Project: plan.Project.Root, Ruling: api.RulingDenied, Subject: brief(plan.Command), By: by, Client: call.Caller.String(), Note: brief(why),
		})
	})
	if err != nil {
		slog.Error("record a refusal", "error", err)
	}
	g.parts.Bus.Changed("", api.TopicRequests)
}

// RefusalStatus tells a caller's mistake from what it may not do.
func RefusalStatus(err error) api.RunStatus {
	if api.IsCode(err, api.CodeInvalid) || api.IsCode(err, api.CodeNotFound) {
		return api.StatusInvalid
	}
	return api.StatusDenied
}

// refusal answers for a call that has no run.
func (g *Gate) refusal(cwd string, err error) runner.Result {
	return runner.Result{RunResult: api.RunResult{Status: RefusalStatus(err), Cwd: cwd, Error: g.parts.Masker.String(err.Error())}}
}
