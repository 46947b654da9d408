package gate

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// ticket follows one run id from the request, if there is one, to the end of
// its run. Gate.mu guards it; request is replaced only under both of the gate's locks.
type ticket struct {
	id   string
	call Call
	// redeeming lets one of many waiters run the guards and spend the grant.
	redeeming sync.Mutex

	request *store.Request // nil once there is a run
	run     store.Run
	log     *runlog.Writer
	// result is set at the end.
	result  *Result
	changed chan struct{}

	// cards and longestTimeout are what a request's callers asked for. The admission lock guards them.
	cards          []string
	longestTimeout time.Duration

	// line is the command that runs, unmasked, and ownerNote came with a denial.
	line, ownerNote string

	waiters int
	// stopping is set once the run was told to end.
	stopping bool
	// detached is set once a caller was told "running": it will come back, so the run is shared.
	detached    bool
	addressSeen bool
	shareKey    string
	hasSlot     bool
	slot        chan struct{}
	cancel      context.CancelCauseFunc
}

func newTicket(id string, call Call) *ticket {
	return &ticket{id: id, call: call, changed: make(chan struct{})}
}

// alsoFor makes the request's one run serve a further caller too.
func (t *ticket) alsoFor(call Call, plan *Plan) {
	t.longestTimeout = max(t.longestTimeout, plan.Timeout)
	for _, card := range []string{t.call.Card, call.Card} {
		if card != "" && !slices.Contains(t.cards, card) {
			t.cards = append(t.cards, card)
		}
	}
}

// newRunID sorts by time, which keeps inserts at the end of the database's indexes.
func newRunID() string {
	return strconv.FormatInt(time.Now().UnixMilli(), 36) + strings.ToLower(rand.Text()[:6])
}

func newRequestID() string { return strings.ToLower(rand.Text()[:8]) }

func (t *ticket) wake() {
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *ticket) requestIs(state store.RequestState) bool {
	return t.result == nil && t.request != nil && t.request.State == state
}

// view is the run as it stands this moment.
func (t *ticket) view() api.Run {
	if t.request != nil {
		return requestAsRun(*t.request)
	}
	run := t.run.Run
	if run.Status == api.StatusRunning && t.log != nil {
		run.DurationMS, run.OutputBytes, run.Live = time.Since(*run.StartedAt).Milliseconds(), t.log.Size(), t.log.Live()
	}
	return run
}

func requestAsRun(request store.Request) api.Run {
	shown := request.Shown
	run := api.Run{
		RunID: shown.RunID, Project: shown.Project, Cwd: shown.Cwd, Kind: shown.Kind, Command: subjectOf(shown), Action: shown.Action,
		Inputs: shown.Inputs, Card: shown.Card, Client: shown.Client, Reason: shown.Reason, CreatedAt: shown.CreatedAt,
		Status: request.Status, Error: request.Message,
	}
	if run.Status == "" {
		run.Status = api.StatusPending
	}
	return run
}

func subjectOf(shown api.Request) string {
	if shown.Command != "" {
		return shown.Command
	}
	return shown.Tool
}
