package story

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestEveryPolicyCaseThroughTheServer(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadFile("../../backend/policy/testdata/cases.jsonl")
	apptest.Must(t, err)
	app := apptest.New(t)
	for _, name := range []string{"a.txt", "b.txt", "sub/c.txt"} {
		app.Write(name, "two words\n")
	}
	app.Git("add", ".")
	app.Git("commit", "-qm", "Start")
	app.Start()
	agent := app.Agent("claude")
	verdictOf := map[api.RunStatus]string{api.StatusFinished: "run", api.StatusPending: "ask", api.StatusDenied: "deny", api.StatusInvalid: "invalid"}

	played := 0
	for line := range strings.Lines(string(cases)) {
		var c struct {
			ID, Command, Want string
			Rules             json.RawMessage
		}
		apptest.Must(t, json.Unmarshal([]byte(line), &c))
		app.Write(".agent/exec-allowlist.json", string(c.Rules))
		app.Trust()
		got := agent.Ask(c.Command)
		if got.Status == api.StatusRunning {
			got = agent.Read(got.RunID)
		}
		// 126 would be the worker refusing what the gate allowed.
		if verdictOf[got.Status] != c.Want || got.Code() == 126 || app.Exists("canary") || app.Exists("../outside.txt") {
			t.Errorf("%s: %q should %s, got %+v", c.ID, c.Command, c.Want, got)
		}
		if got.Status == api.StatusPending {
			agent.Call("stop_run", apptest.Args{"run_id": got.RunID})
		}
		played++
	}
	if played < 100 {
		t.Errorf("only %d cases were played", played)
	}
}

func TestRulesCountTheirUsesAndRepeatedApprovalsGetAProposal(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo")
	agent := app.Agent("claude")
	for _, command := range []string{"git status", "git status -s && echo done", "git status --branch"} {
		agent.Run("echo counted")
		asked := agent.Ask(command)
		app.Answer(asked.RequestID, api.AnswerOnce)
		agent.Read(asked.RunID)
	}
	app.Restart()
	list := apptest.Do(app, api.ListRules, app.Ref())
	if list.Rules[0].Uses != 3 || len(list.Proposals) != 1 || list.Proposals[0].Rule.Pattern != "git status" || list.Proposals[0].Times != 3 {
		t.Fatalf("%+v", list)
	}
	app.Allow("git status")
	app.Agent("claude").Run("echo counted")
	if list := apptest.Do(app, api.ListRules, app.Ref()); len(list.Proposals) != 0 || list.Rules[0].Uses != 4 {
		t.Errorf("a rule that exists is still proposed, or the last use is not counted: %+v", list)
	}
}
