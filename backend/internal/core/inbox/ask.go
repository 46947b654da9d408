package inbox

import (
	"context"
	"errors"
	"log/slog"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/store"
)

// Outcome is what came of a question.
type Outcome int

// The outcomes.
const (
	// Withdrawn means that the question was taken back before it was used.
	Withdrawn Outcome = iota
	Allowed
	// DeniedByOwner is the owner's own answer, and Refused a refusal by anything else: a rule, a guard, or the passing of time.
	DeniedByOwner
	Refused
)

// Answer is what Ask gives.
type Answer struct {
	Outcome Outcome
	// Always is set when the owner answered "Always".
	Always bool
	// By is the owner, if they answered.
	By api.Actor
	// Note is what the owner wrote with a denial.
	Note string
	// Message says, for the asker, why it is not allowed.
	Message string
}

// Terms say what an answer to Ask does beyond reaching its asker. Each may be nil.
type Terms struct {
	// Remember is called if the owner answers "Always". Without it, they can allow only once.
	Remember Remember
	// Use is called once the owner has allowed the question, to record what comes of that, with
	// spend in the same transaction. If it fails, the outcome is Refused.
	Use func(request *Request, by api.Actor, spend func(*store.Tx) error) error
	// Check is called before Use, with no lock held, and may still refuse.
	Check func(ctx context.Context) error
}

// Ask shows a question and waits for its answer. If ctx ends and nobody else
// waits on an equal question, the question is taken back. It does not outlive a restart.
func (in *Inbox) Ask(ctx context.Context, question Question, terms Terms) (Answer, error) {
	question.Subject, question.Stored = &terms, ""
	request, leave, err := in.parkAndJoin(question)
	if err != nil {
		return Answer{}, err
	}
	defer in.withdrawIfLast(request, leave)
	for {
		state := request.State()
		switch state.Stage {
		case Spent, Closed:
			return request.answer(), nil
		case Denied:
			err = in.Deliver(request)
		case Granted:
			err = in.use(ctx, request, state.AnsweredBy, terms)
		case Parked:
			select {
			case <-state.Changed:
			case <-ctx.Done():
				err = context.Cause(ctx)
			case <-in.closing:
				err = ErrClosed
			}
		}
		if err != nil {
			return Answer{}, err
		}
	}
}

// parkAndJoin asks again if the last asker of an equal question withdrew it just before this one joined.
func (in *Inbox) parkAndJoin(question Question) (*Request, func() int, error) {
	for {
		request, err := in.Park(question)
		if err != nil {
			return nil, nil, err
		}
		in.changing.Lock()
		leave := request.Join()
		withdrawn := request.State().Status == api.StatusStopped
		in.changing.Unlock()
		if !withdrawn {
			return request, leave, nil
		}
	}
}

func (in *Inbox) withdrawIfLast(request *Request, leave func() int) {
	in.changing.Lock()
	defer in.changing.Unlock()
	if leave() > 0 {
		return
	}
	if err := in.withdrawHeld(request, actor.App); err != nil {
		slog.Error("withdraw a question", "run", request.RunID, "error", err)
	}
}

// use spends the grant of a question, or closes the question with the reason why it cannot be.
func (in *Inbox) use(ctx context.Context, request *Request, by api.Actor, terms Terms) error {
	var err error
	if terms.Check != nil {
		err = terms.Check(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err == nil {
		err = in.Spend(request, Granted, func(spend func(*store.Tx) error) error {
			if terms.Use == nil {
				return in.db.Decide(spend)
			}
			return terms.Use(request, by, spend)
		})
	}
	if err == nil || errors.Is(err, ErrMovedOn) {
		return nil
	}
	return in.Close(request, Granted, api.StatusDenied, err.Error(), nil)
}

func (r *Request) answer() Answer {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	answer := Answer{Always: r.always, By: r.answeredBy, Note: r.note, Message: r.stored.Message}
	switch {
	case r.spent:
		answer.Outcome = Allowed
	case r.denied:
		answer.Outcome = DeniedByOwner
	case r.stored.Status != api.StatusStopped:
		answer.Outcome = Refused
	}
	return answer
}

// Answer gives the owner's answer to a question that came through Ask. If it allows
// the question, Answer returns once the asker has used that, or could not.
func (in *Inbox) Answer(ctx context.Context, request *Request, by api.Actor, answer api.AnswerInput) (saved string, err error) {
	terms, ok := request.Subject.(*Terms)
	if !ok {
		return "", api.Errorf(api.CodeInvalid, "Request %s is not a question that somebody waits on.", request.ID)
	}
	saved, err = in.RecordAnswer(request, by, answer, terms.Remember)
	if state := request.State(); err == nil && state.Stage == Granted {
		select {
		case <-state.Changed:
		case <-ctx.Done():
		}
	}
	return saved, err
}
