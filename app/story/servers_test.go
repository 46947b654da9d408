package story

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

// serverStory is an app, with shorthands for its other servers.
type serverStory struct{ *apptest.App }

type serverEntries = map[string]apptest.Args

func newServerStory(t *testing.T) serverStory {
	t.Parallel()
	return serverStory{apptest.New(t)}
}

func scriptedEntry(journal hubtest.Journal, args ...string) apptest.Args {
	return apptest.Args{"command": "node", "args": append([]string{hubtest.Scripted()}, args...), "env": apptest.Args{"JOURNAL": journal}}
}

func (s serverStory) propose(entries serverEntries) {
	s.Write(".mcp.json", apptest.Args{"mcpServers": entries})
}

// share starts the app with these servers accepted, shared and connected.
func (s serverStory) share(entries serverEntries) {
	s.T.Helper()
	s.propose(entries)
	s.Start()
	s.Trust()
	for name := range entries {
		apptest.Do(s.App, api.ShareServer, api.ShareServerInput{Project: s.Project, Name: name, Shared: true})
		s.await(name, api.ServerConnected)
	}
}

func (s serverStory) inspect(name string) api.ServerDetail {
	s.T.Helper()
	return apptest.Do(s.App, api.InspectServer, api.ServerRef{Project: s.Project, Name: name})
}

func (s serverStory) await(name string, state api.ServerState) (server api.Server) {
	s.T.Helper()
	s.Eventually(fmt.Sprint(name, " is ", state), func() bool { server = s.inspect(name).Server; return server.State == state })
	return server
}

func (s serverStory) set(server string, decision api.Decision, tools ...string) {
	s.T.Helper()
	apptest.Do(s.App, api.SetToolDecision, api.ToolDecisionInput{Project: s.Project, Server: server, Tools: tools, Decision: decision})
}

func (s serverStory) says(got any, parts ...string) {
	s.T.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			s.T.Errorf("%.1500s\nlacks %s", text, part)
		}
	}
}

func (s serverStory) get(url string) string {
	s.T.Helper()
	response, err := http.Get(url)
	apptest.Must(s.T, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

var relayedCalls atomic.Int64

// relayed calls a tool as an old client would, and gives the reply as it came.
func relayed(ctx context.Context, agent *apptest.Agent, tool string, args apptest.Args) string {
	response, err := agent.GetTransport().SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(1000 + relayedCalls.Add(1)), Method: "tools/call",
		Params: apptest.Args{"name": tool, "arguments": args, "_meta": apptest.Args{"progressToken": "p"}}})
	if err != nil {
		return err.Error()
	}
	reply, _ := json.Marshal(response)
	return string(reply)
}

// caller is an outside client whose calls name the project.
func (s serverStory) caller() (agent *apptest.Agent, call func(tool string, args apptest.Args) string) {
	agent = s.AgentSpeaking("outsider", mcp.LATEST_LEGACY_PROTOCOL_VERSION, transport.WithContinuousListening()) // Most agents still listen this way.
	return agent, func(tool string, args apptest.Args) string {
		named := apptest.Args{"project": s.Project}
		for key, value := range args {
			named[key] = value
		}
		return relayed(s.T.Context(), agent, tool, named)
	}
}

func (s serverStory) approving(answer api.Answer, call func() string) (api.Request, string) {
	s.T.Helper()
	replied := make(chan string, 1)
	go func() { replied <- call() }()
	request := s.WaitingRequest()
	s.Answer(request.ID, answer)
	return request, <-replied
}

// listed asks from a process inside a folder, since a listing has no project argument.
func (s serverStory) listed(dir string) (names []string) {
	s.T.Helper()
	lister := exec.Command("node", "-e", `fetch(process.argv[1], {method: "POST", headers: {"Content-Type": "application/json"},
		body: '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'}).then((reply) => reply.text()).then(console.log)`, s.URL)
	lister.Dir = dir
	var reply struct {
		Result struct{ Tools []struct{ Name string } }
	}
	apptest.Must(s.T, json.Unmarshal([]byte(s.Run(lister).Stdout), &reply))
	for _, tool := range reply.Result.Tools {
		if strings.Contains(tool.Name, "__") || tool.Name == "relay" {
			names = append(names, tool.Name)
		}
	}
	return names
}

