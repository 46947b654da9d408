package handoff

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
)

// treeToStartIn gives the card's worktree, if it has or is to get one, and the set-up run that the agent must wait for.
// A set-up that has not passed, for whatever reason, is run again. It needs the card's lock.
func (h *Handoff) treeToStartIn(ctx context.Context, by string, project *workspace.Project, card api.Card, in api.StartAgentInput) (tree api.Worktree, setupRun string, err error) {
	tree = h.worktreeOf(project, card.Key)
	if tree.Dir == "" {
		if in.Worktree {
			tree, err = h.createWorktree(ctx, by, project, card, in.Setup)
		}
		return tree, tree.SetupRun, err
	}
	var setup string
	if tree.SetupRun != "" {
		run, err := h.Gate.Run(tree.SetupRun)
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
	tree, err = h.runSetup(context.WithoutCancel(ctx), by, project, tree, setup)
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
func (h *Handoff) runSetup(ctx context.Context, by string, project *workspace.Project, tree api.Worktree, setup string) (api.Worktree, error) {
	result := h.Gate.Submit(ctx, gate.Call{Kind: api.CallAction, Project: project.Root, Root: tree.Dir, Client: by, ByOwner: true, Card: tree.Card, Action: setup}, 0)
	if result.RunID == "" {
		return tree, api.Errorf(api.CodeRefused, "The worktree was made, but %q did not run in it. %s", setup, result.Error)
	}
	tree.SetupRun = result.RunID
	go h.untilOver(ctx, result)
	return tree, h.putWorktree(project, tree)
}

func (c *conversation) awaitSetup() error {
	if c.setupRun == "" {
		return nil
	}
	run, _ := c.Gate.Run(c.setupRun)
	c.transcript.add(api.Message{Kind: api.MessageRun, Text: run.Command, RunID: c.setupRun})
	result := c.untilOver(c.life, c.Gate.Await(c.life, c.setupRun, 0))
	if result.ExitCode == nil || *result.ExitCode != 0 {
		return api.Errorf(api.CodeRefused, "The set-up action did not pass, so the agent was not started. Read its log and mend the cause. Starting again runs the set-up again.")
	}
	return nil
}
