package mcpserver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/spelling"
)

const (
	// Clients cut a silent call at 60 s, and some cut any call at 300 s.
	silentWait       = 50 * time.Second
	progressWait     = 280 * time.Second
	longestWait      = 24 * time.Hour
	progressInterval = 10 * time.Second
)

// newTool describes one of our own tools. Each takes a project. mcp-go's
// defaults would spend a fifth of the listing on annotations.
func newTool(name, description string, readOnly bool, options ...mcp.ToolOption) mcp.Tool {
	tool := mcp.NewTool(name, append(options, mcp.WithDescription(description),
		mcp.WithString("project", mcp.Description("Absolute path; default: your working directory's")))...)
	tool.Annotations = mcp.ToolAnnotation{}
	if readOnly {
		tool.Annotations.ReadOnlyHint = &readOnly
	}
	return tool
}

// handle decodes a tool's arguments, and turns an error into a refusal. The
// answer names every argument that neither Args nor the tool's schema has.
func handle[Args any](handler func(context.Context, mcp.CallToolRequest, Args) (*mcp.CallToolResult, error)) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var args Args
		unread, err := bind(&request, &args)
		if err != nil {
			return refusal(err), nil
		}
		result, err := handler(ctx, request, args)
		if err != nil {
			result = refusal(err)
		}
		tool := server.ServerFromContext(ctx).GetTool(request.Params.Name).Tool
		return withIgnored(result, describeIgnored(tool, unread)), nil
	}
}

// describeIgnored words the unread arguments that the tool does not have, or gives "" if there are none.
func describeIgnored(tool mcp.Tool, unread []string) string {
	known := slices.Sorted(maps.Keys(tool.InputSchema.Properties))
	var sentences []string
	for _, name := range unread {
		if slices.Contains(known, name) {
			continue
		}
		sentence := fmt.Sprintf("The argument %.80q was ignored.", name)
		meant, found := spelling.Nearest(name, known...)
		if found {
			sentence += fmt.Sprintf(" Did you mean %q?", meant)
		}
		sentences = append(sentences, sentence)
	}
	if sentences == nil {
		return ""
	}
	return fmt.Sprintf("%s %s takes: %s.", strings.Join(sentences, " "), tool.Name, strings.Join(known, ", "))
}

// withIgnored adds the field "ignored" to an answer that is a JSON object of
// ours. A list, or another server's result, gets it in a block of its own.
func withIgnored(result *mcp.CallToolResult, ignored string) *mcp.CallToolResult {
	if ignored == "" {
		return result
	}
	addition, _ := api.Marshal(map[string]string{"ignored": ignored}) // Any string can be encoded.
	// Another server's result is shared among its callers, so it is not changed in place.
	amended := *result
	if len(result.Content) == 1 {
		block, _ := result.Content[0].(mcp.TextContent)
		if strings.HasPrefix(block.Text, `{"`) {
			block.Text = strings.TrimSuffix(block.Text, "}") + "," + string(addition[1:])
			amended.Content = []mcp.Content{block}
			return &amended
		}
	}
	amended.Content = append(slices.Clone(result.Content), mcp.NewTextContent(string(addition)))
	return &amended
}

// jsonResult is one text block of JSON: some clients hide the text when there is structured content too.
func jsonResult(value any, isError bool) *mcp.CallToolResult {
	text, err := api.Marshal(value)
	if err != nil {
		return refusal(err)
	}
	result := mcp.NewToolResultText(string(text))
	result.IsError = isError
	return result
}

func refusal(err error) *mcp.CallToolResult {
	return jsonResult(struct {
		Status   api.RunStatus `json:"status"`
		ExitCode *int          `json:"exit_code"`
		Error    string        `json:"error"`
	}{Status: gate.RefusalStatus(err), Error: err.Error()}, true)
}

// runResult answers for a run. Another server's result passes through whole.
func runResult(result runner.Result) *mcp.CallToolResult {
	if whole, ok := result.Payload.(*mcp.CallToolResult); ok && whole != nil {
		return whole
	}
	passed := result.ExitCode != nil && *result.ExitCode == 0
	return jsonResult(result.RunResult, !passed && result.Status != api.StatusRunning && result.Status != api.StatusQueued)
}

func progressToken(request mcp.CallToolRequest) mcp.ProgressToken {
	if request.Params.Meta == nil {
		return nil
	}
	return request.Params.Meta.ProgressToken
}

// waitOf is how long a call may block. seconds is the caller's wait_seconds, or nil.
func waitOf(request mcp.CallToolRequest, seconds *float64) time.Duration {
	switch {
	case seconds != nil:
		return time.Duration(min(max(*seconds, 0), longestWait.Seconds()) * float64(time.Second))
	case progressToken(request) != nil:
		return progressWait
	}
	return silentWait
}

// keepAlive sends progress at once and then regularly, so that the client does
// not cut the call. stop returns once nothing more will be sent.
func keepAlive(ctx context.Context, request mcp.CallToolRequest) (stop func()) {
	token := progressToken(request)
	if token == nil {
		return func() {}
	}
	began := time.Now()
	send := func() {
		// A full queue drops this one, and the next will do.
		_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress", map[string]any{
			"progressToken": token, "progress": int(time.Since(began).Seconds()), "message": strings.ReplaceAll(request.Params.Name, "_", " ") + " in progress",
		})
	}
	send()
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				send()
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
