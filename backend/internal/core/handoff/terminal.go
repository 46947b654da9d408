package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/runner"
)

const (
	maxOpenTerminals = 16
	// maxTerminals bounds those that have ended and that the agent never released.
	maxTerminals      = 256
	maxTerminalOutput = 1 << 20
	// The codes for a command that did not exit by itself, as `runboard run` has them.
	codeTimedOut, codeNone = 124, 125
)

// terminal is a run as the protocol sees it.
type terminal struct {
	id    acp.TerminalId
	runID string
	limit int64
	// over closes once code and problem are set.
	over    chan struct{}
	code    int64
	problem string
}

type terminals struct {
	mu   sync.Mutex
	list []*terminal
}

func (t *terminal) ended() bool {
	select {
	case <-t.over:
		return true
	default:
		return false
	}
}

func (ts *terminals) find(id acp.TerminalId) (*terminal, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if at := slices.IndexFunc(ts.list, func(t *terminal) bool { return t.id == id }); at >= 0 {
		return ts.list[at], nil
	}
	return nil, api.Errorf(api.CodeNotFound, "There is no such terminal. It may have been released.")
}

// makeRoom needs mu.
func (ts *terminals) makeRoom() error {
	if len(slices.DeleteFunc(slices.Clone(ts.list), (*terminal).ended)) >= maxOpenTerminals {
		return api.Errorf(api.CodeLimit, "%d terminals are open, which is the limit. Wait for one to end.", maxOpenTerminals)
	}
	if len(ts.list) >= maxTerminals {
		oldest := slices.IndexFunc(ts.list, (*terminal).ended)
		ts.list = slices.Delete(ts.list, oldest, oldest+1)
	}
	return nil
}

// CreateTerminal implements agent.Host. A command that waits for the owner is a terminal with no output yet.
func (c *conversation) CreateTerminal(ctx context.Context, request acp.CreateTerminalRequest) (response acp.CreateTerminalResponse, err error) {
	call := c.call(api.CallCommand)
	if call.Command, err = commandLine(request, c.Scopes.Of(c.project.Root, call.Root)); err != nil {
		return response, err
	}
	c.terminals.mu.Lock()
	defer c.terminals.mu.Unlock()
	if err := cmp.Or(c.terminals.makeRoom(), c.life.Err()); err != nil {
		return response, err
	}
	result := c.Gate.Submit(ctx, call, 0)
	if result.RunID == "" {
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Not run: " + c.clip(call.Command, maxTitle) + ". " + result.Error})
		return response, api.Errorf(api.CodeRefused, "%s", result.Error)
	}
	c.transcript.add(api.Message{Kind: api.MessageRun, Text: c.clip(call.Command, maxTitle), RunID: result.RunID})
	t := &terminal{id: acp.TerminalId(rand.Text()), runID: result.RunID, limit: maxTerminalOutput, over: make(chan struct{})}
	if request.OutputByteLimit != nil {
		t.limit = max(0, min(t.limit, *request.OutputByteLimit))
	}
	c.terminals.list = append(c.terminals.list, t)
	go func() { t.end(c.Gate.AwaitEnd(c.life, result.RunID)) }()
	return acp.CreateTerminalResponse{TerminalId: t.id}, nil
}

func (t *terminal) end(result runner.Result) {
	switch t.code, t.problem = codeNone, result.Error; {
	case result.ExitCode != nil:
		t.code = int64(*result.ExitCode)
	case result.Status == api.StatusTimedOut:
		t.code = codeTimedOut
	case result.Status == api.StatusRunning:
		t.code, t.problem = 0, "This is one of the project's services, and keeps running as run "+result.RunID+"."
	}
	close(t.over)
}

// TerminalOutput implements agent.Host.
func (c *conversation) TerminalOutput(ctx context.Context, request acp.TerminalOutputRequest) (response acp.TerminalOutputResponse, err error) {
	t, err := c.terminals.find(request.TerminalId)
	if err != nil {
		return response, err
	}
	// The end is looked at first, so that an exit never hides output.
	ended := t.ended()
	run, err := c.Gate.Run(t.runID)
	if err != nil {
		return response, err
	}
	offset := max(0, run.OutputBytes-t.limit)
	response.Truncated = offset > 0
	for offset < run.OutputBytes {
		page, err := c.Gate.ReadLog(ctx, api.LogInput{RunID: t.runID, Offset: offset})
		if err != nil || page.Next <= offset {
			break
		}
		response.Output, offset = response.Output+page.Text, page.Next
	}
	if excess := int64(len(response.Output)) - t.limit; response.Truncated || excess > 0 {
		response.Truncated = true
		response.Output = strings.TrimLeft(response.Output[max(0, excess):], "\uFFFD")
	}
	if ended {
		response.ExitStatus = &acp.TerminalExitStatus{ExitCode: &t.code}
		if t.problem != "" {
			response.Output += "\nrunboard: " + t.problem + "\n"
		}
	}
	return response, nil
}

// WaitForTerminalExit implements agent.Host.
func (c *conversation) WaitForTerminalExit(ctx context.Context, request acp.WaitForTerminalExitRequest) (response acp.WaitForTerminalExitResponse, err error) {
	t, err := c.terminals.find(request.TerminalId)
	if err != nil {
		return response, err
	}
	select {
	case <-t.over:
		return acp.WaitForTerminalExitResponse{ExitCode: &t.code}, nil
	case <-ctx.Done():
		return response, ctx.Err()
	}
}

// KillTerminal implements agent.Host.
func (c *conversation) KillTerminal(ctx context.Context, request acp.KillTerminalRequest) (acp.KillTerminalResponse, error) {
	t, err := c.terminals.find(request.TerminalId)
	if err == nil && !t.ended() {
		c.Gate.Stop(ctx, t.runID, actor.Agent(c.caller.Name))
		<-t.over
	}
	return acp.KillTerminalResponse{}, err
}

// ReleaseTerminal implements agent.Host.
func (c *conversation) ReleaseTerminal(ctx context.Context, request acp.ReleaseTerminalRequest) (acp.ReleaseTerminalResponse, error) {
	_, err := c.KillTerminal(ctx, acp.KillTerminalRequest{TerminalId: request.TerminalId})
	c.terminals.mu.Lock()
	defer c.terminals.mu.Unlock()
	c.terminals.list = slices.DeleteFunc(c.terminals.list, func(t *terminal) bool { return t.id == request.TerminalId })
	return acp.ReleaseTerminalResponse{}, err
}
