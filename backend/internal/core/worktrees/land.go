package worktrees

import (
	"context"
	"fmt"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/worktree"
)

// missing gives the checks that finished work requires, and that the card's worktree has no fresh pass of.
func (w *Worktrees) missing(ctx context.Context, project *workspace.Project, card string) ([]api.Check, error) {
	cards, err := w.Boards.Of(project)
	if err != nil {
		return nil, err
	}
	var missing []api.Check
	named := map[string]bool{}
	// A board may put its checks on a column before the last, such as Review.
	for _, column := range cards.Get().Columns {
		if len(column.Requires) == 0 {
			continue
		}
		checks, err := cards.Missing(ctx, kanban.Actor{}, card, column.Name)
		if err != nil {
			return nil, err
		}
		for _, check := range checks {
			if !named[check.Action] {
				missing, named[check.Action] = append(missing, check), true
			}
		}
	}
	return missing, nil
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
	diff.Missing, err = w.missing(ctx, project, tree.Card)
	return diff, err
}

// Land brings the work in a card's tree into the project, if its required checks are fresh.
// shown, if set, is the content that the owner looked at, and nothing else lands.
func (w *Worktrees) Land(ctx context.Context, by api.Actor, project *workspace.Project, tree api.Worktree, shown string) (merge api.Merge, err error) {
	cards, card, err := w.Boards.Card(project, tree.Card)
	if err != nil {
		return merge, err
	}
	defer w.lockRepository(project)()
	defer w.Bus.Changed(project.Root, api.TopicWorktrees)
	// The files are taken before and after the checks are read, so that what merges is what passed.
	repository := w.repository(project)
	files, err := repository.Snapshot(ctx, tree)
	if err == nil {
		merge.Missing, err = w.missing(ctx, project, card.Key)
	}
	if err != nil || len(merge.Missing) > 0 {
		var names []string
		for _, check := range merge.Missing {
			names = append(names, check.Action)
		}
		merge.Reason = "Merging needs a fresh pass of " + strings.Join(names, ", ") + " in the card's worktree."
		return merge, err
	}
	if again, err := repository.Snapshot(ctx, tree); err != nil || again != files || shown != "" && shown != files {
		return api.Merge{Reason: "The card's files have changed since this diff. Look at it again, then merge."}, err
	}
	message := w.Masker.String(fmt.Sprintf("%s (%s)", card.Title, card.ID))
	merge, err = repository.Merge(ctx, tree, worktree.Proposal{Files: files, Message: message, Board: board.Owned(project.Root)})
	if !merge.Merged {
		return merge, err
	}
	// The merge stands even if its card is read-only.
	_, _ = cards.Update(ctx, kanban.Actor{Who: by}, card.Key, kanban.Update{Note: "Merged " + tree.Branch + " into " + tree.Base})
	tree.Merged = true
	return merge, w.Index.put(project, tree)
}
