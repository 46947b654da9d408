package gate

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
	"runboard/backend/trust"
)

const clippedLength = 2000

// clip bounds a caller's text. Mask it first, so that the cut leaves no part of a secret.
func clip(text string) string {
	if runes := []rune(text); len(runes) > clippedLength {
		return string(runes[:clippedLength]) + "…"
	}
	return text
}

// errStalePlan means that the rules changed between the verdict and the record.
var errStalePlan = errors.New("The project's rules keep changing. Try again.")

// Submit judges a call, starts or parks it, and waits up to wait for the end.
// If ctx ends first, a run that nobody else shares is stopped; a request stays parked.
func (g *Gate) Submit(ctx context.Context, call Call, wait time.Duration) Result {
	deadline := time.Now().Add(wait)
	g.Masker.CatchUp()
	call.Reason = clip(g.Masker.String(call.Reason))
	if err := g.restoreInputs(&call); err != nil {
		return g.refusal(call.Root, err)
	}
	var t *ticket
	err := retryStale(func() error {
		project, plan, err := g.judge(ctx, call)
		if err != nil {
			return err
		}
		if err := g.screen(ctx, project, call, plan); err != nil {
			return err
		}
		old, err := g.runInTheWay(call, plan)
		if err != nil {
			return err
		}
		if plan.Verdict.Verdict == api.OutcomeRun {
			g.makeWay(ctx, call, old)
		}
		g.outwaitStopping(ctx, shareKey(call.Root, plan))
		t, err = g.enter(ctx, project, call, plan, old)
		return err
	})
	if err != nil {
		return g.refusal(call.Root, err)
	}
	return g.await(ctx, t, deadline, true)
}

func retryStale(attempt func() error) (err error) {
	for range 20 {
		if err = attempt(); !errors.Is(err, errStalePlan) {
			break
		}
	}
	return err
}

// RefusalStatus tells a caller's mistake from what it may not do.
func RefusalStatus(err error) api.RunStatus {
	if api.IsCode(err, api.CodeInvalid) || api.IsCode(err, api.CodeNotFound) {
		return api.StatusInvalid
	}
	return api.StatusDenied
}

// refusal answers for a call that has no run.
func (g *Gate) refusal(cwd string, err error) Result {
	return Result{RunResult: api.RunResult{Status: RefusalStatus(err), Cwd: cwd, Error: g.Masker.String(err.Error())}}
}

// judge plans a call and completes its key.
func (g *Gate) judge(ctx context.Context, call Call) (*workspace.Project, *Plan, error) {
	project, err := g.Workspace.Get(call.Project)
	if err != nil {
		return nil, nil, err
	}
	planner := g.planners[call.Kind]
	if planner == nil {
		return nil, nil, api.Errorf(api.CodeInvalid, "Calls of kind %q cannot run here.", call.Kind)
	}
	plan, err := planner(ctx, project, call)
	if err != nil {
		return nil, nil, err
	}
	kind := call.Kind
	if plan.action != nil && !plan.dressed {
		kind = api.CallAction
	}
	plan.Key = trust.Hash(string(kind), call.Root, plan.Key)
	return project, plan, nil
}

// screen applies the verdict and the guards, and fingerprints the tree of an action.
func (g *Gate) screen(ctx context.Context, project *workspace.Project, call Call, plan *Plan) error {
	switch plan.Verdict.Verdict {
	case api.OutcomeRun, api.OutcomeAsk:
	case api.OutcomeDeny:
		g.recordRefusal(project, call, plan, plan.DecidedBy, plan.Verdict.Reason)
		return api.Errorf(api.CodeRefused, "%s Do not retry or work around it; tell the user if it is needed.", plan.Verdict.Reason)
	default:
		return api.Errorf(api.CodeInvalid, "%s", plan.Verdict.Reason)
	}
	if err := g.askGuards(ctx, project, call, plan); err != nil {
		return err
	}
	plan.tree = g.fingerprint(ctx, project, call.Root, plan)
	return ctx.Err()
}

