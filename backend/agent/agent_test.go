package agent_test

import (
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/agent"
	"runboard/backend/agent/agenttest"
	"runboard/backend/peer"
	"runboard/backend/proc"
	"runboard/backend/secrets"
)

type host struct {
	agent.Host
	updates, asked atomic.Int64
	waiting        atomic.Bool
}

func (h *host) Update(acp.SessionUpdate) { h.updates.Add(1) }

func (h *host) Waiting() bool {
	h.asked.Add(1)
	return h.waiting.Load()
}

func start(t *testing.T, script agenttest.Script, limits func(*agent.Limits)) (*agent.Agent, *host) {
	t.Helper()
	t.Parallel()
	supervisor, err := proc.NewSupervisor(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(supervisor.Close)
	scripted, masker, h := agenttest.New(t, script), secrets.NewMasker(), &host{}
	masker.Add("hunter2-hunter2")
	spec := agent.Spec{
		Preset: agent.ForCommand(scripted.Argv), Dir: t.TempDir(), LoginEnv: []string{"PATH=" + os.Getenv("PATH")},
		Limits: agent.DefaultLimits, Mask: masker.Writer,
	}
	limits(&spec.Limits)
	running, err := agent.Start(t.Context(), supervisor, spec, h)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		running.Stop()
		for _, started := range agenttest.Noted[struct{ PID int }](scripted, "start") {
			if peer.Alive(started.PID) {
				t.Error("the agent outlived Stop")
			}
		}
	})
	return running, h
}

func play(running *agent.Agent, interrupt <-chan struct{}) error {
	_, err := running.Greet()
	if err == nil {
		_, err = running.Open("", []acp.McpServer{})
	}
	if err == nil {
		_, err = running.Prompt("Go.", interrupt)
	}
	return err
}

func turn(steps ...agenttest.Step) agenttest.Script {
	return agenttest.Script{Turns: []agenttest.Turn{steps}}
}

func TestAMisbehavingAgentIsEndedWithAReason(t *testing.T) {
	const soon = 300 * time.Millisecond
	hang := agenttest.Step{"hang": true}
	flood := func(count, size int) agenttest.Script {
		return turn(agenttest.Step{"flood": map[string]int{"count": count, "size": size}})
	}
	for name, c := range map[string]struct {
		script agenttest.Script
		limits func(*agent.Limits)
		want   string
	}{
		"never answers":  {agenttest.Script{Silent: true}, func(l *agent.Limits) { l.Start = soon }, "did not answer within 300ms"},
		"falls silent":   {turn(hang), func(l *agent.Limits) { l.Silence = soon }, "said nothing for 300ms"},
		"deaf":           {agenttest.Script{Deaf: true, Turns: []agenttest.Turn{{hang}}}, func(l *agent.Limits) { l.Interrupt = soon }, "did not end its turn"},
		"floods":         {flood(1<<30, 1<<20), func(l *agent.Limits) { l.Flood = soon }, "more than anyone could read"},
		"one huge line":  {flood(1, 9<<20), func(*agent.Limits) {}, "over the limit of 8 MiB"},
		"signed out":     {agenttest.Script{SignedOut: true}, func(*agent.Limits) {}, "not signed in. Run it in a terminal and sign in"},
		"crashes loudly": {turn(agenttest.Step{"crash": "bad key hunter2-hunter2\n"}), func(*agent.Limits) {}, "bad key [secret]"},
	} {
		t.Run(name, func(t *testing.T) {
			running, _ := start(t, c.script, c.limits)
			interrupt := make(chan struct{})
			if c.script.Deaf {
				close(interrupt)
			}
			if err := play(running, interrupt); err == nil || !strings.Contains(err.Error(), c.want) || running.Err() == nil {
				t.Fatalf("got %v, and Err %v; want %q", err, running.Err(), c.want)
			}
		})
	}
}

func TestOnlyAnErrorsCodeSaysThatTheAgentIsSignedOut(t *testing.T) {
	for name, c := range map[string]struct {
		code      int
		message   string
		signedOut bool
	}{
		"about the work":  {-32603, "The authentication middleware's test timed out", false},
		"a rate limit":    {429, "Too many requests for this API key", false},
		"the protocol's":  {-32000, "Sign in first", true},
		"the HTTP status": {401, "Expired", true},
	} {
		t.Run(name, func(t *testing.T) {
			running, _ := start(t, turn(agenttest.Step{"fail": map[string]any{"code": c.code, "message": c.message}}), func(*agent.Limits) {})
			err := play(running, nil)
			if err == nil || !strings.Contains(err.Error(), c.message) {
				t.Fatalf("got %v", err)
			}
			if strings.Contains(err.Error(), "not signed in") != c.signedOut || (running.Err() != nil) != c.signedOut {
				t.Errorf("got %v, and Err %v", err, running.Err())
			}
		})
	}
}

func TestABurstArrivesWhole(t *testing.T) {
	const count = 5000
	running, h := start(t, turn(agenttest.Step{"flood": map[string]int{"count": count, "size": 2}}), func(*agent.Limits) {})
	if err := play(running, nil); err != nil || h.updates.Load() != count {
		t.Fatalf("%d updates, %v", h.updates.Load(), err)
	}
}

func TestWaitingForTheOwnerIsNoSilence(t *testing.T) {
	running, h := start(t, turn(agenttest.Step{"hang": true}), func(l *agent.Limits) { l.Silence = 100 * time.Millisecond })
	h.waiting.Store(true)
	interrupt := make(chan struct{})
	go func() {
		defer close(interrupt)
		for h.asked.Load() < 30 && running.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if err := play(running, interrupt); err != nil {
		t.Fatal(err)
	}
}

func TestAKnownAgentIsRecognisedInACommand(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @agentclientprotocol/codex-acp@2": "codex", "/opt/bin/gemini --acp -m pro": "gemini", "my-agent --like claude": "",
	} {
		if got := agent.ForCommand(strings.Fields(command)); got.Name != want || strings.Join(got.Argv, " ") != command {
			t.Errorf("%s: %+v", command, got)
		}
	}
}
