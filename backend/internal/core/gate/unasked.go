package gate

import (
	"context"
	"fmt"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/store"
)

// PermitUnasked records under runID that an agent does something by itself which needs no question, for the reason in allowedBy.
// Guards can still refuse it, and the error then says why.
func (g *Gate) PermitUnasked(ctx context.Context, runID string, call judge.Call, permission judge.Permission, allowedBy string) error {
	g.parts.Masker.CatchUp()
	call.Kind = api.CallPermission
	plan, err := g.parts.Judge.PlanPermission(call, permission)
	if err != nil {
		return err
	}
	cleared, err := g.clear(ctx, call, plan)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s did this by itself. The outcome is in the card's conversation.\n\n%s\n", call.Caller, permission.Details)
	return g.parts.Runner.Note(g.recordOf(runID, cleared, allowedBy), text, func(*store.Tx) error { return nil })
}
