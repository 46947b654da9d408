package inbox

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/coretest"
	"runboard/backend/store"
)

var owner = api.Actor{Kind: api.ActorOwner, Door: api.DoorWindow}

type fixture struct {
	*coretest.Rig
	*Inbox
}

// inBubble runs a test on a started inbox, under a clock that moves only when everything waits.
func inBubble(t *testing.T, test func(t *testing.T, f *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{Rig: coretest.New(t, false)}
		f.restart()
		test(t, f)
	})
}

// restart makes a new inbox on the same database. A question that stored nothing is not taken up.
func (f *fixture) restart() {
	if f.Inbox != nil {
		f.Shut()
	}
	f.Inbox = New(f.DB, f.Bus, f.Masker)
	f.Cleanup(f.Shut)
	f.Must(f.Start(func(stored store.Request) (any, error) {
		if stored.Call == "" {
			return nil, nil
		}
		return stored.Call, nil
	}))
}

func question(command string) Question {
	return Question{Key: command, Shown: api.Request{Project: "/shop", Command: command}, Stored: `"` + command + `"`}
}

func (f *fixture) park(command string) *Request {
	request, err := f.Park(question(command))
	f.Must(err)
	return request
}

func (f *fixture) answer(request *Request, answer api.Answer) {
	_, err := f.RecordAnswer(request, owner, api.AnswerInput{Answer: answer}, nil)
	f.Must(err)
}

func (f *fixture) spend(request *Request) error {
	return f.Spend(request, Granted, func(spend func(*store.Tx) error) error { return f.DB.Decide(spend) })
}

func (f *fixture) pending() []api.Request { return f.Pending([]string{"/shop"}) }

// ask waits until the question is in the inbox, and gives where its answer will come.
func (f *fixture) ask(ctx context.Context, command string, terms Terms) <-chan Answer {
	answers := make(chan Answer, 1)
	go func() {
		answer, _ := f.Ask(ctx, question(command), terms)
		answers <- answer
	}()
	synctest.Wait()
	return answers
}

func (f *fixture) is(request *Request, stage Stage, message string) {
	f.Helper()
	if state := request.State(); state.Stage != stage || !strings.Contains(state.Message, message) {
		f.Fatalf("want stage %d with %q, got %+v", stage, message, state)
	}
}

func TestAQuestionExpiresAfterADay(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		request := f.park("make")
		time.Sleep(24*time.Hour - time.Second)
		f.is(request, Parked, "")
		time.Sleep(2 * time.Minute)
		f.is(request, Closed, "within 24 hours")
		history, err := f.DB.History(api.HistoryInput{})
		if err != nil || len(history) != 1 || history[0].Ruling != api.RulingExpired || history[0].By != "Runboard" {
			t.Errorf("%+v, %v", history, err)
		}
	})
}

func TestAnAnswerExpiresAfterAnHourEvenBetweenTwoSweeps(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		time.Sleep(10 * time.Second)
		granted, denied := f.park("make"), f.park("rm")
		f.answer(granted, api.AnswerOnce)
		f.answer(denied, api.AnswerDeny)
		time.Sleep(time.Hour)
		if f.park("rm") != denied {
			t.Error("an equal question does not get the denial")
		}
		time.Sleep(time.Second)
		if err := f.spend(granted); !errors.Is(err, ErrMovedOn) {
			t.Errorf("a late grant was spent: %v", err)
		}
		f.is(granted, Closed, "within an hour")
		f.is(f.park("rm"), Parked, "")
	})
}

func TestOfManyAnswersAndSpendersOneWins(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		request := f.park("make")
		var answered, remembered, spent atomic.Int32
		var racing sync.WaitGroup
		for range 16 {
			racing.Go(func() {
				_, err := f.RecordAnswer(request, owner, api.AnswerInput{Answer: api.AnswerAlways}, func(api.Actor, api.AnswerInput) (string, error) {
					remembered.Add(1)
					return "", nil
				})
				if err == nil {
					answered.Add(1)
				} else if !api.IsCode(err, api.CodeConflict) {
					t.Error(err)
				}
				if f.spend(request) == nil {
					spent.Add(1)
				}
			})
		}
		racing.Wait()
		if answered.Load() != 1 || remembered.Load() != 1 || spent.Load() != 1 {
			t.Errorf("answered %d, remembered %d, spent %d", answered.Load(), remembered.Load(), spent.Load())
		}
	})
}

func TestAGrantIsKeptIfWhatItIsSpentOnFails(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		request := f.park("make")
		f.answer(request, api.AnswerOnce)
		err := f.Spend(request, Granted, func(spend func(*store.Tx) error) error {
			return f.DB.Decide(func(tx *store.Tx) error { return errors.Join(spend(tx), errors.New("no room")) })
		})
		if err == nil {
			t.Fatal("the failure was swallowed")
		}
		f.is(request, Granted, "")
		f.restart()
		f.Must(f.spend(f.WithKey("make")))
	})
}

