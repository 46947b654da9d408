package worktrees

import "runboard/backend/internal/core/workspace"

// CardAt gives the card whose worktree has this root, or "".
func (x *Index) CardAt(project *workspace.Project, root string) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	for id, tree := range x.trees {
		if id.project == project.Root && tree.Dir == root {
			return tree.Card
		}
	}
	return ""
}
