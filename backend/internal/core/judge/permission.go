package judge

import (
	"fmt"

	"runboard/backend/api"
)

// Permission is what an agent would do by itself, with a tool of its own.
type Permission struct {
	// Title and Details are shown whole in the dialog, and Summary among the runs.
	Title, Details, Summary string
	// Edits are the part of Details that can be shown as diffs.
	Edits []api.FileEdit
	// Command is set when the tool is the agent's own shell.
	Command string
	// AlwaysOption names the agent's own choice to stop asking, if it offers one.
	AlwaysOption string
}

// PlanPermission judges what an agent would do by itself. The plan has no job, and never says run.
// Deny rules apply to an agent's own shell, but allow rules do not: nothing says where, or with
// which environment, it would run the line.
func (j *Judge) PlanPermission(call Call, permission Permission) (*Plan, error) {
	project, err := j.parts.Projects.Get(call.Project)
	if err != nil {
		return nil, err
	}
	agent := call.Caller.String()
	plan := &Plan{
		Project: project, Command: permission.Summary, Tool: permission.Title, Arguments: permission.Details, Edits: permission.Edits,
		Verdict: api.Verdict{Verdict: api.OutcomeAsk, Reason: agent + " would do this with a tool of its own.", Segments: []api.Segment{{Text: permission.Title}}},
	}
	if permission.Command != "" {
		plan.Verdict.Reason = agent + " would run this in its own shell, where Runboard cannot log or stop it."
		judged := j.decide(project.Policy(), permission.Command, j.parts.Scopes.Of(project.Root, call.Root))
		if judged.Verdict.Verdict == api.OutcomeDeny {
			plan.Verdict, plan.DecidedBy = judged.Verdict, "a deny rule"
		}
	}
	if permission.AlwaysOption != "" {
		plan.Always = fmt.Sprintf("Answers “%s”. %s keeps that choice itself, and stops asking.", permission.AlwaysOption, agent)
		plan.Remember = func(api.Actor, api.AnswerInput) (string, error) { return "Told " + agent + " not to ask again.", nil }
	}
	return plan, nil
}
