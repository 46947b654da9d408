package story

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestOnceAlwaysAndDeny(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo")
	agent := app.Agent("claude")

	call := agent.Go("run_command", apptest.Args{"command": "echo a && git status -s", "reason": "to look"})
	request := app.WaitingRequest()
	marked := slices.IndexFunc(request.Verdict.Segments, func(s api.Segment) bool { return s.Marked })
	if request.Client != "claude" || request.Reason != "to look" || request.Verdict.Segments[marked].Text != "git status -s" {
		t.Errorf("the request: %+v", request)
	}
	app.MustCLI("approve", request.ID)
	if got := <-call; got.Code() != 0 || !strings.HasPrefix(got.Stdout, "a\n") || got.RunID != request.RunID {
		t.Errorf("the call that waited: %+v", got)
	}
	if second := app.CLI("deny", request.ID); second.Code != 1 {
		t.Errorf("a second answer: %+v", second)
	}

	call = agent.Go("run_command", apptest.Args{"command": "echo a && git status -s"})
	app.MustCLI("deny", app.WaitingRequest().ID, "--reason", "use the action")
	if got := <-call; got.Status != api.StatusDenied || !got.IsError || !strings.Contains(got.Error, "use the action") {
		t.Errorf("a denial: %+v", got)
	}

	call = agent.Go("run_command", apptest.Args{"command": "git status -s"})
	app.MustCLI("approve", "--always", app.WaitingRequest().ID)
	<-call
	if got := agent.Run("git status --branch"); got.Code() != 0 || !strings.Contains(app.Read(".agent/exec-allowlist.json"), `"git status"`) {
		t.Errorf("after Always: %+v", got)
	}

	app.Restart()
	var history []string
	for _, entry := range apptest.Do(app, api.ListHistory, api.HistoryInput{}) {
		if entry.Client == "claude" && strings.HasPrefix(entry.By, "owner (command line, from ") {
			history = append(history, string(entry.Ruling))
		}
	}
	if fmt.Sprint(history) != "[always denied once]" {
		t.Errorf("the history: %v", history)
	}
}

func TestAlwaysNeverAsksAgainAndKeepsCredentialsOutOfTheProject(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	for _, command := range []string{"echo $((1))", "API_TOKEN=ghp_0123456789abcdefghijklmnopqrstuvwxyz printenv HOME"} {
		asked := agent.Ask(command)
		app.Answer(asked.RequestID, api.AnswerAlways)
		if got := agent.Run(command); got.Code() != 0 || got.RunID != asked.RunID {
			t.Errorf("%s: %+v", command, got)
		}
		if got := agent.Run(command); got.Code() != 0 || got.RunID == asked.RunID {
			t.Errorf("%s, again: %+v", command, got)
		}
	}
	if allowlist := app.Read(".agent/exec-allowlist.json"); allowlist != "" {
		t.Errorf("the project got %s", allowlist)
	}
}

func TestAnAnswerWaitsForItsCallerAcrossACrash(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	granted, denied, left := agent.Ask("touch granted"), agent.Ask("touch denied"), agent.Ask("touch left")
	if again := agent.Ask("touch left"); again.RequestID != left.RequestID || again.Status != api.StatusPending || !again.IsError {
		t.Errorf("an identical call: %+v", again)
	}
	if answered := app.Answer(granted.RequestID, api.AnswerOnce); answered.Started {
		t.Error("it ran behind the agent's back")
	}
	app.Kill()
	app.MustCLI("deny", denied.RequestID, "--reason", "not today")
	app.Start()

	if pending := app.Pending(); len(pending) != 1 || pending[0].ID != left.RequestID || pending[0].Waiting || app.Exists("granted") {
		t.Fatalf("after the restart: %+v", pending)
	}
	agent = app.Agent("claude")
	if got := agent.Run("touch granted"); got.Code() != 0 || got.RunID != granted.RunID {
		t.Errorf("the grant: %+v", got)
	}
	if got := agent.Read(denied.RunID); !strings.Contains(got.Error, "not today") {
		t.Errorf("the denial: %+v", got)
	}
	for _, command := range []string{"touch granted", "touch denied"} {
		if got := agent.Ask(command); got.Status != api.StatusPending {
			t.Errorf("an answer served twice: %+v", got)
		}
	}
	apptest.Do(app, api.AnswerRequest, api.AnswerInput{ID: left.RequestID, Answer: api.AnswerOnce, RunNow: true})
	app.Eventually("Run now has run it", func() bool { return app.Exists("left") })
}

