package handoff

import (
	"fmt"
	"os"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
)

// cardDeleted ends the card's agent, which no panel could show or stop any more.
func (h *Handoff) cardDeleted(by string, project *workspace.Project, card string) {
	defer h.lock(project, card)()
	if c := h.liveOn(project, card); c != nil {
		c.stop(stoppedBy(by))
	}
	h.reportStrayWorktrees(project)
}

// reportStrayWorktrees names those whose cards are gone. They stay, since they may hold the only copy of some work.
func (h *Handoff) reportStrayWorktrees(project *workspace.Project) {
	trees, _ := h.Gate.DB.Worktrees(project.Root)
	for _, tree := range trees {
		if _, err := os.Stat(tree.Dir); err != nil {
			continue
		}
		if _, _, err := h.card(project, tree.Card); api.IsCode(err, api.CodeNotFound) {
			h.Gate.Workspace.Notify(api.Notice{Message: fmt.Sprintf(
				"Card %s is gone, but its worktree remains in %s, on the branch %s. Bring the card back to merge it, or delete it with `git worktree remove`.",
				tree.Card, tree.Dir, tree.Branch)})
		}
	}
}
