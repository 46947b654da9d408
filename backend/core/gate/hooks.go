package gate

import (
	"context"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/store"
)

// Hooks let other features take part. Set them before Start; each may be nil.
type Hooks struct {
	// Guard follows the owner's own guards. It runs before a call is parked or started, and again when a grant is spent. An error refuses it.
	Guard func(ctx context.Context, project *workspace.Project, call Call, plan *Plan) error
	// Card gives the values of the card that a call names, or an error if there is none such.
	Card func(project *workspace.Project, card string) (actions.CardValues, error)
	// CardRoot gives the worktree of a card that has its own, else "".
	CardRoot func(project *workspace.Project, card string) string
	// Fingerprint identifies the files under root that an action's proof depends on.
	Fingerprint func(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error)
	// RunChanged hears of each run that was queued, started or ended, once that is recorded. It must not block.
	RunChanged []func(store.Run)
}

// hooked answers the core's questions from a gate's hooks, as they are set at that moment.
type hooked struct{ gate *Gate }

func (h hooked) Check(ctx context.Context, call judge.Call, plan *judge.Plan) error {
	if err := h.gate.core().Guards.Check(ctx, call, plan); err != nil || h.gate.Hooks.Guard == nil {
		return err
	}
	return h.gate.Hooks.Guard(ctx, plan.Project, outward(call), &Plan{
		Key: plan.Key, Verdict: plan.Verdict, Command: plan.Command, Tool: plan.Tool, Arguments: plan.Arguments,
		DecidedBy: plan.DecidedBy, Always: plan.Always, Timeout: plan.Timeout, Light: plan.Light,
	})
}

func (h hooked) card(project *workspace.Project, card string) (*actions.CardValues, error) {
	if h.gate.Hooks.Card == nil {
		return nil, nil
	}
	values, err := h.gate.Hooks.Card(project, card)
	return &values, err
}

func (h hooked) Fingerprint(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error) {
	if h.gate.Hooks.Fingerprint == nil {
		return "", nil
	}
	return h.gate.Hooks.Fingerprint(ctx, project, root, action)
}

// Observe watches nothing unless package kanban has given the gate its proof.
func (h hooked) Observe(project *workspace.Project, run store.Run, action api.Action) func(context.Context) {
	if proof := h.gate.core().Proof; proof != nil {
		return proof.Observe(project, run, action)
	}
	return func(context.Context) {}
}

func (h hooked) runChanged(run store.Run) {
	for _, hear := range h.gate.Hooks.RunChanged {
		hear(run)
	}
}

// inward takes the caller for an agent, whatever it is named.
func (c Call) inward() judge.Call {
	return judge.Call{
		Kind: c.Kind, Project: c.Project, Root: c.Root, Caller: actor.Agent(c.Client), Card: c.Card, Reason: c.Reason,
		Command: c.Command, TimeoutSeconds: c.TimeoutSeconds, Action: c.Action, Inputs: c.Inputs, Server: c.Server, Tool: c.Tool, Arguments: c.Arguments,
	}
}

func outward(c judge.Call) Call {
	return Call{
		Kind: c.Kind, Project: c.Project, Root: c.Root, Client: c.Caller.String(), Card: c.Card, Reason: c.Reason,
		Command: c.Command, TimeoutSeconds: c.TimeoutSeconds, Action: c.Action, Inputs: c.Inputs, Server: c.Server, Tool: c.Tool, Arguments: c.Arguments,
	}
}

// inward is the planner as the judge calls it.
func (planner Planner) inward(ctx context.Context, project *workspace.Project, call judge.Call) (*judge.Plan, error) {
	plan, err := planner(ctx, project, outward(call))
	if err != nil {
		return nil, err
	}
	job := func(approved bool) runner.Job {
		return runner.Job{Work: func(ctx context.Context, run runner.Execution) runner.Exit {
			exit := plan.Execute(ctx, Execution{RunID: run.RunID, Approved: approved, Stdout: run.Stdout, Stderr: run.Stderr})
			return runner.Exit{Code: exit.Code, Payload: exit.Payload}
		}}
	}
	judged := &judge.Plan{
		Key: plan.Key, Verdict: plan.Verdict, Command: plan.Command, Tool: plan.Tool, Arguments: plan.Arguments, DecidedBy: plan.DecidedBy,
		Always: plan.Always, Timeout: plan.Timeout, Light: plan.Light, Job: job(false), ApprovedJob: new(job(true)),
	}
	if plan.Remember != nil {
		judged.Remember = func(by api.Actor, answer api.AnswerInput) (string, error) { return plan.Remember(by.String(), answer) }
	}
	return judged, nil
}
