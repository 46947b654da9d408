// Package kanban is the board of each open project, and the proof behind it.
// It is the released front of kanban and proof under backend/internal/core.
package kanban

import (
	"sync"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/released"
	"runboard/backend/rpc"
)

type front = released.Front[*kanban.Kanban]

// Kanban is safe for concurrent use.
type Kanban struct {
	// Deleted, if set, hears of a card that the owner deleted. Set it before any project opens.
	Deleted func(by string, project *workspace.Project, card string)

	front
	gate   *gate.Gate
	boards sync.Map // project root → *Board
}

// New gives every project a board, and the gate its cards and fingerprints.
// Call it before the workspace opens any project.
func New(g *gate.Gate) *Kanban {
	c := released.Behind(g)
	c.Proof = proof.New(proof.Parts{DB: g.DB, Bus: g.Bus, Projects: g.Workspace, Logs: g.Logs, Masker: g.Masker})
	c.Boards = kanban.New(kanban.Parts{DB: g.DB, Bus: g.Bus, Feeds: c.Feeds, Projects: g.Workspace, Masker: g.Masker, Proof: c.Proof, RootFor: g.RootFor})
	k := released.Place(&Kanban{gate: g}, c.Boards)

	g.Workspace.Extend(c.Proof.Open)
	g.Workspace.Extend(c.Boards.Open)
	g.Hooks.Fingerprint = c.Proof.Fingerprint
	g.Hooks.RunChanged = append(g.Hooks.RunChanged, c.Proof.RunChanged, c.Boards.RunChanged)
	g.Hooks.Card = func(project *workspace.Project, card string) (actions.CardValues, error) {
		values, err := c.Boards.CardValues(project, card)
		if err != nil {
			return actions.CardValues{}, err
		}
		return *values, nil
	}
	c.Feeds.CardDeleted.Subscribe(func(deleted feed.CardDeleted) {
		if k.Deleted != nil {
			k.Deleted(deleted.By.String(), deleted.Project, deleted.Card)
		}
	})
	return k
}

// Of gives an open project's board.
func (k *Kanban) Of(project *workspace.Project) (*Board, error) {
	inner, err := released.Behind(k).Of(project)
	if err != nil {
		return nil, err
	}
	// An open board keeps one front, so that it can be told by its address.
	known, _ := k.boards.LoadOrStore(project.Root, &Board{inner})
	if known.(*Board).inner != inner {
		k.boards.CompareAndDelete(project.Root, known)
		return k.Of(project)
	}
	return known.(*Board), nil
}

// Board gives the board of the open project at root.
func (k *Kanban) Board(root string) (*Board, error) {
	project, err := k.gate.Workspace.Get(root)
	if err != nil {
		return nil, err
	}
	return k.Of(project)
}

// Questions are those that wait for the owner in all open projects, oldest first.
func (k *Kanban) Questions() (open []api.OpenQuestion) { return released.Behind(k).Questions() }

// Register adds the operations on boards and checks.
func (k *Kanban) Register(r *rpc.Router) { released.Behind(k).Register(r, k.gate) }
