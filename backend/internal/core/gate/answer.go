package gate

import (
	"context"
	"errors"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
)

const changedMessage = "What this call would run changed after it was shown to the owner, so nothing ran. Call again."

// Answer settles a request. The first answer wins. An allowed call starts
// at once if its caller still waits, or if the answer says RunNow.
func (g *Gate) Answer(ctx context.Context, by api.Actor, answer api.AnswerInput) (api.Answered, error) {
	if err := inbox.Validate(answer); err != nil {
		return api.Answered{}, err
	}
	request, err := g.parts.Inbox.Unanswered(answer.ID)
	if err != nil {
		return api.Answered{}, err
	}
	var saved string
	switch {
	case parkedCallOf(request) == nil:
		saved, err = g.parts.Inbox.Answer(ctx, request, by, answer)
	case answer.Answer == api.AnswerDeny:
		_, err = g.parts.Inbox.RecordAnswer(request, by, answer, nil)
	default:
		saved, err = g.allowCall(ctx, request, by, answer)
	}
	state := request.State()
	if err == nil && answer.Answer != api.AnswerDeny && state.Stage == inbox.Closed {
		err = api.Errorf(api.CodeRefused, "It was allowed, but did not run. %s", state.Message)
	}
	return api.Answered{RunID: request.RunID, Saved: saved, Started: state.Stage == inbox.Spent, Continued: state.Shown.ForRun}, err
}

func (g *Gate) allowCall(ctx context.Context, request *inbox.Request, by api.Actor, answer api.AnswerInput) (saved string, err error) {
	plan, err := g.planAsShown(ctx, request)
	if err != nil {
		return "", err
	}
	remember := plan.Remember
	if remember == nil && plan.Verdict.Verdict == api.OutcomeRun {
		// It was accepted since it was parked, which leaves nothing to save.
		remember = func(api.Actor, api.AnswerInput) (string, error) { return "", nil }
	}
	if len(answer.Rules) == 0 {
		answer.Rules = request.State().Shown.Verdict.Offer
	}
	saved, err = g.parts.Inbox.RecordAnswer(request, by, answer, remember)
	if err != nil {
		return saved, err
	}
	return saved, g.redeem(context.WithoutCancel(ctx), request, answer.RunNow)
}

// planAsShown judges a parked call again, and closes it if that is no longer what the owner saw.
func (g *Gate) planAsShown(ctx context.Context, request *inbox.Request) (*judge.Plan, error) {
	plan, err := g.parts.Judge.Plan(ctx, parkedCallOf(request).call)
	if err != nil && RefusalStatus(err) != api.StatusInvalid {
		return nil, err
	}
	if err == nil && plan.Key == request.State().Key {
		return plan, nil
	}
	event := &inbox.Event{Ruling: api.RulingExpired, By: actor.App, Note: "It changed after it was shown."}
	if err := g.parts.Inbox.Close(request, inbox.Parked, api.StatusDenied, changedMessage, event); err != nil {
		return nil, err
	}
	return nil, api.Errorf(api.CodeConflict, "What this would run changed after it was shown, so nothing ran. The caller has to ask again.")
}

// redeem spends a grant, if a caller waits or runNow is set, once the call has met the
// judge and the guards again. If they refuse, the request is closed. On an error the grant is kept.
func (g *Gate) redeem(ctx context.Context, request *inbox.Request, runNow bool) error {
	parked := parkedCallOf(request)
	parked.redeeming.Lock()
	defer parked.redeeming.Unlock()
	wanted := func() bool {
		state := request.State()
		return state.Stage == inbox.Granted && (runNow || state.Waiters > 0)
	}
	refuse := func(message string) error {
		return g.parts.Inbox.Close(request, inbox.Granted, api.StatusDenied, g.parts.Masker.String(message), nil)
	}
	return retryStale(func() error {
		if !wanted() {
			return nil
		}
		grant := request.State()
		call, err := g.clearGranted(ctx, parked.call, grant.Key)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case api.IsCode(err, api.CodeRefused) || RefusalStatus(err) == api.StatusInvalid:
			return refuse(err.Error())
		case err != nil:
			return err
		}
		if replaced, _ := g.runInTheWay(ctx, call); replaced != "" && replaced != request.RunID {
			g.Stop(ctx, replaced, call.Caller)
		}

		g.admission.Lock()
		defer g.admission.Unlock()
		if !wanted() {
			return nil
		}
		if other := g.parts.Runner.Shared(ctx, call.shareKey()); other != nil && other.Spec.Record.Service {
			return refuse("This service is already running, as run " + other.ID + ". Stop that first.")
		}
		run, err := g.startFor(ctx, request, inbox.Granted, call, &grant.AnsweredBy)
		if errors.Is(err, inbox.ErrMovedOn) {
			return nil
		}
		if err == nil && runNow {
			run.Keep()
		}
		return err
	})
}

// clearGranted clears a call, provided that it would still do what the grant was for.
func (g *Gate) clearGranted(ctx context.Context, call judge.Call, key string) (clearedCall, error) {
	plan, err := g.parts.Judge.Plan(ctx, call)
	if err != nil {
		return clearedCall{}, err
	}
	if plan.Key != key {
		return clearedCall{}, api.Errorf(api.CodeRefused, changedMessage)
	}
	return g.clear(ctx, call, plan)
}
