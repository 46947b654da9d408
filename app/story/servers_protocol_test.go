package story

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// mirror serves one tool, reflect, which has an output schema and answers with
// its arguments. It answers no request before started closes, and no call before finished does.
func (s serverStory) mirror(started, finished <-chan struct{}) apptest.Args {
	wait := func(ctx context.Context, until <-chan struct{}) {
		if until != nil {
			select {
			case <-until:
			case <-ctx.Done():
			}
		}
	}
	tools := server.NewMCPServer("mirror", "1")
	tool := mcp.NewToolWithRawSchema("reflect", "", json.RawMessage(`{"type":"object","properties":{"n":{"enum":[9007199254740993]}}}`))
	tool.RawOutputSchema = json.RawMessage(`{"type":"object"}`)
	tools.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		wait(ctx, finished)
		sent := request.Params.RawArguments
		return &mcp.CallToolResult{RawStructuredContent: sent, Result: mcp.Result{Meta: mcp.NewMetaFromMap(map[string]any{"sent": sent})}}, nil
	})
	handler := server.NewStreamableHTTPServer(tools)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wait(s.T.Context(), started)
		handler.ServeHTTP(w, r)
	}))
	s.T.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return apptest.Args{"url": site.URL}
}

func TestServerSlowToolWithAnOutputSchemaSuitsTheSDK(t *testing.T) {
	s := newServerStory(t)
	finished := make(chan struct{})
	s.share(serverEntries{"m": s.mirror(nil, finished)})
	s.set("m", api.DecisionAllow, "reflect")

	script, err := filepath.Abs("testdata/sdk-call.mjs")
	apptest.Must(t, err)
	sdk := exec.CommandContext(t.Context(), "node", script, s.URL, "m__reflect", `{"word": "slow", "wait_seconds": "0"}`)
	sdk.Dir, sdk.Env = s.Project, s.Env
	printed, err := sdk.CombinedOutput()
	var answer struct{ Content []struct{ Text string } }
	if err != nil || json.Unmarshal(printed, &answer) != nil {
		t.Fatalf("the SDK failed: %v\n%s", err, printed)
	}
	var run api.RunResult
	apptest.Must(t, api.Unmarshal([]byte(answer.Content[0].Text), &run))
	s.says(fmt.Sprint(run.Status, " ", run.Note), "running ", "read_run", "has not failed")

	close(finished)
	_, call := s.caller()
	s.says(call("read_run", apptest.Args{"run_id": run.RunID, "colour": "red"}), `"structuredContent":{"word":"slow"}`, `colour\\\" was ignored`)
}

func TestServerThatIsStartingIsInTheFirstListing(t *testing.T) {
	s := newServerStory(t)
	started := make(chan struct{})
	s.propose(serverEntries{"m": s.mirror(started, nil)})
	s.Start()
	s.Trust()
	s.MustCLI("servers", "share", "m")

	// The listing comes from inside the project, and the server starts only once the request is on its way.
	lister := exec.CommandContext(t.Context(), "node", "-e", `require("node:http")
		.request(process.argv[1], {method: "POST", headers: {"Content-Type": "application/json"}}, (reply) => reply.pipe(process.stdout))
		.end('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}', () => console.log("sent"))`, s.URL)
	lister.Dir, lister.Env = s.Project, s.Env
	stdout, err := lister.StdoutPipe()
	apptest.Must(t, errors.Join(err, lister.Start()))
	printed := bufio.NewReader(stdout)
	_, err = printed.ReadString('\n')
	apptest.Must(t, err)
	close(started)
	listing, err := io.ReadAll(printed)
	apptest.Must(t, errors.Join(err, lister.Wait()))
	s.says(string(listing), `"name":"m__reflect"`)
}

func TestServerTryKeepsEveryDigit(t *testing.T) {
	const large = "9007199254740993"
	s := newServerStory(t)
	s.share(serverEntries{"m": s.mirror(nil, nil)})
	s.says(s.inspect("m").Tools[0].InputSchemaJSON, large)

	asValue := api.TryToolInput{Project: s.Project, Server: "m", Tool: "reflect", Arguments: apptest.Args{"n": int64(9007199254740993)}}
	asText := api.TryToolInput{Project: s.Project, Server: "m", Tool: "reflect", ArgumentsJSON: `{"n": ` + large + `}`}
	for _, input := range []api.TryToolInput{asValue, asText} {
		s.says(apptest.Do(s.App, api.TryTool, input).StructuredJSON, "{\n  \"n\": "+large+"\n}")
	}
	asText.ArgumentsJSON += " and more"
	_, err := apptest.Try(s.App, api.TryTool, asText)
	s.says(err, "not valid JSON")

	s.set("m", api.DecisionAllow, "reflect")
	_, call := s.caller()
	s.says(call("m__reflect", apptest.Args{"n": json.Number(large)}), `"sent":{"n":`+large, `"structuredContent":{"n":`+large)
}
