package worktrees

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitland"
)

// This file has what a landing needs to know of worktrees.

// Git gives the means to land. It disarms what confined runs have planted so far, so do not keep it across a run.
func (w *Worktrees) Git(project *workspace.Project) gitland.Repository {
	return gitland.Repository(w.repository(project))
}

// Confined reports whether the project's runs are in the sandbox.
func (w *Worktrees) Confined(project *workspace.Project) (bool, error) {
	if w.Sandbox == nil {
		return false, nil
	}
	standing, err := w.Sandbox.Standing(project.Root)
	return standing.Active, err
}

// Check refuses a folder that is not a worktree of the project.
func (w *Worktrees) Check(project *workspace.Project, dir string) error {
	return w.repository(project).Check(api.Worktree{Dir: dir})
}

// Snapshot identifies a worktree's files as they are now.
func (w *Worktrees) Snapshot(ctx context.Context, project *workspace.Project, tree api.Worktree) (string, error) {
	return w.repository(project).Snapshot(ctx, tree)
}

// MarkLanded records that a card's work has landed, which left its worktree at commit.
func (w *Worktrees) MarkLanded(project *workspace.Project, card, commit string) error {
	tree := w.Index.Of(project, card)
	if tree.Dir == "" {
		return nil
	}
	tree.Merged, tree.LandedAt = true, commit
	return w.Index.put(project, tree)
}

// Recheck gives a worktree with Merged as it is now: new work since its landing clears that, and taking the work back restores it.
func (w *Worktrees) Recheck(ctx context.Context, project *workspace.Project, tree api.Worktree) api.Worktree {
	if !tree.Merged && tree.LandedAt == "" || w.Check(project, tree.Dir) != nil {
		return tree
	}
	git := w.Git(project)
	// A pull request lands elsewhere, so the local base need not have the commit.
	landed, err := git.Holds(ctx, tree, tree.LandedAt)
	if err == nil && !landed {
		var hasWork bool
		hasWork, err = git.HasWork(ctx, tree)
		landed = !hasWork
	}
	now := w.Index.Of(project, tree.Card)
	if err != nil || landed == tree.Merged || now.Dir != tree.Dir || now.LandedAt != tree.LandedAt {
		return tree
	}
	now.Merged = landed
	_ = w.Index.put(project, now) // If it cannot be stored, the next look finds the same.
	return now
}

// Missing gives the checks that any column requires, and that the card's worktree has no fresh pass of.
func (w *Worktrees) Missing(ctx context.Context, project *workspace.Project, card string) ([]api.Check, error) {
	cards, err := w.Boards.Of(project)
	if err != nil {
		return nil, err
	}
	return cards.MissingAnywhere(ctx, card)
}

func (w *Worktrees) diff(ctx context.Context, project *workspace.Project, in api.CardRef) (api.CardDiff, error) {
	tree, err := w.Index.Need(project, in.Card)
	if err != nil {
		return api.CardDiff{}, err
	}
	diff, err := w.repository(project).Diff(ctx, tree)
	if err != nil {
		return diff, err
	}
	for i, file := range diff.Files {
		diff.Files[i].Patch = w.Masker.String(file.Patch)
	}
	diff.Missing, err = w.Missing(ctx, project, tree.Card)
	return diff, err
}
