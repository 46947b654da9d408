package gate

import (
	"cmp"
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/record"
	"runboard/backend/internal/exits"
	"runboard/backend/internal/sandbox"
	"runboard/backend/store"
)

// LetOut takes one command of a confined run through the judge, the guards and, if need be, the
// inbox, while the command waits. If it may leave, that is on the disk before it starts.
func (g *Gate) LetOut(ctx context.Context, run *confinement.Run, command *sandbox.Call) sandbox.Answer {
	g.parts.Masker.CatchUp()
	of := run.Record
	call := judge.Call{Kind: api.CallCommand, Project: of.Project, Root: run.Tree, Caller: actor.Agent(of.Client), Card: of.Card, Reason: of.Reason}
	exit := judge.Exit{Argv: command.Argv, Env: command.Env, Dir: command.Dir, Of: run.Confinement}
	// Whether git can be trusted depends on the folder that it works in, and not on the one that it was called from.
	folders, argv := exits.GitFolders(command.Argv)
	for _, folder := range folders {
		if !command.Enter(folder) {
			return sandbox.Inside() // Git will say that there is no such folder.
		}
	}
	exit.Foreign = command.Foreign
	exit.Scratch = argv[0] == "git" && command.InScratch() && !exits.NamesSignedInRemote(argv)

	plan, assignments, err := g.parts.Judge.PlanExit(call, exit)
	if err == nil && plan == nil {
		return sandbox.Inside()
	}
	var allowedBy string
	if err == nil {
		allowedBy, err = g.clearExit(ctx, run, call, exit, plan)
	}
	if err != nil {
		return sandbox.Refuse("runboard: " + argv[0] + " did not run. " + g.parts.Masker.String(err.Error()))
	}
	command.Argv, command.Assignments = exits.WithoutHooks(argv), assignments
	ended := run.NoteExit(api.Exit{Command: record.Clip(g.parts.Masker.String(plan.Command)), AllowedBy: allowedBy})
	answer := command.RunOutside(ctx)
	ended(answer.ExitCode())
	return answer
}

// clearExit says who lets the command out, once that is in the history. An error is the refusal.
func (g *Gate) clearExit(ctx context.Context, run *confinement.Run, call judge.Call, exit judge.Exit, plan *judge.Plan) (allowedBy string, err error) {
	if _, err := g.clear(ctx, call, plan); err != nil {
		return "", err
	}
	allowedBy, used := plan.DecidedBy, plan.Used
	if plan.Verdict.Verdict == api.OutcomeAsk {
		owner, err := g.askAboutExit(ctx, run, call, exit, plan)
		if err != nil {
			return "", err
		}
		allowedBy, used = owner.String(), nil
	}

	// Holding the lock lets only one of two commands spend a rule that covers a single run.
	g.admission.Lock()
	defer g.admission.Unlock()
	if slices.ContainsFunc(used, func(rule api.Rule) bool { return rule.Once }) && !plan.Project.Holds(plan.Policy) {
		return "", errStale
	}
	err = g.parts.DB.Decide(func(tx *store.Tx) error {
		return cmp.Or(plan.Project.Spend(tx, plan.Policy, used), tx.AddHistory(api.HistoryEntry{
			Project: call.Project, Ruling: api.RulingLetOut, Subject: record.Clip(g.parts.Masker.String(plan.Command)),
			By: allowedBy, Client: run.Record.Client, RunID: run.Record.RunID,
		}))
	})
	if err != nil {
		return "", err
	}
	plan.Project.Used(plan.Policy, used)
	if plan.LineID != "" {
		g.parts.DB.CountRuleUse(call.Project, plan.LineID)
	}
	g.parts.Bus.Changed("", api.TopicRequests)
	return allowedBy, nil
}

// askAboutExit waits for the owner, and stops the run's clock meanwhile.
func (g *Gate) askAboutExit(ctx context.Context, run *confinement.Run, call judge.Call, exit judge.Exit, plan *judge.Plan) (owner api.Actor, err error) {
	defer run.Hold(exit.Argv[0])()
	shown := show(call, plan)
	shown.Cwd, shown.ForRun = exit.Dir, run.Record.RunID
	answer, err := g.parts.Inbox.Ask(ctx, inbox.Question{Shown: shown}, inbox.Terms{
		Remember: plan.Remember,
		Check: func(ctx context.Context) error {
			fresh, _, err := g.parts.Judge.PlanExit(call, exit)
			if err == nil && fresh != nil {
				_, err = g.clear(ctx, call, fresh)
			}
			return err
		},
	})
	if err == nil && answer.Outcome != inbox.Allowed {
		err = api.Errorf(api.CodeRefused, "%s", cmp.Or(answer.Message, "The owner did not allow it."))
	}
	return answer.By, err
}
