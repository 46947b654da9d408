// Package judge says of a call whether it may run, must ask or is refused, and how it would run.
// It runs nothing and changes nothing, so a call can be judged again whenever time has passed.
//
// Commands and actions are built in. Other kinds of call have a Planner.
package judge

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/secrets"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// Call is what a caller asks for. A parked one is stored as JSON, and judged again after a restart.
type Call struct {
	Kind    api.CallKind `json:"kind"`
	Project string       `json:"project"`
	// Root is where it runs: the project's root or a worktree of it.
	Root   string    `json:"root"`
	Caller api.Actor `json:"caller"`
	Card   string    `json:"card,omitzero"`
	Reason string    `json:"reason,omitzero"`
	// TrialOf is set in place of Card for an action that is only tried out. The card's values fill it,
	// but its run is recorded as a plain command, and so is nobody's proof or failure.
	TrialOf string `json:"trial_of,omitzero"`
	// Replaces names a run that is stopped once this call may start.
	Replaces string `json:"replaces,omitzero"`
	// Terminal, if set, gets the output as it is printed.
	Terminal *runner.Terminal `json:"-"`

	Command string   `json:"command,omitzero"`
	Needs   []string `json:"needs,omitzero"`
	// Ask is the reason of a rule from outside Runboard, by which the call asks even if it could run.
	Ask            string            `json:"ask,omitzero"`
	TimeoutSeconds float64           `json:"timeout_seconds,omitzero"`
	Action         string            `json:"action,omitzero"`
	Inputs         map[string]string `json:"inputs,omitzero"`
	Server         string            `json:"server,omitzero"`
	Tool           string            `json:"tool,omitzero"`
	Arguments      json.RawMessage   `json:"arguments,omitzero"`
}

// Plan is a judged call.
type Plan struct {
	Project *workspace.Project
	// Key is equal for calls that would do the same. A grant holds only for its Key.
	Key     string
	Verdict api.Verdict
	// Command is what the runs table and, unless Tool is set, the dialog show.
	Command string
	// Tool and Arguments are shown in the dialog for a call that is no command.
	Tool, Arguments string
	// Edits are the part of Arguments that can be shown as diffs.
	Edits []api.FileEdit
	// DecidedBy names the rule behind a run or a deny verdict.
	DecidedBy string
	// Always says what "Always" does, and Remember does it, returning what it saved. Both may be unset.
	Always   string
	Remember func(by api.Actor, answer api.AnswerInput) (saved string, err error)

	// Job is what runs. ApprovedJob, if set, takes its place when the owner's answer, not a rule, lets it run.
	Job         runner.Job
	ApprovedJob *runner.Job
	// Confined is nil for a job that runs with all the owner's rights. Needs are those of its rights that it must ask for.
	Confined *runner.Confinement
	Needs    []api.Need
	// Timeout is zero for none.
	Timeout time.Duration
	// Light calls start no process of their own, so they never queue.
	Light bool
	// Note goes to the caller with the result.
	Note string

	// Policy is what was in force at the verdict, if the verdict rests on it.
	Policy *workspace.Policy
	// Used are the rules that decided, and LineID is the remembered line that did.
	Used   []api.Rule
	LineID string
	// Action is set when the run counts as one, with the Inputs that it was filled with.
	Action *api.Action
	Inputs map[string]string
	// PerCard is set when a pass would count only for the caller's card.
	PerCard bool

	// askRule is the reason of an ask rule that matches the line.
	askRule string
	// nearMiss is the reason of a deny or ask rule that the line misses only by the order of its options.
	nearMiss string
	// keyedAsLine is set for an action that keeps the key of the line that holds it.
	keyedAsLine bool
}

// Planner judges one kind of call. It sets a Key that need only be distinct within its kind and
// root. An error means that the call is invalid, or cannot be judged now.
type Planner func(ctx context.Context, project *workspace.Project, call Call) (*Plan, error)

// Parts are what a judge works with.
type Parts struct {
	Projects *workspace.Workspace
	Scopes   *scopes.Scopes
	Masker   *secrets.Masker
	Settings func() api.Settings
	// DB holds whether the owner has allowed a project's tools. Without it, they have not.
	DB *store.Store
	// Card gives the values of the card that a call names, or an error if there is none such.
	Card func(project *workspace.Project, card string) (*actions.CardValues, error)
	// Sandbox says whether a project's runs are confined. Without it, none is.
	Sandbox *confinement.Confinement
	// Planners judge the further kinds of call. Actions of kind mcp go to that of api.CallTool.
	Planners map[api.CallKind]Planner
}

// Judge is safe for concurrent use.
type Judge struct{ parts Parts }

// New makes a judge.
func New(parts Parts) *Judge { return &Judge{parts} }

// Plan judges a call in an open project.
func (j *Judge) Plan(ctx context.Context, call Call) (*Plan, error) {
	project, err := j.parts.Projects.Get(call.Project)
	if err != nil {
		return nil, err
	}
	planner := j.parts.Planners[call.Kind]
	switch {
	case planner != nil:
	case call.Kind == api.CallCommand:
		planner = j.planCommand
	case call.Kind == api.CallAction:
		planner = j.planAction
	default:
		return nil, api.Errorf(api.CodeInvalid, "Calls of kind %q cannot run here.", call.Kind)
	}
	plan, err := planner(ctx, project, call)
	if err != nil {
		return nil, err
	}
	if outcome := plan.Verdict.Verdict; call.Ask != "" && (outcome == api.OutcomeRun || outcome == api.OutcomeAsk) {
		reason := fmt.Sprintf("%.300s", j.parts.Masker.String(call.Ask))
		if outcome == api.OutcomeAsk {
			reason += " " + plan.Verdict.Reason
		}
		plan.askEveryTime(reason)
		plan.Verdict.Offer, plan.Verdict.Widths = nil, nil
	}
	kind := call.Kind
	if plan.Action != nil && !plan.keyedAsLine {
		kind = api.CallAction
	}
	plan.Project, plan.Key = project, trust.Hash(string(kind), call.Root, plan.Key)
	if call.TrialOf != "" {
		plan.Action, plan.PerCard, plan.Key = nil, false, trust.Hash("trial", call.TrialOf, plan.Key)
	}
	return plan, nil
}

// DefaultTimeout is the time limit of a run that asks for none.
func (j *Judge) DefaultTimeout() time.Duration {
	return time.Duration(j.parts.Settings().RunTimeoutSeconds) * time.Second
}

// MaskInputs gives a copy of an action's inputs with known secrets masked, or nil for none.
func (j *Judge) MaskInputs(inputs map[string]string) map[string]string {
	if len(inputs) == 0 {
		return nil
	}
	masked := map[string]string{}
	for name, value := range inputs {
		masked[name] = j.parts.Masker.String(value)
	}
	return masked
}
