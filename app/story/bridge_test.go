package story

import (
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/peer"
)

const sessionRevision = "2025-11-25"

var bridgeEras = []string{sessionRevision, mcp.ProtocolVersion20260728}

func awaitBridgedRun(app *apptest.App, command string, status api.RunStatus) {
	app.T.Helper()
	app.Eventually(command+" is "+string(status), func() bool {
		return slices.ContainsFunc(app.Runs(), func(run api.Run) bool { return run.Command == command && run.Status == status })
	})
}

func TestBridgeSpeaksEveryRevision(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo", "sleep")
	for i, revision := range append([]string{"2024-11-05", "2025-03-26", "2025-06-18"}, bridgeEras...) {
		client := startBridge(app, revision)
		cancelled, abandoned := fmt.Sprint("sleep 10", i), fmt.Sprint("sleep 20", i)
		client.run(1, cancelled)
		client.run(2, abandoned)
		client.await("notifications/progress", "token-1")
		client.run(3, "echo "+revision)
		client.wantAnswer(3, `"stdout":"`+revision)
		client.send(4, "tools/list", apptest.Args{})
		client.wantAnswer(4, "read_run")

		awaitBridgedRun(app, cancelled, api.StatusRunning)
		client.send(nil, "notifications/cancelled", apptest.Args{"requestId": 1})
		awaitBridgedRun(app, cancelled, api.StatusStopped)
		awaitBridgedRun(app, abandoned, api.StatusRunning)
		client.close()
		awaitBridgedRun(app, abandoned, api.StatusStopped)
		if line := client.take(`"id":1,`); line != "" {
			t.Errorf("%s: a cancelled call was answered: %s", revision, line)
		}
	}
	for _, run := range app.Runs() {
		if run.Client != "piped" {
			t.Errorf("%s is credited to %q", run.Command, run.Client)
		}
	}
}

func TestBridgeOutlivesTheApp(t *testing.T) {
	for _, revision := range bridgeEras {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			app := apptest.Started(t, "echo", "sleep")
			client := startBridge(app, revision)
			client.run(1, "sleep 100")
			awaitBridgedRun(app, "sleep 100", api.StatusRunning)
			app.Kill()
			client.wantAnswer(1, "was not repeated")

			app.Start()
			client.await("notifications/tools/list_changed")
			client.run(2, "echo restarted")
			client.wantAnswer(2, `"stdout":"restarted`)
			apptest.Do(app, api.Listen, api.Address{Address: "127.0.0.1:0"})
			client.run(3, "echo moved")
			client.wantAnswer(3, `"stdout":"moved`)
			if runs := app.Runs(); len(runs) != 3 || runs[0].Client != "piped" || runs[1].Client != "piped" {
				t.Errorf("the runs are %+v", runs)
			}
		})
	}
}

func TestBridgePassesListChangesOn(t *testing.T) {
	t.Parallel()
	wiki := server.NewMCPServer("wiki", "1")
	wiki.AddTool(mcp.NewTool("lookup"), nil)
	remote := httptest.NewServer(server.NewStreamableHTTPServer(wiki))
	t.Cleanup(remote.Close)
	app := apptest.Started(t)
	app.Write(".mcp.json", apptest.Args{"mcpServers": apptest.Args{"wiki": apptest.Args{"type": "http", "url": remote.URL}}})
	app.Trust()
	clients := []*stdioClient{startBridge(app, bridgeEras[0]), startBridge(app, bridgeEras[1])}
	app.MustCLI("servers", "share", "wiki")
	for _, client := range clients {
		client.await("notifications/tools/list_changed")
		client.send(1, "tools/list", apptest.Args{})
		client.wantAnswer(1, "wiki__lookup")
	}
}

func TestBridgeStartsTheAppAndOpensNothing(t *testing.T) {
	t.Parallel()
	app, _ := stoppedOnItsOwnPort(t)
	defer func() {
		if status, err := apptest.Try(app, api.GetStatus, api.None{}); err == nil {
			_, _ = apptest.Try(app, api.Quit, api.QuitInput{Force: true})
			app.Eventually("the app has quit", func() bool { return !peer.Alive(status.PID) })
		}
	}()
	shop := app.Project
	app.Git("-C", app.Home, "init", "-q")
	app.Project, app.Env = app.NewRepository("never-opened"), append(app.Env, "AGENT_KEY=private")
	client := startBridge(app, sessionRevision)
	client.run(1, "pwd")
	client.wantAnswer(1, "not open")
	if open := apptest.Do(app, api.GetStatus, api.None{}).Projects; !slices.Equal(open, []string{shop}) {
		t.Errorf("open are %q", open)
	}

	named := startBridge(app, sessionRevision, "--project", shop)
	named.run(1, `echo "key=$AGENT_KEY."; pwd`)
	app.Eventually("the line asks or runs", func() bool { return len(app.Runs())+len(app.Pending()) > 0 })
	for _, request := range app.Pending() {
		app.Answer(request.ID, api.AnswerOnce)
	}
	named.wantAnswer(1, `"stdout":"key=.\\n`+shop)
}

func TestBridgeAnswersOddInput(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo")
	client := startBridge(app, "2025-03-26", "--url", app.URL)
	_, err := io.WriteString(client.in, "\r\nnot json\n"+`[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":"b","method":"tools/list"}]`+"\r\n")
	apptest.Must(t, err)
	client.await(`"id":null`, "-32700")
	client.await("[{", `"id":"a"`, `"id":"b"`, "run_command")
	client.run(1, "echo "+strings.Repeat("x", 2<<20))
	client.wantAnswer(1, "1 MiB")

	app.Stop()
	client.run(2, "echo late")
	client.wantAnswer(2, `"error"`)
	if _, err := apptest.Try(app, api.GetStatus, api.None{}); err == nil {
		t.Error("--url started the app")
	}
}

func TestBridgeRefusesAWrongPlace(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	if outcome := app.CLI("mcp", "--url", "http://runboard.invalid/mcp"); outcome.Code != 2 || outcome.Stdout != "" {
		t.Errorf("an address elsewhere: %+v", outcome)
	}
	plain := filepath.Join(app.Dir, "plain")
	apptest.Must(t, os.Mkdir(plain, 0o755))
	piped := app.Command("mcp", "--project", plain)
	piped.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	if outcome := app.Run(piped); !strings.Contains(outcome.Stdout, plain+" is not open") {
		t.Errorf("a folder that is not open: %+v", outcome)
	}
}
