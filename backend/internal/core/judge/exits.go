package judge

import (
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
)

const remembersExit = "Lets this very line's commands out of the sandbox, only for you."

// departureOf finds what would leave the sandbox in a plan that may run.
func (j *Judge) departureOf(project *workspace.Project, call Call, plan *Plan) policy.Departure {
	if outcome := plan.Verdict.Verdict; outcome != api.OutcomeRun && outcome != api.OutcomeAsk {
		return policy.Departure{}
	}
	return plan.Policy.Set.DecideOutside(plan.Command, j.parts.Scopes.Of(project.Root, call.Root))
}

// letWholeOut reports whether the owner has already let all of a plan run outside: as an action with
// Outside, or by rules with Outside for every command in it.
func letWholeOut(plan *Plan, departure policy.Departure) bool {
	// Filters after an action were let through only because they would be confined.
	if plan.Action != nil && plan.Action.Outside && len(plan.Job.Filters) == 0 {
		return true
	}
	if !departure.Whole || departure.Verdict.Verdict != api.OutcomeRun || plan.Verdict.Verdict != api.OutcomeRun || len(plan.Job.Filters) > 0 {
		return false
	}
	// As without a sandbox, the built-in shell holds the line to those rules while it runs.
	rules := slices.DeleteFunc(slices.Clone(plan.Policy.Rules), func(rule api.Rule) bool { return rule.Decision == api.DecisionAllow && !rule.Outside })
	plan.Job.Command = runner.Command{Scope: plan.Job.Command.Scope, Program: departure.Direct, Line: departure.Line, Rules: rules}
	plan.Verdict.Reason, plan.DecidedBy, plan.Used, plan.LineID = departure.Reason, nameRules(departure.Used), departure.Used, ""
	return true
}

// planExits prepares a confined plan whose line has commands that leave, and makes it ask about those that no rule lets out.
func (j *Judge) planExits(project *workspace.Project, call Call, plan *Plan, departure policy.Departure) {
	plan.Confined.Exits = departure.Exits
	// A rule is used when its command is reached, which is also when one that covers a single run is spent.
	plan.Used = slices.DeleteFunc(slices.Clone(plan.Used), func(rule api.Rule) bool { return rule.Outside })
	plan.Job = catchable(plan.Job, plan.Command, departure.Line)
	if plan.ApprovedJob != nil {
		plan.ApprovedJob = new(catchable(*plan.ApprovedJob, plan.Command, departure.Line))
	}
	lineID, remembered := plan.Policy.RememberedExits(plan.Command)
	switch {
	case plan.askRule != "" && plan.Verdict.Verdict == api.OutcomeAsk:
		plan.Verdict.Reason += " A command in it would run outside the sandbox."
	case departure.Verdict.Verdict == api.OutcomeRun:
		if plan.Verdict.Verdict == api.OutcomeRun {
			plan.Verdict.Reason = "It runs in the sandbox, except for what leaves by " + nameRules(departure.Used) + "."
		}
	case remembered:
		plan.Confined.AllowedBy, plan.LineID = "a remembered line", lineID
	case plan.Verdict.Verdict == api.OutcomeAsk:
		plan.Verdict.Reason += " " + j.unquotedIfSecret(plan.Command, departure.Reason)
	default:
		plan.Verdict = departure.Verdict
		plan.Verdict.Reason = j.unquotedIfSecret(plan.Command, departure.Reason)
		j.offerToLetOut(project, call, plan, departure.AskRule, func(inForce *workspace.Policy) bool {
			return inForce.Set.DecideOutside(plan.Command, plan.Job.Command.Scope).Verdict.Verdict != api.OutcomeAsk
		})
	}
}

// catchable makes a job start its programs by name, since that is how the sandbox catches those that leave.
func catchable(job runner.Job, line, byName string) runner.Job {
	command := &job.Command
	if program := command.Program; program != nil {
		argv := slices.Concat([]string{"env", filepath.Base(program.Argv[0])}, program.Argv[1:])
		if line == byName {
			argv[1] = program.Argv[0]
		}
		command.Program = &policy.Direct{Path: policy.LookPath("env", command.Scope), Argv: argv, Env: program.Env}
	} else {
		command.Line = strings.Replace(command.Line, line, byName, 1)
	}
	return job
}

