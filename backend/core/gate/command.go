package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/policy"
	"runboard/backend/shellenv"
)

const (
	remembersLine    = "Remembers this very line, only for you."
	rememberedLine   = "Remembered this very line, only for you."
	lineIsRemembered = "The owner always allows this very line."
)

func (g *Gate) defaultTimeout() time.Duration {
	return time.Duration(g.Prefs.Get().RunTimeoutSeconds) * time.Second
}

type runEnv struct {
	from *shellenv.Snapshot
	env  []string
}

// Scope is where, and with which environment, a call in root is judged and run.
func (g *Gate) Scope(project *workspace.Project, root string) policy.Scope {
	snapshot := g.Env.Get(project.Root)
	cached, _ := g.runEnvs.Load(project.Root)
	if known, ok := cached.(runEnv); ok && known.from == snapshot {
		return policy.Scope{Root: root, Env: known.env}
	}
	env := slices.Clip(policy.RunEnv(snapshot.Env))
	g.runEnvs.Store(project.Root, runEnv{snapshot, env})
	return policy.Scope{Root: root, Env: env}
}

func (g *Gate) planCommand(ctx context.Context, project *workspace.Project, call Call) (*Plan, error) {
	asked := time.Duration(call.TimeoutSeconds * float64(time.Second))
	if most := g.Prefs.Get().MaxTimeoutSeconds; call.TimeoutSeconds < 0 || call.TimeoutSeconds > float64(most) {
		return nil, api.Errorf(api.CodeInvalid, "timeout_seconds must be above 0 and at most %d, the owner's limit.", most)
	}
	if _, err := g.cardValues(project, call); err != nil {
		return nil, err
	}
	inForce := project.Policy()
	var plan *Plan
	if entry, ok := inForce.ActionForLine(call.Command); ok {
		var err error
		if plan, err = g.planEntry(ctx, project, inForce, entry, call); err != nil {
			return nil, err
		}
	} else {
		plan = g.planLine(project, inForce, call)
		plan = cmp.Or(g.planDressedCheck(ctx, project, inForce, call, plan), plan)
	}
	if asked > 0 && plan.Timeout > 0 {
		plan.Timeout = asked
	}
	return plan, nil
}

// decide judges a line, with reasons that hold no part of a known secret. A reason quotes
// only the start of a long command, and a secret that is cut in two can no longer be masked.
func (g *Gate) decide(inForce *workspace.Policy, line string, scope policy.Scope) policy.Judgement {
	judged := inForce.Set.Decide(line, scope)
	masked := g.Masker.String(line)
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
	return judged
}

// askEveryTime gives a plan the verdict of an ask rule. "Always" is not offered,
// and counts as once, since nothing that it could save would outweigh the rule.
func (p *Plan) askEveryTime(reason string) {
	p.Verdict.Verdict, p.Verdict.Reason, p.Always = api.OutcomeAsk, reason, ""
	p.Remember = func(string, api.AnswerInput) (string, error) {
		return "Nothing was saved, since an ask rule asks every time.", nil
	}
}

func (g *Gate) planLine(project *workspace.Project, inForce *workspace.Policy, call Call) *Plan {
	line, scope := call.Command, g.Scope(project, call.Root)
	judged := g.decide(inForce, line, scope)
	plan := &Plan{
		Key: line, Verdict: judged.Verdict, Command: line, DecidedBy: nameRules(judged.Used),
		Timeout: g.defaultTimeout(), policy: inForce, used: judged.Used,
	}
	if id, ok := inForce.RememberedLine(line); ok && judged.Verdict.Verdict == api.OutcomeAsk && judged.AskRule == "" {
		plan.Verdict = allowed(line, lineIsRemembered)
		plan.DecidedBy, plan.used, plan.lineID = "a remembered line", nil, id
	}
	plan.Execute = func(ctx context.Context, run Execution) Exit {
		switch {
		case run.Approved || plan.lineID != "":
			return g.runInBash(ctx, run, scope, line)
		case judged.Direct != nil:
			return g.runProgram(ctx, run, scope, *judged.Direct)
		}
		return g.runInWorker(ctx, run, scope, line, inForce.Rules, false)
	}
	if g.Masker.String(line) != line {
		plan.Verdict.Offer, plan.Verdict.Widths = nil, nil // No rule and no remembered line may hold a known secret.
		return plan
	}
	if judged.AskRule != "" {
		plan.askEveryTime(judged.AskRule)
		return plan
	}
	plan.Always = remembersLine
	plan.Remember = func(by string, answer api.AnswerInput) (string, error) {
		return rememberLine(project, by, line, scope, answer)
	}
	return plan
}

// rememberLine saves the rules, and the line itself if they do not cover it, so that it never asks again.
func rememberLine(project *workspace.Project, by, line string, scope policy.Scope, answer api.AnswerInput) (string, error) {
	var saved []string
	if len(answer.Rules) > 0 {
		said, err := project.SaveAnswer(by, line, scope, answer)
		if err != nil {
			return "", err
		}
		saved = append(saved, said)
	}
	if project.Policy().Set.Decide(line, scope).Verdict.Verdict == api.OutcomeAsk {
		if err := project.RememberLine(by, line); err != nil {
			return "", err
		}
		saved = append(saved, rememberedLine)
	}
	return strings.Join(saved, " "), nil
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