func TestTwentyCallersRacingForOneGrantStartOneProcess(t *testing.T) {
	t.Parallel()
	const command = "echo ran >> count"
	app := apptest.Started(t)
	var agents []*apptest.Agent
	for i := range 20 {
		agents = append(agents, app.Agent(fmt.Sprint("agent", i)))
	}
	asked := agents[0].Ask(command)
	app.Answer(asked.RequestID, api.AnswerOnce)
	var racing sync.WaitGroup
	for _, agent := range agents {
		racing.Go(func() { agent.Ask(command) })
	}
	racing.Wait()
	agents[0].Read(asked.RunID)
	if ran := app.Read("count"); ran != "ran\n" || len(app.Runs()) != 1 {
		t.Errorf("ran %q in %d runs", ran, len(app.Runs()))
	}

	// Twenty that wait, and five answers at once: one answer wins, and one run serves them all.
	asked = agents[0].Ask(command)
	var calls []<-chan apptest.Result
	for _, agent := range agents {
		calls = append(calls, agent.Go("read_run", apptest.Args{"run_id": asked.RunID}))
	}
	answers := make(chan error, 5)
	for range cap(answers) {
		go func() {
			_, err := apptest.Try(app, api.AnswerRequest, api.AnswerInput{ID: asked.RequestID, Answer: api.AnswerOnce})
			answers <- err
		}()
	}
	won := 0
	for range cap(answers) {
		if <-answers == nil {
			won++
		}
	}
	for _, call := range calls {
		if got := <-call; got.Code() != 0 || got.RunID != asked.RunID {
			t.Errorf("a waiter got %+v", got)
		}
	}
	if ran := app.Read("count"); won != 1 || ran != "ran\nran\n" {
		t.Errorf("%d answers won, and it ran %q", won, ran)
	}
}

func TestCancellingLeavesARequestParkedAndADenyRuleBeatsAGrant(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = agent.Try(ctx, "run_command", apptest.Args{"command": "touch canary"}, new(any)) }()
	request := app.WaitingRequest()
	cancel()
	app.Eventually("nobody waits", func() bool { return !app.Pending()[0].Waiting })

	app.Answer(request.ID, api.AnswerOnce)
	app.Write(".agent/exec-allowlist.json", `[{"pattern": "touch", "decision": "deny"}]`)
	if got := agent.Read(request.RunID); got.Status != api.StatusDenied || app.Exists("canary") {
		t.Errorf("%+v", got)
	}
}

func TestParkedRequestsHaveALimit(t *testing.T) {
	t.Parallel()
	agent := apptest.Started(t).Agent("claude")
	for i := range 200 {
		if got := agent.Ask(fmt.Sprint("touch ", i)); got.Status != api.StatusPending {
			t.Fatalf("request %d: %+v", i, got)
		}
	}
	if got := agent.Ask("touch more"); got.Status != api.StatusDenied || !strings.Contains(got.Error, "200") {
		t.Errorf("%+v", got)
	}
}

func TestRequestsAndAnswersExpire(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	agent := app.Agent("claude")
	old, granted, recent := agent.Ask("touch old"), agent.Ask("touch granted"), agent.Ask("touch recent")
	app.Answer(granted.RequestID, api.AnswerOnce)
	app.Stop()
	db := openDatabase(app)
	execSQL(t, db, "UPDATE requests SET answered_at = answered_at - 3601000 WHERE state = 'granted'")
	for runID, age := range map[string]string{old.RunID: "-25 hours", recent.RunID: "-23 hours"} {
		execSQL(t, db, fmt.Sprintf(
			"UPDATE requests SET shown = json_set(shown, '$.created_at', strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', 'now', '%s')) WHERE run_id = '%s'", age, runID))
	}
	app.Start()

	agent = app.Agent("claude")
	latest := apptest.Do(app, api.ListHistory, api.HistoryInput{})[0]
	if pending := app.Pending(); len(pending) != 1 || pending[0].ID != recent.RequestID || latest.Ruling != api.RulingExpired || latest.Subject != "touch old" {
		t.Errorf("%+v\n%+v", pending, latest)
	}
	if got := agent.Read(granted.RunID); got.Status != api.StatusDenied || agent.Ask("touch granted").Status != api.StatusPending {
		t.Errorf("a grant older than an hour: %+v", got)
	}
}
