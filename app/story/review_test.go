package story

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func ruleIDOf(app *apptest.App, pattern string) string {
	app.T.Helper()
	for _, entry := range apptest.Do(app, api.ListRules, app.Ref()).Rules {
		if entry.Rule.Pattern == pattern {
			return entry.ID
		}
	}
	app.T.Fatalf("there is no rule %q", pattern)
	return ""
}

func changeSettings(app *apptest.App, change func(*api.Settings)) {
	app.T.Helper()
	settings := apptest.Do(app, api.GetSettings, api.None{})
	change(&settings)
	apptest.Do(app, api.SaveSettings, settings)
}

func TestTheDialogNamesAllThatAnActionWouldBeAcceptedWith(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.Write(".agent/actions.json", `[{"name": "test", "command": "echo {what}", "service": true, "paths": ["NOTES"],
		"inputs": [{"name": "what", "default": "test"}]}]`)
	agent := app.Agent("claude")
	asked := agent.Call("run_action", apptest.Args{"name": "test", "wait_seconds": 0})
	for _, term := range []string{"`echo {what}`", "no time limit", "`NOTES`"} {
		if reason := app.Pending()[0].Verdict.Reason; !strings.Contains(reason, term) {
			t.Errorf("%q lacks %s", reason, term)
		}
	}
	app.Trust()
	app.Answer(asked.RequestID, api.AnswerAlways)
	if got := agent.Call("read_run", apptest.Args{"run_id": asked.RunID, "wait_seconds": 60}); got.Stdout != "test\n" {
		t.Errorf("Always, for an action accepted since: %+v", got)
	}
}

func TestASharedRequestServesEveryCallersCardAndTime(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	var cards []string
	var asked apptest.Result
	for _, timeout := range []float64{0.001, 60} {
		card := apptest.Do(app, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: fmt.Sprint("Wait ", timeout)}).Key
		asked = app.Agent("claude").Call("run_command", apptest.Args{"command": "sleep 0.2", "card": card, "timeout_seconds": timeout, "wait_seconds": 0})
		cards = append(cards, card)
	}
	app.Answer(asked.RequestID, api.AnswerOnce)
	if got := app.Agent("claude").Read(asked.RunID); got.Code() != 0 {
		t.Errorf("%+v", got)
	}
	for _, card := range cards {
		if runs := apptest.Do(app, api.ListRuns, api.RunsInput{Project: app.Project, Card: card}); len(runs) != 1 {
			t.Errorf("card %s has the runs %+v", card, runs)
		}
	}
}

