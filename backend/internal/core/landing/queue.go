package landing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitland"
	"runboard/backend/store"
)

// record is a landing with all that is needed to take it up after a crash.
type record struct {
	api.Landing
	// Shown is the snapshot of the files that the owner looked at. If it is set, no others land.
	Shown string `json:"shown,omitzero"`
	// Plan is set from just before the branch moves, or is pushed, until all that follows from that is done.
	Plan *gitland.Plan `json:"plan,omitzero"`
	// Pushed is the commit that a pull request was last given.
	Pushed string `json:"pushed,omitzero"`
	// BringIn merges the base into the worktree of a card that goes back to its agent. Told is set once the agent has the message.
	BringIn *gitland.Settlement `json:"bring_in,omitzero"`
	Told    bool                `json:"told,omitzero"`
	// Unresolved is the last such merge that had conflicts.
	Unresolved unresolved `json:"unresolved,omitzero"`
}

type unresolved struct {
	Commit    string   `json:"commit"`
	Tree      string   `json:"tree"`
	Conflicts []string `json:"conflicts"`
}

// open reports whether there are steps left to take.
func (r record) open() bool { return r.State.UnderWay() || r.Plan != nil }

// queue holds the landings of one project.
type queue struct {
	workspace.NoFiles
	*Landings
	project *workspace.Project

	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	// changing is held from reading a record to having stored its next state.
	changing sync.Mutex
	// mu guards the fields below. It is held only briefly, so that a slow disk stalls no reader.
	mu      sync.Mutex
	records map[string]record
	// changed closes when any record changes.
	changed chan struct{}
	// lanes wake the workers, of which each branch has one. Pull requests are followed in a lane of their own.
	lanes map[string]chan struct{}
	// attempts stop the attempts that are in progress, by the ids of their landings.
	attempts map[string]context.CancelFunc
}

func openQueue(l *Landings, project *workspace.Project) (*queue, error) {
	q := &queue{
		Landings: l, project: project, records: map[string]record{}, changed: make(chan struct{}),
		lanes: map[string]chan struct{}{}, attempts: map[string]context.CancelFunc{},
	}
	stored, err := l.DB.Landings(project.Root)
	if err != nil {
		return nil, err
	}
	for _, text := range stored {
		var r record
		if err := api.Unmarshal([]byte(text), &r); err != nil {
			return nil, err
		}
		q.records[strings.ToLower(r.Card)] = r
	}
	q.life, q.end = context.WithCancel(context.Background())
	return q, nil
}

// Close lets a branch that is moving arrive, and leaves all else for the next start.
func (q *queue) Close() {
	q.stop()
	q.queues.CompareAndDelete(q.project.Root, q)
}

func (q *queue) stop() {
	q.mu.Lock()
	q.end()
	q.mu.Unlock()
	q.working.Wait()
}

func (q *queue) get(card string) (record, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r, found := q.records[strings.ToLower(card)]
	return r, found
}

// all gives the records in the order in which they were queued.
func (q *queue) all() []record {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.SortedFunc(maps.Values(q.records), func(a, b record) int { return a.QueuedAt.Compare(b.QueuedAt) })
}

// errSuperseded means that the owner cancelled a landing, or queued its card anew, while a step of it was taken.
var errSuperseded = errors.New("the landing was taken back")

// update stores the next state of a landing, unless it has left the state that r shows. edit must replace what it changes behind a pointer.
func (q *queue) update(r *record, edit func(*record)) error {
	next, err := q.replace(r.Card, nil, func(now record) (record, error) {
		if now.ID != r.ID || now.State != r.State {
			return now, errSuperseded
		}
		edit(&now)
		return now, nil
	})
	if err == nil {
		*r = next
	}
	return err
}

// replace puts the record that next gives on the disk, with a decision for the history if there is one, and then tells everyone.
func (q *queue) replace(card string, decision *api.HistoryEntry, next func(record) (record, error)) (record, error) {
	q.changing.Lock()
	r, _ := q.get(card)
	r, err := next(r)
	if err == nil {
		err = q.DB.Decide(func(tx *store.Tx) error {
			if decision == nil {
				return tx.PutLanding(r.Project, r.Card, r)
			}
			return errors.Join(tx.AddHistory(*decision), tx.PutLanding(r.Project, r.Card, r))
		})
	}
	if err != nil {
		q.changing.Unlock()
		return r, err
	}
	q.mu.Lock()
	q.records[strings.ToLower(card)] = r
	close(q.changed)
	q.changed = make(chan struct{})
	q.mu.Unlock()
	q.changing.Unlock()

	q.Bus.Changed(r.Project, api.TopicLandings)
	q.announce(&q.Feeds.LandingChanged, r)
	return r, nil
}

func (q *queue) announce(to *feed.Feed[feed.Landing], r record) {
	to.Publish(feed.Landing{Project: q.project, Landing: r.Landing, KeepWorktree: r.Direct})
}

// await gives a card's landing once no step of it is left.
func (q *queue) await(ctx context.Context, card string) (record, error) {
	for {
		q.mu.Lock()
		r, changed := q.records[strings.ToLower(card)], q.changed
		q.mu.Unlock()
		if !r.open() {
			return r, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return r, ctx.Err()
		case <-q.life.Done():
			return r, api.Errorf(api.CodeUnavailable, "Runboard is closing. %s keeps its place, and goes on at the next start.", r.Card)
		}
	}
}
