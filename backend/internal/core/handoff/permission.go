package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
)

// maxAsked is the most that the owner is shown of a request. A larger one is refused, since it could not be read.
const maxAsked = 1 << 20

func option(options []acp.PermissionOption, kind acp.PermissionOptionKind) *acp.PermissionOption {
	if at := slices.IndexFunc(options, func(o acp.PermissionOption) bool { return o.Kind == kind }); at >= 0 {
		return &options[at]
	}
	return nil
}

// choose answers "cancelled" for no option, so that nothing wider than the owner's answer is ever picked.
func choose(picked *acp.PermissionOption) (acp.RequestPermissionResponse, error) {
	if picked == nil {
		return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
	}
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(picked.OptionId)}, nil
}

// RequestPermission implements agent.Host.
func (c *conversation) RequestPermission(ctx context.Context, request acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	once, reject := option(request.Options, acp.PermissionOptionKindAllowOnce), gentlestRejection(request.Options)
	title, step, server := c.transcript.tool(request.ToolCall, c.snapshot().Forwarded)
	if once != nil && c.callsOurServer(request, server) {
		return choose(once)
	}
	asked := c.describe(request, title, step)
	if len(asked.Title)+len(asked.Details) > maxAsked {
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "A permission request was refused, because it is over the limit of 1 MiB."})
		return choose(reject)
	}
	c.state.Lock()
	turn := c.turn
	c.state.Unlock()
	if turn.Err() != nil {
		return choose(nil)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(turn, cancel)()

	if once != nil {
		permitted, refusal := c.permitEdit(ctx, request.ToolCall, step.Kind, asked)
		if refusal != nil {
			c.noteRefusal(title, inbox.Answer{Message: c.Masker.String(refusal.Error())})
			return choose(reject)
		}
		if permitted || c.permitLine(request.ToolCall.ToolCallId, step.Kind) {
			return choose(once)
		}
	}
	answer, err := c.Gate.Permit(ctx, c.call(api.CallPermission), asked)
	switch {
	case ctx.Err() != nil || errors.Is(err, inbox.ErrClosed):
		return choose(nil)
	case err != nil:
		c.noteRefusal(title, inbox.Answer{Message: err.Error()})
		return choose(reject)
	case answer.Outcome == inbox.Withdrawn:
		return choose(nil)
	case answer.Outcome != inbox.Allowed:
		c.noteRefusal(title, answer)
		return choose(reject)
	case answer.Always:
		return choose(option(request.Options, acp.PermissionOptionKindAllowAlways))
	case once == nil:
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "The agent offered no way to allow this only once, so it was not allowed: " + title})
	}
	return choose(once)
}

// noteRefusal shows in the conversation that a request was not allowed. The
// protocol's answer has no room for the owner's note, so that follows as a message.
func (c *conversation) noteRefusal(title string, answer inbox.Answer) {
	c.denied.Store(true)
	c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Not allowed: " + title + ". " + answer.Message})
	if answer.Note != "" {
		_, _ = c.enqueue(fmt.Sprintf("I denied “%s”: %s", title, answer.Note))
	}
}

// callsOurServer reports whether a request is certainly about a forwarded server, whose calls the gate judges when they
// arrive. Titles and arguments are written by the model, so only what the agent's program adds counts. The agent must
// also have connected to that address, or the name could be that of a server from its own settings.
func (c *conversation) callsOurServer(request acp.RequestPermissionRequest, codexServer string) bool {
	var claude struct{ McpServer struct{ Name, Source string } }
	var gemini struct {
		MCP struct {
			Server string `json:"server_name"`
		}
	}
	meta := valueOf(request.ToolCall.Meta)
	_, _ = json.Unmarshal(meta["claudeCode"], &claude), json.Unmarshal(meta["gemini-cli"], &gemini)
	name := gemini.MCP.Server
	if claude.McpServer.Source == "dynamic" {
		name = claude.McpServer.Name
	} else if string(request.Meta["is_mcp_tool_approval"]) == "true" {
		name = codexServer
	}
	return slices.ContainsFunc(c.snapshot().Forwarded, func(server api.ForwardedServer) bool { return server.Name == name && server.Reached })
}

// describe shows a request whole. What it leaves out is taken from the tool call's earlier updates.
func (c *conversation) describe(request acp.RequestPermissionRequest, title string, step api.ToolStep) judge.Permission {
	call := request.ToolCall
	text, edits := c.content(valueOf(call.Content))
	if len(edits) == 0 {
		edits = step.Edits
	}
	input := cmp.Or(c.indent(valueOf(call.RawInput)), step.Input)
	parts := []string{input, c.Masker.String(text)}
	var shown []api.FileEdit
	for _, edit := range edits {
		edit.Path, edit.Patch = c.Masker.String(edit.Path), edit.Patch[max(0, strings.Index(edit.Patch, "@@")):]
		parts, shown = append(parts, edit.Path+"\n"+edit.Patch), append(shown, edit)
	}
	asked := judge.Permission{
		Title:   cmp.Or(c.Masker.String(valueOf(call.Title)), title),
		Details: strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"),
		Edits:   shown,
	}
	asked.Summary = c.clip(asked.Title, maxDetail)
	if always := option(request.Options, acp.PermissionOptionKindAllowAlways); always != nil {
		asked.AlwaysOption = c.clip(cmp.Or(always.Name, "Always"), maxTitle)
	}
	if step.Kind == string(acp.ToolKindExecute) {
		asked.Command = cmp.Or(commandIn(input), asked.Title)
	}
	return asked
}

func commandIn(input string) string {
	var line struct{ Command string }
	var words struct{ Command []string }
	if json.Unmarshal([]byte(input), &words) == nil {
		joined, _ := quote(words.Command...)
		return joined
	}
	_ = json.Unmarshal([]byte(input), &line)
	return line.Command
}
