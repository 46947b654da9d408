package judge

import (
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/trust"
)

const runsConfined = "It runs in the sandbox."

// setting is what the sandbox means for one call. It is read once, so that the whole plan rests on one state of the owner's switch.
type setting struct {
	confinement.Standing
	// asked are the needs that the call names.
	asked []api.Need
}

func (j *Judge) settingOf(project *workspace.Project, call Call) (in setting, err error) {
	if j.parts.Sandbox == nil {
		return in, nil
	}
	in.Standing, err = j.parts.Sandbox.Standing(project.Root)
	if err != nil || !in.Active {
		return in, err // With no sandbox, a line that runs has everything, and so needs nothing.
	}
	in.asked, err = j.parts.Sandbox.ParseNeeds(project.Root, call.Root, call.Command, call.Needs)
	return in, err
}

// leaves reports whether the whole line would run outside an active sandbox.
func (in setting) leaves(line string) bool {
	return slices.Contains(in.asked, confinement.Outside(line)) || in.Has(confinement.Outside(line))
}

// spareQuestion lets a line that no rule covers run, since the sandbox holds it. An ask rule still asks, and so does a near miss.
// Whatever is more than one plain program gets real Bash. What the line needs beyond the sandbox is left to confine.
func (in setting) spareQuestion(plan *Plan) {
	outcome := plan.Verdict.Verdict
	if !in.Active || outcome != api.OutcomeRun && outcome != api.OutcomeAsk {
		return
	}
	if plan.Job.Command.Program == nil {
		plan.Job = *plan.ApprovedJob
	}
	switch {
	case outcome != api.OutcomeAsk || plan.askRule != "":
	case plan.nearMiss != "":
		plan.Verdict.Reason = plan.nearMiss
	default:
		plan.Verdict, plan.DecidedBy = allowed(plan.Command, runsConfined), "the sandbox"
		plan.Always, plan.Remember = "", nil
	}
}

// confine says where a planned command or action runs and with what rights, and makes it ask for those that it has no grant for.
func (j *Judge) confine(project *workspace.Project, in setting, call Call, plan *Plan) {
	if plan.Job.Work != nil || plan.Tool != "" {
		return // Another server's tool does the work.
	}
	outcome := plan.Verdict.Verdict
	if !in.Active {
		plan.Verdict.Sandbox = api.ConfinedOutside
		if in.Fault != "" && outcome == api.OutcomeAsk {
			plan.Verdict.Reason += " The sandbox is on, but does not work here. " + in.Fault
		}
		return
	}

	departure := j.departureOf(project, call, plan)
	if letWholeOut(plan, departure) {
		plan.Key, plan.Verdict.Sandbox = trust.Hash(plan.Key, string(api.ConfinedOutside)), api.ConfinedOutside
		return
	}
	if departure.Whole {
		in.asked = []api.Need{confinement.Outside(plan.Command)}
	}

	// A grant for a run in one place, or with some rights, never starts a run in another or with more.
	place, missing := api.ConfinedInside, slices.DeleteFunc(slices.Clone(in.asked), in.Has)
	if in.leaves(plan.Command) || call.Command != "" && in.leaves(call.Command) {
		place = api.ConfinedOutside
		if len(missing) == 0 || missing[0].Kind != api.NeedOutside {
			missing = nil
			plan.DecidedBy = "a line that may leave the sandbox"
			if outcome == api.OutcomeRun {
				plan.Verdict.Reason = "The owner lets this very line run outside the sandbox."
			}
		}
	} else {
		plan.Confined = &runner.Confinement{Tree: call.Root, Needs: slices.Clone(in.asked)}
		for _, grant := range in.Grants {
			// The proxy looks hosts up at each connection, so that removing one takes effect at once.
			if kind := grant.Need.Kind; kind == api.NeedPort || kind == api.NeedFolder || kind == api.NeedSignIn {
				plan.Confined.Needs = append(plan.Confined.Needs, grant.Need)
			}
		}
	}
	plan.Key = trust.Hash(plan.Key, string(place), confinement.Names(in.asked))
	if plan.Confined != nil && len(departure.Exits) > 0 {
		j.planExits(project, call, plan, departure)
		place = api.ConfinedPartly
	}
	if len(missing) > 0 && (outcome == api.OutcomeRun || outcome == api.OutcomeAsk) {
		j.askForNeeds(project, plan, missing)
		if departure.Whole {
			plan.Verdict.Reason += " A command in it needs the outside and cannot leave by itself, so the whole line would."
		}
	}
	plan.Verdict.Sandbox = place
}

// askForNeeds makes a plan ask. "Always" keeps the needs, whatever else the plan would ask about.
func (j *Judge) askForNeeds(project *workspace.Project, plan *Plan, missing []api.Need) {
	reason := "It runs in the sandbox, and also asks for " + confinement.Describe(missing) + "."
	if missing[0].Kind == api.NeedOutside {
		reason = "Outside the sandbox it has all your credentials, and what it does cannot be undone."
	}
	if plan.Verdict.Verdict == api.OutcomeAsk {
		reason += " " + plan.Verdict.Reason
	}
	plan.Needs = missing
	plan.Verdict = api.Verdict{Verdict: api.OutcomeAsk, Reason: reason, Segments: plan.Verdict.Segments, Programs: plan.Verdict.Programs}
	plan.Always, plan.Remember = "", nil
	if names := missing[0].Name + confinement.Names(missing); j.parts.Masker.String(names) != names {
		return // No grant may hold a known secret.
	}
	plan.Always = "Allows " + confinement.Describe(missing) + "."
	plan.Remember = func(_ api.Actor, answer api.AnswerInput) (string, error) {
		return j.parts.Sandbox.Remember(project.Root, missing, answer.Everywhere)
	}
}
