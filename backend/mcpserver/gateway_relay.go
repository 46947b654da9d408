package mcpserver

import (
	"context"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/judge"
)

const (
	relayTool   = "relay"
	relayHeader = "Runboard-Relayed-Tool"
	// progressBacklog is how many reports wait for a slow client before further ones are dropped.
	progressBacklog = 1024
)

// relay serves tools that differ from caller to caller. mcp-go knows only fixed
// ones, so every call that it does not know goes to one tool that is never listed.
func relay(mcpServer *server.MCPServer, hooks *server.Hooks, list func(context.Context) []mcp.Tool,
	call func(ctx context.Context, name string, request mcp.CallToolRequest) (*mcp.CallToolResult, error),
) {
	mcpServer.AddTool(mcp.NewTool(relayTool), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return call(ctx, request.Header.Get(relayHeader), request)
	})
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		if name := request.Params.Name; name == relayTool || mcpServer.GetTool(name) == nil {
			request.Params.Name, request.Header = relayTool, http.Header{relayHeader: {name}}
		}
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = append(slices.DeleteFunc(result.Tools, func(tool mcp.Tool) bool { return tool.Name == relayTool }), list(ctx)...)
	})
	// One result can answer several callers, and mcp-go writes into what it sends.
	mcpServer.Use(func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := next(ctx, request)
			if result != nil {
				if result = new(*result); result.Meta != nil {
					result.Meta = &mcp.Meta{AdditionalFields: maps.Clone(result.Meta.AdditionalFields)}
				}
			}
			return result, err
		}
	})
}

// passOn takes a call through the gate, and answers as the other server did.
// listed is the tool as the caller knows it.
func (s *Server) passOn(ctx context.Context, g *gateway.Gateway, call judge.Call, request mcp.CallToolRequest, waitSeconds *float64, listed mcp.Tool) (*mcp.CallToolResult, error) {
	var report func(hub.Progress)
	if token := progressToken(request); token != nil {
		reports, answered, sent := make(chan hub.Progress, progressBacklog), make(chan struct{}), make(chan struct{})
		report = func(progress hub.Progress) {
			select {
			case reports <- progress:
			default:
			}
		}
		go func() {
			defer close(sent)
			sendProgress(ctx, token, reports, answered)
		}()
		defer func() {
			close(answered)
			<-sent
		}()
	}
	result := g.Call(ctx, s.gate, call, waitOf(request, waitSeconds), report)
	if failure, ok := result.Payload.(*mcp.JSONRPCErrorDetails); ok {
		return nil, protocolError(*failure)
	}
	if listed.RawOutputSchema != nil && (result.Status == api.StatusRunning || result.Status == api.StatusQueued) {
		// A tool with an output schema must answer with content that fits it, or
		// with an error. Clients throw on anything else, and the run's id is lost.
		result.Note += " The call has not failed, so do not repeat it."
		return jsonResult(result.RunResult, true), nil
	}
	return runResult(result), nil
}

// sendProgress passes the server's reports on. While there are none, as during
// an approval, it keeps the client from cutting the call, by the smallest step that counts as progress.
func sendProgress(ctx context.Context, token mcp.ProgressToken, reports <-chan hub.Progress, answered <-chan struct{}) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	var last hub.Progress
	for {
		select {
		case last = <-reports:
			ticker.Reset(progressInterval)
		case <-ticker.C:
			last.Done = math.Nextafter(max(last.Done, 1e-9), math.Inf(1))
		case <-answered:
			if len(reports) == 0 {
				return
			}
			continue
		}
		params := map[string]any{"progressToken": token, "progress": last.Done}
		if last.Total > 0 {
			params["total"] = last.Total
		}
		if last.Message != "" {
			params["message"] = last.Message
		}
		// mcp-go refuses a notification while its own short queue is full.
		for tries := 0; server.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress", params) != nil; tries++ {
			if tries == 200 || ctx.Err() != nil {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}

type relayedError struct{ details mcp.JSONRPCErrorDetails }

func protocolError(details mcp.JSONRPCErrorDetails) error {
	return server.NewHandlerError(relayedError{details})
}

func (e relayedError) Error() string { return e.details.Message }

func (e relayedError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{JSONRPC: mcp.JSONRPC_VERSION, Error: e.details}
}