func TestAnAnswerThatTheDiskRefusesTakesNoEffect(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		request := f.park("make")
		allow := f.Refuse("INSERT ON history")
		if _, err := f.RecordAnswer(request, owner, api.AnswerInput{Answer: api.AnswerOnce}, nil); err == nil {
			t.Fatal("the answer was taken")
		}
		f.is(request, Parked, "")
		allow()
		f.answer(request, api.AnswerOnce)
	})
}

func TestARestartKeepsStagesAndTheirClocks(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.Masker.Add("k7Qx91mZp4Lw8Rv2")
		parked := f.park("make")
		f.park("login k7Qx91mZp4Lw8Rv2")
		f.answer(f.park("granted"), api.AnswerOnce)
		f.answer(f.park("denied"), api.AnswerDeny)
		leftover, err := f.Park(Question{Shown: api.Request{Project: "/shop", Tool: "Edit"}})
		f.Must(err)
		time.Sleep(50 * time.Minute)

		f.restart()
		if again := f.WithRunID(parked.RunID); again.ID != parked.ID || again.Subject != `"make"` || len(f.pending()) != 2 {
			t.Errorf("%+v, beside %+v", again, f.pending())
		}
		if stored := f.WithKey("login k7Qx91mZp4Lw8Rv2"); stored.Subject != "{}" || stored.State().Shown.Command != "login [secret]" {
			t.Errorf("a secret was stored: %+v", stored.State())
		}
		if closed, _, _ := f.DB.Request(leftover.RunID); closed.Status != api.StatusStopped {
			t.Errorf("a question outlived its asker: %+v", closed)
		}
		granted := f.WithKey("granted")
		f.is(f.WithKey("denied"), Denied, "The owner denied this")
		if by := granted.State().AnsweredBy; by.String() != "owner (window)" || !by.IsOwner() {
			t.Errorf("answered by %+v", by)
		}
		time.Sleep(12 * time.Minute)
		f.is(granted, Closed, "within an hour")
	})
}

func TestAskGivesATypedAnswer(t *testing.T) {
	refuse := Terms{Check: func(context.Context) error { return errors.New("A guard refused.") }}
	remember := Terms{Remember: func(api.Actor, api.AnswerInput) (string, error) { return "Saved.", nil }}
	for name, c := range map[string]struct {
		terms Terms
		given api.AnswerInput
		want  Answer
	}{
		"once":    {Terms{}, api.AnswerInput{Answer: api.AnswerOnce}, Answer{Outcome: Allowed, By: owner}},
		"always":  {remember, api.AnswerInput{Answer: api.AnswerAlways}, Answer{Outcome: Allowed, Always: true, By: owner}},
		"refused": {refuse, api.AnswerInput{Answer: api.AnswerOnce}, Answer{Outcome: Refused, By: owner, Message: "A guard refused."}},
		"denied": {Terms{}, api.AnswerInput{Answer: api.AnswerDeny, Note: " Not now. "},
			Answer{Outcome: DeniedByOwner, By: owner, Note: "Not now.", Message: "The owner denied this, with a note: Not now."}},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, f *fixture) {
				first, second := f.ask(t.Context(), "host", c.terms), f.ask(t.Context(), "host", c.terms)
				if pending := f.pending(); len(pending) != 1 || !pending[0].Waiting {
					t.Fatalf("two equal questions show as %+v", pending)
				}
				_, err := f.Answer(t.Context(), f.WithKey("host"), owner, c.given)
				f.Must(err)
				if one, other := <-first, <-second; one != c.want || other != c.want || f.WithKey("host") != nil {
					t.Errorf("%+v and %+v", one, other)
				}
			})
		})
	}
}

func TestAQuestionIsWithdrawnWithItsLastAsker(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		firstCtx, firstLeaves := context.WithCancel(t.Context())
		secondCtx, secondLeaves := context.WithCancel(t.Context())
		first, second := f.ask(firstCtx, "host", Terms{}), f.ask(secondCtx, "host", Terms{})
		request := f.WithKey("host")
		firstLeaves()
		<-first
		f.is(request, Parked, "")
		secondLeaves()
		<-second
		f.is(request, Closed, "Stopped by Runboard")
	})
}

func TestAnAskerHearsOfWithdrawalExpiryAndTheEnd(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		withdrawn := f.ask(t.Context(), "one", Terms{})
		f.Must(f.Withdraw(f.WithKey("one"), actor.Agent("claude")))
		if answer := <-withdrawn; answer.Outcome != Withdrawn {
			t.Errorf("%+v", answer)
		}
		if answer := <-f.ask(t.Context(), "two", Terms{}); answer.Outcome != Refused || !strings.Contains(answer.Message, "24 hours") {
			t.Errorf("%+v", answer)
		}
		time.AfterFunc(time.Second, f.Shut)
		if _, err := f.Ask(t.Context(), question("three"), Terms{}); !errors.Is(err, ErrClosed) {
			t.Error(err)
		}
	})
}
