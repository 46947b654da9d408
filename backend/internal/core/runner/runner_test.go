package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/coretest"
	"runboard/backend/internal/core/feed"
	"runboard/backend/runlog"
	"runboard/backend/store"
)

// fixture is a runner whose jobs only sleep, so that a bubble's clock can drive them. Real processes are tested in app/story.
type fixture struct {
	*coretest.Rig
	*Runner
	logs  *runlog.Logs
	slots atomic.Int32
}

func inBubble(t *testing.T, test func(t *testing.T, f *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{Rig: coretest.New(t, false)}
		f.slots.Store(1)
		f.logs = runlog.New(t.TempDir(), f.DB, func() (int64, int64) { return 1 << 20, 1 << 30 })
		t.Cleanup(f.logs.Close)
		f.Runner = f.newRunner()
		test(t, f)
	})
}

func (f *fixture) newRunner() *Runner {
	r := New(Parts{DB: f.DB, Bus: f.Bus, Logs: f.logs, Masker: f.Masker, Changes: &feed.Feed[store.Run]{}, Slots: func() int { return int(f.slots.Load()) }})
	f.Cleanup(r.Close)
	return r
}

// sleeper prints its id, and ends with a payload after the given time.
func sleeper(id string, takes time.Duration) Spec {
	return Spec{Record: store.Run{Run: api.Run{RunID: id, Project: "/shop"}}, Job: Job{Work: func(ctx context.Context, run Execution) Exit {
		_, _ = fmt.Fprintln(run.Stdout, id)
		select {
		case <-time.After(takes):
		case <-ctx.Done():
		}
		return Exit{Payload: id}
	}}}
}

func (f *fixture) start(spec Spec) *Run {
	run, err := f.Start(f.Context(), spec, Steps{})
	f.Must(err)
	return run
}

func (f *fixture) end(run *Run) Result {
	waiter := run.Join()
	defer waiter.Leave(false)
	return waiter.Wait(f.Context(), Patience{})
}

// stand holds that the runs, once everything waits, have these statuses in the database.
func (f *fixture) stand(want map[string]api.RunStatus) {
	f.Helper()
	synctest.Wait()
	for id, status := range want {
		if run, _, err := f.DB.Run(id); err != nil || run.Status != status {
			f.Fatalf("%s is %q, want %q (%v)", id, run.Status, status, err)
		}
	}
}

func TestRunsQueueInOrderAndTheirTimeStartsWithThem(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		second, light := sleeper("b", 50*time.Second), sleeper("light", time.Hour)
		second.Timeout, light.Light = time.Minute, true
		f.start(sleeper("a", time.Hour))
		queued := f.start(second)
		f.start(sleeper("c", time.Hour))
		f.start(sleeper("d", time.Hour))
		f.start(light)
		f.stand(map[string]api.RunStatus{"a": api.StatusRunning, "b": api.StatusQueued, "light": api.StatusRunning})

		if result := f.end(queued); result.Status != api.StatusFinished || result.DurationMS != 50_000 || result.Stdout != "b\n" {
			t.Errorf("%+v", result)
		}
		f.stand(map[string]api.RunStatus{"c": api.StatusRunning, "d": api.StatusQueued})
		f.slots.Store(2)
		f.LimitsChanged()
		f.stand(map[string]api.RunStatus{"d": api.StatusRunning})
	})
}

func TestATimeLimitEndsARunOnTime(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for _, limit := range []time.Duration{200 * time.Millisecond, 1500 * time.Millisecond, 10 * time.Minute} {
			spec := sleeper(limit.String(), time.Hour)
			spec.Timeout = limit
			if result := f.end(f.start(spec)); result.Status != api.StatusTimedOut || result.DurationMS != limit.Milliseconds() || result.ExitCode != nil {
				t.Errorf("%s: %+v", limit, result)
			}
		}
	})
}

func TestAQueuedRunThatIsStoppedOrRefusedNeverStartsAndFreesItsPlace(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.start(sleeper("a", time.Minute))
		stopped := f.start(sleeper("stopped", 0))
		refused, err := f.Start(t.Context(), sleeper("refused", 0), Steps{
			LeaveQueue: func(context.Context, *store.Run) error { return api.Errorf(api.CodeRefused, "A new rule.") },
		})
		f.Must(err)
		last := f.start(sleeper("last", 0))
		f.Stop(t.Context(), "stopped", actor.Agent("claude"))
		got := []Result{f.end(stopped), f.end(refused), f.end(last)}
		if got[0].Error != "Stopped by claude." || got[1].Status != api.StatusDenied || got[0].Stdout+got[1].Stdout != "" || got[2].Status != api.StatusFinished {
			t.Errorf("%+v", got)
		}
	})
}

