package inbox

import (
	"cmp"

	"runboard/backend/api"
	"runboard/backend/store"
)

// Stage is how far a request has come.
//
//	Parked ─▶ Granted ─▶ Spent
//	   └────▶ Denied ──▶ Closed
//
// A request can be closed from any open stage, and a parked one can be spent once something else allows it.
type Stage int

// The stages.
const (
	Parked Stage = iota
	// Granted and Denied requests hold their answer until an asker fetches it.
	Granted
	Denied
	Spent
	Closed
)

// Request is a question in the inbox. It stays readable after it has left.
type Request struct {
	// ID is what the owner answers to, and RunID what a caller waits on.
	ID, RunID string
	// Subject is that of the question that made the request.
	Subject any

	inbox      *Inbox
	stored     store.Request
	answeredBy api.Actor
	always     bool
	denied     bool
	note       string
	spent      bool
	waiters    int
	changed    chan struct{}
}

// State is a request at one moment.
type State struct {
	Stage Stage
	Key   string
	Shown api.Request
	// AnsweredBy is set once the owner has answered.
	AnsweredBy api.Actor
	// Status and Message are what askers hear of a denied or closed request.
	Status  api.RunStatus
	Message string
	// Waiters counts the askers that wait on it.
	Waiters int
	// Changed closes when the stage changes.
	Changed <-chan struct{}
}

// State reads the request as it stands.
func (r *Request) State() State {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	return State{
		Stage: r.stage(), Key: r.stored.Key, Shown: r.stored.Shown, AnsweredBy: r.answeredBy,
		Status: r.stored.Status, Message: r.stored.Message, Waiters: r.waiters, Changed: r.changed,
	}
}

// Join counts an asker as waiting until it calls leave, which tells how many others still do.
// The owner is shown whether anyone waits.
func (r *Request) Join() (leave func() (others int)) {
	r.addWaiters(1)
	return func() int { return r.addWaiters(-1) }
}

func (r *Request) addWaiters(delta int) int {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	before := r.waiters
	r.waiters += delta
	if r.stage() == Parked && (before == 0 || r.waiters == 0) {
		r.inbox.bus.Changed("", api.TopicRequests)
	}
	return r.waiters
}

// stage needs the inbox's mu.
func (r *Request) stage() Stage {
	if r.spent {
		return Spent
	}
	return map[store.RequestState]Stage{
		store.RequestParked: Parked, store.RequestGranted: Granted, store.RequestDenied: Denied, store.RequestClosed: Closed,
	}[r.stored.State]
}

// update changes a request in memory, after its change is on the disk, and tells everyone. It needs the changing lock.
func (r *Request) update(change func()) {
	in := r.inbox
	in.mu.Lock()
	change()
	if stage := r.stage(); stage == Spent || stage == Closed {
		delete(in.byKey, r.stored.Key)
		delete(in.byRun, r.RunID)
	}
	close(r.changed)
	r.changed = make(chan struct{})
	in.mu.Unlock()
	in.bus.Changed("", api.TopicRequests, api.TopicStatus)
}

// AsRun shows a request that has no run as the run that it would be.
func AsRun(shown api.Request, status api.RunStatus, message string) api.Run {
	return api.Run{
		RunID: shown.RunID, Project: shown.Project, Cwd: shown.Cwd, Kind: shown.Kind, Command: titleOf(shown), Action: shown.Action,
		Inputs: shown.Inputs, Card: shown.Card, Client: shown.Client, Reason: shown.Reason, CreatedAt: shown.CreatedAt,
		Status: cmp.Or(status, api.StatusPending), Error: message, Sandbox: shown.Verdict.Sandbox,
	}
}

func titleOf(shown api.Request) string { return cmp.Or(shown.Command, shown.Tool) }
