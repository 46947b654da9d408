package handoff

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
)

// UpdateWorktree brings the new commits of a card's base into its worktree, unless an agent is working there.
func (h *Handoff) UpdateWorktree(ctx context.Context, by api.Actor, project *workspace.Project, in api.CardRef) (api.WorktreeUpdate, error) {
	defer h.lock(project, in.Card)()
	tree, err := h.idleTree(project, in.Card)
	if err != nil {
		return api.WorktreeUpdate{}, err
	}
	return h.Worktrees.Update(ctx, by, project, tree)
}
