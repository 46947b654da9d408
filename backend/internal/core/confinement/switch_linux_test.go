package confinement_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestOnlyTheOwnersSwitchMakesLinesRunUnasked(t *testing.T) {
	s := newStory(t)
	const line = `for n in 1 2; do echo "$n ${BASH_VERSION:+bash}"; done > out & wait; cat out`
	s.Restart()
	s.agent = s.Agent("agent")
	if got := s.passes(line); got != "1 bash\n2 bash\n" {
		t.Errorf("it printed %q", got)
	}
	if run := s.Runs()[0]; run.Sandbox != api.ConfinedInside || run.AllowedBy != "the sandbox" {
		t.Errorf("the record is %+v", run)
	}
	if verdict := s.check(line); verdict.Verdict != api.OutcomeRun || verdict.Sandbox != api.ConfinedInside {
		t.Errorf("check says %+v", verdict)
	}

	other := s.NewRepository("other")
	s.MustCLI("init", "--project", other)
	if result := s.agent.Call("run_command", apptest.Args{"command": line, "project": other, "wait_seconds": 0}); result.Status != api.StatusPending {
		t.Errorf("in another project: %+v", result)
	}
	var state api.Sandbox
	apptest.Must(t, json.Unmarshal([]byte(s.MustCLI("sandbox", "off", "--json")), &state))
	if verdict := s.check(line); state.Enabled || !state.Available || verdict.Verdict != api.OutcomeAsk || verdict.Sandbox != api.ConfinedOutside {
		t.Errorf("turned off, it is %+v and check says %+v", state, verdict)
	}
	if caches, _ := filepath.Glob(s.Data + "/sandbox/*"); len(caches) > 0 {
		t.Errorf("these were left: %v", caches)
	}
}

func TestDenyRulesAskRulesAndGuardsComeFirst(t *testing.T) {
	s := newStory(t)
	apptest.Do(s.App, api.InitProject, api.InitInput{Project: s.Project, Rules: []api.Rule{
		{Pattern: "rm -rf", Decision: api.DecisionDeny}, {Pattern: "touch", Decision: api.DecisionAsk},
		{Pattern: "git reset --hard", Decision: api.DecisionAsk}, {Pattern: "git clean", Decision: api.DecisionAsk},
	}})
	for line, want := range map[string]api.Outcome{
		"git reset -q --hard": api.OutcomeAsk, "ls; git -C . reset HEAD~ --hard": api.OutcomeAsk, "echo a | xargs rm -v -rf": api.OutcomeAsk,
		"git -c a.b=c clean -f":     api.OutcomeAsk,
		"git reset -q --soft $base": api.OutcomeRun, "git branch -m clean": api.OutcomeRun, "git log --hard": api.OutcomeRun,
	} {
		if verdict := s.check(line); verdict.Verdict != want {
			t.Errorf("%s: %+v", line, verdict)
		}
	}
	apptest.Do(s.App, api.SaveGuard, api.SaveGuardInput{Project: s.Project, Guard: api.Guard{Name: "words", Command: "sh -c '! grep -q production || exit 2'"}})
	for _, line := range []string{"for d in a; do rm -rf $d; done", "echo production"} {
		if result := s.agent.Run(line); result.Status != api.StatusDenied {
			t.Errorf("%s: %+v", line, result)
		}
	}

	call := s.agent.Go("run_command", apptest.Args{"command": "touch here ~/there"})
	s.Answer(s.WaitingRequest().ID, api.AnswerOnce)
	if result := <-call; result.Sandbox != api.ConfinedInside || !s.Exists("here") || s.Exists(s.Home+"/there") {
		t.Errorf("the approved line was not confined: %+v", result)
	}

	// The owner is shown a confined run, so their answer must never start one that is not.
	parked := s.agent.Ask("touch ~/there")
	s.MustCLI("sandbox", "off")
	if outcome := s.CLI("approve", parked.RequestID, "--run-now"); outcome.Code != 1 || s.Exists(s.Home+"/there") {
		t.Errorf("it ran with the sandbox off: %+v", outcome)
	}
}

