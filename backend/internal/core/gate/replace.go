package gate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/secrets"
)

// restoreInputs gives a call that repeats a run the inputs that the run's record masks.
// They are known only while that run is open.
func (g *Gate) restoreInputs(call *judge.Call) error {
	if call.Replaces == "" {
		return nil
	}
	if old := g.parts.Runner.Find(call.Replaces); old != nil && old.Spec.Record.Action == call.Action {
		call.Inputs = old.Spec.Inputs
	}
	for _, name := range slices.Sorted(maps.Keys(call.Inputs)) {
		if strings.Contains(call.Inputs[name], secrets.Mask) {
			return api.Errorf(api.CodeInvalid, "The input %q held a secret, which is not kept. Press the action's button and enter it again.", name)
		}
	}
	return nil
}

// runInTheWay gives the id of the run that a call would replace, or "". Stop that run only
// once the call may start, so that a refusal stops nothing. A service has one instance, so
// the owner's press replaces one that runs with other inputs, and an agent's is refused.
func (g *Gate) runInTheWay(ctx context.Context, call clearedCall) (string, error) {
	other := g.parts.Runner.Shared(ctx, call.shareKey())
	switch {
	case call.Replaces != "":
		return call.Replaces, nil
	case other == nil || !other.Spec.Record.Service || other.Spec.Line == call.plan.Command:
		return "", nil
	case call.Caller.IsOwner():
		return other.ID, nil
	}
	return "", api.Errorf(api.CodeConflict,
		"This service is already running in another way, as run %s: `%s`. Use that one, or end it with stop_run and call again.", other.ID, other.Spec.Record.Command)
}
