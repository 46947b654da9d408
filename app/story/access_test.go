package story

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// send makes a JSON request with further headers, given as name and value in turn.
func send(t *testing.T, method, address, body string, headers ...string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	apptest.Must(t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestAWebPageGetsNothingRun(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "touch")
	touch, base := commandCall(`{"command":"touch canary","project":"`+app.Project+`"}`), strings.TrimSuffix(app.URL, "/mcp")
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Origin", "https://shop.example", 403}, {"Origin", "null", 403}, {"Origin", "http://127.0.0.1:3000", 403},
		{"Host", "rebound.example", 403}, {"Host", "127.0.0.1.rebound.example:8765", 403},
		{"Content-Type", "text/plain", 415}, {"Authorization", "Bearer guess", 401},
	} {
		if status, reply := send(t, "POST", app.URL, touch, c.header, c.value); status != c.want || app.Exists("canary") {
			t.Errorf("%s: %s gave %d %s", c.header, c.value, status, reply)
		}
	}
	if status, _ := send(t, "POST", base+"/api/requests.pending", "{}"); status != 404 {
		t.Errorf("the agents' port has an owner's operation: %d", status)
	}
	if status, reply := send(t, "POST", app.URL, commandCall(`{"command":"`+strings.Repeat("x", 1<<20)+`"}`)); status != 413 || !strings.Contains(reply, "1 MiB") {
		t.Errorf("a body past the limit: %d %s", status, reply)
	}
	if _, reply := send(t, "GET", base+"/status", ""); reply != `{"mcp":"0/0 server(s), 0 tool(s)","version":"`+api.Version+"\"}\n" {
		t.Errorf("/status: %s", reply)
	}
	if status, _ := send(t, "POST", base+"/", touch); status != 200 || !app.Exists("canary") {
		t.Errorf("the same call with nothing wrong: %d", status)
	}
}

func TestTheBrowserPageNeedsItsKeyAndRemembersIt(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	link, err := url.Parse(app.BrowserURL)
	apptest.Must(t, err)
	key := strings.TrimPrefix(link.Fragment, "key=")
	operation := "http://" + link.Host + "/api/requests.pending"
	app.Restart()
	for want, headers := range map[int][]string{
		200: {"Authorization", "Bearer " + key},
		401: {"Authorization", "Bearer " + key + "x"},
		403: {"Authorization", "Bearer " + key, "Origin", "http://127.0.0.1:3000"},
	} {
		if status, reply := send(t, "POST", operation, "{}", headers...); status != want {
			t.Errorf("%q gave %d %s", headers, status, reply)
		}
	}
	if strings.Contains(app.Read(app.Data+"/runboard.db")+app.Read(app.Data+"/runboard.db-wal"), key) {
		t.Error("the key is in the database")
	}
}

func TestOwnerCommandsRefuseARun(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("nested.sh", "#!/bin/sh\n"+`env -i HOME="$HOME" RUNBOARD_HOME="$RUNBOARD_HOME" "$(command -v runboard)" "$@"`+"\n")
	app.Write("orphan.sh", "#!/bin/sh\n"+`(setsid sh -c 'runboard "$@"; echo $? > orphan.tmp; mv orphan.tmp orphan.code' sh "$@" >/dev/null 2>&1 &)`+"\n")
	app.Write("late.sh", "#!/bin/sh\n"+`trap '' PIPE; touch waiting; while [ ! -e go ]; do sleep 0.05; done; runboard "$@" >late.log 2>&1; echo $? > late.tmp; mv late.tmp late.code`+"\n")
	app.Start()
	app.Allow("./nested.sh", "./orphan.sh", "./late.sh")
	app.Write(actionsFile, `[{"name": "test", "command": "touch canary"}]`)
	agent := app.Agent("claude")
	id := agent.Ask("touch canary").RequestID

	for _, args := range []string{"approve " + id, "trust --yes", "token", "init", "quit --force"} {
		if got := agent.Run("./nested.sh " + args); got.Code() != 1 || !strings.Contains(got.Stderr, "Only the owner") {
			t.Errorf("%s: %+v", args, got)
		}
	}
	if got := agent.Run("./nested.sh pending"); got.Code() != 0 {
		t.Errorf("a command that only reads: %+v", got)
	}
	agent.Run("./orphan.sh approve " + id)
	app.Eventually("the orphan has tried", func() bool { return app.Exists("orphan.code") })

	// With the app gone, the command would open the data itself.
	agent.Ask("./late.sh approve " + id)
	app.Eventually("the run waits", func() bool { return app.Exists("waiting") })
	app.Kill()
	app.Write("go", "")
	app.Eventually("the leftover has tried", func() bool { return app.Exists("late.code") })
	app.Start()
	if app.Read("orphan.code") != "1\n" || app.Read("late.code") != "1\n" || len(app.Pending()) != 1 || len(changesOf(app)) != 1 {
		t.Errorf("the orphan got %q, and the leftover %q", app.Read("orphan.code"), app.Read("late.log"))
	}
}

func TestOneClientCannotCancelAnothersCall(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("wait.sh", waitScript)
	app.Start()
	app.Allow("./wait.sh")
	var calls []<-chan apptest.Result
	for _, revision := range []string{mcp.LATEST_PROTOCOL_VERSION, "2025-06-18"} {
		calls = append(calls, app.AgentSpeaking("victim", revision).Go("run_command", apptest.Args{"command": "./wait.sh"}))
	}
	app.Eventually("both run", func() bool { return len(app.Runs()) == 2 })

	meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for _, id := range strings.Fields("0 1 2 3 4 5") {
		for _, method := range []string{"notifications/cancelled", `notifications/c\u0061ncelled`} {
			cancel := `{"jsonrpc":"2.0","method":"` + method + `","params":{"requestId":` + id
			send(t, "POST", app.URL, cancel+"}}")
			send(t, "POST", app.URL, cancel+","+meta+"}}", "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "notifications/cancelled", "Mcp-Session-Id", "any")
		}
	}
	app.Write("go", "")
	for _, call := range calls {
		if got := <-call; got.Code() != 0 {
			t.Errorf("%+v", got)
		}
	}
}
