package gate

import (
	"context"
	"fmt"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/store"
)

// Permit asks the owner whether an agent may do something by itself, with a tool of its own.
// Deny rules and guards can refuse, before the question and after the answer. Nothing runs
// here, but what is allowed is recorded among the runs. If ctx ends, the question is withdrawn.
func (g *Gate) Permit(ctx context.Context, call judge.Call, permission judge.Permission) (inbox.Answer, error) {
	g.parts.Masker.CatchUp()
	call.Kind = api.CallPermission
	clear := func(ctx context.Context) (clearedCall, error) {
		plan, err := g.parts.Judge.PlanPermission(call, permission)
		if err != nil {
			return clearedCall{}, err
		}
		return g.clear(ctx, call, plan)
	}
	cleared, err := clear(ctx)
	if ctx.Err() != nil {
		return inbox.Answer{}, context.Cause(ctx)
	}
	if err != nil {
		return inbox.Answer{Outcome: inbox.Refused, Message: g.parts.Masker.String(err.Error())}, nil
	}
	return g.parts.Inbox.Ask(ctx, inbox.Question{Shown: show(call, cleared.plan)}, inbox.Terms{
		Remember: cleared.plan.Remember,
		Check: func(ctx context.Context) error {
			_, err := clear(ctx)
			return err
		},
		Use: func(request *inbox.Request, by api.Actor, spend func(*store.Tx) error) error {
			text := fmt.Sprintf("%s was allowed to do this by itself. The outcome is in the card's conversation.\n\n%s\n", call.Caller, permission.Details)
			return g.parts.Runner.Note(g.recordOf(request.RunID, cleared, by.String()), text, spend)
		},
	})
}
