package worktrees

import (
	"context"
	"log/slog"

	"runboard/backend/api"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/workspace"
)

// Create gives a card its own worktree and branch, with its submodules and included files.
// It starts the set-up action, if there is one, and does not wait for it.
func (w *Worktrees) Create(ctx context.Context, by api.Actor, project *workspace.Project, card api.Card, in api.CreateWorktreeInput) (api.Worktree, error) {
	setup := in.Setup
	if setup == "" && !in.NoSetup {
		setup = installAction(project)
	}
	if err := checkSetup(project, setup); err != nil {
		return api.Worktree{}, err
	}
	ctx = context.WithoutCancel(ctx)
	unlock := w.lockRepository(project)
	tree, err := w.make(ctx, project, card, in.Base)
	unlock()
	if err != nil {
		return tree, err
	}
	tree.Unprepared, tree.Setup = true, setup
	if err := w.Index.put(project, tree); err != nil {
		return tree, err
	}
	return w.prepareNew(ctx, by, project, tree)
}

// make makes a card's worktree, which the caller must then put in the index. Until it has, the worktree is on
// record as begun, so that the next try after a crash takes its place, and leaves no stray one beside it.
func (w *Worktrees) make(ctx context.Context, project *workspace.Project, card api.Card, base string) (api.Worktree, error) {
	repository := w.repository(project)
	var begun api.Worktree
	if err := w.DB.Setting(begunSetting(project, card.Key), &begun); err != nil {
		return api.Worktree{}, err
	}
	if begun.Dir != "" && !w.Index.holds(begun.Dir) {
		if err := repository.Unmake(ctx, begun); err != nil {
			slog.Warn("clear away a worktree that was never finished", "dir", begun.Dir, "error", err)
		}
	}
	tree, err := repository.Name(ctx, w.Dir, card.Key, w.Masker.String(card.Title), base)
	if err == nil {
		err = w.DB.SaveSetting(begunSetting(project, card.Key), tree)
	}
	if err != nil {
		return api.Worktree{}, err
	}
	return tree, repository.Make(ctx, tree)
}

func begunSetting(project *workspace.Project, card string) string {
	return "worktree begun for " + card + " in " + project.Root
}

// prepareNew furnishes a worktree that is Unprepared, and starts its set-up. The stored record
// keeps that mark until both are done, so that Prepare takes them up again after a crash.
func (w *Worktrees) prepareNew(ctx context.Context, by api.Actor, project *workspace.Project, tree api.Worktree) (api.Worktree, error) {
	tree = w.furnishOwn(ctx, project, tree, nil)
	tree.Unprepared = false
	if tree.Setup == "" || checkSetup(project, tree.Setup) != nil {
		return tree, w.Index.put(project, tree)
	}
	return w.runSetup(ctx, by, project, tree, tree.Setup)
}

// Prepare gives the card's worktree, if it has or is to get one, and the set-up run that the agent must wait for.
// A set-up that has not passed, for whatever reason, is run again.
func (w *Worktrees) Prepare(ctx context.Context, by api.Actor, project *workspace.Project, card api.Card, in api.StartAgentInput) (tree api.Worktree, setupRun string, err error) {
	tree = w.Index.Of(project, card.Key)
	if tree.Dir == "" {
		if in.Worktree {
			tree, err = w.Create(ctx, by, project, card, api.CreateWorktreeInput{Setup: in.Setup, NoSetup: in.NoSetup, Base: in.Base})
		}
		return tree, tree.SetupRun, err
	}
	if tree.Unprepared {
		tree, err = w.prepareNew(context.WithoutCancel(ctx), by, project, tree)
		return tree, tree.SetupRun, err
	}
	var setup string
	if tree.SetupRun != "" {
		run, err := w.Gate.Run(tree.SetupRun)
		switch {
		case api.IsCode(err, api.CodeNotFound): // It is so old that its record was dropped.
			return tree, "", nil
		case err != nil:
			return tree, "", err
		case run.Status.Open():
			return tree, tree.SetupRun, nil
		case run.ExitCode != nil && *run.ExitCode == 0:
			return tree, "", nil
		case checkSetup(project, run.Action) == nil:
			setup = run.Action
		}
	}
	if in.Worktree && in.Setup != "" {
		setup = in.Setup
	}
	if setup == "" {
		return tree, "", nil
	}
	if err := checkSetup(project, setup); err != nil {
		return tree, "", err
	}
	tree, err = w.runSetup(context.WithoutCancel(ctx), by, project, tree, setup)
	return tree, tree.SetupRun, err
}

// checkSetup refuses a name that is not that of an action which ends. No name means no set-up.
func checkSetup(project *workspace.Project, setup string) error {
	entry, found := project.Policy().Action(setup)
	if setup != "" && (!found || entry.Action.Service) {
		return api.Errorf(api.CodeNotFound, "There is no action %q that could prepare a worktree.", setup)
	}
	return nil
}

// runSetup starts an action in a worktree, records the run as its set-up, and does not wait for it.
func (w *Worktrees) runSetup(ctx context.Context, by api.Actor, project *workspace.Project, tree api.Worktree, setup string) (api.Worktree, error) {
	result := w.Gate.Submit(ctx, judge.Call{Kind: api.CallAction, Project: project.Root, Root: tree.Dir, Caller: by, Card: tree.Card, Action: setup}, 0)
	if result.RunID == "" {
		return tree, api.Errorf(api.CodeRefused, "The worktree was made, but %q did not run in it. %s", setup, result.Error)
	}
	tree.Setup, tree.SetupRun = setup, result.RunID
	go w.Gate.Attend(ctx, result.RunID)
	return tree, w.Index.put(project, tree)
}
