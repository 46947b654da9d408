package kanban

import (
	"runboard/backend/api"
	"runboard/backend/core/workspace"
)

// BoardOf gives an open project's board, to a feature that holds only the project.
func BoardOf(project *workspace.Project) (*Board, error) {
	if found, ok := workspace.SectionOf[section](project); ok {
		return found.Board, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Open it first.", project.Root)
}