// unquotedIfSecret keeps a reason from quoting a part of a known secret, which could not be masked later.
func (j *Judge) unquotedIfSecret(line, reason string) string {
	if j.parts.Masker.String(line) == line {
		return reason
	}
	return "A command would run outside the sandbox. It holds a secret, and so is not quoted."
}

// offerToLetOut says what "Always" does for a plan that asks to leave. It saves the rules, and
// the line itself if isCovered finds that they are not enough.
func (j *Judge) offerToLetOut(project *workspace.Project, call Call, plan *Plan, askRule string, isCovered func(*workspace.Policy) bool) {
	plan.Always, plan.Remember = "", nil
	if j.parts.Masker.String(plan.Command) != plan.Command {
		plan.Verdict.Offer, plan.Verdict.Widths = nil, nil
		return
	}
	if askRule != "" {
		plan.askEveryTime(askRule)
		return
	}
	offered := plan.Verdict
	plan.Always = remembersExit
	plan.Remember = func(by api.Actor, answer api.AnswerInput) (string, error) {
		if len(answer.Rules) == 0 {
			answer.Rules = offered.Offer
		}
		return j.keep(project, by, call, answer, workspace.Always{Line: plan.Command, Outside: true, Offered: offered.Widths}, isCovered)
	}
}

// Exit is a command of a confined run that waits to hear whether it may leave.
type Exit struct {
	Argv, Env []string
	// Dir is where it was called. Foreign is set if it would act outside the working tree, or on a nested repository.
	Dir     string
	Foreign bool
	// Scratch is set for git in a repository that a run has made for itself, as test suites and package tools do.
	Scratch bool
	// Of is how its run was confined.
	Of runner.Confinement
}

// PlanExit judges a command that has reached the sandbox's edge, and gives the variables that leave with
// it. The plan is nil for a command that stays inside, and never has a job. call describes the run.
func (j *Judge) PlanExit(call Call, exit Exit) (plan *Plan, assignments []string, err error) {
	project, err := j.parts.Projects.Get(call.Project)
	if err != nil {
		return nil, nil, err
	}
	// A card that has gone has taken its rules along, and leaves those of the project.
	inForce, _ := j.policyFor(project, call)
	scope := j.parts.Scopes.Of(project.Root, call.Root)
	decide := func(inForce *workspace.Policy) policy.Reached {
		return inForce.Set.DecideExit(policy.Call{Argv: exit.Argv, Dir: exit.Dir, Assigns: exit.Env}, scope, exit.Of.Exits)
	}
	reached := decide(inForce)
	if !reached.Leaves || exit.Scratch && !reached.Shown {
		return nil, nil, nil
	}
	plan = &Plan{Project: project, Policy: inForce, Verdict: reached.Verdict, Command: reached.Line, Used: reached.Used, DecidedBy: nameRules(reached.Used)}
	plan.Verdict.Reason = j.unquotedIfSecret(plan.Command, plan.Verdict.Reason)
	lineID, remembered := inForce.RememberedExits(plan.Command)
	switch outcome := plan.Verdict.Verdict; {
	case outcome == api.OutcomeDeny:
	case exit.Of.AllowedBy != "" && reached.Shown && (!exit.Foreign || reached.ShownIn):
		plan.Verdict, plan.DecidedBy, plan.Used = allowed(plan.Command, "It was allowed with its line."), exit.Of.AllowedBy, nil
	case exit.Foreign:
		plan.Verdict = api.Verdict{
			Verdict: api.OutcomeAsk, Segments: []api.Segment{{Text: plan.Command, Marked: true}},
			Reason: "It would run outside the sandbox, in a folder beyond the working tree or in a nested repository. " +
				"A confined run may have written git's settings there, and those can start any program.",
		}
	case outcome == api.OutcomeAsk && remembered && reached.AskRule == "":
		plan.Verdict, plan.DecidedBy, plan.LineID = allowed(plan.Command, lineIsRemembered), "a remembered line", lineID
	case outcome == api.OutcomeAsk:
		askRule := reached.AskRule
		if askRule != "" {
			askRule = j.unquotedIfSecret(plan.Command, askRule)
		}
		j.offerToLetOut(project, call, plan, askRule, func(inForce *workspace.Policy) bool { return decide(inForce).Verdict.Verdict != api.OutcomeAsk })
	}
	plan.Verdict.Sandbox = api.ConfinedOutside
	return plan, reached.Assigns, nil
}
