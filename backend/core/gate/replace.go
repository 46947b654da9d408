package gate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/secrets"
)

// restoreInputs gives a repeated call the inputs that the record of its run masks.
// They are known only while that run is open.
func (g *Gate) restoreInputs(call *Call) error {
	g.mu.Lock()
	old := g.tickets[call.Replaces]
	g.mu.Unlock()
	if old != nil && old.call.Action == call.Action {
		call.Inputs = old.call.Inputs
	}
	for _, name := range slices.Sorted(maps.Keys(call.Inputs)) {
		if call.Replaces != "" && strings.Contains(call.Inputs[name], secrets.Mask) {
			return api.Errorf(api.CodeInvalid, "The input %q held a secret, which is not kept. Press the action's button and enter it again.", name)
		}
	}
	return nil
}

// runInTheWay gives the id of the open run that a call would replace, or "". A service has one
// instance, so the owner's press replaces one that runs with other inputs; an agent is refused.
func (g *Gate) runInTheWay(call Call, plan *Plan) (string, error) {
	if call.Replaces != "" {
		return call.Replaces, nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	other := g.shared[shareKey(call.Root, plan)]
	switch {
	case other == nil || !other.run.Service || other.stopping || other.line == plan.Command:
		return "", nil
	case call.ByOwner:
		return other.id, nil
	}
	return "", api.Errorf(api.CodeConflict,
		"This service is already running in another way, as run %s: `%s`. Use that one, or end it with stop_run and call again.", other.id, other.run.Command)
}

// makeWay stops the run that a call replaces. Call it only once the call may start, so that a refusal stops nothing.
func (g *Gate) makeWay(ctx context.Context, call Call, runID string) {
	if runID != "" {
		g.Stop(ctx, runID, call.Client)
	}
}
