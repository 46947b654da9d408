package gate

import (
	"context"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
)

// fillSlots hands free slots to queued runs, oldest first. It needs mu.
func (g *Gate) fillSlots() {
	for len(g.queue) > 0 && g.busySlots < g.Prefs.Get().MaxRuns {
		next := g.queue[0]
		g.queue = slices.Delete(g.queue, 0, 1)
		next.hasSlot = true
		g.busySlots++
		close(next.slot)
	}
}

// releaseSlot needs mu.
func (g *Gate) releaseSlot(t *ticket) {
	if t.hasSlot {
		g.busySlots--
	}
	g.queue = slices.DeleteFunc(g.queue, func(queued *ticket) bool { return queued == t })
	g.fillSlots()
}

// LimitsChanged starts queued runs if the owner has made room for more, and prunes output if there is less room for that.
func (g *Gate) LimitsChanged() {
	g.Logs.LimitsChanged()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.fillSlots()
}

// leaveQueue waits for a slot and records the start. Time has passed, so the
// call is judged, the guards are asked, and the tree is fingerprinted, again.
func (g *Gate) leaveQueue(ctx context.Context, t *ticket, project *workspace.Project, call Call, plan *Plan, run *store.Run, approved bool) error {
	select {
	case <-t.slot:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if reason := g.withdrawn(ctx, call, plan, approved); reason != "" {
		return api.Errorf(api.CodeRefused, "%s", g.Masker.String(reason))
	}
	if err := g.askGuards(ctx, project, call, plan); err != nil {
		return err
	}
	tree := g.fingerprint(ctx, project, call.Root, plan)
	now := time.Now().UTC()
	run.Status, run.StartedAt, run.Tree = api.StatusRunning, &now, tree
	if err := g.DB.Write(func(tx *store.Tx) error { return tx.UpdateRun(*run) }); err != nil {
		return err
	}
	g.mu.Lock()
	t.run = *run
	g.mu.Unlock()
	g.announce(*run)
	return nil
}

// withdrawn says why a queued call may no longer run, or gives "".
func (g *Gate) withdrawn(ctx context.Context, call Call, plan *Plan, approved bool) string {
	const notRun = "Nothing ran, because of a change while this was queued. "
	paidFor := approved || slices.ContainsFunc(plan.used, func(rule api.Rule) bool { return rule.Once })
	switch _, fresh, err := g.judge(ctx, call); {
	case err != nil:
		return notRun + err.Error()
	case plan.action != nil && fresh.Key != plan.Key:
		return notRun + "The action is no longer the same. Call again."
	case fresh.Verdict.Verdict == api.OutcomeAsk && !paidFor:
		return notRun + fresh.Verdict.Reason + " Call again to ask the owner."
	case fresh.Verdict.Verdict == api.OutcomeDeny:
		return fresh.Verdict.Reason
	}
	return ""
}
