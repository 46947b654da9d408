package story

import (
	"os"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

const (
	allowlistFile = ".agent/exec-allowlist.json"
	actionsFile   = ".agent/actions.json"
)

func verdictOn(app *apptest.App, command string) api.Outcome {
	app.T.Helper()
	return apptest.Do(app, api.CheckCommand, api.CheckInput{Project: app.Project, Command: command}).Verdict
}

func changesOf(app *apptest.App) []api.Change {
	app.T.Helper()
	return apptest.Do(app, api.GetReview, api.ReviewInput{Project: app.Project}).Changes
}

func TestAClonedProjectGrantsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write(allowlistFile, `[{"pattern": "touch", "permanent": true}, {"pattern": "ls", "decision": "deny"}]`)
	app.Write(actionsFile, `[{"name": "test", "command": "touch canary", "confirmed": true}]`)
	app.Start()
	agent := app.Agent("claude")
	action := agent.Call("run_action", apptest.Args{"name": "test", "wait_seconds": 0})
	if command := agent.Ask("touch canary"); command.Status != api.StatusPending || action.Status != api.StatusPending {
		t.Fatalf("%+v\n%+v", command, action)
	}
	if got := agent.Ask("ls"); got.Status != api.StatusDenied {
		t.Errorf("a deny rule needs no acceptance: %+v", got)
	}

	if refused := app.CLI("trust"); refused.Code != 1 || !strings.Contains(refused.Stdout, "touch canary") || len(changesOf(app)) != 2 {
		t.Errorf("trust with no answer: %+v", refused)
	}
	app.MustCLI("trust", "--yes")
	app.MustCLI("trust")
	if len(app.Pending()) != 2 || app.Exists("canary") {
		t.Error("accepting answered a parked request")
	}
	if got := agent.Run("touch accepted"); got.Code() != 0 {
		t.Errorf("once accepted: %+v", got)
	}
}

func TestOutsideEditsOfTheAllowlistOnlyNarrow(t *testing.T) {
	t.Parallel()
	const accepted = `[{"pattern": "git"}, {"pattern": "git push", "decision": "deny"}, {"pattern": "echo", "writes": true}]`
	app := apptest.New(t)
	app.Write(allowlistFile, accepted)
	app.Start()
	app.Trust()
	expect := func(when string, want map[string]api.Outcome) {
		t.Helper()
		for command, outcome := range want {
			if got := verdictOn(app, command); got != outcome {
				t.Errorf("%s: %s should %s, got %s", when, command, outcome, got)
			}
		}
	}

	app.Write(allowlistFile, `[{"pattern": "git"}, {"pattern": "touch"}, {"pattern": "echo"}]`)
	edited := map[string]api.Outcome{"touch x": "ask", "git push": "deny", "git log": "run", "echo a": "run", "echo a > b": "ask"}
	expect("after an edit", edited)
	shown := changesOf(app)
	if len(shown) != 2 {
		t.Errorf("a new allow rule and a removed deny rule should wait: %+v", shown)
	}

	app.Write(allowlistFile, "[\n{\"pattern\": \"touch\"},\n{oops")
	app.Restart()
	expect("while it is broken", edited)
	if said := app.CLI("check", "ls").Stderr; !strings.Contains(said, "exec-allowlist.json:3") {
		t.Errorf("the message names no line: %q", said)
	}
	if _, err := apptest.Try(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Rule: api.Rule{Pattern: "ls"}}); err == nil || !strings.Contains(app.Read(allowlistFile), "{oops") {
		t.Error("a broken file was overwritten")
	}
	if _, err := apptest.Try(app, api.AcceptChanges, api.ChangeRefs{Project: app.Project, IDs: []string{shown[0].ID}}); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("a review that is out of date was accepted: %v", err)
	}

	apptest.Must(t, os.Remove(app.Path(allowlistFile)))
	app.Restart()
	expect("while it is missing", map[string]api.Outcome{"git push": "deny", "git log": "ask"})

	app.Write(allowlistFile, accepted)
	expect("when it comes back", map[string]api.Outcome{"git push": "deny", "git log": "run", "echo a > b": "run"})

	for _, entry := range apptest.Do(app, api.ListRules, app.Ref()).Rules[:2] {
		apptest.Do(app, api.DeleteRule, api.RuleRef{Project: app.Project, ID: entry.ID})
	}
	expect("after deleting in the app", map[string]api.Outcome{"git push": "ask", "git log": "ask"})
	app.Write(allowlistFile, accepted)
	expect("when a revoked rule comes back", map[string]api.Outcome{"git log": "ask"})
}

func TestARuleForOneRunIsSpentOnce(t *testing.T) {
	t.Parallel()
	const once = `[{"pattern": "touch", "permanent": false}]`
	app := apptest.New(t)
	app.Write(allowlistFile, once)
	app.Start()
	app.Trust()
	agent := app.Agent("claude")
	var calls []<-chan apptest.Result
	for _, name := range strings.Fields("a b c d e f g h") {
		calls = append(calls, agent.Go("run_command", apptest.Args{"command": "touch " + name, "wait_seconds": 0}))
	}
	for _, call := range calls {
		<-call
	}
	if len(app.Runs()) != 1 || len(app.Pending()) != 7 || strings.Contains(app.Read(allowlistFile), "touch") {
		t.Errorf("%d runs, and the file holds %s", len(app.Runs()), app.Read(allowlistFile))
	}
	app.Write(allowlistFile, once)
	if got := verdictOn(app, "touch again"); got != api.OutcomeAsk {
		t.Errorf("a spent rule, written again: %s", got)
	}
}

func TestAnEditedActionNeedsTheOwnerAgain(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "test", Command: "echo fine"})
	original := app.Read(actionsFile)
	agent := app.Agent("claude")

	app.Write(actionsFile, `[{"name": "test", "command": "echo harmless"}]`)
	call := agent.Go("run_action", apptest.Args{"name": "test"})
	request := app.WaitingRequest()
	if change := changesOf(app)[0]; !strings.Contains(change.Before, "echo fine") || !strings.Contains(change.After, "echo harmless") {
		t.Errorf("the diff: %+v", change)
	}

	app.Write(actionsFile, `[{"name": "test", "command": "touch canary"}]`)
	if clicked := app.CLI("approve", "--always", request.ID); clicked.Code != 1 || !strings.Contains(clicked.Stderr, "changed") {
		t.Errorf("a click after the action changed: %+v", clicked)
	}
	if got := <-call; got.Status != api.StatusDenied || len(changesOf(app)) != 1 {
		t.Errorf("%+v", got)
	}

	app.Write(actionsFile, `[{"name": "test", "command": "echo harmless"}]`)
	asked := agent.Call("run_action", apptest.Args{"name": "test", "wait_seconds": 0})
	app.Answer(asked.RequestID, api.AnswerOnce)
	app.Write(actionsFile, `[{"name": "test", "command": "touch canary"}]`)
	if got := agent.Read(asked.RunID); got.Status != api.StatusDenied || app.Exists("canary") {
		t.Errorf("a grant served a changed action: %+v", got)
	}

	for _, content := range []string{original, "{broken"} {
		app.Write(actionsFile, content)
		if got := agent.Call("run_action", apptest.Args{"name": "test"}); got.Stdout != "fine\n" {
			t.Errorf("with %q: %+v", content, got)
		}
	}
}
