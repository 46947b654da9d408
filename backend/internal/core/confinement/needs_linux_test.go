package confinement_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestAHostIsAQuestionWhileTheConnectionWaits(t *testing.T) {
	// These addresses are reserved for examples. Names would be looked up, and here nothing goes beyond the owner's proxy.
	const one, two = "203.0.113.1", "203.0.113.2"
	s := newStory(t, ownersProxy)
	fetch := func(args apptest.Args, host string) <-chan apptest.Result {
		args["command"] = fmt.Sprintf("curl -fsS http://%[1]s/a http://%[1]s/b", host)
		return s.agent.Go("run_command", args)
	}
	arrives := func(call <-chan apptest.Result, host string) {
		t.Helper()
		if result := <-call; result.Stdout != "from "+host+"from "+host || result.Blocked != "" {
			t.Fatalf("%s: %+v", host, result)
		}
	}

	// One answer serves all of a run's connections, and the wait is not taken from its time limit.
	call := fetch(apptest.Args{"timeout_seconds": 4}, one)
	request := s.asks(one)
	s.Eventually("the run is older than its limit", func() bool {
		run := apptest.Do(s.App, api.GetRun, api.RunRef{RunID: request.ForRun})
		return !run.Status.Open() || run.WaitsFor == one && time.Since(*run.StartedAt) > 5*time.Second
	})
	if said := s.MustCLI("approve", request.ID); !strings.Contains(said, request.ForRun) {
		t.Errorf("approve said %q", said)
	}
	arrives(call, one)

	call = fetch(apptest.Args{}, one)
	s.MustCLI("deny", s.asks(one).ID)
	if result := <-call; result.Code() <= 0 || !strings.Contains(result.Blocked, `needs ["`+one+`"]`) {
		t.Errorf("denied: %+v", result)
	}

	// "Always" also lets go another run that waits for the same host.
	first, second := fetch(apptest.Args{}, one), fetch(apptest.Args{}, one)
	s.Eventually("both runs ask", func() bool { return len(s.Pending()) == 2 })
	s.MustCLI("approve", "--always", s.Pending()[0].ID)
	arrives(first, one)
	arrives(second, one)
	call = fetch(apptest.Args{}, two)
	s.MustCLI("approve", "--always", "--everywhere", s.asks(two).ID)
	arrives(call, two)

	other := s.NewRepository("other")
	s.MustCLI("sandbox", "on", "--no-hosts", "--project", other)
	arrives(fetch(apptest.Args{"project": other}, two), two)
	call = fetch(apptest.Args{"project": other}, one)
	s.agent.Call("stop_run", apptest.Args{"run_id": s.asks(one).ForRun})
	<-call
	s.Eventually("the stopped run's question is taken back", func() bool { return len(s.Pending()) == 0 })

	apptest.Do(s.App, api.RemoveGrant, api.GrantInput{Project: s.Project, Need: api.Need{Kind: api.NeedHost, Name: two}, Everywhere: true})
	call = s.needing("curl -fsS http://"+two+"/a http://"+two+"/b", "https://"+two+":443/path")
	if request := s.asks(two); request.Kind != api.CallCommand {
		t.Fatalf("the call did not park: %+v", request)
	}
	s.Answer(s.WaitingRequest().ID, api.AnswerOnce)
	arrives(call, two)
}

func TestSetUpAllowsTheHostsOfTheProjectsRemotesOnlyTheFirstTime(t *testing.T) {
	s := newStory(t)
	other := s.NewRepository("other")
	s.Git("-C", other, "remote", "add", "origin", "https://git.invalid/other.git")
	s.MustCLI("init", "--sandbox", "--project", other)
	remote := api.GrantInput{Project: other, Need: api.Need{Kind: api.NeedHost, Name: "git.invalid"}}
	apptest.Do(s.App, api.RemoveGrant, remote)
	if said := s.MustCLI("sandbox", "on", "--project", other); strings.Contains(said, "git.invalid") {
		t.Errorf("the removed host came back: %s", said)
	}
}

