package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
)

// follower is a caller that wants to hear a call's progress.
type follower struct {
	call   string
	report func(hub.Progress)
}

type followerKey struct{}

// Gate takes calls. It is built after the gateway, whose plans it needs, so it is named at each call.
type Gate interface {
	Submit(ctx context.Context, call judge.Call, wait time.Duration) runner.Result
}

func identity(call judge.Call) string {
	return strings.Join([]string{call.Root, call.Server, call.Tool, string(call.Arguments)}, "\x00")
}

// Call takes a tool call through the gate. Once the server has answered, the
// Payload is an *mcp.CallToolResult or an *mcp.JSONRPCErrorDetails, shared among
// callers. report may be nil, and must not block.
func (g *Gateway) Call(ctx context.Context, through Gate, call judge.Call, wait time.Duration, report func(hub.Progress)) runner.Result {
	call.Kind = api.CallTool
	if report != nil {
		caller := &follower{identity(call), report}
		g.followers.Store(caller, nil)
		defer g.followers.Delete(caller)
		ctx = context.WithValue(ctx, followerKey{}, caller)
	}
	return through.Submit(ctx, call, wait)
}

// tell passes progress on. An approved run serves every caller that asked for the same.
func (g *Gateway) tell(ctx context.Context, approved bool, call string, progress hub.Progress) {
	for waiting := range g.followers.Range {
		if caller := waiting.(*follower); caller == ctx.Value(followerKey{}) || approved && caller.call == call {
			caller.report(progress)
		}
	}
}

func (s *servers) execute(ctx context.Context, run runner.Execution, approved bool, call judge.Call, tool hub.Tool, arguments json.RawMessage) runner.Exit {
	defer s.hold(instanceKey{call.Server, call.Root}, unchanged)(unchanged)
	// Progress arrives on the connection's goroutine, possibly after the answer.
	var writing sync.Mutex
	answered := false
	report := func(progress hub.Progress) {
		s.tell(ctx, approved, identity(call), progress)
		writing.Lock()
		defer writing.Unlock()
		if !answered && progress.Total > 0 {
			_, _ = fmt.Fprintln(run.Stderr, strings.TrimSpace(fmt.Sprintf("[%.0f/%.0f] %s", progress.Done, progress.Total, progress.Message)))
		}
	}
	var answer hub.Answer
	_, running, err := s.serving(call.Server, call.Root)
	if err == nil {
		answer, err = running.Call(ctx, tool, arguments, report)
	}
	writing.Lock()
	answered = true
	writing.Unlock()

	var result *mcp.CallToolResult
	switch {
	case ctx.Err() != nil:
		return runner.Exit{}
	case answer.Error != nil:
		_, _ = fmt.Fprintln(run.Stderr, describeError(answer.Error))
		return runner.Exit{Code: 1, Payload: answer.Error}
	case err == nil:
		result, err = wholeResult(answer.Result)
	}
	if err != nil {
		_, _ = fmt.Fprintln(run.Stderr, err)
		return runner.Exit{Code: 1, Payload: mcp.NewToolResultError(err.Error())}
	}
	printResult(run.Stdout, shownResult(result))
	if result.IsError {
		return runner.Exit{Code: 1, Payload: result}
	}
	return runner.Exit{Payload: result}
}

// try calls a tool for the owner, and waits for the end.
func (s *servers) try(ctx context.Context, through Gate, by api.Actor, input api.TryToolInput) (result api.ToolResult, err error) {
	arguments, err := api.Marshal(input.Arguments)
	if err != nil {
		return result, err
	}
	if input.ArgumentsJSON != "" {
		arguments = []byte(input.ArgumentsJSON)
	}
	if !json.Valid(arguments) {
		return result, api.Errorf(api.CodeInvalid, "The arguments are not valid JSON, so the tool was not called.")
	}
	call := judge.Call{Project: s.project.Root, Root: s.project.Root, Caller: by, Server: input.Server, Tool: input.Tool, Arguments: arguments}
	outcome := s.Call(ctx, through, call, 24*time.Hour, nil)
	switch answer := outcome.Payload.(type) {
	case *mcp.CallToolResult:
		result = shownResult(answer)
		result.StructuredJSON = indented(answer.RawStructuredContent)
	case *mcp.JSONRPCErrorDetails:
		result = shownResult(mcp.NewToolResultError(describeError(answer)))
	default:
		return result, api.Errorf(api.CodeRefused, "%s", cmp.Or(outcome.Error, "The call was cancelled."))
	}
	result.RunID, result.DurationMS = outcome.RunID, outcome.DurationMS
	return result, nil
}
