package handoff

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/store"
)

// maxAsked is the most that the owner is shown of a request. A larger one is refused, since it could not be read.
const maxAsked = 1 << 20

// ask is an agent's open question about a tool of its own.
type ask struct {
	title, details string
	// command is set when the tool is the agent's own shell.
	command string
	// always is the agent's own option to stop asking, if it has one.
	always     *acp.PermissionOption
	remembered atomic.Bool
}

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
	title, step, server := c.transcript.tool(request.ToolCall)
	if once != nil && c.callsOurServer(request, server) {
		return choose(once)
	}
	asked := c.describe(request, title, step)
	if len(asked.title)+len(asked.details) > maxAsked {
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

	call := c.call(api.CallPermission)
	call.Tool = rand.Text() // It only names the ask, so that no answer can serve another.
	c.asks.Store(call.Tool, asked)
	defer c.asks.Delete(call.Tool)
	result := c.untilOver(ctx, c.Gate.Submit(ctx, call, 0))
	switch {
	case result.Status.Open() || ctx.Err() != nil:
		c.Gate.Stop(context.WithoutCancel(ctx), result.RunID, "Runboard")
		return choose(nil)
	case result.Status == api.StatusStopped:
		return choose(nil)
	case result.Status != api.StatusFinished:
		c.denied.Store(true)
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Not allowed: " + title + ". " + result.Error})
		// The protocol's answer has no room for the owner's note, so that follows as a message.
		if result.OwnerNote != "" {
			_, _ = c.enqueue(fmt.Sprintf("I denied “%s”: %s", title, result.OwnerNote))
		}
		return choose(reject)
	case asked.remembered.Load():
		return choose(asked.always)
	case once == nil:
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "The agent offered no way to allow this only once, so it was not allowed: " + title})
	}
	return choose(once)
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
func (c *conversation) describe(request acp.RequestPermissionRequest, title string, step api.ToolStep) *ask {
	call := request.ToolCall
	text, edits := c.content(valueOf(call.Content))
	if len(edits) == 0 {
		edits = step.Edits
	}
	input := cmp.Or(c.indent(valueOf(call.RawInput)), step.Input)
	parts := []string{input, c.Gate.Masker.String(text)}
	for _, edit := range edits {
		parts = append(parts, edit.Path+"\n"+edit.Patch[max(0, strings.Index(edit.Patch, "@@")):])
	}
	asked := &ask{
		title:   cmp.Or(c.Gate.Masker.String(valueOf(call.Title)), title),
		details: strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"),
		always:  option(request.Options, acp.PermissionOptionKindAllowAlways),
	}
	if step.Kind == string(acp.ToolKindExecute) {
		asked.command = cmp.Or(commandIn(input), asked.title)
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

// planPermission is the gate's Planner for them. Deny rules apply to an agent's own shell, but allow
// rules do not: nothing says where, or with which environment, it would run the line.
func (h *Handoff) planPermission(_ context.Context, project *workspace.Project, call gate.Call) (*gate.Plan, error) {
	found, _ := h.asks.Load(call.Tool)
	asked, open := found.(*ask)
	if !open {
		return nil, api.Errorf(api.CodeNotFound, "The agent that asked is no longer waiting.")
	}
	plan := &gate.Plan{
		Key: call.Tool, Command: h.clip(asked.title, maxDetail), Tool: asked.title, Arguments: asked.details, Light: true,
		Verdict: api.Verdict{Verdict: api.OutcomeAsk, Reason: call.Client + " would do this with a tool of its own.", Segments: []api.Segment{{Text: asked.title}}},
		Execute: func(_ context.Context, run gate.Execution) gate.Exit {
			_, _ = fmt.Fprintf(run.Stdout, "%s was allowed to do this by itself. The outcome is in the card's conversation.\n\n%s\n", call.Client, asked.details)
			return gate.Exit{}
		},
	}
	if asked.command != "" {
		plan.Verdict.Reason = call.Client + " would run this in its own shell, where Runboard cannot log or stop it."
		if judged := project.Policy().Set.Decide(asked.command, h.Gate.Scope(project, call.Root)); judged.Verdict.Verdict == api.OutcomeDeny {
			plan.Verdict, plan.DecidedBy = judged.Verdict, "a deny rule"
		}
	}
	if asked.always != nil {
		plan.Always = fmt.Sprintf("Answers “%s”. %s keeps that choice itself, and stops asking.", h.clip(asked.always.Name, maxTitle), call.Client)
		plan.Remember = func(string, api.AnswerInput) (string, error) {
			asked.remembered.Store(true)
			return "Told " + call.Client + " not to ask again.", nil
		}
	}
	return plan, nil
}

// withdrawLeftovers closes the permission requests of agents that a crash of the app took with it.
func (h *Handoff) withdrawLeftovers() error {
	requests, err := h.Gate.DB.OpenRequests()
	for _, request := range requests {
		if request.Shown.Kind == api.CallPermission && err == nil {
			request.State, request.Status, request.Message = store.RequestClosed, api.StatusStopped, "The agent that asked is gone."
			err = h.Gate.DB.Write(func(tx *store.Tx) error { return tx.PutRequest(request) })
		}
	}
	return err
}
