//go:build agents

package realagents

import (
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/api"
)

func TestAQueuedCardLandsFromTheSandboxWithNoPrompt(t *testing.T) {
	for _, agent := range rig.All {
		t.Run(agent.Name, func(t *testing.T) {
			if rig.Isolated(t) {
				queueAndLand(t, agent)
			}
		})
	}
}

// queueAndLand has a model that does nothing until it is told of the failed check, and then uses its own shell.
func queueAndLand(t *testing.T, agent rig.Agent) {
	a := apptest.New(t)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\nstation: Backlog\n---\nIt should say hello.\n")
	a.Write(".agent/actions.json", `[{"name": "test", "command": "grep -q hello greeting.txt"}]`)
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	mending := &patientModel{replies: []rig.Reply{shellCall(agent.Name, "echo hello > greeting.txt")}}
	model := rig.NewModel(t, func(request rig.Request) rig.Reply {
		if !strings.Contains(request.Body, "This is try 1 of") {
			return rig.Say("It looks fine as it is.")
		}
		return mending.answer(request)
	})
	a.Env = append(a.Env, agent.Prepare(t, a.Home, a.Project, model).Env...)
	a.Start()
	a.Trust()
	a.MustCLI("sandbox", "on", "--no-hosts")
	a.MustCLI("queue", "add", "T-1", "--land", "--agent", agent.Name)

	answerUntil(a, func() bool {
		stage := apptest.Do(a, api.ListStages, a.Ref())["T-1"]
		if stage.Reason != "" {
			t.Fatalf("%+v; the model received %q", stage, mending.received())
		}
		return stage.Stage == api.StageLanded && apptest.Do(a, api.GetCard, api.CardRef{Project: a.Project, Card: "T-1"}).Card.Column == "Done"
	}, func(request api.Request) { t.Fatalf("the owner was asked %+v", request) })

	if text := a.Git("show", "main:greeting.txt"); text != "hello\n" {
		t.Errorf("the branch holds %q", text)
	}
	var wrote bool
	for _, run := range a.Runs() {
		wrote = wrote || strings.Contains(run.Command, "echo hello")
		if run.Sandbox != "inside" {
			t.Errorf("not in the sandbox: %+v", run)
		}
	}
	if !wrote {
		t.Errorf("the agent's line is not among the runs %+v", a.Runs())
	}
}
