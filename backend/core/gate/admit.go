package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
)

// admit records a run, spending in the same transaction the grant or the rules
// that allow it, and only then starts or queues it. It needs the admission lock.
func (g *Gate) admit(ctx context.Context, t *ticket, project *workspace.Project, call Call, plan *Plan, approvedBy string) error {
	if g.closed {
		return errStopping
	}
	if plan.policy != nil && !project.Holds(plan.policy) {
		return errStalePlan
	}
	run := g.newRun(t.id, call, plan, approvedBy)
	takesSlot := !plan.Light && !run.Service
	g.mu.Lock()
	queued, waiting := takesSlot && (g.busySlots >= g.Prefs.Get().MaxRuns || len(g.queue) > 0), len(g.queue)
	g.mu.Unlock()
	if queued {
		if waiting >= maxQueued {
			return api.Errorf(api.CodeLimit, "%d runs are already queued, which is the limit. Wait for some to end.", maxQueued)
		}
		run.Status, run.StartedAt = api.StatusQueued, nil
	}
	if approvedBy != "" {
		plan.used, plan.lineID = nil, ""
	}
	if plan.Timeout > 0 {
		plan.Timeout = max(plan.Timeout, t.longestTimeout)
	}
	transact := g.DB.Write
	if t.request != nil || slices.ContainsFunc(plan.used, func(rule api.Rule) bool { return rule.Once }) {
		transact = g.DB.Decide
	}
	if err := transact(func(tx *store.Tx) error { return recordStart(tx, t, project, plan, run) }); err != nil {
		return fmt.Errorf("Nothing ran, because the run could not be recorded. %w", err)
	}
	project.Used(plan.policy, plan.used)
	if plan.lineID != "" {
		g.DB.CountRuleUse(project.Root, plan.lineID)
	}

	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	g.mu.Lock()
	if t.request != nil {
		delete(g.requests, t.request.Key)
		g.Bus.Changed("", api.TopicRequests)
	}
	t.request, t.run, t.cancel, t.shareKey = nil, run, cancel, shareKey(call.Root, plan)
	g.tickets[t.id], t.line = t, plan.Command
	if t.shareKey != "" {
		g.shared[t.shareKey] = t
	}
	if queued {
		t.slot, g.queue = make(chan struct{}), append(g.queue, t)
		g.fillSlots()
	} else if takesSlot {
		t.hasSlot = true
		g.busySlots++
	}
	t.wake()
	g.mu.Unlock()
	g.announce(run)
	g.working.Go(func() {
		defer cancel(nil)
		g.carryOut(ctx, t, project, call, plan, run, approvedBy != "")
	})
	return nil
}

func (g *Gate) newRun(id string, call Call, plan *Plan, approvedBy string) store.Run {
	now := time.Now().UTC()
	run := store.Run{Tree: plan.tree, PerCard: plan.perCard, Run: api.Run{
		RunID: id, Project: call.Project, Cwd: call.Root, Kind: call.Kind, Command: g.Masker.String(plan.Command), Card: call.Card,
		Client: call.Client, Reason: call.Reason, AllowedBy: plan.DecidedBy, Status: api.StatusRunning, CreatedAt: now, StartedAt: &now,
	}}
	if approvedBy != "" {
		run.AllowedBy = approvedBy
	}
	if plan.action != nil {
		run.Kind, run.Action, run.Service = api.CallAction, plan.action.Name, plan.action.Service
		run.Definition = workspace.DefinitionHash(*plan.action)
	}
	run.Inputs = g.maskInputs(plan.inputs)
	return run
}

func (g *Gate) maskInputs(inputs map[string]string) map[string]string {
	if len(inputs) == 0 {
		return nil
	}
	masked := map[string]string{}
	for name, value := range inputs {
		masked[name] = g.Masker.String(value)
	}
	return masked
}

func recordStart(tx *store.Tx, t *ticket, project *workspace.Project, plan *Plan, run store.Run) error {
	if t.request != nil {
		if err := tx.SpendRequest(t.id); err != nil {
			return err
		}
	}
	if err := project.Spend(tx, plan.policy, plan.used); err != nil {
		return err
	}
	err := tx.AddRun(run)
	for _, card := range t.cards {
		err = cmp.Or(err, tx.LinkRun(t.id, card))
	}
	return err
}

func (g *Gate) announce(run store.Run) {
	g.Bus.Publish(api.Event{Type: api.EventRun, Project: run.Project, Run: &run.Run})
	g.Bus.Changed("", api.TopicStatus)
	for _, hear := range g.Hooks.RunChanged {
		hear(run)
	}
}
