package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// start is what a run takes over from the request that it comes from. A covered call has only a runID.
type start struct {
	runID string
	// approvedBy is set when the owner's answer, not a rule, lets it run.
	approvedBy     *api.Actor
	spend          func(*store.Tx) error
	cards          []string
	longestTimeout time.Duration
	terminals      []*runner.Terminal
}

// startFor starts the run of a request, and spends the request in the transaction that records it. It needs the admission lock.
func (g *Gate) startFor(ctx context.Context, request *inbox.Request, from inbox.Stage, call clearedCall, approvedBy *api.Actor) (*runner.Run, error) {
	parked := parkedCallOf(request)
	err := g.parts.Inbox.Spend(request, from, func(spend func(*store.Tx) error) error {
		run, err := g.start(ctx, call, start{request.RunID, approvedBy, spend, parked.cards, parked.longestTimeout, parked.terminals})
		parked.run.Store(run)
		return err
	})
	return parked.run.Load(), err
}

// start hands a cleared call to the runner. The rules that it uses up are spent
// in the transaction that records its run. It needs the admission lock.
func (g *Gate) start(ctx context.Context, call clearedCall, from start) (*runner.Run, error) {
	plan, project := call.plan, call.plan.Project
	if plan.Policy != nil && !project.Holds(plan.Policy) {
		return nil, errStale
	}
	used, lineID := plan.Used, plan.LineID
	if from.approvedBy != nil {
		used, lineID = nil, ""
	}
	spendsRule := slices.ContainsFunc(used, func(rule api.Rule) bool { return rule.Once })

	run, err := g.parts.Runner.Start(ctx, g.specOf(call, from), runner.Steps{
		Durable: from.spend != nil || spendsRule,
		Record: func(tx *store.Tx) error {
			if from.spend == nil {
				return project.Spend(tx, plan.Policy, used)
			}
			return cmp.Or(from.spend(tx), project.Spend(tx, plan.Policy, used))
		},
		LeaveQueue: func(ctx context.Context, record *store.Run) (err error) {
			record.Tree, err = g.clearAgain(ctx, call, from.approvedBy != nil || spendsRule)
			return err
		},
		Prepare: func(ctx context.Context) (func(context.Context, *store.Run), error) {
			return g.beginSnapshot(ctx, from.runID, plan, from.approvedBy != nil)
		},
		Observe: func(_ context.Context, record store.Run) func(context.Context, *store.Run) {
			return g.observe(call, record)
		},
	})
	if err != nil {
		return nil, err
	}
	project.Used(plan.Policy, used)
	if lineID != "" {
		g.parts.DB.CountRuleUse(project.Root, lineID)
	}
	return run, nil
}

func (g *Gate) specOf(call clearedCall, from start) runner.Spec {
	plan := call.plan
	spec := runner.Spec{
		Record: g.recordOf(from.runID, call, plan.DecidedBy), Cards: from.cards, Job: plan.Job, Confined: plan.Confined, Light: plan.Light,
		ShareKey: call.shareKey(), Line: plan.Command, Inputs: call.Inputs, Note: plan.Note, Terminals: from.terminals,
	}
	if from.approvedBy != nil {
		spec.Record.AllowedBy = from.approvedBy.String()
		spec.Job = *cmp.Or(plan.ApprovedJob, &plan.Job)
		if plan.Confined != nil {
			spec.Confined = new(*plan.Confined)
			spec.Confined.AllowedBy = spec.Record.AllowedBy
		}
	}
	if plan.Timeout > 0 {
		spec.Timeout = max(plan.Timeout, from.longestTimeout)
	}
	spec.LeftoverLife = cmp.Or(spec.Timeout, g.parts.Judge.DefaultTimeout())
	return spec
}

func (g *Gate) recordOf(runID string, call clearedCall, allowedBy string) store.Run {
	plan := call.plan
	record := store.Run{Tree: call.tree, PerCard: plan.PerCard, Run: api.Run{
		RunID: runID, Project: call.Project, Cwd: call.Root, Kind: call.Kind, Command: g.parts.Masker.String(plan.Command),
		Inputs: g.parts.Judge.MaskInputs(plan.Inputs), Card: call.Card, Client: call.Caller.String(), Reason: call.Reason, AllowedBy: allowedBy,
		Sandbox: plan.Verdict.Sandbox,
	}}
	if action := plan.Action; action != nil {
		record.Kind, record.Action, record.Service = api.CallAction, action.Name, action.Service
		record.Definition = workspace.DefinitionHash(*action)
	}
	if call.TrialOf != "" {
		record.Kind = api.CallCommand
	}
	return record
}

// shareKey is equal for calls that one run can serve, and empty if none can.
func (call clearedCall) shareKey() string {
	switch action := call.plan.Action; {
	case action != nil && action.Service:
		return trust.Hash("service", call.Root, action.Name)
	case call.tree != "":
		return call.plan.Key + call.tree
	}
	return ""
}

// clearAgain judges a call that has waited in the queue, asks the guards, and gives the tree's fingerprint as it is now.
// paidFor is set if an answer or a single-use rule was spent on the call, which then need not ask again.
func (g *Gate) clearAgain(ctx context.Context, call clearedCall, paidFor bool) (tree string, err error) {
	const notRun = "Nothing ran, because of a change while this was queued."
	fresh, err := g.parts.Judge.Plan(ctx, call.Call)
	switch {
	case err != nil:
		err = api.Errorf(api.CodeRefused, "%s %w", notRun, err)
	case call.plan.Action != nil && fresh.Key != call.plan.Key:
		err = api.Errorf(api.CodeRefused, "%s The action is no longer the same. Call again.", notRun)
	case fresh.Verdict.Verdict == api.OutcomeAsk && !paidFor:
		err = api.Errorf(api.CodeRefused, "%s %s Call again to ask the owner.", notRun, fresh.Verdict.Reason)
	case fresh.Verdict.Verdict == api.OutcomeDeny:
		err = api.Errorf(api.CodeRefused, "%s", fresh.Verdict.Reason)
	default:
		err = g.askGuards(ctx, call.Call, call.plan)
	}
	if err != nil {
		return call.tree, err
	}
	return g.fingerprint(ctx, call.Root, call.plan), nil
}

// observe watches a check's code while it runs, and fingerprints it again at the end.
func (g *Gate) observe(call clearedCall, started store.Run) (ended func(context.Context, *store.Run)) {
	stopWatching := func(context.Context) {}
	if started.Tree != "" {
		stopWatching = g.parts.Proof.Observe(call.plan.Project, started, *call.plan.Action)
	}
	return func(ctx context.Context, record *store.Run) {
		stopWatching(ctx)
		if record.Status == api.StatusFinished {
			record.TreeAfter = g.fingerprint(ctx, call.Root, call.plan)
		}
	}
}
