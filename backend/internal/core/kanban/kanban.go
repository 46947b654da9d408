// Package kanban is the board of each open project.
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
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what the boards work with.
type Parts struct {
	DB       *store.Store
	Bus      *events.Bus
	Feeds    *feed.Feeds
	Projects *workspace.Workspace
	Masker   *secrets.Masker
	Proof    *proof.Proof
	// RootFor gives a card's own working tree, or else the project's root.
	RootFor func(project *workspace.Project, card string) string
	// WorktreeOf gives a card's worktree, which has no Dir if the card has none. If it is nil, no card has one.
	WorktreeOf func(project *workspace.Project, card string) api.Worktree
	// WorkOf says how the work in a card's worktree stands, and may run git. A later part sets it, before any project opens.
	WorkOf func(ctx context.Context, project *workspace.Project, card string) (Work, error)
}

// Kanban is safe for concurrent use.
type Kanban struct {
	Parts
	boards sync.Map // project root → *Board
}

// New makes the boards. The workspace must call Open for each project, and RunChanged must hear of every run.
func New(parts Parts) *Kanban { return &Kanban{Parts: parts} }

// Open reads a project's board, and follows its files for as long as the project is open.
func (k *Kanban) Open(project *workspace.Project) (workspace.Section, error) {
	b, err := openBoard(k, project)
	if err != nil {
		return nil, err
	}
	k.boards.Store(project.Root, b)
	return section{b}, nil
}

// RunChanged tells the screens of a run that shows in a card's timeline. Other cards may have joined an action's run.
func (k *Kanban) RunChanged(run store.Run) {
	if run.Card != "" || run.Action != "" && !run.Status.Open() {
		k.Bus.Changed(run.Project, api.TopicBoard)
	}
}

// CardValues gives what an action's placeholders take from a card.
func (k *Kanban) CardValues(project *workspace.Project, card string) (*actions.CardValues, error) {
	b, err := k.Of(project)
	if err != nil {
		return nil, err
	}
	values, err := b.values(card)
	return &values, err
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
	project, err := k.Projects.Get(root)
	if err != nil {
		return nil, err
	}
	return k.Of(project)
}

// Card finds a card in an open project, with its board.
func (k *Kanban) Card(project *workspace.Project, name string) (*Board, api.Card, error) {
	b, err := k.Of(project)
	if err != nil {
		return nil, api.Card{}, err
	}
	detail, err := b.Card(name)
	return b, detail.Card, err
}
