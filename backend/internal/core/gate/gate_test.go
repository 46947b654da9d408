package gate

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
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

var owner = api.Actor{Kind: api.ActorOwner, Door: api.DoorWindow}

// fixture is a gate over a real judge, inbox and runner. Its one kind of call works for a minute of the bubble's time.
type fixture struct {
	*coretest.Rig
	gate *Gate
	// verdict is what the planner says, and refusal what the guards do.
	verdict atomic.Value
	refusal atomic.Pointer[error]
	ran     atomic.Int32
}

func inBubble(t *testing.T, test func(t *testing.T, f *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{Rig: coretest.New(t, false)}
		f.verdict.Store(api.OutcomeAsk)
		f.Open()
		logs := runlog.New(t.TempDir(), f.DB, func() (int64, int64) { return 1 << 20, 1 << 30 })
		t.Cleanup(logs.Close)
		f.gate = New(Parts{
			Judge: judge.New(judge.Parts{
				Projects: f.Projects, Masker: f.Masker, Settings: func() api.Settings { return api.Settings{} },
				Planners: map[api.CallKind]judge.Planner{api.CallTool: f.plan},
			}),
			Guards: f, Inbox: inbox.New(f.DB, f.Bus, f.Masker),
			Runner:   runner.New(runner.Parts{DB: f.DB, Bus: f.Bus, Logs: logs, Masker: f.Masker, Changes: &feed.Feed[store.Run]{}, Slots: func() int { return 4 }}),
			Projects: f.Projects, DB: f.DB, Bus: f.Bus, Masker: f.Masker,
		})
		f.Must(f.gate.Start())
		t.Cleanup(f.gate.Close)
		test(t, f)
	})
}

func (f *fixture) plan(_ context.Context, _ *workspace.Project, call judge.Call) (*judge.Plan, error) {
	work := func(ctx context.Context, _ runner.Execution) runner.Exit {
		f.ran.Add(1)
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
		return runner.Exit{}
	}
	return &judge.Plan{Key: call.Tool, Command: call.Tool, Verdict: api.Verdict{Verdict: f.verdict.Load().(api.Outcome)}, Job: runner.Job{Work: work}}, nil
}

func (f *fixture) Check(context.Context, judge.Call, *judge.Plan) error {
	if refusal := f.refusal.Load(); refusal != nil {
		return *refusal
	}
	return nil
}

func (f *fixture) call() judge.Call {
	return judge.Call{Kind: api.CallTool, Project: f.Project.Root, Root: f.Project.Root, Caller: actor.Agent("claude"), Tool: "deploy"}
}

// submit returns once the call waits, and gives where its result will come.
func (f *fixture) submit(ctx context.Context) <-chan runner.Result {
	results := make(chan runner.Result, 1)
	go func() { results <- f.gate.Submit(ctx, f.call(), time.Hour) }()
	synctest.Wait()
	return results
}

func (f *fixture) allow() (api.Answered, error) {
	return f.gate.Answer(f.Context(), owner, api.AnswerInput{ID: f.gate.Pending()[0].ID, Answer: api.AnswerOnce})
}

func TestOneGrantStartsOneRunForAllWhoWait(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		leaving, leave := context.WithCancel(t.Context())
		first, second, third := f.submit(leaving), f.submit(t.Context()), f.submit(t.Context())
		answered, err := f.allow()
		f.Must(err)
		leave()
		<-first
		for _, result := range []runner.Result{<-second, <-third} {
			if result.Status != api.StatusFinished || result.RunID != answered.RunID || f.ran.Load() != 1 {
				t.Errorf("%+v, after %d runs", result, f.ran.Load())
			}
		}
	})
}

func TestAGrantWaitsForItsCallerAndMeetsTheGuardsThen(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		parked := f.gate.Submit(t.Context(), f.call(), 0)
		if answered, err := f.allow(); err != nil || answered.Started {
			t.Fatalf("with nobody waiting: %+v, %v", answered, err)
		}
		f.refusal.Store(new(errors.New("Frozen.")))
		if result := f.gate.Await(t.Context(), parked.RunID, time.Hour); result.Status != api.StatusDenied || result.Error != "Frozen." || f.ran.Load() != 0 {
			t.Errorf("%+v", result)
		}
	})
}

func TestACallThatANewRuleCoversTakesItsRequestAlong(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		waiting := f.submit(t.Context())
		f.verdict.Store(api.OutcomeRun)
		covered := f.gate.Submit(t.Context(), f.call(), time.Hour)
		if earlier := <-waiting; earlier.RunID != covered.RunID || earlier.Status != api.StatusFinished || len(f.gate.Pending()) > 0 {
			t.Errorf("%+v\n%+v", earlier, covered)
		}
	})
}

func TestAStopThatRacesTheAnswerLeavesNothingRunning(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for range 30 {
			waiting := f.submit(t.Context())
			request := f.gate.Pending()[0]
			var racing sync.WaitGroup
			racing.Go(func() {
				_, _ = f.gate.Answer(t.Context(), owner, api.AnswerInput{ID: request.ID, Answer: api.AnswerOnce})
			})
			stopped := f.gate.Stop(t.Context(), request.RunID, owner)
			racing.Wait()
			if result := <-waiting; result.Status != api.StatusStopped || stopped.Status != api.StatusStopped || len(f.gate.OpenRuns()) > 0 {
				t.Fatalf("%+v\n%+v", result, stopped)
			}
		}
	})
}

func TestAPermissionIsNoRunUntilItIsAllowedAndThenOnlyARecord(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		answers := make(chan inbox.Answer, 1)
		go func() {
			answer, _ := f.gate.Permit(t.Context(), f.call(), judge.Permission{Title: "Edit a.go", Summary: "Edit a.go", Details: "+ one line"})
			answers <- answer
		}()
		synctest.Wait()
		if runs, _ := f.DB.Runs(api.RunsInput{}); len(runs) > 0 {
			t.Errorf("while it waits: %+v", runs)
		}
		// The only slots are taken, which would hold up a real run.
		f.verdict.Store(api.OutcomeRun)
		for range 4 {
			f.gate.Submit(t.Context(), f.call(), 0)
		}
		answered, err := f.allow()
		f.Must(err)
		record := f.gate.Await(t.Context(), answered.RunID, 0)
		if answer := <-answers; answer.Outcome != inbox.Allowed || !answered.Started || record.Status != api.StatusFinished || !strings.Contains(record.Stdout, "+ one line") {
			t.Errorf("%+v\n%+v", answer, record)
		}
	})
}
