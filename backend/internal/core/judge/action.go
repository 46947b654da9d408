package judge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
	"runboard/backend/trust"
)

func (j *Judge) cardValues(project *workspace.Project, call Call) (*actions.CardValues, error) {
	card := cmp.Or(call.Card, call.TrialOf)
	if card == "" {
		return nil, nil
	}
	return j.parts.Card(project, card)
}

func (j *Judge) planAction(ctx context.Context, project *workspace.Project, call Call) (*Plan, error) {
	inForce, _ := j.policyFor(project, call) // planEntry reports a card that is not there.
	entry, ok := inForce.Action(call.Action)
	if ok {
		in, err := j.settingOf(project, call)
		if err != nil {
			return nil, err
		}
		plan, err := j.planEntry(ctx, project, inForce, entry, call)
		if err == nil {
			j.confine(project, in, call, plan)
			j.equip(project, in, call, plan)
		}
		return plan, err
	}
	message := fmt.Sprintf("There is no action %q.", call.Action)
	var names []string
	for _, entry := range inForce.Actions {
		names = append(names, entry.Action.Name)
	}
	if len(names) > 0 {
		message += " The actions are: " + strings.Join(names, ", ") + "."
	}
	for _, problem := range inForce.ActionProblems() {
		message += " " + problem.String()
	}
	return nil, api.Errorf(api.CodeNotFound, "%s", message)
}

func (j *Judge) planEntry(ctx context.Context, project *workspace.Project, inForce *workspace.Policy, entry api.ActionEntry, call Call) (*Plan, error) {
	action := entry.Action
	if action.Unsupported != "" {
		return nil, api.Errorf(api.CodeInvalid, "The action %q cannot run here. %s", action.Name, action.Unsupported)
	}
	card, err := j.cardValues(project, call)
	if err != nil {
		return nil, err
	}
	filled, err := actions.Fill(action, call.Inputs, card, call.Root)
	if err != nil {
		// The error may quote the start of a value, and the start of a secret could not be masked later.
		_, masked := actions.Fill(action, j.MaskInputs(call.Inputs), card, call.Root)
		return nil, cmp.Or(masked, err)
	}
	plan, err := j.planFilled(ctx, project, inForce, action, filled, call)
	if err != nil {
		return nil, err
	}

	key := []string{actions.Definition(action), plan.Key}
	for _, name := range slices.Sorted(maps.Keys(filled.Inputs)) {
		key = append(key, name, filled.Inputs[name])
	}
	plan.Action, plan.Inputs, plan.PerCard, plan.Policy = &action, filled.Inputs, len(action.Inputs) > 0 || entry.UsesCard, inForce
	if plan.PerCard {
		key = append(key, call.Card)
	}
	plan.Key = trust.Hash(key...)
	if action.Service {
		plan.Timeout = 0
	} else if action.TimeoutSeconds > 0 {
		plan.Timeout = time.Duration(action.TimeoutSeconds) * time.Second
	}
	if outcome := plan.Verdict.Verdict; outcome == api.OutcomeRun || outcome == api.OutcomeAsk {
		j.judgeAcceptance(project, entry, filled, plan, call)
	}
	return plan, nil
}

// judgeAcceptance gives the verdict of an action that no deny rule refuses.
func (j *Judge) judgeAcceptance(project *workspace.Project, entry api.ActionEntry, filled actions.Filled, plan *Plan, call Call) {
	name := "action “" + entry.Action.Name + "”"
	asks := api.Verdict{
		Verdict: api.OutcomeAsk, Reason: filled.Ask, Programs: plan.Verdict.Programs,
		Segments: []api.Segment{{Text: plan.Command, Marked: true}},
	}
	plan.Used, plan.DecidedBy, plan.Always, plan.Remember = nil, name, "", nil
	switch {
	case !entry.Accepted:
		asks.Reason = strings.TrimSpace("The " + name + " came from outside the app and is not accepted yet. " + unseenTerms(entry.Action) + filled.Ask)
		plan.Verdict, plan.Always = asks, "Accepts the "+name+" as it is now."
		plan.Remember = func(by api.Actor, _ api.AnswerInput) (string, error) {
			return "Accepted the " + name + ".", project.AcceptAction(by.String(), entry.Action)
		}
	case plan.askRule != "" && !call.Caller.IsOwner(): // The owner's own press is the answer that the rule asks for.
		plan.askEveryTime(plan.askRule)
	case filled.Ask == "":
		plan.Verdict = allowed(plan.Command, "This is the accepted "+name+".")
	case j.parts.Masker.String(plan.Command) != plan.Command:
		plan.Verdict = asks // No remembered line may hold a known secret.
	default:
		if id, ok := plan.Policy.RememberedLine(plan.Command); ok {
			plan.Verdict, plan.LineID = allowed(plan.Command, lineIsRemembered), id
			return
		}
		plan.Verdict, plan.Always = asks, remembersLine
		plan.Remember = func(by api.Actor, answer api.AnswerInput) (string, error) {
			answer.Rules = nil
			return j.keep(project, by, call, answer, workspace.Always{Line: plan.Command}, coversNothing)
		}
	}
}

