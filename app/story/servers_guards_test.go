package story

import (
	"os"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func TestServerGuardsOnlyNarrow(t *testing.T) {
	s := newServerStory(t)
	journal := hubtest.NewJournal(t)
	s.share(serverEntries{"a": scriptedEntry(journal)})
	s.Allow("echo")
	s.set("a", api.DecisionAllow, "echo")
	agent, call := s.caller()
	s.Write("watch.sh", "#!/bin/sh\ncat > asked.json\nif grep -q prod asked.json || test -e frozen; then echo 'Not in production'; exit 1; fi\n")
	s.Write(".agent/guards.json", `{"tool.before": ["./watch.sh"]}`)
	s.says(apptest.Do(s.App, api.ListGuards, s.Ref()).Guards, "waiting")
	if agent.Run("echo prod").Code() != 0 || s.Exists("asked.json") {
		t.Fatal("a guard ran before it was accepted")
	}
	s.Trust()
	s.says(agent.Run("echo prod").Error, "Not in production")
	s.says(s.Read("asked.json"), `"event":"tool.before"`, `"command":"echo prod"`, `"client":"outsider"`)
	s.says(call("a__echo", apptest.Args{"to": "prod"}), "Not in production")
	s.says(s.Read("asked.json"), `"tool":"a__echo"`, `"arguments":{"to":"prod"}`)
	s.says(call("a__echo", apptest.Args{"to": "test"}), `\"to\":\"test\"`)

	// Passing a guard grants nothing, and a grant meets the guard again.
	parked := agent.Ask("touch made")
	s.Answer(parked.RequestID, api.AnswerOnce)
	s.Write("frozen", "")
	s.says(agent.Read(parked.RunID).Error, "Not in production")

	apptest.Must(t, os.Remove(s.Path(".agent/guards.json")))
	s.Restart()
	s.says(apptest.Do(s.App, api.ListGuards, s.Ref()).Guards, "held")
	agent, _ = s.caller()
	s.says(agent.Run("echo hello").Error, "Not in production")
	s.Trust()
	if agent.Run("echo hello").Code() != 0 || s.Exists("made") || journal.Count("call echo") != 1 {
		t.Fatal(journal)
	}
}

func TestServerGuardsThatFailRefuse(t *testing.T) {
	s := newServerStory(t)
	s.Start()
	s.Allow("echo")
	agent := s.Agent("agent")
	for _, global := range []bool{false, true} {
		replace := ""
		for command, reason := range map[string]string{
			"sh -c 'kill -9 $$'": "status 137", "sleep 60": "within 1s", "./missing": "not found",
			`echo '{"decision": "deny", "reason": "Not today"}'`: "Not today",
		} {
			guard := api.Guard{Name: "g", Command: command}
			if command == "sleep 60" {
				guard.TimeoutSeconds = 1
			}
			apptest.Do(s.App, api.SaveGuard, api.SaveGuardInput{Project: s.Project, Global: global, Replace: replace, Guard: guard})
			s.says(agent.Run("echo hello").Error, reason)
			replace = "g"
		}
		apptest.Do(s.App, api.DeleteGuard, api.GuardRef{Project: s.Project, Global: global, Name: "g"})
		s.says(agent.Run("echo hello").Stdout, "hello")
	}
	tried := apptest.Do(s.App, api.TryGuard, api.TryGuardInput{Project: s.Project, Guard: api.Guard{Command: "grep -qv rm"}, Command: "rm x"})
	s.says(tried, "true", `"command":"rm x"`)
}