func TestServersOverEveryTransport(t *testing.T) {
	s := newServerStory(t)
	streamable, _, _ := hubtest.Everything(t, "streamableHttp", 0)
	events, _, _ := hubtest.Everything(t, "sse", 0)
	s.Write("notes.txt", "from the project")
	s.share(serverEntries{
		"piped":  {"command": "node", "args": []string{hubtest.Reference(t, "everything")}},
		"posted": {"url": streamable}, "streamed": {"type": "sse", "url": events},
		"files": {"command": "node", "args": []string{hubtest.Reference(t, "filesystem"), "${workspaceFolder}"}},
	})
	agent, call := s.caller()
	var reports atomic.Int32
	agent.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Params.AdditionalFields["total"] == 4.0 && n.Params.AdditionalFields["progressToken"] == "p" {
			reports.Add(1)
		}
	})
	for _, name := range []string{"piped", "posted", "streamed"} {
		request, reply := s.approving(api.AnswerOnce, func() string { return call(name+"__get-sum", apptest.Args{"a": 2, "b": 3}) })
		s.says(request.Tool+request.Arguments, name+"__get-sum{\n  \"a\": 2,\n  \"b\": 3\n}")
		s.says(reply, "is 5")
		s.set(name, api.DecisionAllow, "get-tiny-image", "get-structured-content", "trigger-long-running-operation", "echo")
		s.says(call(name+"__get-tiny-image", nil), `"mimeType":"image/png"`)
		s.says(call(name+"__get-structured-content", apptest.Args{"location": "Chicago"}), `"structuredContent":{"temperature"`)
		s.says(call(name+"__echo", nil), `"isError":true`)
		s.says(call(name+"__trigger-long-running-operation", apptest.Args{"duration": 0.04, "steps": 4}), "completed")
	}
	s.Eventually("all progress has arrived", func() bool { return reports.Load() == 12 })

	read := api.TryToolInput{Project: s.Project, Server: "files", Tool: "read_text_file", Arguments: apptest.Args{"path": s.Path("notes.txt")}}
	tried := apptest.Do(s.App, api.TryTool, read)
	s.says(tried.Content[0].Text+s.MustCLI("log", tried.RunID), "from the projectfrom the project")
	s.says(s.get(strings.TrimSuffix(s.URL, "mcp")+"status"), fmt.Sprintf("4/4 server(s), %d tool(s)", len(s.listed(s.Project))))
	if runs := s.Runs(); len(runs) != 16 || runs[1].Client != "outsider" {
		t.Errorf("%d runs are logged: %+v", len(runs), runs[1])
	}
}

func TestServersWaitForAcceptanceAndReconnectAlone(t *testing.T) {
	s := newServerStory(t)
	steady, edited := hubtest.NewJournal(t), hubtest.NewJournal(t)
	entries := serverEntries{"steady": scriptedEntry(steady), "edited": scriptedEntry(edited), "mute": scriptedEntry("", "silent")}
	s.propose(entries)
	s.says(s.MustCLI("servers", "--json"), `"name":"edited","transport":"stdio","enabled":true,"source":".mcp.json","command":"node"`, `"problems":[]`)
	s.MustCLI("servers", "share", "edited")
	s.Start()
	_, call := s.caller()
	s.says(call("edited__echo", nil), "acceptance")
	s.says(s.CLI("servers", "share", "nothing"), "{1 ", "no MCP server")
	if steady.String()+edited.String() != "" {
		t.Fatal("a server started before it was accepted")
	}
	s.MustCLI("trust", "--yes")
	s.await("steady", api.ServerConnected)
	shown := s.await("edited", api.ServerConnected)

	// Nothing below asks the app to reread, so the watcher has to notice.
	entries["edited"]["disallowedTools"] = []string{"pid"}
	s.propose(entries)
	s.Eventually("the filter applies", func() bool { return len(s.listed(s.Project)) == 9 })
	s.says(call("edited__pid", nil), "no tool")
	entries["edited"] = scriptedEntry(edited, "banner")
	s.propose(entries)
	s.Eventually("the edited server is withdrawn", func() bool { return len(s.listed(s.Project)) == 0 })
	_, err := apptest.Try(s.App, api.AcceptServer, api.AcceptServerInput{Project: s.Project, Name: "edited", Digest: shown.Digest})
	s.says(err, "changed after it was shown")
	apptest.Do(s.App, api.AcceptServer, api.AcceptServerInput{Project: s.Project, Name: "edited", Digest: s.inspect("edited").Server.Digest})
	s.await("edited", api.ServerConnected)
	s.says(fmt.Sprint(steady.Count("start"), edited.Count("start"), " ", s.inspect("mute").Server.State), "1 2 connecting")

	other := s.NewRepository("other")
	apptest.Do(s.App, api.OpenProject, api.ProjectRef{Project: other})
	if names := s.listed(other); names != nil {
		t.Errorf("another project sees %v", names)
	}
}