func TestARunEndsWithItsCallerOnlyIfNobodyElseWantsIt(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		f.slots.Store(4)
		f.start(sleeper("alone", time.Hour)).Join().Leave(true)

		spec := sleeper("shared", time.Hour)
		spec.ShareKey = "key"
		first := f.start(spec).Join()
		second := f.JoinShared("key", "")
		first.Leave(true)

		polled := f.start(sleeper("polled", time.Hour))
		poller := polled.Join()
		poller.Wait(f.Context(), Patience{Deadline: time.Now().Add(time.Second)})
		poller.Leave(false)
		polled.Join().Leave(true)

		f.stand(map[string]api.RunStatus{"alone": api.StatusStopped, "shared": api.StatusRunning, "polled": api.StatusRunning})
		second.Leave(true)
		if f.JoinShared("key", "") != nil {
			f.Error("a run on its way out was joined")
		}
		f.stand(map[string]api.RunStatus{"shared": api.StatusStopped})
	})
}

func TestAStopThatRacesTheEndGivesOneOutcome(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for i := range 50 {
			run := f.start(sleeper(fmt.Sprint(i), time.Second))
			time.Sleep(time.Second)
			f.Stop(t.Context(), run.ID, actor.App)
			result := f.end(run)
			f.stand(map[string]api.RunStatus{run.ID: result.Status})
			if (result.ExitCode != nil) != (result.Status == api.StatusFinished) || len(f.Runner.Open()) > 0 {
				t.Fatalf("%+v", result)
			}
		}
	})
}

func TestNothingRunsUnlessAllOfItsRecordIsCommitted(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		spec := sleeper("a", 0)
		spec.Job.Work = func(context.Context, Execution) Exit { t.Error("it ran"); return Exit{} }
		if _, err := f.Start(t.Context(), spec, Steps{Record: func(*store.Tx) error { return errors.New("spent already") }}); err == nil {
			t.Error("a failed grant started a run")
		}
		allow := f.Refuse("INSERT ON runs")
		_, err := f.Start(t.Context(), spec, Steps{Record: func(tx *store.Tx) error { return tx.AddHistory(api.HistoryEntry{Subject: "spent"}) }})
		if history, _ := f.DB.History(api.HistoryInput{}); err == nil || len(history) > 0 {
			t.Errorf("%v, and %+v", err, history)
		}
		allow()
		f.start(sleeper("b", time.Hour))
		f.stand(map[string]api.RunStatus{"a": "", "b": api.StatusRunning})
	})
}

func TestAnEndThatTheDatabaseRefusesIsAnsweredAndRecordedLater(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		run := f.start(sleeper("a", time.Second))
		allow := f.Refuse("UPDATE ON runs")
		if result := f.end(run); result.Status != api.StatusFinished {
			t.Errorf("%+v", result)
		}
		if shown, _, _ := f.Get("a"); shown.Status != api.StatusFinished {
			t.Errorf("meanwhile it shows as %s", shown.Status)
		}
		f.stand(map[string]api.RunStatus{"a": api.StatusRunning})
		allow()
		time.Sleep(2 * time.Second)
		f.stand(map[string]api.RunStatus{"a": api.StatusFinished})
	})
}

func TestACallerThatComesBackGetsThePayload(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		f.start(sleeper("a", time.Second))
		time.Sleep(time.Minute)
		run, _, err := f.Get("a")
		if result := f.ResultOf(run); err != nil || result.Payload != "a" || result.Stdout != "a\n" {
			t.Errorf("%+v, %v", result, err)
		}
	})
}

func TestAServiceAnswersWithItsAddressOrAfterAFewSeconds(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		for id, latest := range map[string]time.Duration{"http://localhost:3000/": time.Second, "silent": serviceStartWait} {
			spec, began := sleeper(id, time.Hour), time.Now()
			spec.Record.Service = true
			result := f.start(spec).Join().Wait(t.Context(), Patience{ServiceReady: true})
			if result.Status != api.StatusRunning || time.Since(began) > latest || (result.Address == id) == (id == "silent") {
				t.Errorf("%s after %s: %+v", id, time.Since(began), result)
			}
		}
	})
}

func TestACrashAndAQuitEachLeaveNoRunOpen(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		runs := []*Run{f.start(sleeper("running", time.Hour)), f.start(sleeper("queued", time.Hour))}
		synctest.Wait()
		f.Must(f.newRunner().Recover()) // As the next start finds the database after a crash.
		f.stand(map[string]api.RunStatus{"running": api.StatusInterrupted, "queued": api.StatusInterrupted})

		f.Close()
		if slices.ContainsFunc(runs, func(run *Run) bool { return !strings.Contains(f.end(run).Error, "quit") }) {
			t.Error("a run does not say that the app quit")
		}
		if _, err := f.Start(t.Context(), sleeper("late", 0), Steps{}); !errors.Is(err, ErrClosed) {
			t.Error(err)
		}
	})
}
