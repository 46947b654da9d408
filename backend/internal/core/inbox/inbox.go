// Package inbox holds the questions that wait for the owner, and the answers until
// they are used. It knows nothing of what a question is about.
//
// A question becomes a Request, which equal questions share. The first answer wins,
// and is on the disk before anyone hears of it. An answer that allows is a grant,
// which is spent once. What nobody answers within a day, or uses within an hour, expires.
//
// There are two ways to ask. Ask waits for the answer, and takes the question back
// if its asker leaves. Park leaves the question for an asker that may come back
// later, even after a restart, and that then calls Spend or Close itself.
package inbox

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/record"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

const maxParkedPerProject = 200

// ErrClosed is the error of a question that is asked, or waited for, while the app quits.
var ErrClosed = api.Errorf(api.CodeUnavailable, "Runboard is shutting down. Try again once it is back.")

// Question is something to ask the owner.
type Question struct {
	// Key is equal for questions that one answer settles. Without one, the question stands alone.
	Key string
	// Shown is what the owner sees. The inbox fills in its ids and its time.
	Shown api.Request
	// Stored is the asker's own JSON, from which it takes the question up after a restart.
	Stored string
	// Subject is the asker's own state. It comes back as Request.Subject.
	Subject any
}

// Inbox is safe for concurrent use.
type Inbox struct {
	db     *store.Store
	bus    *events.Bus
	masker *secrets.Masker

	// changing is held while a request goes from one stage to the next, which includes a write to the database.
	changing sync.Mutex
	// mu guards the tables and the fields of every Request. It is held only briefly, so that a slow disk stalls no reader.
	mu    sync.Mutex
	byKey map[string]*Request
	byRun map[string]*Request

	closing chan struct{}
	close   func()
	working sync.WaitGroup
}

// New makes an empty inbox. Start takes up what an earlier one left.
func New(db *store.Store, bus *events.Bus, masker *secrets.Masker) *Inbox {
	in := &Inbox{db: db, bus: bus, masker: masker, byKey: map[string]*Request{}, byRun: map[string]*Request{}, closing: make(chan struct{})}
	in.close = sync.OnceFunc(func() { close(in.closing) })
	return in
}

// Start takes up the requests that were open when the app last ended, and begins to expire them.
// revive gives each its Subject again, or nil for one whose asker ended with the app, which is withdrawn.
func (in *Inbox) Start(revive func(store.Request) (subject any, err error)) error {
	open, err := in.db.OpenRequests()
	if err != nil {
		return err
	}
	for _, stored := range open {
		subject, err := revive(stored)
		if err != nil {
			return err
		}
		request := in.add(stored, subject)
		if subject != nil {
			continue
		}
		if err := in.Close(request, request.State().Stage, api.StatusStopped, "The agent that asked is gone.", nil); err != nil {
			return err
		}
	}
	in.expireAll()
	in.working.Go(in.keepExpiring)
	return nil
}

// Shut releases everyone who waits. Parked requests stay on the disk for the next start.
func (in *Inbox) Shut() {
	in.close()
	in.working.Wait()
}

// Closing closes when Shut is called.
func (in *Inbox) Closing() <-chan struct{} { return in.closing }

// Park gives the open request for the question's key, or makes one and shows it to the owner.
func (in *Inbox) Park(question Question) (*Request, error) {
	in.changing.Lock()
	defer in.changing.Unlock()
	if shared := in.findUnexpired(question.Key); shared != nil {
		return shared, nil
	}
	shown := question.Shown
	if in.parkedIn(shown.Project) >= maxParkedPerProject {
		return nil, api.Errorf(api.CodeLimit,
			"%d requests already wait in this project, which is the limit. Wait until the owner has answered some.", maxParkedPerProject)
	}
	shown.ID, shown.RunID, shown.CreatedAt = strings.ToLower(rand.Text()[:8]), record.NewRunID(), time.Now().UTC()
	stored := store.Request{Shown: shown, Key: question.Key, State: store.RequestParked, Call: question.Stored}
	if stored.Key == "" {
		stored.Key = shown.RunID
	}
	if err := in.db.Write(func(tx *store.Tx) error { return tx.PutRequest(in.forDisk(stored)) }); err != nil {
		return nil, err
	}
	request := in.add(stored, question.Subject)
	in.bus.Publish(api.Event{Type: api.EventRequest, Project: shown.Project, Request: &shown})
	in.bus.Changed("", api.TopicRequests, api.TopicStatus)
	return request, nil
}

func (in *Inbox) add(stored store.Request, subject any) *Request {
	request := &Request{
		ID: stored.Shown.ID, RunID: stored.Shown.RunID, Subject: subject,
		inbox: in, stored: stored, changed: make(chan struct{}),
	}
	if stored.State != store.RequestParked {
		request.answeredBy, request.denied = actor.Owner(stored.AnsweredBy), stored.State == store.RequestDenied
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.byKey[stored.Key], in.byRun[request.RunID] = request, request
	return request
}

// WithKey gives the open request for a key, or nil.
func (in *Inbox) WithKey(key string) *Request {
	in.mu.Lock()
	request := in.byKey[key]
	in.mu.Unlock()
	if request == nil {
		return nil // Most calls end here, without waiting for another's write.
	}
	in.changing.Lock()
	defer in.changing.Unlock()
	return in.findUnexpired(key)
}

// findUnexpired needs the changing lock.
func (in *Inbox) findUnexpired(key string) *Request {
	in.mu.Lock()
	request := in.byKey[key]
	in.mu.Unlock()
	if request == nil || in.expire(request) {
		return nil
	}
	return request
}

// WithRunID gives the open request whose run would have this id, or nil.
func (in *Inbox) WithRunID(runID string) *Request {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.byRun[runID]
}

// Unanswered finds a request, by its own id or that of its run, that the owner can still answer.
func (in *Inbox) Unanswered(id string) (*Request, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, request := range in.byRun {
		if request.ID != id && request.RunID != id {
			continue
		}
		if request.stage() != Parked {
			return nil, api.Errorf(api.CodeConflict, "Request %s was already answered, by %s.", id, request.answeredBy)
		}
		return request, nil
	}
	return nil, api.Errorf(api.CodeConflict, "No request %s is waiting. It may have been answered already.", id)
}

// Pending lists the unanswered requests of the given projects, oldest first.
func (in *Inbox) Pending(projects []string) []api.Request {
	in.mu.Lock()
	defer in.mu.Unlock()
	var pending []api.Request
	for _, request := range in.byRun {
		if shown := request.stored.Shown; request.stage() == Parked && slices.Contains(projects, shown.Project) {
			shown.Waiting = request.waiters > 0
			pending = append(pending, shown)
		}
	}
	slices.SortFunc(pending, func(a, b api.Request) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return pending
}

func (in *Inbox) parkedIn(project string) int { return len(in.Pending([]string{project})) }
