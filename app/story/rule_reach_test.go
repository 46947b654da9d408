package story

import (
	"slices"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestARuleForAllProjectsHoldsInEachUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	other := app.NewRepository("blog")
	apptest.Do(app, api.OpenProject, api.ProjectRef{Project: other})
	verdictIn := func(project string) api.Outcome {
		return apptest.Do(app, api.CheckCommand, api.CheckInput{Project: project, Command: "uname -r"}).Verdict
	}
	asked := app.Agent("claude").Call("run_command", apptest.Args{"command": "uname", "project": app.Project, "wait_seconds": 0})
	app.MustCLI("approve", asked.RequestID, "--always", "--everywhere")
	if verdictIn(other) != api.OutcomeRun || app.Exists(".agent/exec-allowlist.json") {
		t.Fatal("the rule does not hold in the other project, or went into a file")
	}
	app.Restart()
	rules := apptest.Do(app, api.ListRules, api.ProjectRef{Project: other}).Rules
	if len(rules) != 1 || rules[0].Scope != api.ScopeGlobal {
		t.Fatalf("%+v", rules)
	}
	apptest.Do(app, api.DeleteRule, api.RuleRef{Project: other, ID: rules[0].ID})
	if verdictIn(app.Project) != api.OutcomeAsk {
		t.Error("the deleted rule still holds in the first project")
	}
}

func TestAGrantEndsWithItsCard(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	card := apptest.Do(app, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: "Mine"})
	other := apptest.Do(app, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: "Other"})
	call := func(card, line string) apptest.Result {
		return agent.Call("run_command", apptest.Args{"command": line, "card": card, "wait_seconds": 0})
	}
	for _, line := range []string{"uname", "true & wait"} {
		app.MustCLI("approve", call(card.Key, line).RequestID, "--always", "--for-card")
	}
	if got := call(card.Key, "uname -r"); got.Status == api.StatusPending {
		t.Errorf("the card's own call asked: %+v", got)
	}
	if call(other.Key, "uname -m").Status != api.StatusPending {
		t.Error("another card's call did not ask")
	}
	if refused := app.CLI("approve", call("", "uname -s").RequestID, "--always", "--for-card"); refused.Code == 0 {
		t.Error("a call with no card got a card's grant")
	}

	columns := apptest.Do(app, api.GetBoard, app.Ref()).Columns
	done := columns[slices.IndexFunc(columns, func(column api.Column) bool { return column.Done })]
	apptest.Do(app, api.MoveCard, api.MoveCardInput{Project: app.Project, Card: card.Key, Column: done.Name})
	if rules := apptest.Do(app, api.ListRules, app.Ref()).Rules; len(rules) > 0 || call(card.Key, "uname -v").Status != api.StatusPending {
		t.Errorf("the grants outlived their card: %+v", rules)
	}
}
