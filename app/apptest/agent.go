package apptest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
)

// Args are a tool's arguments.
type Args = map[string]any

// Agent is an outside MCP client. Its calls name the project, since the test's own directory is not in it.
type Agent struct {
	*client.Client
	app *App
}

// Agent connects with the newest protocol revision.
func (a *App) Agent(name string) *Agent {
	a.T.Helper()
	return a.AgentSpeaking(name, mcp.LATEST_PROTOCOL_VERSION)
}

// AgentSpeaking connects with the given protocol revision.
func (a *App) AgentSpeaking(name, revision string, options ...transport.StreamableHTTPCOption) *Agent {
	a.T.Helper()
	own := transport.WithHTTPBasicClient(&http.Client{Transport: &http.Transport{}})
	connected, err := client.NewStreamableHttpClient(a.URL, append(options, own)...)
	Must(a.T, err)
	a.T.Cleanup(func() { _ = connected.Close() })
	Must(a.T, connected.Start(a.T.Context()))
	_, err = connected.Initialize(a.T.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: revision, ClientInfo: mcp.Implementation{Name: name, Version: "1"},
	}})
	Must(a.T, err)
	return &Agent{connected, a}
}

// Try calls one of the app's own tools, and decodes its JSON into answer.
func (g *Agent) Try(ctx context.Context, tool string, args Args, answer any) (isError bool, err error) {
	arguments := Args{"project": g.app.Project}
	maps.Copy(arguments, args)
	result, err := g.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return false, err
	}
	if len(result.Content) != 1 {
		return false, errors.New("the answer is not one block")
	}
	return result.IsError, json.Unmarshal([]byte(mcp.GetTextFromContent(result.Content[0])), answer)
}

// Result is a run as a tool answers it.
type Result struct {
	api.RunResult
	IsError bool
}

// Code is the exit code, or -1 for none.
func (r Result) Code() int {
	if r.ExitCode == nil {
		return -1
	}
	return *r.ExitCode
}

// Call calls a tool that answers with a run. It may be used from any goroutine.
func (g *Agent) Call(tool string, args Args) (result Result) {
	g.app.T.Helper()
	var err error
	if result.IsError, err = g.Try(g.app.T.Context(), tool, args, &result.RunResult); err != nil && g.app.T.Context().Err() == nil {
		g.app.T.Errorf("%s %v: %v", tool, args, err)
	}
	return result
}

// Go is Call in the background.
func (g *Agent) Go(tool string, args Args) <-chan Result {
	done := make(chan Result, 1)
	go func() { done <- g.Call(tool, args) }()
	return done
}

// Run calls run_command and waits for the end.
func (g *Agent) Run(command string) Result {
	g.app.T.Helper()
	return g.Call("run_command", Args{"command": command})
}

// Ask calls run_command and does not wait.
func (g *Agent) Ask(command string) Result {
	g.app.T.Helper()
	return g.Call("run_command", Args{"command": command, "wait_seconds": 0})
}

// Read calls read_run and waits for the end.
func (g *Agent) Read(runID string) Result {
	g.app.T.Helper()
	return g.Call("read_run", Args{"run_id": runID})
}