// unseenTerms names what the owner would accept with an action, and cannot tell from its filled line.
func unseenTerms(action api.Action) (terms string) {
	if len(action.Inputs) > 0 || actions.UsesCard(action) {
		template := action.Command
		if arguments, err := api.Marshal(action.Arguments); err == nil && action.Kind == api.ActionMCP {
			template += " " + string(arguments)
		}
		terms += "Each caller fills in the braces of `" + template + "`. "
	}
	if action.Service {
		terms += "It is a service, so it has no time limit. "
	} else if action.TimeoutSeconds > 0 {
		terms += fmt.Sprintf("Its time limit is %d s. ", action.TimeoutSeconds)
	}
	if action.Outside {
		terms += "It runs outside the sandbox. "
	}
	if len(action.Paths) > 0 {
		terms += "Its pass goes stale only when `" + strings.Join(action.Paths, "`, `") + "` changes. "
	}
	return terms
}

// planFilled plans what an action does once its inputs are in. Only deny and ask rules bear on it.
func (j *Judge) planFilled(ctx context.Context, project *workspace.Project, inForce *workspace.Policy, action api.Action, filled actions.Filled, call Call) (*Plan, error) {
	if action.Kind == api.ActionMCP {
		return j.planToolAction(ctx, project, action, filled, call)
	}
	scope := j.parts.Scopes.Of(project.Root, call.Root)
	command := runner.Command{Scope: scope, Line: filled.Line, Approved: true}
	switch {
	case len(filled.Argv) > 0:
		command.Program = &policy.Direct{Path: policy.LookPath(filled.Argv[0], scope), Argv: filled.Argv}
	case action.Service && strings.HasSuffix(strings.TrimSpace(filled.Line), "&"):
		command.Line += "\nwait $!" // The shell stays, so that what it put in the background keeps its log.
	}
	judged := j.decide(inForce, filled.Line, scope)
	return &Plan{
		Key: filled.Line, Verdict: judged.Verdict, Command: filled.Line, DecidedBy: nameRules(judged.Used),
		Job: runner.Job{Command: command}, Timeout: j.DefaultTimeout(), Used: judged.Used, askRule: judged.AskRule,
	}, nil
}

func (j *Judge) planToolAction(ctx context.Context, project *workspace.Project, action api.Action, filled actions.Filled, call Call) (*Plan, error) {
	planner := j.parts.Planners[api.CallTool]
	if planner == nil {
		return nil, api.Errorf(api.CodeUnavailable, "The action %q calls another server, and none is connected.", action.Name)
	}
	arguments, err := api.Marshal(filled.Arguments)
	if err != nil {
		return nil, err
	}
	call.Kind, call.Server, call.Tool, call.Arguments = api.CallTool, action.Server, action.Tool, arguments
	plan, err := planner(ctx, project, call)
	if err != nil {
		return nil, err
	}
	plan.Job = withoutPayload(plan.Job)
	if plan.ApprovedJob != nil {
		plan.ApprovedJob = new(withoutPayload(*plan.ApprovedJob))
	}
	return plan, nil
}

// withoutPayload makes a tool's job answer as a run, and not with the tool's own result.
func withoutPayload(job runner.Job) runner.Job {
	return runner.Job{Work: func(ctx context.Context, run runner.Execution) runner.Exit {
		return runner.Exit{Code: job.Work(ctx, run).Code}
	}}
}
