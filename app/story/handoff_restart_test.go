package story

import (
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

func failStep(code int, message string) agenttest.Step {
	return agenttest.Step{"fail": apptest.Args{"code": code, "message": message}}
}

func awaitLoads(a *apptest.App, scripted *agenttest.Agent, count int) {
	a.T.Helper()
	a.Eventually("the agent is asked to resume", func() bool { return len(agenttest.Noted[any](scripted, "session/load")) == count })
}

// awaitStanding waits for a state, whether or not the agent has a process.
func awaitStanding(a *apptest.App, card string, state api.AgentState) (c api.Conversation) {
	a.T.Helper()
	a.Eventually("the agent on "+card+" is "+string(state), func() bool {
		c = apptest.Do(a, api.ListConversations, cardRef(a, card))[0]
		return c.State == state
	})
	return c
}

func TestAnAgentAndItsCommandsEndWhenTheAppIsKilled(t *testing.T) {
	a := handoffApp(t)
	a.Write("slow.sh", "#!/bin/sh\necho $$ > slow.tmp && mv slow.tmp slow.log\nexec sleep 600\n")
	a.Allow("./slow.sh")
	scripted := handOver(a, "T-1", oneTurn(
		agenttest.Step{"child": true}, toolStep("exec", "run_command", apptest.Args{"command": "./slow.sh", "wait_seconds": 0}), hangStep))
	a.Eventually("the command runs", func() bool { return a.Exists("slow.log") && len(agenttest.Noted[string](scripted, "tool")) == 1 })
	a.Kill()
	defer a.Start() // If this test fails, the next start ends what is left.
	a.Eventually("all have ended, with no new start", func() bool { return !anyAgentAlive(scripted) && len(survivors(a, "slow.log")) == 0 })
}

func TestRestartsKeepHowAConversationStands(t *testing.T) {
	for name, c := range map[string]struct {
		step    agenttest.Step
		state   api.AgentState
		problem string
	}{
		"failed":    {failStep(-32603, "Overloaded"), api.AgentFailed, "Overloaded"},
		"needs you": {agenttest.Step{"end": "max_tokens"}, api.AgentNeedsYou, "token limit"},
	} {
		t.Run(name, func(t *testing.T) {
			a := handoffApp(t)
			script := oneTurn(c.step)
			handOver(a, "T-2", script)
			script.Resumes, script.Loads = true, []agenttest.Step{hangStep}
			resumes := handOver(a, "T-1", script)
			check := func() {
				t.Helper()
				for _, card := range []string{"T-1", "T-2"} {
					if got := awaitStanding(a, card, c.state); !strings.Contains(got.Error, c.problem) {
						t.Errorf("%+v", got)
					}
				}
			}
			check()
			for loads := 1; loads <= 2; loads++ {
				a.Restart()
				awaitLoads(a, resumes, loads)
			}
			check()
		})
	}
}

func TestATurnOutlastsASecondRestart(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{hangStep}}, Loads: []agenttest.Step{hangStep, hangStep}})
	awaitPrompts(a, scripted, 1)
	a.MustCLI("agent", "reply", "T-1", "Add a test too.")
	a.Restart()
	awaitLoads(a, scripted, 1)
	a.Restart()
	awaitLoads(a, scripted, 2)
	a.Kill()
	a.Start()
	conversationIn(a, "T-1", api.AgentFinished)
	if prompts := promptsOf(scripted); len(prompts) != 3 || !strings.Contains(prompts[1], "Carry on") || prompts[2] != "Add a test too." {
		t.Errorf("prompts %q", prompts[1:])
	}
}

func TestOnlyAForgottenSessionEndsAConversationForGood(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Loads: []agenttest.Step{failStep(-32603, "Overloaded"), nil, failStep(-32002, "Not found")}})
	conversationIn(a, "T-1", api.AgentFinished)
	a.MustCLI("agent", "stop", "T-1")
	a.MustCLI("agent", "reply", "T-1", "One.")
	if c := conversationIn(a, "T-1", api.AgentFailed); !c.Resumable {
		t.Fatalf("%+v", c)
	}
	a.MustCLI("agent", "reply", "T-1", "Two.")
	if prompts := awaitPrompts(a, scripted, 2); prompts[1] != "One.\n\nTwo." {
		t.Errorf("prompts %q", prompts[1:])
	}
	a.MustCLI("agent", "stop", "T-1")
	a.MustCLI("agent", "reply", "T-1", "Three.")
	conversationIn(a, "T-1", api.AgentFailed)
	a.Eventually("the message is kept, unsent", func() bool {
		c := conversationIn(a, "T-1", api.AgentFailed)
		return !c.Resumable && slices.Equal(c.Unsent, []string{"Three."})
	})
}

func TestStartingAgainRunsASetupThatHasNotPassed(t *testing.T) {
	a := handoffApp(t)
	// It hangs the first time, fails the second, and passes the third.
	a.AddAction(api.Action{Name: "install", Command: `echo try >> tries.log; case $(grep -c try tries.log) in 1) sleep 600;; 2) exit 7;; esac`})
	scripted := agenttest.New(t, agenttest.Script{})
	again := api.StartAgentInput{Project: a.Project, Card: "T-1", Argv: scripted.Argv}
	first := again
	first.Worktree, first.Setup = true, "install"
	tries := apptest.Do(a, api.StartAgent, first).Dir + "/tries.log"
	a.Eventually("the set-up runs", func() bool { return a.Exists(tries) && a.Read(tries) != "" })
	a.Kill()
	a.Start()
	apptest.Do(a, api.StartAgent, again)
	if c := conversationIn(a, "T-1", api.AgentFailed); scripted.Journal() != "" {
		t.Fatalf("the agent started in a worktree that is not prepared: %+v", c)
	}
	for range 2 {
		apptest.Do(a, api.StartAgent, again)
		conversationIn(a, "T-1", api.AgentFinished)
		if count := strings.Count(a.Read(tries), "try"); count != 3 {
			t.Errorf("the set-up ran %d times", count)
		}
	}
}

func TestInterruptEndsTheAgentsRunsAndNobodyElses(t *testing.T) {
	a := handoffApp(t)
	a.Allow("sleep")
	a.AddAction(api.Action{Name: "slow", Command: "sleep 601"})
	others := a.Agent("another").Ask("sleep 602")
	scripted := handOver(a, "T-1", oneTurn(
		toolStep("exec", "run_command", apptest.Args{"command": "sleep 600", "wait_seconds": 0}),
		toolStep("exec", "run_action", apptest.Args{"name": "slow", "wait_seconds": 0}),
		toolStep("exec", "run_command", apptest.Args{"command": "touch never", "wait_seconds": 0}),
		hangStep,
	))
	a.Eventually("all three calls are made", func() bool { return len(agenttest.Noted[string](scripted, "tool")) == 3 })
	apptest.Do(a, api.InterruptAgent, cardRef(a, "T-1"))
	conversationIn(a, "T-1", api.AgentStopped)
	runs := a.Runs()
	if len(runs) != 3 || len(a.Pending()) > 0 || slices.ContainsFunc(runs, func(run api.Run) bool { return run.Status.Open() != (run.RunID == others.RunID) }) {
		t.Errorf("runs %+v; requests %+v", runs, a.Pending())
	}
}
