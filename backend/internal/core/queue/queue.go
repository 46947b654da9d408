// Package queue takes the cards that the owner has queued from their start to their landing,
// and keeps the board and the stages of cards in step with the work of every agent.
//
// Only the owner's operations put a card in the queue. Each card's progress is a job in the
// database. A step is saved before it is taken, and taking it again does no harm, so the queue
// needs no separate recovery: after a crash it looks at the jobs, as it does after any change.
package queue

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what the queues work with.
type Parts struct {
	Gate      *gate.Gate
	Proof     *proof.Proof
	Boards    *kanban.Kanban
	Worktrees *worktrees.Worktrees
	Agents    *handoff.Handoff
	Landings  *landing.Landings

	DB       *store.Store
	Bus      *events.Bus
	Projects *workspace.Workspace
	Masker   *secrets.Masker
}

// Queues holds the queue of each open project. It is safe for concurrent use.
type Queues struct {
	Parts
	queues sync.Map // project root → *queue
	// resumed closes once cards may start.
	resumed chan struct{}
	life    context.Context
	halt    context.CancelFunc
}

// New makes the queues, which hear of agents and cards through feeds. The workspace must call Open for each project.
func New(parts Parts, feeds *feed.Feeds) *Queues {
	all := &Queues{Parts: parts, resumed: make(chan struct{})}
	all.life, all.halt = context.WithCancel(context.Background())
	feeds.TurnBegan.Subscribe(func(turn feed.TurnBegan) {
		all.tell(turn.Project, func(q *queue) error { return q.turnBegan(turn.Card) })
	})
	feeds.CardDeleted.Subscribe(func(deleted feed.CardDeleted) {
		all.tell(deleted.Project, func(q *queue) error { return q.forget(deleted.Card) })
	})
	return all
}

// Resume sets the queues going. Call it once, after the conversations were resumed.
func (all *Queues) Resume() { close(all.resumed) }

// Halt freezes every job where it stands. Call it before the gate closes, so that
// a check or an agent that ends with the app is not taken for one that failed.
func (all *Queues) Halt() { all.halt() }

func (all *Queues) of(project *workspace.Project) (*queue, error) {
	if q, open := all.queues.Load(project.Root); open {
		return q.(*queue), nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Open it first.", project.Root)
}

// tell passes an event on to a project's queue, if it is open.
func (all *Queues) tell(project *workspace.Project, hear func(*queue) error) {
	q, err := all.of(project)
	if err != nil {
		return
	}
	if err := hear(q); err != nil {
		slog.Error("update a card's job", "root", project.Root, "error", err)
	}
}

const (
	defaultSlots = 3
	maxSlots     = 32
)

// queue is one project's.
type queue struct {
	workspace.NoFiles
	Parts
	all     *Queues
	project *workspace.Project
	board   *kanban.Board

	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	// wake asks for another look at the jobs.
	wake chan struct{}

	// changing makes one step of saving a job and moving its card. Never call the agents while
	// it is held: they may be waiting for a turn, which waits for this lock in turnBegan.
	changing sync.Mutex

	mu    sync.Mutex
	jobs  []job
	slots int
	// tended holds the cards whose step is being taken, and whether something has changed since it began.
	tended map[string]bool
	// failedLast is set while the last agent to end a turn had failed.
	failedLast bool
}

func slotsSetting(project *workspace.Project) string { return "queue slots of " + project.Root }

// Open reads a project's jobs, and works on them from Resume until the project closes.
func (all *Queues) Open(project *workspace.Project) (workspace.Section, error) {
	board, err := all.Boards.Of(project)
	if err != nil {
		return nil, err
	}
	q := &queue{Parts: all.Parts, all: all, project: project, board: board, wake: make(chan struct{}, 1), slots: defaultSlots, tended: map[string]bool{}}
	if err := cmp.Or(q.loadJobs(), all.DB.Setting(slotsSetting(project), &q.slots)); err != nil {
		return nil, err
	}
	q.life, q.end = context.WithCancel(all.life)
	all.queues.Store(project.Root, q)
	if all.Projects.Live {
		q.working.Go(q.listen)
		q.working.Go(q.run)
	}
	return q, nil
}

// Close returns once no step is being taken.
func (q *queue) Close() {
	q.all.queues.CompareAndDelete(q.project.Root, q)
	q.end()
	q.working.Wait()
}
