package landing

import (
	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/gitland"
)

// logTail is how many bytes of a failed run's output are kept with the failure.
const logTail = 6000

// install gives the stage its dependencies.
func (a *attempt) install(head, tree string) error {
	return a.stage.Install(a.ctx, head, tree, func(name string) error {
		return a.run(judge.Call{Kind: api.CallAction, Action: name}, api.FaultCheck, "The set-up action “"+name+"”")
	})
}

// check gives a pass of each required check on a commit. A check that has passed on the same files, anywhere, is not run again.
func (a *attempt) check(commit, tree string) (proofs []api.Proof, err error) {
	required, err := a.RequiredChecks(a.project)
	if err == nil {
		err = a.git().PointStage(a.ctx, a.stage.Dir, commit)
	}
	if err != nil {
		return nil, err
	}
	used := false
	for _, name := range required {
		// An earlier check may have written files that its own proof does not cover.
		if used {
			if err := a.stage.Load(a.ctx, commit, tree); err != nil {
				return nil, err
			}
		}
		chip, pass, err := a.standing(name)
		used = err == nil && pass == nil
		if used {
			chip, pass, err = a.runCheck(name, commit, tree)
		}
		if err != nil {
			return nil, err
		}
		if pass == nil {
			return nil, gitland.Refuse(api.FaultOther, chip.Changed, "“%s” passed on the merged tree, but that is no proof. %s", name, chip.Reason)
		}
		proofs = append(proofs, *pass)
	}
	return proofs, nil
}

func (a *attempt) runCheck(name, commit, tree string) (api.Check, *api.Proof, error) {
	err := a.install(commit, tree)
	if err == nil {
		err = a.run(judge.Call{Kind: api.CallAction, Action: name}, api.FaultCheck, "“"+name+"”")
	}
	if err != nil {
		return api.Check{}, nil, err
	}
	pass, err := a.Proof.PassOf(a.project, a.lastRun)
	if pass != nil || err != nil {
		return api.Check{}, pass, err
	}
	return a.standing(name) // The chip says why the run is no proof.
}

func (a *attempt) standing(name string) (api.Check, *api.Proof, error) {
	checker, err := a.Proof.Now(a.ctx, a.project)
	if err != nil {
		return api.Check{}, nil, err
	}
	return checker.Check(name, a.record.Card, a.stage.Dir)
}

// run takes a call through the gate, in the stage. A run that fails is a refusal with the given fault.
func (a *attempt) run(call judge.Call, fault api.LandingFault, what string) error {
	call.Project, call.Root, call.Caller, call.Card = a.project.Root, a.stage.Dir, actor.App, a.record.Card
	call.Reason = "Landing " + a.record.Card + " on " + a.record.Branch
	result := a.Gate.Submit(a.ctx, call, 0)
	a.lastRun = result.RunID
	if runID := result.RunID; result.Status.Open() {
		// The id only lets a screen show the run, so a failure to store it stops nothing.
		_ = a.update(&a.record, func(r *record) { r.RunID = runID })
		result = a.Gate.AwaitEnd(a.ctx, runID)
		if a.ctx.Err() != nil && a.life.Err() == nil {
			a.Gate.Stop(a.life, runID, actor.App)
		}
	}
	failure := api.LandingFailure{Fault: fault, Action: call.Action, RunID: result.RunID, Reason: what + " failed on the merged tree."}
	switch {
	case result.Status == api.StatusFinished && result.ExitCode != nil && *result.ExitCode == 0:
		return nil
	case result.Status == api.StatusTimedOut:
		failure.Reason = what + " ran out of time on the merged tree."
	case result.Status != api.StatusFinished:
		failure.Fault, failure.Reason = api.FaultOther, what+" did not run to its end. "+result.Error
	}
	page, _ := a.Logs.Page(result.RunID, -logTail) // A call that was refused has no log.
	failure.Log = ansi.Strip(page.Text)
	return &gitland.Refusal{LandingFailure: failure}
}
