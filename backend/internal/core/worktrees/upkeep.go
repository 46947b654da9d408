package worktrees

import (
	"context"
	"errors"
	"slices"

	"runboard/backend/api"
	"runboard/backend/discover"
	"runboard/backend/internal/core/workspace"
)

// InstallAction names the action that prepares a checkout of a card's work: the one that prepared
// its worktree, or else the project's install action. It is empty if there is neither.
func (w *Worktrees) InstallAction(project *workspace.Project, tree api.Worktree) string {
	if tree.Setup != "" && checkSetup(project, tree.Setup) == nil {
		return tree.Setup
	}
	return installAction(project)
}

// furnishOwn furnishes a card's own worktree. Work can often begin without what failed, so that is only a warning.
func (w *Worktrees) furnishOwn(ctx context.Context, project *workspace.Project, tree api.Worktree, keep []string) api.Worktree {
	tree.Warning = ""
	if err := w.repository(project).Furnish(ctx, tree, tree.Dir, keep); err != nil {
		tree.Warning = w.Masker.String(err.Error())
	}
	return tree
}

func (w *Worktrees) behind(ctx context.Context, project *workspace.Project, in api.CardRef) (int, error) {
	tree, err := w.Index.Need(project, in.Card)
	if err != nil {
		return 0, err
	}
	return w.repository(project).Behind(ctx, tree)
}

// Update brings the new commits of a worktree's base into it, and furnishes it for them.
// If they changed the project's dependencies, it starts the worktree's set-up again.
func (w *Worktrees) Update(ctx context.Context, by api.Actor, project *workspace.Project, tree api.Worktree) (api.WorktreeUpdate, error) {
	ctx = context.WithoutCancel(ctx)
	update, ownModules, err := w.repository(project).Update(ctx, tree)
	if !update.Updated {
		return update, err
	}
	tree = w.furnishOwn(ctx, project, tree, ownModules)
	if err := w.Index.put(project, tree); err != nil {
		return update, err
	}
	if setup := w.InstallAction(project, tree); setup != "" && tree.SetupRun != "" && slices.ContainsFunc(update.Files, discover.NamesPackages) {
		_, err = w.runSetup(ctx, by, project, tree, setup)
	}
	return update, err
}

// CleanUp removes a landed worktree if that would lose nothing, and reports whether it did. The card
// must be done, since without a worktree only its column tells its dependents that they can start.
func (w *Worktrees) CleanUp(ctx context.Context, project *workspace.Project, tree api.Worktree) (bool, error) {
	cards, card, err := w.Boards.Card(project, tree.Card)
	if err != nil || !tree.Merged || !slices.ContainsFunc(cards.Get().Columns, func(column api.Column) bool { return column.Done && column.Name == card.Column }) {
		return false, err
	}
	setup, _ := w.Gate.Run(tree.SetupRun) // Without its record, no file counts as the set-up's.
	spent, err := w.repository(project).Spent(ctx, tree, setup)
	if !spent {
		return false, err
	}
	if err := w.refuseBusy(tree); err != nil {
		return false, err
	}
	// Files that are being deleted would look like new work.
	w.Index.hide(project, tree.Card)
	removal, err := w.Remove(ctx, project, tree, "")
	// Remove asks about ignored files, which Spent has judged. Anything else that it names must stay.
	if err == nil && !removal.Removed && w.repository(project).Ignores(ctx, tree, removal.Files) {
		removal, err = w.Remove(ctx, project, tree, removal.Confirm)
	}
	if !removal.Removed {
		err = errors.Join(err, w.Index.put(project, tree))
	}
	return removal.Removed, err
}
