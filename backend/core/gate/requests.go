package gate

import (
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// park needs the admission lock.
func (g *Gate) park(call Call, plan *Plan) (*ticket, error) {
	if g.parkedIn(call.Project) >= maxParkedPerProject {
		return nil, api.Errorf(api.CodeLimit,
			"%d requests already wait in this project, which is the limit. Wait until the owner has answered some.", maxParkedPerProject)
	}
	stored, err := api.Marshal(call)
	if err != nil {
		return nil, err
	}
	t := newTicket(newRunID(), call)
	shown := api.Request{
		ID: newRequestID(), RunID: t.id, Project: call.Project, Cwd: call.Root, Kind: call.Kind, Client: call.Client, Card: call.Card,
		Action: call.Action, Tool: plan.Tool, Arguments: plan.Arguments, Inputs: plan.inputs, Reason: call.Reason,
		Verdict: plan.Verdict, Always: plan.Always, CreatedAt: time.Now().UTC(),
	}
	if plan.Tool == "" {
		shown.Command = plan.Command
	}
	request := store.Request{Shown: shown, Key: plan.Key, State: store.RequestParked, Call: string(stored)}
	if err := g.DB.Write(func(tx *store.Tx) error { return tx.PutRequest(g.withoutSecrets(request)) }); err != nil {
		return nil, err
	}
	g.mu.Lock()
	t.request, g.tickets[t.id], g.requests[plan.Key] = &request, t, t
	g.mu.Unlock()
	g.Bus.Publish(api.Event{Type: api.EventRequest, Project: call.Project, Request: &shown})
	g.Bus.Changed("", api.TopicRequests, api.TopicStatus)
	return t, nil
}

// withoutSecrets keeps known secrets out of the database. Such a request no
// longer matches its key after a restart, so it can be denied but never run.
func (g *Gate) withoutSecrets(request store.Request) store.Request {
	// A secret can lie across two segments, where it would not be found.
	if command := g.Masker.String(request.Shown.Command); command != request.Shown.Command {
		request.Shown.Verdict.Segments = []api.Segment{{Text: command, Marked: true}}
	}
	text, _ := api.Marshal(request.Shown)
	masked := g.Masker.String(string(text))
	if masked != string(text) {
		shown := request.Shown
		request.Shown = api.Request{}
		if api.Unmarshal([]byte(masked), &request.Shown) != nil {
			request.Shown = api.Request{ID: shown.ID, RunID: shown.RunID, Project: shown.Project, Kind: shown.Kind, CreatedAt: shown.CreatedAt}
		}
	}
	if masked != string(text) || g.Masker.String(request.Call) != request.Call {
		text, _ := api.Marshal(Call{Kind: api.CallCommand, Project: request.Shown.Project, Root: request.Shown.Cwd, Client: request.Shown.Client})
		request.Call = string(text)
	}
	return request
}

// abridgedIfClosed keeps only what a late read_run needs, since any caller can park and withdraw without end.
func abridgedIfClosed(request store.Request) store.Request {
	if shown := &request.Shown; request.State == store.RequestClosed {
		request.Call, shown.Verdict, shown.Arguments, shown.Inputs = "", api.Verdict{}, "", nil
		shown.Command, shown.Tool = clip(shown.Command), clip(shown.Tool)
	}
	return request
}

func (g *Gate) parkedIn(project string) (count int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.requests {
		if t.call.Project == project && t.requestIs(store.RequestParked) {
			count++
		}
	}
	return count
}

// Pending lists the parked requests of the open projects, oldest first.
func (g *Gate) Pending() []api.Request {
	open := g.Workspace.Roots()
	g.mu.Lock()
	defer g.mu.Unlock()
	var pending []api.Request
	for _, t := range g.requests {
		if t.requestIs(store.RequestParked) && slices.Contains(open, t.call.Project) {
			shown := t.request.Shown
			shown.Waiting = t.waiters > 0
			pending = append(pending, shown)
		}
	}
	slices.SortFunc(pending, func(a, b api.Request) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return pending
}

// saveRequest writes a request's next state with its history, then shows it. It needs the admission lock.
func (g *Gate) saveRequest(t *ticket, next store.Request, entry *api.HistoryEntry) error {
	err := g.DB.Decide(func(tx *store.Tx) error {
		if entry != nil {
			entry.Project, entry.Client, entry.RunID = t.call.Project, t.call.Client, t.id
			entry.Subject = g.Masker.String(subjectOf(next.Shown))
			if entry.Ruling == api.RulingExpired {
				entry.Subject = clip(entry.Subject)
			}
			if err := tx.AddHistory(*entry); err != nil {
				return err
			}
		}
		return tx.PutRequest(abridgedIfClosed(g.withoutSecrets(next)))
	})
	if err != nil {
		return err
	}
	g.mu.Lock()
	t.request = &next
	run := t.view()
	if next.State == store.RequestClosed {
		t.result = &Result{RunResult: api.RunResult{Status: next.Status, RunID: t.id, RequestID: next.Shown.ID, Cwd: run.Cwd, Error: next.Message}, OwnerNote: t.ownerNote}
		delete(g.tickets, t.id)
		delete(g.requests, next.Key)
	}
	t.wake()
	g.mu.Unlock()
	g.Bus.Changed("", api.TopicRequests, api.TopicStatus)
	return nil
}

// closeRequest ends a request without a run. It needs the admission lock.
func (g *Gate) closeRequest(t *ticket, status api.RunStatus, message string, entry *api.HistoryEntry) error {
	next := *t.request
	next.State, next.Status, next.Message = store.RequestClosed, status, message
	return g.saveRequest(t, next, entry)
}

// closeIf closes a request that is still in the given state.
func (g *Gate) closeIf(t *ticket, state store.RequestState, status api.RunStatus, message string, entry *api.HistoryEntry) error {
	g.admission.Lock()
	defer g.admission.Unlock()
	if t.request == nil || t.request.State != state {
		return nil
	}
	return g.closeRequest(t, status, message, entry)
}

func (g *Gate) deliverDenial(t *ticket) error {
	g.mu.Lock()
	request := *t.request
	g.mu.Unlock()
	return g.closeIf(t, store.RequestDenied, request.Status, request.Message, nil)
}