func TestAFailedRunSaysWhatToAskForAndAskingGetsIt(t *testing.T) {
	port := fmt.Sprintf("localhost:%d", ownersServer(t, "the owner's"))
	s := newStory(t, func(app *apptest.App) {
		app.Write(app.Home+"/notes/old", "")
		app.Write(app.Home+"/.npmrc", "//registry.invalid/:_authToken=npm-secret\n")
		app.Write(app.Home+"/.ssh/config", "Host work\n")
	})
	s.Allow("cat")
	for _, each := range []struct{ line, need string }{
		{"touch ~/notes/new", s.Home + "/notes"},
		{"curl -fsS http://" + port, port},
		{"grep -q npm-secret ~/.npmrc || { echo 'npm error code E401' >&2; false; }", s.Home + "/.npmrc"},
		{"cat ~/.ssh/config", "outside"},
	} {
		if failed := s.agent.Run(each.line); failed.Code() <= 0 || !strings.Contains(failed.Blocked, `needs ["`+each.need+`"]`) {
			t.Fatalf("%s: %+v", each.line, failed)
		}
		for _, answer := range []api.Answer{api.AnswerOnce, api.AnswerAlways} {
			call := s.needing(each.line, each.need)
			s.Answer(s.asks(each.need).ID, answer)
			if result := <-call; result.Code() != 0 || (result.Sandbox == api.ConfinedOutside) != (each.need == "outside") {
				t.Fatalf("%s, allowed %s: %+v", each.line, answer, result)
			}
			if again := s.agent.Run(each.line); (again.Code() == 0) != (answer == api.AnswerAlways) {
				t.Fatalf("%s, after %s: %+v", each.line, answer, again)
			}
		}
	}
	// Only that very line was let out, though a rule covers this one too.
	if other := s.agent.Run("cat -n ~/.ssh/config"); other.Code() <= 0 {
		t.Errorf("got %+v", other)
	}
	if masked := s.agent.Run("touch ~/elsewhere 2>&1 | tail -1"); masked.Code() != 0 || masked.Blocked == "" {
		t.Errorf("a failure behind a pipe: %+v", masked)
	}
	for _, need := range []string{"", "localhost", "two words", "*.example.com", "relative/folder", s.Home + "/.ssh", s.Home + "/notes/old"} {
		if result := <-s.needing("true", need); result.Status != api.StatusInvalid {
			t.Errorf("needing %q: %+v", need, result)
		}
	}
}

func TestAParkedNeedOutlastsARestart(t *testing.T) {
	s := newStory(t)
	parked := s.agent.Call("run_command", apptest.Args{"command": "touch ~/made/file", "needs": []string{"~/made"}, "wait_seconds": 0})
	s.Restart()
	if pending := s.MustCLI("pending", "--json"); !strings.Contains(pending, `"need":"`+s.Home+`/made"`) {
		t.Errorf("pending: %s", pending)
	}
	s.MustCLI("approve", parked.RequestID)
	if result := s.Agent("agent").Read(parked.RunID); result.Code() != 0 || !s.Exists(s.Home+"/made/file") {
		t.Errorf("got %+v", result)
	}
}

func TestAServicesAddressIsTheOneThatWorksForTheOwner(t *testing.T) {
	taken := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(taken.Close)
	port := taken.Listener.Addr().(*net.TCPAddr).Port
	s := newStory(t)
	s.AddAction(api.Action{Name: "dev", Service: true, Command: fmt.Sprintf("echo http://localhost:%d/README; exec python3 -m http.server -b 127.0.0.1 %[1]d", port)})
	var card api.Card
	_, err := s.agent.Try(t.Context(), "create_card", apptest.Args{"title": "Serve"}, &card)
	apptest.Must(t, err)
	service := s.agent.Call("run_action", apptest.Args{"name": "dev", "card": card.ID})
	var address string
	s.Eventually("the service has an address", func() bool {
		address = apptest.Do(s.App, api.GetRun, api.RunRef{RunID: service.RunID}).Live.Address
		return address != ""
	})
	response, err := http.Get(address)
	apptest.Must(t, err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != "hello\n" {
		t.Errorf("%s answers %q", address, body)
	}
	if got := s.passes(fmt.Sprintf("curl -fsS http://localhost:%d/README", port)); got != "hello\n" {
		t.Errorf("the next run got %q", got)
	}
	ports := apptest.Do(s.App, api.ListPorts, api.None{})
	if len(ports) != 1 || ports[0].Inside != port || !strings.EqualFold(ports[0].Card, card.ID) || !strings.Contains(address, fmt.Sprint(ports[0].Owner)) {
		t.Errorf("the ports are %+v", ports)
	}
	s.agent.Call("stop_run", apptest.Args{"run_id": service.RunID})
	s.Eventually("the port is gone", func() bool { return len(apptest.Do(s.App, api.ListPorts, api.None{})) == 0 })
}
