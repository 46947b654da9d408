package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// soak is one app under load.
type soak struct {
	*apptest.App
	size
	seed    uint64
	began   time.Time
	workers []*worker
	// confined is set if the project has the sandbox on.
	confined bool

	// life goes up as each kill begins and as each restart ends, so it is odd while the app is down.
	life                 atomic.Int64
	answered, unanswered atomic.Int64
	leftByKills          int

	mu       sync.Mutex
	promises promises
}

// promises are what the app acknowledged.
type promises struct {
	runs    map[string]api.RunResult
	rulings map[string]api.Ruling // by run id
	// marks are the tokens of calls that were parked, with their run ids. Running one leaves a line in a file.
	marks map[string]string
	rules map[string]bool   // pattern → in force
	cards map[string]string // id → body
}

func newSoak(t *testing.T, confined bool) *soak {
	if runtime.GOOS != "linux" {
		t.Skip("The soak finds leftover processes and open files in Linux's /proc.")
	}
	s := &soak{App: apptest.New(t), size: chosenSize(t), seed: chosenSeed(t), began: time.Now(), confined: confined, promises: promises{
		map[string]api.RunResult{}, map[string]api.Ruling{}, map[string]string{}, map[string]bool{}, map[string]string{},
	}}
	s.Write("mark.sh", "#!/bin/sh\necho \"$1\" >> ../marks\necho \"$1\"\n")
	s.Write("tree.sh", "#!/bin/sh\nsleep 600 &\nsetsid sleep 600 &\necho up\nwait\n")
	s.Start()
	if confined {
		s.Confine()
	}
	s.Allow("echo", "seq", "tr", "./tree.sh")
	s.AddAction(api.Action{Name: "test", Command: "echo passed"})
	s.AddAction(api.Action{Name: "dev", Service: true, Command: "exec 9>../dev.lock; flock -n 9 || [ $? != 1 ] || echo twice >> ../overlaps; " +
		"echo Ready on http://localhost:5173/; exec sleep 600"})
	settings := apptest.Do(s.App, api.GetSettings, api.None{})
	settings.RunOutputMiB, settings.TotalOutputMiB = 1, 16 // Low enough that gaps and pruning happen among the kills.
	apptest.Do(s.App, api.SaveSettings, settings)
	for i := range s.clients {
		s.workers = append(s.workers, s.newWorker(i))
	}
	return s
}

func (s *soak) promise(note func(promises)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	note(s.promises)
}

// worker is an agent, and the owner who answers it.
type worker struct {
	*soak
	name   string
	random *rand.Rand
	http   *http.Client
	agent  *mcpclient.Client
	serial int
	card   string
}

func (s *soak) newWorker(i int) *worker {
	w := &worker{
		soak: s, name: fmt.Sprint("agent", i), random: rand.New(rand.NewPCG(s.seed, uint64(i)+1)),
		http: &http.Client{Transport: &http.Transport{}},
	}
	var err error
	w.agent, err = mcpclient.NewStreamableHttpClient(s.URL, transport.WithHTTPBasicClient(w.http))
	apptest.Must(s.T, err)
	s.T.Cleanup(func() { _ = w.agent.Close() })
	apptest.Must(s.T, w.agent.Start(s.T.Context()))
	_, err = w.agent.Initialize(s.T.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: []string{mcp.LATEST_PROTOCOL_VERSION, "2025-06-18"}[i%2], ClientInfo: mcp.Implementation{Name: w.name, Version: "1"},
	}})
	apptest.Must(s.T, err)
	s.AddAction(api.Action{Name: w.name, Command: "echo " + w.token()})
	return w
}

// token is a word that no other call uses.
func (w *worker) token() string {
	w.serial++
	return fmt.Sprint(w.name, "-", w.serial)
}

func (w *worker) expect(holds bool, what string, got any) {
	w.T.Helper()
	if !holds && w.T.Context().Err() == nil {
		w.T.Errorf("%s, %s: %.700s", w.name, what, fmt.Sprintf("%+v", got))
	}
}

// attempt waits for the app to be up and makes one call. Only a kill excuses it from being answered.
func (w *worker) attempt(call func() error) (answered bool) {
	life := w.life.Load()
	for ; life%2 == 1 && w.T.Context().Err() == nil; life = w.life.Load() {
		time.Sleep(5 * time.Millisecond)
	}
	err := call()
	if err == nil {
		w.answered.Add(1)
		return true
	}
	w.unanswered.Add(1)
	w.expect(w.life.Load() != life, "a call failed with the app up", err)
	return false
}

// insist repeats a call until it is answered. repeated says that an earlier try may have taken effect.
func (w *worker) insist(call func() error) (repeated bool) {
	for !w.attempt(call) && !w.T.Failed() && w.T.Context().Err() == nil {
		repeated = true
	}
	return repeated
}

func (w *worker) callTool(ctx context.Context, tool string, args apptest.Args, answer any) error {
	args["project"] = w.Project
	result, err := w.agent.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(mcp.GetTextFromContent(result.Content[0])), answer)
}

// run calls a tool that answers with a run, and notes the answer as a promise.
func (w *worker) run(tool string, args apptest.Args) (result api.RunResult) {
	w.insist(func() error { return w.callTool(w.T.Context(), tool, args, &result) })
	w.promise(func(p promises) {
		if before, known := p.runs[result.RunID]; known && !before.Status.Open() {
			w.expect(result.Status.Open() || result.Status == before.Status, "a run ended in two ways", []api.RunResult{before, result})
		} else if result.RunID != "" {
			p.runs[result.RunID] = api.RunResult{Status: result.Status, ExitCode: result.ExitCode}
		}
	})
	return result
}

// toEnd waits on, as an agent is told to.
func (w *worker) toEnd(result api.RunResult) api.RunResult {
	for (result.Status == api.StatusRunning || result.Status == api.StatusQueued) && !w.T.Failed() && w.T.Context().Err() == nil {
		result = w.run("read_run", apptest.Args{"run_id": result.RunID})
	}
	return result
}

// asOwner performs an operation until it is answered, and gives the app's refusal, if any.
func asOwner[In, Out any](w *worker, op api.Op[In, Out], input In) (output Out, repeated bool, refusal error) {
	repeated = w.insist(func() error {
		output, refusal = apptest.Try(w.App, op, input)
		if api.IsCode(refusal, api.CodeUnavailable) || api.IsCode(refusal, api.CodeInternal) {
			return refusal
		}
		return nil
	})
	return output, repeated, refusal
}
