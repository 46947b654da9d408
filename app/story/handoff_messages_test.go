package story

import (
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

var (
	hangStep     = agenttest.Step{"hang": true}
	questionStep = toolStep("exec", "update_card", apptest.Args{"id": "T-1", "question": "In which language?"})
)

func answerInWelsh(a *apptest.App, question string) {
	a.T.Helper()
	apptest.Do(a, api.AnswerQuestion, api.AnswerQuestionInput{Project: a.Project, Card: "T-1", Question: question, Answer: "In Welsh."})
}

func awaitPrompts(a *apptest.App, scripted *agenttest.Agent, count int) []string {
	a.T.Helper()
	a.Eventually("the agent has its prompts", func() bool { return len(promptsOf(scripted)) >= count })
	return promptsOf(scripted)
}

func TestAnAnswerReachesAnAgentThatHasEnded(t *testing.T) {
	for name, last := range map[string]agenttest.Step{"stopped": hangStep, "crashed": {"crash": "out of luck"}} {
		t.Run(name, func(t *testing.T) {
			a := handoffApp(t)
			scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{questionStep, last}}})
			if name == "stopped" {
				a.Eventually("it has asked", func() bool { return len(agenttest.Noted[string](scripted, "tool")) == 1 })
				a.MustCLI("agent", "stop", "T-1")
			} else {
				conversationIn(a, "T-1", api.AgentFailed)
			}
			a.Restart()
			answerInWelsh(a, "Q1")
			conversationIn(a, "T-1", api.AgentFinished)
			if prompts := promptsOf(scripted); len(prompts) != 2 || prompts[1] != "The card's question Q1 has an answer: In Welsh." {
				t.Fatalf("prompts %q", prompts)
			}

			a.MustCLI("agent", "stop", "T-1")
			_, err := a.Agent("another").Try(t.Context(), "update_card", apptest.Args{"id": "T-1", "question": "And the farewell?"}, &apptest.Args{})
			apptest.Must(t, err)
			answerInWelsh(a, "Q2")
			if c := conversationIn(a, "T-1", api.AgentFinished); c.Live {
				t.Error("the answer to somebody else's later question woke the agent")
			}
		})
	}
}

func TestAnAnswerThatCannotReachItsAgentSaysSoAndBriefsTheNext(t *testing.T) {
	a := handoffApp(t)
	handOver(a, "T-1", oneTurn(questionStep))
	conversationIn(a, "T-1", api.AgentNeedsYou)
	a.Restart()
	conversationIn(a, "T-1", api.AgentNeedsYou)
	if state := apptest.Do(a, api.ListCardAgents, a.Ref())["T-1"].State; state != api.AgentNeedsYou {
		t.Errorf("the card shows %s", state)
	}
	answerInWelsh(a, "Q1")
	if notices := apptest.Do(a, api.GetStatus, api.None{}).Notices; !slices.ContainsFunc(notices, func(n api.Notice) bool { return strings.Contains(n.Message, "has not reached") }) {
		t.Errorf("notices %+v", notices)
	}
	next := handOver(a, "T-1", agenttest.Script{})
	conversationIn(a, "T-1", api.AgentFinished)
	if prompts := promptsOf(next); len(prompts) != 1 || strings.Count(prompts[0], "In Welsh.") != 1 || !strings.Contains(prompts[0], "In which language?") {
		t.Errorf("prompts %q", prompts)
	}
}

func TestAQueuedMessageCanBeWithdrawnAndIsKeptUnsentAfterAStop(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{hangStep}}})
	awaitPrompts(a, scripted, 1)
	withdraw := func(text string) error {
		_, err := apptest.Try(a, api.WithdrawMessage, api.ReplyInput{Project: a.Project, Card: "T-1", Text: text})
		return err
	}
	a.MustCLI("agent", "reply", "T-1", "Drop the table.")
	a.MustCLI("agent", "reply", "T-1", "Rename it.")
	apptest.Must(t, withdraw("Drop the table."))
	a.MustCLI("agent", "stop", "T-1")
	a.Restart()
	a.MustCLI("agent", "reply", "T-1", "Only tidy up.")
	c := conversationIn(a, "T-1", api.AgentFinished)
	if prompts := promptsOf(scripted)[1:]; !slices.Equal(prompts, []string{"Only tidy up."}) || !slices.Equal(c.Unsent, []string{"Rename it."}) || len(c.Queued) > 0 {
		t.Errorf("prompts %q, queued %q, unsent %q", prompts, c.Queued, c.Unsent)
	}
	if err := withdraw("Only tidy up."); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("withdrawing a message that was sent: %v", err)
	}
	a.MustCLI("agent", "stop", "T-1")
	if printed := a.MustCLI("agent", "withdraw", "T-1"); printed != "Rename it.\n" || len(conversationIn(a, "T-1", api.AgentFinished).Unsent) > 0 {
		t.Errorf("printed %q", printed)
	}
}

func TestATurnThatADenialCancelsIsNotFinished(t *testing.T) {
	a := handoffApp(t)
	denyRule(a, "git push")
	pushes := agenttest.Turn{{"permission": apptest.Args{"title": "git push", "kind": "execute"}}, {"end": "cancelled"}}
	scripted := handOver(a, "T-1", agenttest.Script{Turns: slices.Repeat([]agenttest.Turn{pushes}, 10)})
	c := conversationIn(a, "T-1", api.AgentNeedsYou)
	if prompts := promptsOf(scripted); len(prompts) != 4 || !strings.Contains(prompts[1], "Carry on with the rest") || !strings.Contains(c.Error, "broke off") {
		t.Errorf("prompts %q; %+v", prompts[1:], c)
	}
}
