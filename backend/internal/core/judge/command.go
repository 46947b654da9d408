package judge

import (
	"cmp"
	"context"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
)

const (
	remembersLine    = "Remembers this very line, only for you."
	lineIsRemembered = "The owner always allows this very line."
)

func (j *Judge) planCommand(ctx context.Context, project *workspace.Project, call Call) (*Plan, error) {
	asked := time.Duration(call.TimeoutSeconds * float64(time.Second))
	if most := j.parts.Settings().MaxTimeoutSeconds; call.TimeoutSeconds < 0 || call.TimeoutSeconds > float64(most) {
		return nil, api.Errorf(api.CodeInvalid, "timeout_seconds must be above 0 and at most %d, the owner's limit.", most)
	}
	inForce, err := j.policyFor(project, call)
	if err != nil {
		return nil, err
	}
	in, err := j.settingOf(project, call)
	if err != nil {
		return nil, err
	}
	plan, err := j.planLineOrAction(ctx, project, inForce, in, call)
	if err != nil {
		return nil, err
	}
	j.confine(project, in, call, plan)
	j.equip(project, in, call, plan)
	if asked > 0 && plan.Timeout > 0 {
		plan.Timeout = asked
	}
	return plan, nil
}

// planLineOrAction plans a line that is an accepted action as that action, so that its run is proof.
func (j *Judge) planLineOrAction(ctx context.Context, project *workspace.Project, inForce *workspace.Policy, in setting, call Call) (*Plan, error) {
	if entry, isAction := inForce.ActionForLine(call.Command); isAction {
		return j.planEntry(ctx, project, inForce, entry, call)
	}
	asLine := j.planLine(project, inForce, call)
	in.spareQuestion(asLine)
	return cmp.Or(j.planDressedCheck(ctx, project, inForce, call, asLine), asLine), nil
}

// decide judges a line, with reasons that hold no part of a known secret. A reason quotes
// only the start of a long command, and a secret that is cut in two can no longer be masked.
func (j *Judge) decide(inForce *workspace.Policy, line string, scope policy.Scope) policy.Judgement {
	judged := inForce.Set.Decide(line, scope)
	masked := j.parts.Masker.String(line)
	if masked == line {
		return judged
	}
	worded := inForce.Set.Decide(masked, scope)
	judged.Reason = "The rules say " + string(judged.Verdict.Verdict) + " to this line, which holds a secret and so is not quoted."
	if worded.Verdict.Verdict == judged.Verdict.Verdict {
		judged.Reason = worded.Reason
	}
	if judged.AskRule != "" {
		judged.AskRule = cmp.Or(worded.AskRule, "It matches an ask rule.")
	}
	if judged.NearMiss != "" {
		judged.NearMiss = cmp.Or(worded.NearMiss, "It comes close to a deny or ask rule.")
	}
	return judged
}

// askEveryTime gives a plan the verdict of an ask rule. "Always" is not offered,
// and counts as once, since nothing that it could save would outweigh the rule.
func (p *Plan) askEveryTime(reason string) {
	p.Verdict.Verdict, p.Verdict.Reason, p.Always = api.OutcomeAsk, reason, ""
	p.Remember = func(api.Actor, api.AnswerInput) (string, error) {
		return "Nothing was saved, since an ask rule asks every time.", nil
	}
}

func (j *Judge) planLine(project *workspace.Project, inForce *workspace.Policy, call Call) *Plan {
	line, scope := call.Command, j.parts.Scopes.Of(project.Root, call.Root)
	judged := j.decide(inForce, line, scope)
	plan := &Plan{
		Key: line, Verdict: judged.Verdict, Command: line, DecidedBy: nameRules(judged.Used),
		Timeout: j.DefaultTimeout(), Policy: inForce, Used: judged.Used, askRule: judged.AskRule, nearMiss: judged.NearMiss,
	}
	if id, ok := inForce.RememberedLine(line); ok && judged.Verdict.Verdict == api.OutcomeAsk && judged.AskRule == "" {
		plan.Verdict = allowed(line, lineIsRemembered)
		plan.DecidedBy, plan.Used, plan.LineID = "a remembered line", nil, id
	}
	approved := runner.Job{Command: runner.Command{Scope: scope, Line: line, Approved: true}}
	plan.Job, plan.ApprovedJob = approved, &approved
	if plan.LineID == "" {
		plan.Job.Command = runner.Command{Scope: scope, Program: judged.Direct, Line: line, Rules: inForce.Rules}
	}
	if j.parts.Masker.String(line) != line {
		plan.Verdict.Offer, plan.Verdict.Widths = nil, nil // No rule and no remembered line may hold a known secret.
		return plan
	}
	if judged.AskRule != "" {
		plan.askEveryTime(judged.AskRule)
		return plan
	}
	plan.Always = remembersLine
	plan.Remember = func(by api.Actor, answer api.AnswerInput) (string, error) {
		return j.keep(project, by, call, answer, workspace.Always{Line: line, Offered: judged.Widths}, func(inForce *workspace.Policy) bool {
			return inForce.Set.Decide(line, scope).Verdict.Verdict != api.OutcomeAsk
		})
	}
	return plan
}

func nameRules(rules []api.Rule) string {
	var patterns []string
	for _, rule := range rules {
		patterns = append(patterns, "“"+rule.Pattern+"”")
	}
	switch len(patterns) {
	case 0:
		return "no rule needed"
	case 1:
		return "rule " + patterns[0]
	}
	return "rules " + strings.Join(patterns, ", ")
}

func allowed(line, reason string) api.Verdict {
	return api.Verdict{Verdict: api.OutcomeRun, Reason: reason, Segments: []api.Segment{{Text: line}}}
}
