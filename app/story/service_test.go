package story

import (
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func runOf(app *apptest.App, runID string) api.Run {
	app.T.Helper()
	return apptest.Do(app, api.GetRun, api.RunRef{RunID: runID})
}

func TestARefusedRestartLeavesTheServiceRunning(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "dev", Service: true, Command: "sleep 600"})
	first := apptest.Do(app, api.RunAction, api.RunActionInput{Project: app.Project, Name: "dev"})
	saveRule(app, "sleep", api.DecisionDeny)
	refused := apptest.Do(app, api.RestartRun, api.RunRef{RunID: first.RunID})
	if refused.Status != api.StatusDenied || !strings.Contains(refused.Error, "deny rule") || runOf(app, first.RunID).Status != api.StatusRunning {
		t.Errorf("%+v, and the service is %s", refused, runOf(app, first.RunID).Status)
	}
}

func TestARestartThatAsksLeavesTheServiceRunningUntilItIsAllowed(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "dev", Service: true, Command: "sleep 600"})
	first := apptest.Do(app, api.RunAction, api.RunActionInput{Project: app.Project, Name: "dev"})
	app.Write(".agent/actions.json", []apptest.Args{{"name": "dev", "service": true, "command": "sleep 601"}})
	parked := apptest.Do(app, api.RestartRun, api.RunRef{RunID: first.RunID})
	if parked.Status != api.StatusPending || runOf(app, first.RunID).Status != api.StatusRunning {
		t.Fatalf("%+v, and the service is %s", parked, runOf(app, first.RunID).Status)
	}
	app.Answer(app.WaitingRequest().ID, api.AnswerOnce)
	if old, next := runOf(app, first.RunID), runOf(app, parked.RunID); old.Status != api.StatusStopped || next.Status != api.StatusRunning {
		t.Errorf("%+v\n%+v", old, next)
	}
}

func TestAServiceNeverPassesForOneWithOtherInputs(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "dev", Service: true, Command: "echo http://localhost:{port}/; exec sleep 600", Inputs: []api.Input{{Name: "port"}}})
	agent := app.Agent("claude")
	start := func(port string) apptest.Result {
		return agent.Call("run_action", apptest.Args{"name": "dev", "inputs": apptest.Args{"port": port}})
	}
	first := start("3000")
	if same := start("3000"); same.RunID != first.RunID {
		t.Errorf("the same inputs: %+v", same)
	}
	if other := start("4000"); !other.IsError || !strings.Contains(other.Error, first.RunID) || !strings.Contains(other.Error, "3000") {
		t.Errorf("an agent's other inputs: %+v", other)
	}
	pressed := apptest.Do(app, api.RunAction, api.RunActionInput{Project: app.Project, Name: "dev", Inputs: map[string]string{"port": "5000"}})
	if old, next := runOf(app, first.RunID), runOf(app, pressed.RunID); old.Status != api.StatusStopped || next.Inputs["port"] != "5000" {
		t.Errorf("the owner's other inputs:\n%+v\n%+v", old, next)
	}
}

func TestAServiceRunsForAsLongAsWhatItPutInTheBackground(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	app.Write("daemon.sh", "#!/bin/sh\n./tree.sh daemon >/dev/null 2>&1 &\n")
	for name, command := range map[string]string{"ampersand": "./tree.sh ampersand &", "daemon": "./daemon.sh"} {
		app.AddAction(api.Action{Name: name, Service: true, Command: command})
		started := app.Agent("claude").Call("run_action", apptest.Args{"name": name})
		awaitTree(app, name)
		if run := runOf(app, started.RunID); run.Status != api.StatusRunning {
			t.Fatalf("%s: %+v", name, run)
		}
		if stopped := apptest.Do(app, api.StopRun, api.RunRef{RunID: started.RunID}); stopped.Status != api.StatusStopped || survivors(app, name) != nil {
			t.Errorf("%s: %+v, and %v still run", name, stopped, survivors(app, name))
		}
	}
}

func TestARunShowsThatItLeftSomethingInTheBackground(t *testing.T) {
	t.Parallel()
	app := startedWithTree(t)
	app.AddAction(api.Action{Name: "up", Command: "./tree.sh left &"})
	finished := app.Agent("claude").Call("run_action", apptest.Args{"name": "up"})
	awaitTree(app, "left")
	app.Eventually("the run shows it", func() bool { return runOf(app, finished.RunID).Background && app.Runs()[0].Background })
	if stopped := apptest.Do(app, api.StopRun, api.RunRef{RunID: finished.RunID}); stopped.Background || survivors(app, "left") != nil {
		t.Errorf("%+v, and %v still run", stopped, survivors(app, "left"))
	}
}
