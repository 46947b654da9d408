package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/hub"
)

// follower is a caller that wants to hear a call's progress.
type follower struct {
	call   string
	report func(hub.Progress)
}

type followerKey struct{}

func identity(call gate.Call) string {
	return strings.Join([]string{call.Root, call.Server, call.Tool, string(call.Arguments)}, "\x00")
}

// Call takes a tool call through the gate. Once the server has answered, the
// Payload is a hub.Answer. report may be nil, and must not block.
func (g *Gateway) Call(ctx context.Context, call gate.Call, wait time.Duration, report func(hub.Progress)) gate.Result {
	call.Kind = api.CallTool
	if report != nil {
		caller := &follower{identity(call), report}
		g.followers.Store(caller, nil)
		defer g.followers.Delete(caller)
		ctx = context.WithValue(ctx, followerKey{}, caller)
	}
	return g.Gate.Submit(ctx, call, wait)
}

// tell passes progress on. An approved run serves every caller that asked for the same.
func (g *Gateway) tell(ctx context.Context, run gate.Execution, call string, progress hub.Progress) {
	for waiting := range g.followers.Range {
		if caller := waiting.(*follower); caller == ctx.Value(followerKey{}) || run.Approved && caller.call == call {
			caller.report(progress)
		}
	}
}

func (s *servers) execute(ctx context.Context, run gate.Execution, call gate.Call, tool hub.Tool, arguments json.RawMessage) gate.Exit {
	defer s.hold(instanceKey{call.Server, call.Root}, unchanged)(unchanged)
	// Progress arrives on the connection's goroutine, possibly after the answer.
	var writing sync.Mutex
	answered := false
	report := func(progress hub.Progress) {
		s.tell(ctx, run, identity(call), progress)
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

	switch {
	case ctx.Err() != nil:
		return gate.Exit{}
	case err != nil:
		_, _ = fmt.Fprintln(run.Stderr, err)
		return gate.Exit{Code: 1, Payload: failure(err)}
	case answer.Error != nil:
		_, _ = fmt.Fprintf(run.Stderr, "%s (error %d)\n", answer.Error.Message, answer.Error.Code)
		return gate.Exit{Code: 1, Payload: answer}
	}
	result, err := readResult(answer.Result)
	if err != nil {
		_, _ = fmt.Fprintln(run.Stderr, err)
		return gate.Exit{Code: 1, Payload: failure(err)}
	}
	printResult(run.Stdout, result)
	if result.IsError {
		return gate.Exit{Code: 1, Payload: answer}
	}
	return gate.Exit{Payload: answer}
}

// failure is the result for a call that got no usable answer.
func failure(err error) hub.Answer {
	result, _ := api.Marshal(map[string]any{"isError": true, "content": []any{map[string]string{"type": "text", "text": err.Error()}}})
	return hub.Answer{Result: result}
}

func readResult(raw json.RawMessage) (api.ToolResult, error) {
	type block struct{ Type, Text, Data, Blob, MimeType, URI string }
	var wire struct {
		IsError           bool
		ResultType        string
		StructuredContent json.RawMessage
		Content           []struct {
			block
			Resource block
		}
	}
	if err := json.Unmarshal(raw, &wire); err != nil {
		return api.ToolResult{}, api.Errorf(api.CodeInvalid, "The server's answer is no tool result: %v.", err)
	}
	if wire.ResultType != "" && wire.ResultType != "complete" {
		return api.ToolResult{}, api.Errorf(api.CodeUnavailable, "The server answered %q, which Runboard cannot pass on.", wire.ResultType)
	}
	result := api.ToolResult{IsError: wire.IsError}
	if wire.StructuredContent != nil {
		result.Structured = wire.StructuredContent
	}
	for _, c := range wire.Content {
		result.Content = append(result.Content, api.ToolContent{
			Type: c.Type, Text: c.Text + c.Resource.Text, Data: c.Data + c.Resource.Blob,
			MimeType: cmp.Or(c.MimeType, c.Resource.MimeType), URI: cmp.Or(c.URI, c.Resource.URI)})
	}
	return result, nil
}

func printResult(log io.Writer, result api.ToolResult) {
	for _, block := range result.Content {
		if block.Type != "text" {
			_, _ = fmt.Fprintf(log, "[%s]\n", strings.Join(strings.Fields(block.Type+" "+block.MimeType+" "+block.URI), " "))
		}
		if block.Text != "" {
			_, _ = fmt.Fprintln(log, strings.TrimSuffix(block.Text, "\n"))
		}
	}
	if len(result.Content) == 0 && result.Structured != nil {
		_, _ = fmt.Fprintf(log, "%s\n", result.Structured)
	}
}

// try calls a tool for the owner, and waits for the end.
func (s *servers) try(ctx context.Context, by string, input api.TryToolInput) (api.ToolResult, error) {
	arguments, err := api.Marshal(input.Arguments)
	if err != nil {
		return api.ToolResult{}, err
	}
	call := gate.Call{Project: s.project.Root, Root: s.project.Root, Client: by, Server: input.Server, Tool: input.Tool, Arguments: arguments}
	outcome := s.Call(context.WithValue(ctx, ownerKey{}, true), call, 24*time.Hour, nil)
	answer, answered := outcome.Payload.(hub.Answer)
	if !answered {
		return api.ToolResult{}, api.Errorf(api.CodeRefused, "%s", cmp.Or(outcome.Error, "The call was cancelled."))
	}
	if answer.Error != nil {
		answer = failure(fmt.Errorf("%s (error %d)", answer.Error.Message, answer.Error.Code))
	}
	result, err := readResult(answer.Result)
	result.RunID, result.DurationMS = outcome.RunID, outcome.DurationMS
	return result, err
}
