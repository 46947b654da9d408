package inbox

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
)

const (
	questionLifetime = 24 * time.Hour
	answerLifetime   = time.Hour
)

func (in *Inbox) keepExpiring() {
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			in.expireAll()
		case <-in.closing:
			return
		}
	}
}

func (in *Inbox) expireAll() {
	in.changing.Lock()
	defer in.changing.Unlock()
	in.mu.Lock()
	open := slices.Collect(maps.Values(in.byRun))
	in.mu.Unlock()
	for _, request := range open {
		in.expire(request)
	}
}

// expire closes a request whose time is up, and reports whether it did. It needs the changing lock.
func (in *Inbox) expire(request *Request) bool {
	state := request.State()
	answerIsOld := time.Since(request.stored.AnsweredAt) > answerLifetime
	var err error
	switch {
	case state.Stage == Parked && time.Since(state.Shown.CreatedAt) > questionLifetime:
		err = in.closeHeld(request, api.StatusDenied, "Nobody answered this request within 24 hours. Call again if it is still needed.",
			&Event{Ruling: api.RulingExpired, By: actor.App, Note: "Not answered within 24 hours."})
	case state.Stage == Granted && answerIsOld:
		err = in.closeHeld(request, api.StatusDenied, "The owner's approval was not used within an hour. Call again to ask anew.", nil)
	case state.Stage == Denied && answerIsOld:
		err = in.closeHeld(request, state.Status, state.Message, nil)
	default:
		return false
	}
	if err != nil {
		slog.Error("expire a request", "run", request.RunID, "error", err)
	}
	return err == nil
}