func TestACallNeverJoinsARunThatIsBeingStopped(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	for _, service := range []bool{false, true} {
		// Its marks lie outside the project, so that the tree stays the same.
		name := fmt.Sprint("service-", service)
		marks := app.Dir + "/" + name
		app.AddAction(api.Action{Name: name, Service: service, Command: fmt.Sprintf(
			`[ -e %[1]s.up ] && exit 0; trap 'touch %[1]s.told' TERM; touch %[1]s.up; while :; do sleep 0.05; done`, marks)})
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = agent.Try(ctx, "run_action", apptest.Args{"name": name}, new(any)) }()
		app.Eventually("it runs", func() bool { return app.Exists(marks + ".up") })
		first := app.Runs()[0].RunID
		if cancel(); service {
			agent.Go("stop_run", apptest.Args{"run_id": first})
		}
		app.Eventually("it was told to stop", func() bool { return app.Exists(marks + ".told") })
		if got := agent.Call("run_action", apptest.Args{"name": name}); got.RunID == first || got.IsError {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestWhatIsRevokedWhileQueuedDoesNotRun(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	changeSettings(app, func(s *api.Settings) { s.MaxRuns = 1 })
	app.Allow("touch covered")
	apptest.Do(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Rule: api.Rule{Pattern: "touch spent", Once: true}})
	app.AddAction(api.Action{Name: "ship", Command: "touch shipped"})
	agent := app.Agent("claude")
	agent.Ask("./wait.sh")
	covered, shipped, spent, approved := agent.Ask("touch covered"), agent.Ask("touch shipped"), agent.Ask("touch spent"), agent.Ask("touch approved")
	pressed := agent.Call("run_action", apptest.Args{"name": "ship", "wait_seconds": 0})
	apptest.Do(app, api.AnswerRequest, api.AnswerInput{ID: approved.RequestID, Answer: api.AnswerOnce, RunNow: true})
	apptest.Do(app, api.DeleteRule, api.RuleRef{Project: app.Project, ID: ruleIDOf(app, "touch covered")})
	apptest.Do(app, api.DeleteAction, api.ActionRef{Project: app.Project, Name: "ship"})
	app.Write("go", "")
	for _, queued := range []apptest.Result{covered, shipped, pressed} {
		if got := agent.Read(queued.RunID); got.Status != api.StatusDenied || app.Exists("covered") || app.Exists("shipped") {
			t.Errorf("%+v", got)
		}
	}
	for _, queued := range []apptest.Result{spent, approved} {
		if got := agent.Read(queued.RunID); got.Code() != 0 {
			t.Errorf("a grant was lost in the queue: %+v", got)
		}
	}
}

func TestARevokedRuleDoesNotComeBackInAnotherForm(t *testing.T) {
	t.Parallel()
	const file, wide, narrow = ".agent/exec-allowlist.json", `[{"pattern": "uname"}]`, `[{"pattern": "uname", "exact": true}]`
	app := apptest.Started(t)
	expect := func(content string, want api.Outcome) {
		t.Helper()
		app.Write(file, content)
		if got := apptest.Do(app, api.CheckCommand, api.CheckInput{Project: app.Project, Command: "uname"}); got.Verdict != want {
			t.Fatalf("%s: %+v", content, got)
		}
	}
	for _, revoked := range []string{wide, narrow} {
		app.Write(file, wide)
		app.Trust()
		expect(narrow, api.OutcomeRun)
		expect(revoked, api.OutcomeRun)
		apptest.Do(app, api.DeleteRule, api.RuleRef{Project: app.Project, ID: ruleIDOf(app, "uname")})
		expect(narrow, api.OutcomeAsk)
		expect(wide, api.OutcomeAsk)
	}
}

func TestRefusedAndWithdrawnCallsLeaveLittleBehind(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	apptest.Do(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Rule: api.Rule{Pattern: "rm", Decision: api.DecisionDeny}})
	agent, long := app.Agent("claude"), strings.Repeat("a", 100_000)
	denied, parked := agent.Ask("rm "+long), agent.Ask("touch "+long)
	agent.Call("stop_run", apptest.Args{"run_id": parked.RunID})
	var stored int
	apptest.Must(t, openDatabase(app).QueryRow(
		"SELECT (SELECT sum(length(subject) + length(note)) FROM history) + (SELECT sum(length(call) + length(shown)) FROM requests)").Scan(&stored))
	if got := agent.Read(parked.RunID); denied.Status != api.StatusDenied || got.Status != api.StatusStopped || stored > 10_000 {
		t.Errorf("%s and %s, with %d characters stored", denied.Status, got.Status, stored)
	}
}

func TestAnUnfinishedSaveIsClearedAway(t *testing.T) {
	t.Parallel()
	const litter, others = ".agent/board/.runboard-ABCDEFGHIJKL.tmp", ".agent/board/draft.tmp"
	app := apptest.New(t)
	app.Write(litter, "half a ca")
	app.Write(others, "mine")
	app.Start()
	app.Eventually("it is gone", func() bool { return !app.Exists(litter) })
	if !app.Exists(others) {
		t.Error("somebody else's file is gone too")
	}
}

func TestAKnownSecretInAnActionsLineIsNeitherStoredNorRunUnseen(t *testing.T) {
	const token = "known-4f9a1c77e2"
	app := newServerStory(t)
	app.withKeychain()
	app.Start()
	expectText(t, app.setSecret("TOKEN", token), "Code:0")
	app.AddAction(api.Action{Name: "say", Command: "echo {what}", Inputs: []api.Input{{Name: "what"}}})
	asked := app.Agent("claude").Call("run_action", apptest.Args{"name": "say", "inputs": apptest.Args{"what": "--token=" + token}, "wait_seconds": 0})
	expectText(t, app.CLI("approve", "--always", asked.RequestID), "Code:1", "only be allowed once")
	app.nowhere(token)

	// After a restart the dialog has only the masked line, which is not what would run.
	app.Write(".agent/actions.json", `[{"name": "ship", "command": "touch `+token+`"}]`)
	asked = app.Agent("claude").Call("run_action", apptest.Args{"name": "ship", "wait_seconds": 0})
	app.Restart()
	_, err := apptest.Try(app.App, api.AnswerRequest, api.AnswerInput{ID: asked.RequestID, Answer: api.AnswerOnce, RunNow: true})
	if expectText(t, err, "ask again"); len(app.Runs()) > 0 {
		t.Error("it ran")
	}
}
