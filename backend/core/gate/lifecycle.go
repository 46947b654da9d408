package gate

import (
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
)

var (
	errQuit     = errors.New("Runboard quit before this run ended.")
	errStopping = api.Errorf(api.CodeUnavailable, "Runboard is shutting down. Try again once it is back.")
)

// Start closes the record of runs that a crash cut short, and takes up the requests that were open.
func (g *Gate) Start() error {
	if err := g.markInterrupted(); err != nil {
		return err
	}
	open, err := g.DB.OpenRequests()
	if err != nil {
		return err
	}
	for _, request := range open {
		var call Call
		if err := api.Unmarshal([]byte(request.Call), &call); err != nil {
			return err
		}
		t := newTicket(request.Shown.RunID, call)
		t.request = &request
		g.tickets[t.id], g.requests[request.Key] = t, t
	}
	g.expire()
	g.working.Go(func() {
		ticker := time.NewTicker(time.Minute)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				g.expire()
			case <-g.closing:
				return
			}
		}
	})
	return nil
}

func (g *Gate) markInterrupted() error {
	runs, err := g.DB.UnfinishedRuns()
	if err != nil || len(runs) == 0 {
		return err
	}
	for i, run := range runs {
		runs[i].Status, runs[i].OutputBytes = api.StatusInterrupted, g.Logs.StoredSize(run.RunID)
		runs[i].Error = "Runboard went down before this run ended. Run it again if it is still needed."
	}
	return g.DB.Write(func(tx *store.Tx) error {
		for _, run := range runs {
			if err := tx.UpdateRun(run); err != nil {
				return err
			}
		}
		return nil
	})
}

// expire closes requests left for a day, and answers that nobody fetched within an hour.
func (g *Gate) expire() {
	g.admission.Lock()
	defer g.admission.Unlock()
	g.mu.Lock()
	open := slices.Collect(maps.Values(g.requests))
	g.mu.Unlock()
	for _, t := range open {
		g.expireOne(t)
	}
}

// expireOne needs the admission lock.
func (g *Gate) expireOne(t *ticket) {
	var err error
	switch request, now := t.request, time.Now(); {
	case request.State == store.RequestParked && now.Sub(request.Shown.CreatedAt) > requestLifetime:
		err = g.closeRequest(t, api.StatusDenied, "Nobody answered this request within 24 hours. Call again if it is still needed.",
			&api.HistoryEntry{Ruling: api.RulingExpired, By: "Runboard", Note: "Not answered within 24 hours."})
	case request.State == store.RequestGranted && now.Sub(request.AnsweredAt) > answerLifetime:
		err = g.closeRequest(t, api.StatusDenied, "The owner's approval was not used within an hour. Call again to ask anew.", nil)
	case request.State == store.RequestDenied && now.Sub(request.AnsweredAt) > answerLifetime:
		err = g.closeRequest(t, request.Status, request.Message, nil)
	}
	if err != nil {
		slog.Error("expire a request", "run", t.id, "error", err)
	}
}

// Close stops every run and returns once their ends are recorded. Requests stay parked.
func (g *Gate) Close() {
	g.admission.Lock()
	g.mu.Lock()
	g.closed = true
	close(g.closing)
	for _, t := range g.tickets {
		if t.cancel != nil {
			t.cancel(errQuit)
		}
	}
	g.mu.Unlock()
	g.admission.Unlock()
	g.working.Wait()
}

func (g *Gate) refuseWhileRunning(project *workspace.Project) error {
	for _, run := range g.OpenRuns() {
		if run.Project == project.Root {
			return api.Errorf(api.CodeConflict, "“%s” is still running in this project. Stop it first.", run.Command)
		}
	}
	return nil
}