func TestServerToolsAskAllowAndDeny(t *testing.T) {
	s := newServerStory(t)
	journal := hubtest.NewJournal(t)
	s.share(serverEntries{"my.tools": scriptedEntry(journal)})
	agent, call := s.caller()
	var changes atomic.Int32
	agent.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == mcp.MethodNotificationToolsListChanged {
			changes.Add(1)
		}
	})
	echo := func() string { return call("my_tools__echo", apptest.Args{"n": json.Number("9007199254740993")}) }
	_, reply := s.approving(api.AnswerDeny, echo)
	s.says(reply, "denied")
	_, reply = s.approving(api.AnswerAlways, echo)
	s.says(reply, `\"arguments\":{\"n\":9007199254740993}`)
	s.says(call("my_tools__echo", apptest.Args{"other": 1}), "other")

	s.set("my.tools", api.DecisionAllow, "odd.name", "refuse", "hang", "change", "die")
	s.set("my.tools", api.DecisionDeny, "pid")
	s.says(call("my_tools__odd_name", nil), `"_meta":{"kept":true}`, `[{"type":"future","size":1}]`)
	s.says(call("my_tools__refuse", nil), `"error":{"code":-32050,"message":"No.","data":{"retry":false}}`)
	s.says(call("my_tools__pid", nil), "to deny")
	s.says(call("relay", nil), "-32602")
	s.says(call("my_tools__die", nil), "status 3", `"isError":true`)
	ctx, cancel := context.WithCancel(t.Context())
	go relayed(ctx, agent, "my_tools__hang", apptest.Args{"project": s.Project})
	s.Eventually("the call arrives", func() bool { return journal.Count("call hang") == 1 })
	cancel()
	s.Eventually("the cancellation arrives", func() bool { return journal.Count("cancelled") == 1 })

	call("my_tools__change", nil)
	s.Eventually("the client hears of it", func() bool { return changes.Load() > 0 })
	request, _ := s.approving(api.AnswerOnce, echo)
	s.says(request.Verdict.Reason, "has changed", "something else now")
	s.says(fmt.Sprint(journal.Count("call pid"), journal.Count("call die"), journal.Count("call echo")), "0 1 3")
}

func TestServerCallOutlivesItsCallerAndARestart(t *testing.T) {
	s := newServerStory(t)
	journal := hubtest.NewJournal(t)
	s.share(serverEntries{"a": scriptedEntry(journal)})
	parked := s.Agent("agent").Call("a__echo", apptest.Args{"word": "parked", "wait_seconds": 0})
	s.says(fmt.Sprint(parked.Status, " ", parked.IsError), "pending true")
	s.Restart()
	s.says(s.MustCLI("pending", "--json"), `"tool":"a__echo"`)
	s.MustCLI("approve", parked.RequestID)
	if journal.Count("call echo") != 0 {
		t.Fatal("it ran with nobody waiting")
	}
	_, call := s.caller()
	s.says(call("read_run", apptest.Args{"run_id": parked.RunID}), `\"arguments\":{\"word\":\"parked\"}`)
	s.says(journal, "start\nstart\ncall echo\n")
}

func TestServerActionCallsAToolThatIsNotShared(t *testing.T) {
	s := newServerStory(t)
	journal := hubtest.NewJournal(t)
	s.propose(serverEntries{"a": scriptedEntry(journal), "idle": scriptedEntry(journal)})
	s.Write(".agent/actions.json", `[{"name": "greet", "kind": "mcp", "server": "a", "tool": "echo", "arguments": {"to": "{who}"}, "inputs": [{"name": "who"}]}]`)
	s.MustCLI("trust", "--yes")
	s.says(s.MustCLI("run", "greet", "--input", "who=you"), `"arguments":{"to":"you"}`)
	if journal.String() != "start\ncall echo\n" {
		t.Errorf("one command started more than it needed: %q", journal)
	}
	s.Start()
	_, call := s.caller()
	s.says(call("a__echo", nil), "no tool")
	s.set("a", api.DecisionDeny, "echo")
	s.says(call("run_action", apptest.Args{"name": "greet", "inputs": apptest.Args{"who": "me"}}), "to deny")
}

func TestServerInheritedFromClaudeCode(t *testing.T) {
	s := newServerStory(t)
	s.Write(s.Home+"/.claude.json", apptest.Args{"mcpServers": serverEntries{"theirs": scriptedEntry("")}})
	s.Start()
	sources := apptest.Do(s.App, api.ListInherited, s.Ref())
	at := slices.IndexFunc(sources, func(source api.InheritedSource) bool { return source.ID == "inheritClaudeCodeMcps" })
	s.says(fmt.Sprint(sources[at].Enabled, sources[at].Servers[0].Name, s.MustCLI("servers")), "falsetheirsNo MCP servers")
	apptest.Do(s.App, api.SetInherited, api.InheritInput{ID: sources[at].ID, Enabled: true})
	s.Restart()
	s.await("theirs", api.ServerWaiting)
}
