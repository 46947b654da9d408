// Package landing brings the work of cards onto their branches, so that a branch is never red.
//
// Each branch has one queue, which is kept in the database. The card at its head is merged in a
// working tree apart from the owner's, the required checks run there through the gate, and only
// then does the branch move. A failure or a conflict goes back to the card's agent, twice at most,
// and then to the inbox. Meanwhile the other cards go on.
//
// Every step that changes something outside the database is recorded before it begins, and can be
// taken again. So a crash at any instant loses no landing, and makes none twice.
package landing

import (
	"context"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what landings work with.
type Parts struct {
	Gate      *gate.Gate
	Proof     *proof.Proof
	Boards    *kanban.Kanban
	Worktrees *worktrees.Worktrees
	Agents    *handoff.Handoff

	DB       *store.Store
	Bus      *events.Bus
	Feeds    *feed.Feeds
	Projects *workspace.Workspace
	Logs     *runlog.Logs
	Masker   *secrets.Masker
}

// Landings is safe for concurrent use.
type Landings struct {
	Parts
	queues sync.Map // project root → *queue
}

// New makes the landings of all projects. The workspace must call Open for each.
func New(parts Parts) *Landings { return &Landings{Parts: parts} }

// Open reads a project's landings.
func (l *Landings) Open(project *workspace.Project) (workspace.Section, error) {
	q, err := openQueue(l, project)
	if err != nil {
		return nil, err
	}
	l.queues.Store(project.Root, q)
	return q, nil
}

func (l *Landings) queueOf(project *workspace.Project) (*queue, error) {
	if q, open := l.queues.Load(project.Root); open {
		return q.(*queue), nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Open it first.", project.Root)
}

// Of gives a card's latest landing, if it has had one. It reads only memory.
func (l *Landings) Of(project *workspace.Project, card string) (landing api.Landing, found bool) {
	q, err := l.queueOf(project)
	if err != nil {
		return landing, false
	}
	r, found := q.get(card)
	return r.Landing, found
}

// Add queues a card's work, and returns once that is on the disk. It is safe to repeat: a card
// that is under way keeps its place, and one that has landed and has no new work stays landed.
func (l *Landings) Add(ctx context.Context, by api.Actor, project *workspace.Project, in api.LandInput) (api.Landing, error) {
	q, err := l.queueOf(project)
	if err != nil {
		return api.Landing{}, err
	}
	r, err := q.add(ctx, by, in)
	return r.Landing, err
}

// Cancel takes a card out of the queue or the inbox. It does nothing for a card that is in neither.
func (l *Landings) Cancel(project *workspace.Project, card string) error {
	q, err := l.queueOf(project)
	if err != nil {
		return err
	}
	return q.cancel(card)
}

// RequiredChecks names the actions that must pass before a card lands: all that any column
// requires, or else "test" if the project has such an action.
func (l *Landings) RequiredChecks(project *workspace.Project) ([]string, error) {
	board, err := l.Boards.Of(project)
	if err != nil {
		return nil, err
	}
	required := board.Required()
	if _, exists := project.Policy().Action("test"); exists && len(required) == 0 {
		return []string{"test"}, nil
	}
	return required, nil
}
