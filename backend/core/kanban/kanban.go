// Package kanban is the board of each open project, and the proof behind it.
//
// A card enters a column only if that column's conditions hold at that moment,
// whoever asks; only the owner can override them, and that is recorded. What a
// file says of proof is shown as reported and grants nothing. A refused change
// changes nothing.
package kanban

import (
	"context"
	"sync"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
)

// Kanban is safe for concurrent use.
type Kanban struct {
	// Deleted, if set, hears of a card that the owner deleted. Set it before any project opens.
	Deleted func(by string, project *workspace.Project, card string)
	// Answered, if set, hears of a question that the owner answered in the app. Set it before any project opens.
	Answered func(project *workspace.Project, card, question string)

	gate   *gate.Gate
	boards sync.Map // project root → *Board
}

// New gives every project a board, and the gate its cards and fingerprints.
// Call it before the workspace opens any project.
func New(g *gate.Gate) *Kanban {
	k := &Kanban{gate: g}
	g.Workspace.Extend(func(project *workspace.Project) (workspace.Section, error) {
		b, err := openBoard(k, project)
		if err != nil {
			return nil, err
		}
		k.boards.Store(project.Root, b)
		return section{b}, nil
	})
	g.Hooks.Card = func(project *workspace.Project, key string) (actions.CardValues, error) {
		b, err := k.Of(project)
		if err != nil {
			return actions.CardValues{}, err
		}
		return b.values(key)
	}
	g.Hooks.Fingerprint = func(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error) {
		b, err := k.Of(project)
		if err != nil {
			return "", err
		}
		return b.trees.fingerprint(ctx, root, action)
	}
	g.Hooks.Observe = func(_ context.Context, project *workspace.Project, run store.Run, action api.Action) func(context.Context) {
		b, err := k.Of(project)
		if err != nil {
			return func(context.Context) {} // The run's end gets no fingerprint either, so it proves nothing.
		}
		return b.trees.observe(run, action)
	}
	g.Hooks.RunChanged = append(g.Hooks.RunChanged, func(run store.Run) {
		if b, ok := k.boards.Load(run.Project); ok {
			b.(*Board).runChanged(run)
		}
	})
	return k
}

// Of gives an open project's board.
func (k *Kanban) Of(project *workspace.Project) (*Board, error) {
	if b, ok := k.boards.Load(project.Root); ok {
		return b.(*Board), nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Open it first.", project.Root)
}

// Board gives the board of the open project at root.
func (k *Kanban) Board(root string) (*Board, error) {
	project, err := k.gate.Workspace.Get(root)
	if err != nil {
		return nil, err
	}
	return k.Of(project)
}