func (g *Gate) askGuards(ctx context.Context, project *workspace.Project, call Call, plan *Plan) error {
	if g.Hooks.Guard == nil {
		return nil
	}
	err := g.Hooks.Guard(ctx, project, call, plan)
	if ctx.Err() != nil {
		return context.Cause(ctx) // The caller left, which is no guard's refusal.
	}
	if err != nil {
		g.recordRefusal(project, call, plan, "a guard", err.Error())
		return api.Errorf(api.CodeRefused, "%s", g.Masker.String(err.Error()))
	}
	return nil
}

// fingerprint is empty for a run that proves nothing.
func (g *Gate) fingerprint(ctx context.Context, project *workspace.Project, root string, plan *Plan) string {
	if plan.action == nil || plan.action.Service || g.Hooks.Fingerprint == nil {
		return ""
	}
	tree, err := g.Hooks.Fingerprint(ctx, project, root, *plan.action)
	if err != nil {
		slog.Warn("fingerprint", "root", root, "error", err)
		return ""
	}
	return tree
}

// recordRefusal keeps an entry short, since the history is never pruned and any caller can add to it.
func (g *Gate) recordRefusal(project *workspace.Project, call Call, plan *Plan, by, why string) {
	if plan.Verdict.Verdict == api.OutcomeDeny {
		project.Used(plan.policy, plan.used)
	}
	err := g.DB.Write(func(tx *store.Tx) error {
		return tx.AddHistory(api.HistoryEntry{
			Project: project.Root, Ruling: api.RulingDenied, Subject: clip(g.Masker.String(plan.Command)),
			By: by, Client: call.Client, Note: clip(g.Masker.String(why)),
		})
	})
	if err != nil {
		slog.Error("record a refusal", "error", err)
	}
	g.Bus.Changed("", api.TopicRequests)
}

// enter finds or makes the call's ticket, with the caller counted among its waiters.
func (g *Gate) enter(ctx context.Context, project *workspace.Project, call Call, plan *Plan, replaced string) (*ticket, error) {
	g.admission.Lock()
	defer g.admission.Unlock()
	if g.closed {
		return nil, errStopping
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if t := g.join(call, plan, replaced); t != nil {
		return t, nil
	}
	g.mu.Lock()
	t := g.requests[plan.Key]
	g.mu.Unlock()
	if t != nil {
		if g.expireOne(t); t.result != nil {
			t = nil
		} else {
			t.alsoFor(call, plan)
		}
	}

	var err error
	switch {
	case plan.Verdict.Verdict == api.OutcomeRun:
		// A request that a new rule has made moot lends its run id, so that its callers get this run.
		if t == nil || t.requestIs(store.RequestDenied) {
			t = newTicket(newRunID(), call)
		}
		err = g.admit(ctx, t, project, call, plan, "")
	case t == nil:
		t, err = g.park(call, plan)
	}
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.addWaiter(t, 1)
	return t, nil
}

// shareKey is equal for calls that one run can serve, and empty if none can.
func shareKey(root string, plan *Plan) string {
	switch {
	case plan.action != nil && plan.action.Service:
		return trust.Hash("service", root, plan.action.Name)
	case plan.tree != "":
		return plan.Key + plan.tree
	}
	return ""
}

// outwaitStopping lets a service that was told to stop go, so that the caller starts the next instance.
func (g *Gate) outwaitStopping(ctx context.Context, key string) {
	for ctx.Err() == nil {
		g.mu.Lock()
		t := g.shared[key]
		if t == nil || !t.stopping {
			g.mu.Unlock()
			return
		}
		changed := t.changed
		g.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// join adds the caller to an open run of the same action. It needs the admission lock.
func (g *Gate) join(call Call, plan *Plan, replaced string) *ticket {
	g.mu.Lock()
	t := g.shared[shareKey(call.Root, plan)]
	if t != nil && t.id == replaced {
		t = nil
	}
	if t != nil {
		g.addWaiter(t, 1)
	}
	g.mu.Unlock()
	if t != nil && call.Card != "" {
		if err := g.DB.Write(func(tx *store.Tx) error { return tx.LinkRun(t.id, call.Card) }); err != nil {
			slog.Error("credit a shared run to a card", "error", err)
		}
		g.Bus.Changed(call.Project, api.TopicBoard)
	}
	return t
}
