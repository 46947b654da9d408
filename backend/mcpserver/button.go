package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/rpc"
)

// Buttons presses the owner's buttons as an MCP client of the exec server, so
// that they pass through the same policy as any agent's call.
type Buttons struct {
	server *Server
	http   *http.Client
	life   context.Context
	end    context.CancelFunc

	mu      sync.Mutex
	clients map[buttonClient]*client.Client
}

// buttonClient names the client that presses for one of the owner's doors.
type buttonClient struct {
	address string
	owner   api.Actor
}

// NewButtons connects at the first press.
func NewButtons(s *Server) *Buttons {
	// A transport of its own, so that no proxy setting reroutes it.
	b := &Buttons{server: s, http: &http.Client{Transport: &http.Transport{}}, clients: map[buttonClient]*client.Client{}}
	b.life, b.end = context.WithCancel(context.Background())
	return b
}

// Register serves the operations that start actions.
func (b *Buttons) Register(r *rpc.Router) {
	rpc.Handle(r, api.RunAction, func(ctx context.Context, in api.RunActionInput) (api.RunResult, error) { return b.press(ctx, in, "") })
	rpc.Handle(r, api.RestartRun, b.restart)
}

// replacesKey names, in the metadata of a button's call, the run that it starts again.
const replacesKey = "runboard/replaces"

func (b *Buttons) press(ctx context.Context, in api.RunActionInput, replaces string) (api.RunResult, error) {
	project, err := b.server.projects.Get(in.Project)
	if err != nil {
		return api.RunResult{}, err
	}
	// In whichever checkout the owner is, a card's action means the card's own worktree. A restart stays in its linked worktree.
	root, inProject := b.server.projects.WorktreeOf(project, in.Project)
	own := b.server.rootFor(project, in.Card)
	if inProject && (root == project.Root || own != project.Root && replaces == "") {
		in.Project = own
	}
	connected, err := b.connect(ctx)
	if err != nil {
		return api.RunResult{}, fmt.Errorf("connect to the exec server: %w", err)
	}
	result, err := callForRun(ctx, connected, mcp.CallToolParams{
		Name:      "run_action",
		Arguments: map[string]any{"project": in.Project, "name": in.Name, "card": in.Card, "inputs": in.Inputs, "wait_seconds": 0},
		Meta:      &mcp.Meta{AdditionalFields: map[string]any{replacesKey: replaces}},
	})
	if err == nil && result.Status == api.StatusPending {
		go b.server.gate.Attend(b.life, result.RunID) // So that the owner's answer starts the run at once.
	}
	return result, err
}

func (b *Buttons) restart(ctx context.Context, in api.RunRef) (api.RunResult, error) {
	run, err := b.server.gate.Run(in.RunID)
	if err != nil {
		return api.RunResult{}, err
	}
	if run.Action == "" {
		return api.RunResult{}, api.Errorf(api.CodeInvalid, "Only an action's run can be started again.")
	}
	return b.press(ctx, api.RunActionInput{Project: run.Cwd, Name: run.Action, Card: run.Card, Inputs: run.Inputs}, run.RunID)
}

func (b *Buttons) connect(ctx context.Context) (*client.Client, error) {
	owner := rpc.Who(ctx).Brief()
	b.mu.Lock()
	defer b.mu.Unlock()
	key := buttonClient{b.server.Address(), owner}
	if connected := b.clients[key]; connected != nil {
		return connected, nil
	}
	url, release := b.server.Bind(Binding{owner: owner}, nil)
	connected, err := client.NewStreamableHttpClient(url, transport.WithHTTPBasicClient(b.http))
	if err == nil {
		err = connected.Start(b.life)
	}
	if err == nil {
		_, err = connected.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: mcp.LATEST_PROTOCOL_VERSION, ClientInfo: mcp.Implementation{Name: "runboard", Version: api.Version},
		}})
	}
	if err != nil {
		release()
		return nil, err
	}
	b.clients[key] = connected
	return connected, nil
}

func callForRun(ctx context.Context, connected *client.Client, params mcp.CallToolParams) (result api.RunResult, err error) {
	answer, err := connected.CallTool(ctx, mcp.CallToolRequest{Params: params})
	if err != nil {
		return result, err
	}
	if len(answer.Content) == 1 {
		if text, ok := answer.Content[0].(mcp.TextContent); ok {
			err = api.Unmarshal([]byte(text.Text), &result)
			return result, err
		}
	}
	return result, errors.New("the exec server's answer is not a run")
}

// Close stops waiting for answers. The requests stay parked.
func (b *Buttons) Close() {
	b.end()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, connected := range b.clients {
		_ = connected.Close()
	}
	b.http.CloseIdleConnections()
}
