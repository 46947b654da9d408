package story

import (
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

type terminalOutcome struct {
	Output, Error string
	Code          int
	Truncated     bool
}

func denyRule(a *apptest.App, pattern string) {
	apptest.Do(a, api.InitProject, api.InitInput{Project: a.Project, Rules: []api.Rule{{Pattern: pattern, Decision: api.DecisionDeny}}})
}

func TestHandoffPermissionsArriveInTheInbox(t *testing.T) {
	a := handoffApp(t)
	denyRule(a, "git push")
	asks := func(call apptest.Args) agenttest.Step { return agenttest.Step{"permission": call} }
	ofServer := func(name string) agenttest.Step {
		return asks(apptest.Args{"title": name, "_meta": apptest.Args{"gemini-cli": apptest.Args{"mcp": apptest.Args{"server_name": name}}}})
	}
	scripted := handOver(a, "T-1", oneTurn(
		ofServer("tracker"),
		asks(apptest.Args{"title": "Push", "kind": "execute", "rawInput": apptest.Args{"command": "git push origin"}}),
		ofServer("its-own"),
		asks(apptest.Args{"title": "mcp__exec__run_command", "rawInput": apptest.Args{"server": "exec"}}),
		asks(apptest.Args{"title": "Delete everything"}),
	))
	for _, answer := range []api.AnswerInput{
		{ID: "its-own", Answer: api.AnswerOnce}, {ID: "mcp__exec__run_command", Answer: api.AnswerAlways}, {ID: "Delete everything", Answer: api.AnswerDeny, Note: "Keep it."},
	} {
		request := a.WaitingRequest()
		if request.Tool != answer.ID || request.Kind != api.CallPermission || request.Card != "T-1" {
			t.Fatalf("asked %+v, want %s", request, answer.ID)
		}
		answer.ID = request.ID
		apptest.Do(a, api.AnswerRequest, answer)
	}
	conversationIn(a, "T-1", api.AgentFinished)
	if got := agenttest.Noted[string](scripted, "permission"); !slices.Equal(got, []string{"allow_once", "reject_once", "allow_once", "allow_always", "reject_once"}) {
		t.Errorf("answers %q", got)
	}
	if prompts := promptsOf(scripted); len(prompts) != 2 || !strings.HasSuffix(prompts[1], "Keep it.") {
		t.Errorf("prompts %q", prompts)
	}
}

func TestHandoffWithdrawsRequestsWithTheTurn(t *testing.T) {
	a := handoffApp(t)
	asks := agenttest.Step{"permission": apptest.Args{"title": "Edit"}}
	parks := toolStep("exec", "run_command", apptest.Args{"command": "touch never", "wait_seconds": 0})
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{
		{parks, asks}, {{"terminal": apptest.Args{"command": "touch", "args": []string{"never"}}}}, {parks, {"crash": "out of luck"}},
	}})
	settled := func(state api.AgentState) api.Conversation {
		t.Helper()
		c := conversationIn(a, "T-1", state)
		if pending := a.Pending(); len(pending) > 0 || a.Exists("never") {
			t.Fatalf("left when %s: %+v", state, pending)
		}
		return c
	}
	a.Eventually("both are parked", func() bool { return len(a.Pending()) == 2 })
	if outcome := a.CLI("agent", "start", "T-1", "--", "true"); !strings.Contains(outcome.Stderr, "still working") {
		t.Errorf("a second agent: %+v", outcome)
	}
	apptest.Do(a, api.InterruptAgent, cardRef(a, "T-1"))
	if c := settled(api.AgentStopped); !c.Live || !slices.Equal(agenttest.Noted[string](scripted, "permission"), []string{"cancelled"}) {
		t.Errorf("%+v", c)
	}
	a.MustCLI("agent", "reply", "T-1", "Go on.")
	a.WaitingRequest()
	a.MustCLI("agent", "stop", "T-1")
	settled(api.AgentStopped)
	a.MustCLI("agent", "reply", "T-1", "Go on.")
	if c := settled(api.AgentFailed); !strings.Contains(c.Error, "code 3") || !strings.Contains(c.Error, "out of luck") {
		t.Error(c.Error)
	}
}

func TestHandoffServesTerminalsThroughThePolicy(t *testing.T) {
	a := handoffApp(t)
	a.Allow("printf", "sleep", "pwd")
	denyRule(a, "rm")
	const odd = "sub dir; touch pwned"
	a.Write(odd+"/file", "")
	hostile := "$(touch pwned) `touch pwned`; * 'x\"\n"
	cases := []struct {
		request apptest.Args
		answer  api.Answer
		want    terminalOutcome
	}{
		{apptest.Args{"command": "printf", "args": []string{"%s|", hostile, ""}}, "", terminalOutcome{Output: hostile + "||"}},
		{apptest.Args{"command": "pwd", "cwd": a.Path(odd)}, "", terminalOutcome{Output: a.Path(odd) + "\n"}},
		{apptest.Args{"command": "printf a && printf b"}, "", terminalOutcome{Output: "ab"}},
		{apptest.Args{"command": "printf", "args": []string{"ééé"}, "outputByteLimit": 3}, "", terminalOutcome{Output: "é", Truncated: true}},
		{apptest.Args{"command": "printenv", "args": []string{"V"}, "env": []apptest.Args{{"name": "V", "value": hostile}}}, api.AnswerOnce, terminalOutcome{Output: hostile + "\n"}},
		{apptest.Args{"command": "pwd", "cwd": a.Home}, api.AnswerDeny, terminalOutcome{Code: 125, Output: "\nrunboard: The owner denied this. Do not retry or work around it.\n"}},
		{apptest.Args{"command": "sleep", "args": []string{"600"}, "kill": true}, "", terminalOutcome{Code: 125, Output: "\nrunboard: Stopped by node.\n"}},
		{apptest.Args{"command": "rm", "args": []string{"greeting.txt"}}, "", terminalOutcome{Error: "Do not retry"}},
		{apptest.Args{"command": "pwd", "env": []apptest.Args{{"name": "A=1; touch pwned; B", "value": ""}}}, "", terminalOutcome{Error: "is not the name"}},
	}
	var steps []agenttest.Step
	for _, c := range cases {
		steps = append(steps, agenttest.Step{"terminal": c.request})
	}
	scripted := handOver(a, "T-1", oneTurn(steps...))
	for _, c := range cases {
		if c.answer != "" {
			a.Answer(a.WaitingRequest().ID, c.answer)
		}
	}
	conversationIn(a, "T-1", api.AgentFinished)
	outcomes := agenttest.Noted[terminalOutcome](scripted, "terminal")
	for i, c := range cases {
		if got := outcomes[i]; got != c.want && (c.want.Error == "" || !strings.Contains(got.Error, c.want.Error)) {
			t.Errorf("%v: got %+v, want %+v", c.request, got, c.want)
		}
	}
	if runs := a.Runs(); len(runs) != 6 || a.Exists("pwned") || slices.ContainsFunc(runs, func(run api.Run) bool { return run.Card != "T-1" }) {
		t.Errorf("runs %+v", runs)
	}
}
