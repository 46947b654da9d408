package proof

import (
	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
)

// PassOf gives the proof that a run with an action's default inputs is of the files that it began on,
// or nil if it is none. Unlike a Checker it scans no tree, and so says nothing of the files as they are now.
func (p *Proof) PassOf(project *workspace.Project, runID string) (*api.Proof, error) {
	run, found, err := p.parts.DB.Run(runID)
	if !found {
		return nil, err
	}
	written, err := p.parts.DB.Disturbance(runID)
	entry, exists := project.Policy().Action(run.Action)
	counts := exists && entry.Accepted && run.Definition == workspace.DefinitionHash(entry.Action)
	if err != nil || !counts || !run.Passed() || run.Tree == "" || run.TreeAfter != run.Tree || written != nil {
		return nil, err
	}
	return &api.Proof{Action: run.Action, RunID: run.RunID, Tree: run.Tree}, nil
}
