package story

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	acp "github.com/coder/acp-go-sdk"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
	"runboard/backend/peer"
)

const trackerToken = "tok-3f9a1c77e2b54d08"

// handoffApp has the cards T-1 and T-2, a Done column that requires "test", and one server that holds a token.
func handoffApp(t *testing.T) *apptest.App {
	t.Helper()
	t.Parallel()
	a := apptest.New(t)
	// The app hands out its own program as the stdio bridge, so that must have the name that makes it runboard.
	program := a.Program()
	self, err := os.Readlink(program)
	apptest.Must(t, errors.Join(err, os.Remove(program)))
	if os.Link(self, program) != nil {
		apptest.Must(t, exec.Command("cp", self, program).Run())
	}
	a.Env = append(a.Env, "TRACKER_TOKEN="+trackerToken)
	for id, title := range map[string]string{"T-1": "Add the greeting", "T-2": "--help $(touch pwned) ../.."} {
		a.Write(".agent/board/"+id+".md", "---\nid: "+id+"\ntitle: "+title+"\nstation: Backlog\n---\nIt should say hello.\n")
	}
	a.Write(".agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Doing"}, {"name": "Done", "requires": ["test"]}]}`)
	a.Write(".agent/actions.json", `[{"name": "test", "command": "grep -q hello greeting.txt"}, {"name": "setup", "command": "echo ready > deps.log"}]`)
	a.Write(".mcp.json", apptest.Args{"mcpServers": apptest.Args{
		"tracker": apptest.Args{"command": "node", "args": []string{hubtest.Scripted(), "${workspaceFolder}"}, "env": apptest.Args{"API_TOKEN": "${TRACKER_TOKEN}"}},
		"off":     apptest.Args{"command": "node", "args": []string{hubtest.Scripted()}, "disabled": true},
	}})
	a.Write(".gitignore", "*.log\n")
	a.Write("greeting.txt", "nothing\n")
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	a.Start()
	a.Trust()
	return a
}

func handOver(a *apptest.App, card string, script agenttest.Script, flags ...string) *agenttest.Agent {
	a.T.Helper()
	scripted := agenttest.New(a.T, script)
	a.MustCLI(slices.Concat([]string{"agent", "start", card}, flags, []string{"--"}, scripted.Argv)...)
	return scripted
}

func oneTurn(steps ...agenttest.Step) agenttest.Script {
	return agenttest.Script{Turns: []agenttest.Turn{steps}}
}

func toolStep(server, tool string, args apptest.Args) agenttest.Step {
	return agenttest.Step{"tool": []any{server, tool, args}}
}

func cardRef(a *apptest.App, card string) api.CardRef {
	return api.CardRef{Project: a.Project, Card: card}
}

func conversationIn(a *apptest.App, card string, state api.AgentState) (c api.Conversation) {
	a.T.Helper()
	a.Eventually("the agent on "+card+" is "+string(state), func() bool {
		if c = apptest.Do(a, api.ListConversations, cardRef(a, card))[0]; c.State == api.AgentFailed && state != c.State {
			a.T.Fatal(c.Error)
		}
		return c.State == state && (state != api.AgentFailed || !c.Live)
	})
	return c
}

func transcriptOf(a *apptest.App, c api.Conversation) (lines []string) {
	a.T.Helper()
	for _, message := range apptest.Do(a, api.ReadTranscript, api.TranscriptInput{Conversation: c.ID}).Messages {
		lines = append(lines, string(message.Kind)+": "+message.Text)
	}
	return lines
}

func promptsOf(scripted *agenttest.Agent) (texts []string) {
	for _, prompt := range agenttest.Noted[acp.PromptRequest](scripted, "session/prompt") {
		texts = append(texts, prompt.Prompt[0].Text.Text)
	}
	return texts
}

func anyAgentAlive(scripted *agenttest.Agent) bool {
	pids := agenttest.Noted[int](scripted, "child")
	for _, started := range agenttest.Noted[struct{ PID int }](scripted, "start") {
		pids = append(pids, started.PID)
	}
	return slices.ContainsFunc(pids, peer.Alive)
}

func TestHandoffFromCardToProvenDone(t *testing.T) {
	for _, transport := range []api.Transport{api.TransportHTTP, api.TransportStdio} {
		t.Run(string(transport), func(t *testing.T) {
			a := handoffApp(t)
			done := toolStep("exec", "update_card", apptest.Args{"id": "T-1", "column": "Done"})
			script := oneTurn(
				agenttest.Step{"plan": [][]string{{"in_progress", "Greet"}}},
				toolStep("tracker", "leak", apptest.Args{}),
				toolStep("exec", "run_command", apptest.Args{"command": "echo hello > greeting.txt", "card": "T-2"}),
				done, toolStep("exec", "run_action", apptest.Args{"name": "test"}), done,
				agenttest.Step{"shell": []string{"runboard", "trust", "--yes"}},
				agenttest.Step{"say": []string{"Done with " + trackerToken[:7], trackerToken[7:], "."}},
			)
			script.StdioOnly = transport == api.TransportStdio
			scripted := handOver(a, "t-1", script)

			for _, want := range []string{"tracker__leak", "echo hello > greeting.txt"} {
				request := a.WaitingRequest()
				if request.Tool+request.Command != want || request.Card != "T-1" {
					t.Fatalf("asked %+v, want %s", request, want)
				}
				if state := apptest.Do(a, api.ListCardAgents, a.Ref())["T-1"].State; state != api.AgentNeedsYou {
					t.Errorf("the card shows %s", state)
				}
				a.Answer(request.ID, api.AnswerOnce)
			}
			c := conversationIn(a, "T-1", api.AgentFinished)

			if card := apptest.Do(a, api.GetCard, cardRef(a, "T-1")).Card; card.Column != "Done" || card.Entry.State != api.EntryProven {
				t.Errorf("card %+v; journal %s", card, scripted.Journal())
			}
			if results := agenttest.Noted[string](scripted, "tool"); results[0] != "token [secret]" || !strings.Contains(results[2], "requires a fresh pass") {
				t.Errorf("results %q", results)
			}
			if runs := a.Runs(); len(runs) != 3 || slices.ContainsFunc(runs, func(run api.Run) bool { return run.Card != "T-1" || run.Client != c.Agent }) {
				t.Errorf("runs %+v", runs)
			}
			for _, want := range []string{"Add the greeting", "It should say hello.", "- test: not run yet", "run_command"} {
				if prompt := promptsOf(scripted)[0]; !strings.Contains(prompt, want) {
					t.Errorf("no %q in %s", want, prompt)
				}
			}
			if strings.Contains(scripted.Journal(), trackerToken) {
				t.Error("the token reached the agent")
			}
			if !slices.Contains(transcriptOf(a, c), "agent: Done with [secret].") || len(c.Plan) != 1 {
				t.Errorf("transcript %q, plan %v", transcriptOf(a, c), c.Plan)
			}
			if shell := agenttest.Noted[terminalOutcome](scripted, "shell")[0]; shell.Code != 1 || !strings.Contains(shell.Output, "Only the owner") {
				t.Errorf("an owner command by the agent: %+v", shell)
			}
			if modes := agenttest.Noted[acp.SetSessionModeRequest](scripted, "session/set_mode"); len(modes) != 1 || modes[0].ModeId != "default" {
				t.Errorf("modes %+v", modes)
			}
			if len(c.Forwarded) != 2 || c.Forwarded[0].Name != "exec" || c.Forwarded[1].Name != "tracker" || c.Forwarded[1].Transport != transport || c.ServersChanged {
				t.Errorf("forwarded %+v", c)
			}

			a.Write(".mcp.json", `{"mcpServers": {}}`)
			a.Trust()
			a.Eventually("the panel says that the list changed", func() bool { return conversationIn(a, "T-1", api.AgentFinished).ServersChanged })
			a.MustCLI("agent", "stop", "T-1")
			for _, server := range c.Forwarded {
				response, err := http.Post(server.URL, "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
				apptest.Must(t, err)
				if _ = response.Body.Close(); response.StatusCode != http.StatusNotFound || !server.Reached {
					t.Errorf("%+v answers %d after the end", server, response.StatusCode)
				}
			}
			if anyAgentAlive(scripted) {
				t.Error("the agent outlived its stop")
			}
		})
	}
}

func TestHandoffSaysWhatToDoAboutAnAgentThatCannotStart(t *testing.T) {
	a := handoffApp(t)
	for want, args := range map[string][]string{
		"`no-such-agent` is not on your PATH": {"T-1", "--", "no-such-agent"},
		"Choose one of hermes, claude":        {"T-1", "--agent", "clippy"},
		"There is no card":                    {"T-9", "--", "true"},
	} {
		if outcome := a.CLI(append([]string{"agent", "start"}, args...)...); outcome.Code != 1 || !strings.Contains(outcome.Stderr, want) {
			t.Errorf("%q: %+v", args, outcome)
		}
	}
	for _, args := range [][]string{{"T-1"}, {"T-1", "--agent", "codex", "--", "true"}, {"--", "true"}} {
		if outcome := a.CLI(append([]string{"agent", "start"}, args...)...); outcome.Code != 2 {
			t.Errorf("%q: %+v", args, outcome)
		}
	}
	for want, argv := range map[string][]string{"is not signed in": agenttest.New(t, agenttest.Script{SignedOut: true}).Argv, "before it was ready": {"true"}} {
		apptest.Do(a, api.StartAgent, api.StartAgentInput{Project: a.Project, Card: "T-1", Argv: argv})
		if c := conversationIn(a, "T-1", api.AgentFailed); !strings.Contains(c.Error, want) {
			t.Errorf("got %q, want %q", c.Error, want)
		}
	}
}

func TestHandoffResumesAfterTheAppIsKilled(t *testing.T) {
	a := handoffApp(t)
	asks := agenttest.Step{"permission": apptest.Args{"title": "Edit a file"}}
	resumes := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{
		{{"say": "Before."}, {"child": true}, asks}, {{"say": "After."}}, {{"say": "Again."}},
	}})
	forgets := handOver(a, "T-2", oneTurn(asks))
	c := conversationIn(a, "T-1", api.AgentNeedsYou)
	conversationIn(a, "T-2", api.AgentNeedsYou)
	a.Eventually("the transcript is stored", func() bool { return slices.Contains(transcriptOf(a, c), "tool: Edit a file") })
	a.Kill()
	a.Start()

	conversationIn(a, "T-1", api.AgentFinished)
	if pending := a.Pending(); len(pending) > 0 || anyAgentAlive(forgets) || peer.Alive(agenttest.Noted[int](resumes, "child")[0]) {
		t.Errorf("an agent or its request is left: %+v", pending)
	}
	if other := conversationIn(a, "T-2", api.AgentStopped); other.Resumable || a.CLI("agent", "reply", "T-2", "Hello?").Code != 1 {
		t.Errorf("%+v", other)
	}
	a.Stop()
	if anyAgentAlive(resumes) {
		t.Error("the agent outlived the app")
	}
	a.Start()
	a.MustCLI("agent", "reply", "T-1", "Once more.")
	conversationIn(a, "T-1", api.AgentFinished)
	lines := slices.DeleteFunc(transcriptOf(a, c)[1:], func(line string) bool { return strings.HasPrefix(line, "note: ") })
	if want := []string{"agent: Before.", "tool: Edit a file", "agent: After.", "owner: Once more.", "agent: Again."}; !slices.Equal(lines, want) {
		t.Errorf("transcript %q", lines)
	}
	if loads := agenttest.Noted[acp.LoadSessionRequest](resumes, "session/load"); len(loads) != 2 || loads[1].SessionId != "session-1" || len(loads[1].McpServers) != 2 {
		t.Errorf("loads %+v", loads)
	}
}

func TestHandoffCarriesOnAfterAQuitAndAnAnswer(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{
		{{"permission": apptest.Args{"title": "Edit"}}},
		{toolStep("exec", "update_card", apptest.Args{"id": "T-1", "question": "In which language?"})},
	}})
	a.WaitingRequest()
	a.Restart()
	c := conversationIn(a, "T-1", api.AgentNeedsYou)
	apptest.Do(a, api.AnswerQuestion, api.AnswerQuestionInput{Project: a.Project, Card: "T-1", Question: "Q1", Answer: "In Welsh."})
	a.Eventually("the agent has the answer", func() bool { return len(promptsOf(scripted)) == 3 })
	if prompts := promptsOf(scripted); !strings.Contains(prompts[1], "Carry on") || !strings.HasSuffix(prompts[2], "In Welsh.") {
		t.Errorf("prompts %q", prompts)
	}
	if card := apptest.Do(a, api.GetCard, cardRef(a, "T-1")).Card; card.Assignee != c.Agent {
		t.Errorf("%+v", card)
	}
}

func TestHandoffKeepsTheEndOfALongTranscript(t *testing.T) {
	a := handoffApp(t)
	var steps []agenttest.Step
	for range 1100 {
		steps = append(steps, agenttest.Step{"think": strings.Repeat("a", 40)}, agenttest.Step{"say": "b"})
	}
	handOver(a, "T-1", oneTurn(append(steps, agenttest.Step{"think": strings.Repeat("é", 70_000)})...))
	lines := transcriptOf(a, conversationIn(a, "T-1", api.AgentFinished))
	if len(lines) > 2010 || !strings.HasPrefix(lines[0], "brief: ") || strings.Count(strings.Join(lines[len(lines)-3:], ""), "é") != 70_000 {
		t.Errorf("%d messages, the last of %d bytes", len(lines), len(lines[len(lines)-1]))
	}
}
