package landing

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

type record struct {
	api.Landing
}

// queue holds the landings of one project.
type queue struct {
	workspace.NoFiles
	*Landings
	project *workspace.Project

	mu      sync.Mutex
	records map[string]record
}

func openQueue(l *Landings, project *workspace.Project) (*queue, error) {
	q := &queue{Landings: l, project: project, records: map[string]record{}}
	stored, err := l.DB.Landings(project.Root)
	for _, text := range stored {
		var r record
		if err := api.Unmarshal([]byte(text), &r); err != nil {
			return nil, err
		}
		q.records[strings.ToLower(r.Card)] = r
	}
	return q, err
}

func (q *queue) Close() { q.queues.CompareAndDelete(q.project.Root, q) }

func (q *queue) get(card string) (record, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r, found := q.records[strings.ToLower(card)]
	return r, found
}

func (q *queue) put(r record) error {
	if err := q.DB.Decide(func(tx *store.Tx) error { return tx.PutLanding(r.Project, r.Card, r) }); err != nil {
		return err
	}
	q.mu.Lock()
	q.records[strings.ToLower(r.Card)] = r
	q.mu.Unlock()
	q.Bus.Changed(r.Project, api.TopicLandings)
	q.Feeds.LandingChanged.Publish(feed.Landing{Project: q.project, Landing: r.Landing})
	return nil
}

func (q *queue) add(_ context.Context, by api.Actor, in api.LandInput) (record, error) {
	_, card, err := q.Boards.Card(q.project, in.Card)
	if err != nil {
		return record{}, err
	}
	if r, _ := q.get(card.Key); r.State.UnderWay() {
		return r, nil
	}
	tree, err := q.Worktrees.Index.Need(q.project, card.Key)
	if err != nil {
		return record{}, err
	}
	r := record{api.Landing{
		ID: strings.ToLower(rand.Text()[:12]), Project: q.project.Root, Card: card.Key, Title: card.Title, Branch: tree.Base,
		State: api.LandingQueued, Message: in.Message, Squash: in.Squash, By: by, QueuedAt: time.Now().UTC(),
	}}
	return r, q.put(r)
}

func (q *queue) cancel(card string) error {
	r, _ := q.get(card)
	if !r.State.UnderWay() {
		return nil
	}
	r.State = api.LandingCancelled
	return q.put(r)
}
