package inbox

import (
	"errors"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// ErrMovedOn means that a request was no longer in the stage in which its caller saw it.
var ErrMovedOn = errors.New("the request has moved on")

// Remember makes an answer of "Always" last, and says what it saved.
type Remember func(by api.Actor, answer api.AnswerInput) (saved string, err error)

var rulings = map[api.Answer]api.Ruling{api.AnswerOnce: api.RulingOnce, api.AnswerAlways: api.RulingAlways, api.AnswerDeny: api.RulingDenied}

// Validate refuses an answer that is none of the known ones.
func Validate(answer api.AnswerInput) error {
	if rulings[answer.Answer] == "" {
		return api.Errorf(api.CodeInvalid, "The answer must be once, always or deny.")
	}
	return nil
}

// RecordAnswer writes the owner's answer to the disk, with its history. Of two answers at once,
// the second gets a conflict and changes nothing. remember is called only for "Always", and
// only for the answer that wins; without it, the request can be allowed only once.
func (in *Inbox) RecordAnswer(request *Request, by api.Actor, answer api.AnswerInput, remember Remember) (saved string, err error) {
	if err := Validate(answer); err != nil {
		return "", err
	}
	in.changing.Lock()
	defer in.changing.Unlock()
	if _, err := in.Unanswered(request.ID); err != nil {
		return "", err
	}

	next := request.stored
	next.State, next.AnsweredAt, next.AnsweredBy = store.RequestGranted, time.Now(), by.String()
	var note string
	switch answer.Answer {
	case api.AnswerDeny:
		note = in.masker.String(strings.TrimSpace(answer.Note))
		next.State, next.Status, next.Message = store.RequestDenied, api.StatusDenied, "The owner denied this. Do not retry or work around it."
		if note != "" {
			next.Message = "The owner denied this, with a note: " + note
		}
	case api.AnswerAlways:
		if remember == nil {
			return "", api.Errorf(api.CodeInvalid, "This request can only be allowed once.")
		}
		saved, err = remember(by, answer)
		if err != nil {
			return "", err
		}
	}
	if err := in.write(next, &Event{Ruling: rulings[answer.Answer], By: by, Note: note + saved}); err != nil {
		return saved, err
	}
	request.update(func() {
		request.stored, request.answeredBy, request.note = next, by, note
		request.always, request.denied = answer.Answer == api.AnswerAlways, answer.Answer == api.AnswerDeny
	})
	return saved, nil
}

// Spend uses a request up, if it is still in the given stage and has not expired; otherwise
// it gives ErrMovedOn. use must call spend in the transaction that records what the request
// is used for, so that neither happens without the other. If use fails, the request stays.
func (in *Inbox) Spend(request *Request, from Stage, use func(spend func(*store.Tx) error) error) error {
	in.changing.Lock()
	defer in.changing.Unlock()
	if from != Parked && from != Granted || request.State().Stage != from || in.expire(request) {
		return ErrMovedOn
	}
	if err := use(func(tx *store.Tx) error { return tx.SpendRequest(request.RunID) }); err != nil {
		return err
	}
	request.update(func() { request.spent = true })
	return nil
}

// Close ends a request unused, if it is still in the given stage. Its askers get the status and
// the message. event, if set, goes into the history.
func (in *Inbox) Close(request *Request, from Stage, status api.RunStatus, message string, event *Event) error {
	in.changing.Lock()
	defer in.changing.Unlock()
	if request.State().Stage != from {
		return nil
	}
	return in.closeHeld(request, status, message, event)
}

// Deliver closes a denied request, once an asker is there to hear of it. Until then, an equal question gets the same denial.
func (in *Inbox) Deliver(request *Request) error {
	state := request.State()
	return in.Close(request, Denied, state.Status, state.Message, nil)
}

// Withdraw takes back a request that is parked or granted. A denial stays for its asker to fetch.
func (in *Inbox) Withdraw(request *Request, by api.Actor) error {
	in.changing.Lock()
	defer in.changing.Unlock()
	return in.withdrawHeld(request, by)
}

func (in *Inbox) withdrawHeld(request *Request, by api.Actor) error {
	if stage := request.State().Stage; stage != Parked && stage != Granted {
		return nil
	}
	return in.closeHeld(request, api.StatusStopped, "Stopped by "+by.String()+".", &Event{Ruling: api.RulingExpired, By: by, Note: "Withdrawn."})
}

// closeHeld needs the changing lock.
func (in *Inbox) closeHeld(request *Request, status api.RunStatus, message string, event *Event) error {
	next := request.stored
	next.State, next.Status, next.Message = store.RequestClosed, status, message
	if err := in.write(next, event); err != nil {
		return err
	}
	request.update(func() { request.stored = next })
	return nil
}