func TestEveryKindOfRunIsConfined(t *testing.T) {
	s := newStory(t, func(app *apptest.App) {
		app.Write(app.Home+"/.ssh/id_ed25519", "the key")
		app.Env = append(app.Env, "DEPLOY_TOKEN=the token")
		app.Write("try", "#!/bin/sh\ncat ~/.ssh/id_ed25519 \"$RUNBOARD_HOME/runboard.db\"; echo $DEPLOY_TOKEN; touch ~/escaped ~/other/escaped; echo tried $1$WORD\n")
		app.NewRepository("home/other")
	})
	s.Allow("./try", "tail")
	s.AddAction(api.Action{Name: "test", Command: "./try action"})
	s.AddAction(api.Action{Name: "dev", Command: "./try service", Service: true})
	for name, result := range map[string]apptest.Result{
		"tried covered":  s.agent.Run("./try covered"),
		"tried assigned": s.agent.Run("WORD=assigned ./try"),
		"tried chained":  s.agent.Run("./try chained && ./try"),
		"tried action":   s.agent.Run("./try action 2>&1 | (touch ~/escaped; tail -9)"),
		"tried service":  s.agent.Read(s.agent.Call("run_action", apptest.Args{"name": "dev"}).RunID),
	} {
		output := result.Stdout + result.Stderr
		leaked := strings.Contains(output, "the key") || strings.Contains(output, "the token") || strings.Contains(output, "SQLite")
		if !strings.Contains(output, name) || leaked || result.Sandbox != api.ConfinedInside {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if s.Exists(s.Home+"/escaped") || s.Exists(s.Home+"/other/escaped") {
		t.Error("a run wrote outside its project")
	}
	if piped := s.Runs()[1]; piped.Action != "test" {
		t.Errorf("the piped check is no proof: %+v", piped)
	}
}

func TestARunCannotActAsTheOwner(t *testing.T) {
	s := newStory(t)
	for _, line := range []string{"runboard sandbox off", "runboard approve x", "curl -fsS " + s.URL, "curl -fsS --noproxy '' " + s.URL} {
		if result := s.agent.Run(line); result.Status != api.StatusFinished || result.Code() == 0 {
			t.Errorf("%s: %+v", line, result)
		}
	}
	own := "localhost:" + strings.TrimSuffix(s.URL[strings.LastIndex(s.URL, ":")+1:], "/mcp")
	for _, need := range []string{own, s.Data, "/"} {
		if result := <-s.needing("true", need); result.Status != api.StatusInvalid {
			t.Errorf("needing %s: %+v", need, result)
		}
	}
	if !apptest.Do(s.App, api.GetSandbox, s.Ref()).Enabled || len(s.Pending()) > 0 {
		t.Errorf("the sandbox is off, or this waits: %+v", s.Pending())
	}
}

func TestWhereTheSelfTestFailsLinesAskAndTheOwnerLearnsWhy(t *testing.T) {
	s := newStory(t)
	s.Stop()
	apptest.Must(t, os.RemoveAll(s.Data+"/sandbox"))
	s.Write(s.Data+"/sandbox", "A file in place of the sandbox's folder makes the self-test fail.")
	s.Start()
	asked := s.Agent("agent").Ask("touch made")
	if reason := s.Pending()[0].Verdict.Reason; asked.Status != api.StatusPending || !strings.Contains(reason, "self-test failed") {
		t.Errorf("got %+v, because: %s", asked, reason)
	}
	if doctor := s.CLI("doctor"); doctor.Code != 1 || !strings.Contains(doctor.Stdout, "self-test failed") {
		t.Errorf("doctor: %+v", doctor)
	}
	s.MustCLI("sandbox", "off")
	var state api.Sandbox
	on := s.CLI("sandbox", "on", "--json")
	apptest.Must(t, json.Unmarshal([]byte(on.Stdout), &state))
	if on.Code != 1 || state.Enabled || state.Available || state.Reason == "" || state.Remedy == "" {
		t.Errorf("sandbox on: %+v", on)
	}

	apptest.Must(t, os.Remove(s.Data+"/sandbox"))
	s.MustCLI("sandbox", "on", "--no-hosts")
	if verdict := s.check("touch made"); verdict.Verdict != api.OutcomeRun {
		t.Errorf("after the remedy: %+v", verdict)
	}
}

func TestStopATimeLimitAndACrashEndEveryProcess(t *testing.T) {
	s := newStory(t)
	// Each line leaves a process that has shed its session and its environment.
	start := func(name string, args apptest.Args, rest string) (mark string, result apptest.Result) {
		mark = filepath.Base(s.Dir) + name
		s.Write(name, "#!/bin/bash\nexec -a "+mark+" sleep 600\n")
		args["command"] = "setsid env -i ./" + name + " >/dev/null 2>&1 & " + rest
		result = s.agent.Call("run_command", args)
		return mark, result
	}
	lives := func(mark string) { s.Eventually(mark+" lives", func() bool { return len(processesWith(mark)) > 0 }) }
	ends := func(mark string) {
		s.Eventually(mark+" has ended", func() bool { return len(processesWith(mark)) == 0 })
	}

	mark, result := start("stopped", apptest.Args{"wait_seconds": 0}, "sleep 600")
	lives(mark)
	s.agent.Call("stop_run", apptest.Args{"run_id": result.RunID})
	ends(mark)

	mark, result = start("limited", apptest.Args{"timeout_seconds": 1}, "sleep 600")
	if result.Status != api.StatusTimedOut {
		t.Errorf("got %+v", result)
	}
	ends(mark)

	mark, _ = start("crashed", apptest.Args{"wait_seconds": 0}, "sleep 600")
	lives(mark)
	s.Kill()
	ends(mark)
	s.Start()
	if run := s.Runs()[0]; run.Status != api.StatusInterrupted || run.Sandbox != api.ConfinedInside {
		t.Errorf("after the crash: %+v", run)
	}
}
