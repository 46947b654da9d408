package handoff

import (
	"context"
	"fmt"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/core/kanban"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
	"runboard/backend/worktree"
)

func (h *Handoff) repository(project *workspace.Project) worktree.Repository {
	return worktree.Repository{Root: project.Root, Supervisor: h.Gate.Supervisor, Env: h.Gate.Scope(project, project.Root).Env}
}

// worktreeOf has no Dir for a card that has none.
func (h *Handoff) worktreeOf(project *workspace.Project, card string) api.Worktree {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.worktrees[idOf(project.Root, card)]
}

func (h *Handoff) needWorktree(project *workspace.Project, card string) (api.Worktree, error) {
	if tree := h.worktreeOf(project, card); tree.Dir != "" {
		return tree, nil
	}
	return api.Worktree{}, api.Errorf(api.CodeNotFound, "The card %.80q has no worktree.", card)
}

func (h *Handoff) listWorktrees(_ context.Context, project *workspace.Project, _ api.ProjectRef) (map[string]api.Worktree, error) {
	trees, err := h.Gate.DB.Worktrees(project.Root)
	byCard := map[string]api.Worktree{}
	for _, tree := range trees {
		byCard[tree.Card] = tree
	}
	return byCard, err
}

func (h *Handoff) putWorktree(project *workspace.Project, tree api.Worktree) error {
	if err := h.Gate.DB.Decide(func(tx *store.Tx) error { return tx.PutWorktree(project.Root, tree) }); err != nil {
		return err
	}
	h.mu.Lock()
	h.worktrees[idOf(project.Root, tree.Card)] = tree
	h.mu.Unlock()
	h.Gate.Bus.Changed(project.Root, api.TopicWorktrees, api.TopicChecks, api.TopicConversations)
	return nil
}

// CreateWorktree gives a card its own worktree and branch.
func (h *Handoff) CreateWorktree(ctx context.Context, by string, project *workspace.Project, in api.CreateWorktreeInput) (api.Worktree, error) {
	_, card, err := h.card(project, in.Card)
	if err != nil {
		return api.Worktree{}, err
	}
	defer h.lock(project, card.Key)()
	if tree := h.worktreeOf(project, card.Key); tree.Dir != "" {
		return tree, api.Errorf(api.CodeConflict, "%s already has a worktree, at %s.", card.Key, tree.Dir)
	}
	if err := h.dismissIdle(project, card.Key, by); err != nil {
		return api.Worktree{}, err
	}
	return h.createWorktree(ctx, by, project, card, in.Setup)
}

// createWorktree starts the set-up action, if one is named, and does not wait for it. It needs the card's lock.
func (h *Handoff) createWorktree(ctx context.Context, by string, project *workspace.Project, card api.Card, setup string) (api.Worktree, error) {
	if err := checkSetup(project, setup); err != nil {
		return api.Worktree{}, err
	}
	ctx = context.WithoutCancel(ctx)
	unlock := h.lock(project, "")
	tree, err := h.repository(project).Create(ctx, h.WorktreeDir, card.Key, h.Gate.Masker.String(card.Title))
	unlock()
	if err == nil {
		err = h.putWorktree(project, tree)
	}
	if err != nil || setup == "" {
		return tree, err
	}
	return h.runSetup(ctx, by, project, tree, setup)
}

// missing gives the checks that finished work requires, and that the card's worktree has no fresh pass of.
func (h *Handoff) missing(ctx context.Context, project *workspace.Project, card string) ([]api.Check, error) {
	cards, err := h.Boards.Of(project)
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

func (h *Handoff) diff(ctx context.Context, project *workspace.Project, in api.CardRef) (api.CardDiff, error) {
	tree, err := h.needWorktree(project, in.Card)
	if err != nil {
		return api.CardDiff{}, err
	}
	diff, err := h.repository(project).Diff(ctx, tree)
	if err != nil {
		return diff, err
	}
	for i, file := range diff.Files {
		diff.Files[i].Patch = h.Gate.Masker.String(file.Patch)
	}
	diff.Missing, err = h.missing(ctx, project, tree.Card)
	return diff, err
}

// Merge brings a card's work into the project, if its required checks are fresh.
func (h *Handoff) Merge(ctx context.Context, by string, project *workspace.Project, in api.MergeInput) (merge api.Merge, err error) {
	cards, card, err := h.card(project, in.Card)
	if err != nil {
		return merge, err
	}
	defer h.lock(project, card.Key)()
	defer h.lock(project, "")()
	defer h.Gate.Bus.Changed(project.Root, api.TopicWorktrees)
	tree, err := h.needWorktree(project, card.Key)
	if err == nil {
		err = h.refuseMidTurn(project, card.Key)
	}
	if err != nil {
		return merge, err
	}
	// The files are taken before and after the checks are read, so that what merges is what passed.
	repository := h.repository(project)
	files, err := repository.Snapshot(ctx, tree)
	if err == nil {
		merge.Missing, err = h.missing(ctx, project, card.Key)
	}
	if err != nil || len(merge.Missing) > 0 {
		var names []string
		for _, check := range merge.Missing {
			names = append(names, check.Action)
		}
		merge.Reason = "Merging needs a fresh pass of " + strings.Join(names, ", ") + " in the card's worktree."
		return merge, err
	}
	if again, err := repository.Snapshot(ctx, tree); err != nil || again != files || in.Tree != "" && in.Tree != files {
		return api.Merge{Reason: "The card's files have changed since this diff. Look at it again, then merge."}, err
	}
	message := h.Gate.Masker.String(fmt.Sprintf("%s (%s)", card.Title, card.ID))
	if merge, err = repository.Merge(ctx, tree, worktree.Proposal{Files: files, Message: message, Board: board.Owned(project.Root)}); !merge.Merged {
		return merge, err
	}
	// The merge stands even if its card is read-only.
	_, _ = cards.Update(ctx, kanban.Actor{Name: by}, card.Key, kanban.Update{Note: "Merged " + tree.Branch + " into " + tree.Base})
	tree.Merged = true
	return merge, h.putWorktree(project, tree)
}

// RemoveWorktree returns a card to the main checkout. It works for a card that was deleted, too.
func (h *Handoff) RemoveWorktree(ctx context.Context, by string, project *workspace.Project, in api.RemoveWorktreeInput) (api.Removal, error) {
	defer h.lock(project, in.Card)()
	tree, err := h.needWorktree(project, in.Card)
	if err == nil {
		err = h.refuseMidTurn(project, in.Card)
	}
	if err != nil {
		return api.Removal{}, err
	}
	for _, run := range h.Gate.OpenRuns() {
		if run.Cwd == tree.Dir {
			return api.Removal{}, api.Errorf(api.CodeConflict, "“%s” is still running in this worktree. Stop it first.", run.Command)
		}
	}
	removal, err := h.repository(project).Remove(context.WithoutCancel(ctx), tree, in.Discard)
	if !removal.Removed {
		return removal, err
	}
	if c := h.liveOn(project, in.Card); c != nil {
		c.stop(stoppedBy(by))
	}
	return removal, h.putWorktree(project, api.Worktree{Card: tree.Card})
}
