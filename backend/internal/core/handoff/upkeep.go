package handoff

import (
	"context"
	"log/slog"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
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

// Landed removes a landed card's worktree in the background, if that would lose nothing. An agent that idles there is ended.
func (h *Handoff) Landed(event feed.Landing) {
	if event.KeepWorktree {
		return
	}
	go func() {
		if err := h.cleanUp(event.Project, event.Landing); err != nil && !api.IsCode(err, api.CodeNotFound) {
			slog.Info("keep a landed worktree", "card", event.Landing.Card, "reason", err)
		}
	}()
}

func (h *Handoff) cleanUp(project *workspace.Project, landing api.Landing) error {
	defer h.lock(project, landing.Card)()
	h.cleaning.RLock()
	defer h.cleaning.RUnlock()
	h.mu.Lock()
	open := h.opened[project.Root]
	h.mu.Unlock()
	if !open {
		return nil
	}
	tree, err := h.idleTree(project, landing.Card)
	if err != nil {
		return err
	}
	removed, err := h.Worktrees.CleanUp(context.Background(), project, tree)
	if c := h.liveOn(project, landing.Card); c != nil && removed {
		c.stop(stoppedBy{landing.By})
	}
	return err
}
