package agent

import (
	"context"
	"encoding/json"

	acp "github.com/coder/acp-go-sdk"
)

// Host is what an agent talks to. Updates come one at a time, and requests side by side.
type Host interface {
	Update(acp.SessionUpdate)
	// Waiting reports whether the agent has a reason to be silent, such as a run or a question to the owner.
	Waiting() bool
	RequestPermission(context.Context, acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error)
	CreateTerminal(context.Context, acp.CreateTerminalRequest) (acp.CreateTerminalResponse, error)
	TerminalOutput(context.Context, acp.TerminalOutputRequest) (acp.TerminalOutputResponse, error)
	WaitForTerminalExit(context.Context, acp.WaitForTerminalExitRequest) (acp.WaitForTerminalExitResponse, error)
	KillTerminal(context.Context, acp.KillTerminalRequest) (acp.KillTerminalResponse, error)
	ReleaseTerminal(context.Context, acp.ReleaseTerminalRequest) (acp.ReleaseTerminalResponse, error)
}

func (a *Agent) notified(method string, params json.RawMessage) {
	var notification acp.SessionNotification
	if method != acp.ClientMethodSessionUpdate || json.Unmarshal(params, &notification) != nil {
		return
	}
	if !a.followOffer(notification.Update, params) && !a.replaying.Load() {
		a.host.Update(notification.Update)
	}
}

func (a *Agent) serve(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	switch method {
	case acp.ClientMethodSessionRequestPermission:
		return answer(ctx, params, a.host.RequestPermission)
	case acp.ClientMethodTerminalCreate:
		return answer(ctx, params, a.host.CreateTerminal)
	case acp.ClientMethodTerminalOutput:
		return answer(ctx, params, a.host.TerminalOutput)
	case acp.ClientMethodTerminalWaitForExit:
		return answer(ctx, params, a.host.WaitForTerminalExit)
	case acp.ClientMethodTerminalKill:
		return answer(ctx, params, a.host.KillTerminal)
	case acp.ClientMethodTerminalRelease:
		return answer(ctx, params, a.host.ReleaseTerminal)
	}
	return nil, acp.NewMethodNotFound(method)
}

// answer puts a refusal's sentence in the error's message, which is the part that agents show their model.
func answer[In, Out any](ctx context.Context, params json.RawMessage, handle func(context.Context, In) (Out, error)) (any, *acp.RequestError) {
	var request In
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	response, err := handle(ctx, request)
	if err != nil {
		refusal := acp.NewInternalError(nil)
		refusal.Message = err.Error()
		return nil, refusal
	}
	return response, nil
}
