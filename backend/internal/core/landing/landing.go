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
	"log/slog"
	"sync"
	"sync/atomic"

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
	queues  sync.Map // project root → *queue
	resumed atomic.Bool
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
	if l.resumed.Load() {
		q.wake()
		q.followPullRequests()
	}
	return q, nil
}

// Resume takes up the landings that the app's last end cut off. Call it once the agents are resumed.
func (l *Landings) Resume() {
	l.resumed.Store(true)
	l.eachQueue(func(q *queue) {
		q.wake()
		q.followPullRequests()
	})
}

// Close stops all work on landings. Call it before the gate closes, so that a check which that ends is not taken for a failure.
func (l *Landings) Close() { l.eachQueue((*queue).stop) }

// TurnEnded lets a card that waits for its agent go on.
func (l *Landings) TurnEnded(turn feed.TurnEnded) {
	if q, err := l.queueOf(turn.Project); err == nil {
		q.wake()
	}
}

// CardDeleted takes the card out of its queue.
func (l *Landings) CardDeleted(deleted feed.CardDeleted) {
	if err := l.Cancel(deleted.Project, deleted.Card); err != nil {
		slog.Warn("cancel the landing of a deleted card", "card", deleted.Card, "error", err)
	}
}

func (l *Landings) eachQueue(do func(*queue)) {
	for _, q := range l.queues.Range {
		do(q.(*queue))
	}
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
	r, _, err := q.add(ctx, by, in, false)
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

// WorkOf tells the board how the work in a card's worktree stands.
func (l *Landings) WorkOf(ctx context.Context, project *workspace.Project, card string) (kanban.Work, error) {
	tree, err := l.Worktrees.Index.Need(project, card)
	if err != nil {
		return kanban.Work{}, err
	}
	if l.Worktrees.Recheck(ctx, project, tree).Merged {
		work := kanban.Work{Landed: true}
		if landing, _ := l.Of(project, card); landing.State == api.LandingLanded {
			work.Landing = &landing
		}
		return work, nil
	}
	if tree.LandedAt != "" || l.Worktrees.Check(project, tree.Dir) != nil {
		return kanban.Work{}, nil
	}
	// A worktree whose base is gone has not landed either, and the owner must still be able to override that.
	hasWork, err := l.Worktrees.Git(project).HasWork(ctx, tree)
	return kanban.Work{Untouched: err == nil && !hasWork}, ctx.Err()
}
