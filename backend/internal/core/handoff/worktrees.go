package handoff

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
)

// These changes to a card's worktree pass through here so that none happens under a working agent.

// CreateWorktree gives a card its own worktree and branch. An idle agent in the main checkout is ended.
func (h *Handoff) CreateWorktree(ctx context.Context, by api.Actor, project *workspace.Project, in api.CreateWorktreeInput) (api.Worktree, error) {
	_, card, err := h.Boards.Card(project, in.Card)
	if err != nil {
		return api.Worktree{}, err
	}
	defer h.lock(project, card.Key)()
	if tree := h.Index.Of(project, card.Key); tree.Dir != "" {
		return tree, api.Errorf(api.CodeConflict, "%s already has a worktree, at %s.", card.Key, tree.Dir)
	}
	if err := h.dismissIdle(project, card.Key, by); err != nil {
		return api.Worktree{}, err
	}
	return h.Worktrees.Create(ctx, by, project, card, in)
}

// IdleTree gives a card's worktree, unless an agent is in the middle of a turn there.
func (h *Handoff) IdleTree(project *workspace.Project, card string) (api.Worktree, error) {
	defer h.lock(project, card)()
	return h.idleTree(project, card)
}

// RemoveWorktree returns a card to the main checkout, and ends an agent that idles in the worktree.
func (h *Handoff) RemoveWorktree(ctx context.Context, by api.Actor, project *workspace.Project, in api.RemoveWorktreeInput) (api.Removal, error) {
	defer h.lock(project, in.Card)()
	tree, err := h.idleTree(project, in.Card)
	if err != nil {
		return api.Removal{}, err
	}
	removal, err := h.Worktrees.Remove(ctx, project, tree, in.Discard)
	if c := h.liveOn(project, in.Card); c != nil && removal.Removed {
		c.stop(stoppedBy{by})
	}
	return removal, err
}

// idleTree gives a card's worktree, unless an agent is in the middle of a turn there. It needs the card's lock.
func (h *Handoff) idleTree(project *workspace.Project, card string) (api.Worktree, error) {
	tree, err := h.Index.Need(project, card)
	if err != nil {
		return tree, err
	}
	return tree, h.refuseMidTurn(project, card)
}

// CardDeleted ends the card's agent, which no panel could show or stop any more.
func (h *Handoff) CardDeleted(deleted feed.CardDeleted) {
	defer h.lock(deleted.Project, deleted.Card)()
	if c := h.liveOn(deleted.Project, deleted.Card); c != nil {
		c.stop(stoppedBy{deleted.By})
	}
	h.Worktrees.ReportStrays(deleted.Project)
}
