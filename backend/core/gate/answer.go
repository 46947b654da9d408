package gate

import (
	"context"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// Answer settles a request. The first answer wins.
func (g *Gate) Answer(ctx context.Context, by string, answer api.AnswerInput) (api.Answered, error) {
	t, saved, err := g.recordAnswer(ctx, by, answer)
	if err != nil {
		return api.Answered{}, err
	}
	answered := api.Answered{RunID: t.id, Saved: saved}
	if answer.Answer == api.AnswerDeny {
		return answered, nil
	}
	if err := g.redeem(context.WithoutCancel(ctx), t, answer.RunNow); err != nil {
		return answered, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	answered.Started = t.request == nil
	if t.request != nil && t.result != nil {
		return answered, api.Errorf(api.CodeRefused, "It was allowed, but did not run. %s", t.result.Error)
	}
	return answered, nil
}

func (g *Gate) findRequest(id string) (*ticket, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.requests {
		if t.request.Shown.ID == id || t.id == id {
			if t.requestIs(store.RequestParked) {
				return t, nil
			}
			return nil, api.Errorf(api.CodeConflict, "Request %s was already answered, by %s.", id, t.request.AnsweredBy)
		}
	}
	return nil, api.Errorf(api.CodeConflict, "No request %s is waiting. It may have been answered already.", id)
}

func (g *Gate) recordAnswer(ctx context.Context, by string, answer api.AnswerInput) (t *ticket, saved string, err error) {
	ruling, known := map[api.Answer]api.Ruling{
		api.AnswerOnce: api.RulingOnce, api.AnswerAlways: api.RulingAlways, api.AnswerDeny: api.RulingDenied,
	}[answer.Answer]
	if !known {
		return nil, "", api.Errorf(api.CodeInvalid, "The answer must be once, always or deny.")
	}
	if t, err = g.findRequest(answer.ID); err != nil {
		return nil, "", err
	}
	var plan *Plan
	if answer.Answer != api.AnswerDeny {
		if plan, err = g.planAsShown(ctx, t); err != nil {
			return nil, "", err
		}
	}

	g.admission.Lock()
	defer g.admission.Unlock()
	if _, err := g.findRequest(answer.ID); err != nil {
		return nil, "", err
	}
	next := *t.request
	next.State, next.AnsweredAt, next.AnsweredBy = store.RequestGranted, time.Now(), by
	entry := &api.HistoryEntry{Ruling: ruling, By: by}
	switch answer.Answer {
	case api.AnswerDeny:
		entry.Note = g.Masker.String(strings.TrimSpace(answer.Note))
		next.State, next.Status, next.Message = store.RequestDenied, api.StatusDenied, "The owner denied this. Do not retry or work around it."
		t.ownerNote = entry.Note
		if entry.Note != "" {
			next.Message = "The owner denied this, with a note: " + entry.Note
		}
	case api.AnswerAlways:
		if plan.Remember == nil && plan.Verdict.Verdict == api.OutcomeRun {
			break // It was accepted since it was parked, which leaves nothing to save.
		}
		if plan.Remember == nil {
			return nil, "", api.Errorf(api.CodeInvalid, "This request can only be allowed once.")
		}
		if len(answer.Rules) == 0 {
			answer.Rules = next.Shown.Verdict.Offer
		}
		if saved, err = plan.Remember(by, answer); err != nil {
			return nil, "", err
		}
		entry.Note = saved
	}
	return t, saved, g.saveRequest(t, next, entry)
}

const changedMessage = "What this call would run changed after it was shown to the owner, so nothing ran. Call again."

// planAsShown plans a parked call again, and closes it if that is no longer what the owner saw.
func (g *Gate) planAsShown(ctx context.Context, t *ticket) (*Plan, error) {
	g.mu.Lock()
	request := t.request
	g.mu.Unlock()
	if request == nil {
		return nil, api.Errorf(api.CodeConflict, "That call has started in the meantime.")
	}
	_, plan, err := g.judge(ctx, t.call)
	if err != nil && !api.IsCode(err, api.CodeNotFound) && !api.IsCode(err, api.CodeInvalid) {
		return nil, err
	}
	if err == nil && plan.Key == request.Key {
		return plan, nil
	}
	entry := &api.HistoryEntry{Ruling: api.RulingExpired, By: "Runboard", Note: "It changed after it was shown."}
	if err := g.closeIf(t, store.RequestParked, api.StatusDenied, changedMessage, entry); err != nil {
		return nil, err
	}
	return nil, api.Errorf(api.CodeConflict, "What this would run changed after it was shown, so nothing ran. The caller has to ask again.")
}

// redeem spends a grant, if a caller waits or the owner says so, after checking
// the deny rules and guards again. On an error the grant is kept.
func (g *Gate) redeem(ctx context.Context, t *ticket, runNow bool) error {
	t.redeeming.Lock()
	defer t.redeeming.Unlock()
	wanted := func() *store.Request {
		g.mu.Lock()
		defer g.mu.Unlock()
		if t.requestIs(store.RequestGranted) && (runNow || t.waiters > 0) {
			return t.request
		}
		return nil
	}
	return retryStale(func() error {
		grant := wanted()
		if grant == nil {
			return nil
		}
		project, plan, err := g.judge(ctx, t.call)
		switch {
		case err == nil && plan.Key != grant.Key:
			err = api.Errorf(api.CodeRefused, changedMessage)
		case err == nil:
			err = g.screen(ctx, project, t.call, plan)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if api.IsCode(err, api.CodeRefused) || api.IsCode(err, api.CodeInvalid) || api.IsCode(err, api.CodeNotFound) {
			return g.closeIf(t, store.RequestGranted, api.StatusDenied, err.Error(), nil)
		} else if err != nil {
			return err
		}

		if old, _ := g.runInTheWay(t.call, plan); old != t.id {
			g.makeWay(ctx, t.call, old)
		}

		g.admission.Lock()
		defer g.admission.Unlock()
		if wanted() == nil {
			return nil
		}
		if g.expireOne(t); t.request.State == store.RequestClosed {
			return nil
		}
		if other := g.runningService(t.call.Root, plan); other != "" {
			return g.closeRequest(t, api.StatusDenied, "This service is already running, as run "+other+". Stop that first.", nil)
		}
		if err := g.admit(ctx, t, project, t.call, plan, grant.AnsweredBy); err != nil {
			return err
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		t.detached = t.detached || runNow
		return nil
	})
}

func (g *Gate) runningService(root string, plan *Plan) (runID string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if other := g.shared[shareKey(root, plan)]; other != nil && other.run.Service {
		return other.id
	}
	return ""
}
