// Package soak loads the real app with many clients at once, kills it at random
// moments, and checks that all it acknowledged still holds.
//
// RUNBOARD_SOAK=full runs the long form, and RUNBOARD_SOAK_SEED picks other calls and moments.
package soak

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// size is how many clients make how many calls: calls among the kills, and calmCalls in each round without.
type size struct{ clients, calls, kills, calmCalls int }

func chosenSize(t *testing.T) size {
	chosen, known := map[string]size{"short": {8, 300, 5, 120}, "full": {50, 20_000, 100, 2000}}[cmp.Or(os.Getenv("RUNBOARD_SOAK"), "short")]
	if !known {
		t.Fatal("RUNBOARD_SOAK must be short or full")
	}
	return chosen
}

func chosenSeed(t *testing.T) uint64 {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("RUNBOARD_SOAK_SEED"), "1"), 10, 64)
	apptest.Must(t, err)
	return seed
}

// bothWays runs a soak with the sandbox on, and another with it off.
func bothWays(t *testing.T, play func(*soak)) {
	t.Parallel()
	for name, confined := range map[string]bool{"confined": true, "plain": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(newSoak(t, confined))
		})
	}
}

func TestKillsLoseNothingThatWasAcknowledged(t *testing.T) { bothWays(t, (*soak).playWithKills) }

func (s *soak) playWithKills() {
	random := rand.New(rand.NewPCG(s.seed, 0))
	moments := random.Perm(s.calls)[:s.kills]
	slices.Sort(moments)

	finish := s.startClients()
	for _, moment := range moments {
		s.awaitCalls(moment)
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
		s.killAndRestart()
	}
	s.awaitCalls(s.calls)
	finish()
	s.settle()
	s.audit()
}

func TestCalmLoadLeaksNothing(t *testing.T) { bothWays(t, (*soak).playCalmly) }

func (s *soak) playCalmly() {
	round := func() {
		finish := s.startClients()
		s.awaitCalls(int(s.answered.Load()) + s.calmCalls)
		finish()
		s.settle()
	}
	// What is made on first use and then kept, such as prepared statements, is no leak.
	for _, step := range steps {
		step.do(s.workers[0])
	}
	round()
	before := s.restingHoldings()
	round()
	after := s.holdings()
	for deadline := time.Now().Add(apptest.Patience); !after.backTo(before) && time.Now().Before(deadline); after = s.holdings() {
		time.Sleep(100 * time.Millisecond)
	}
	s.T.Logf("before %+v, after %+v", before, after)
	if !after.backTo(before) {
		s.T.Error("the app holds more than it did")
	}
	s.audit()
}

// startClients keeps every client busy until finish, which waits for the steps in progress.
func (s *soak) startClients() (finish func()) {
	stop := make(chan struct{})
	var working sync.WaitGroup
	for _, w := range s.workers {
		working.Go(func() {
			for !s.T.Failed() && s.T.Context().Err() == nil {
				select {
				case <-stop:
					return
				default:
					w.pick().do(w)
				}
			}
		})
	}
	s.T.Cleanup(working.Wait)
	return func() {
		close(stop)
		working.Wait()
	}
}

// awaitCalls fails once no call has been answered for a long time, which is how a deadlock shows.
func (s *soak) awaitCalls(total int) {
	for seen := s.answered.Load(); seen < int64(total); seen = s.answered.Load() {
		s.Eventually("another call is answered", func() bool { return s.answered.Load() > seen || s.T.Failed() })
		if s.T.Failed() {
			s.T.FailNow()
		}
	}
}

func (s *soak) killAndRestart() {
	s.life.Add(1)
	s.Kill()
	left := s.processes(0)
	s.Start()
	for _, process := range s.processes(s.PID()) {
		if slices.Contains(left, process) {
			s.T.Errorf("%+v outlived the start after a kill", process)
		}
	}
	s.leftByKills += len(left)
	s.life.Add(1)
}

// settle ends the service, which alone may outlast its callers, and waits until nothing runs.
func (s *soak) settle() {
	s.Eventually("no run is open", func() bool {
		open := apptest.Do(s.App, api.GetStatus, api.None{}).OpenRuns
		for _, run := range open {
			if run.Service {
				apptest.Do(s.App, api.StopRun, api.RunRef{RunID: run.RunID})
			}
		}
		return len(open) == 0
	})
	for _, w := range s.workers {
		w.http.CloseIdleConnections()
	}
}
