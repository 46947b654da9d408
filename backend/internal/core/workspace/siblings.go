package workspace

import (
	"runboard/backend/gitdir"
)

// holding gives the open project whose root is root, or which shares a bare repository with it.
// Which of such a repository's worktrees stands for it can change as they come and go, but an open project stays where it is.
func (w *Workspace) holding(root string) *Project {
	if project := w.find(root); project != nil {
		return project
	}
	repository, bare := gitdir.BareRepository(root)
	if !bare {
		return nil
	}
	for _, project := range w.Projects() {
		if other, _ := gitdir.BareRepository(project.Root); other == repository {
			return project
		}
	}
	return nil
}

// OpenedFrom is the folder by which the owner last opened the project. It may lie in one of its linked worktrees.
func (p *Project) OpenedFrom() string {
	if dir := p.openedFrom.Load(); dir != nil {
		return *dir
	}
	return p.Root
}
