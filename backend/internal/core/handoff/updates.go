package handoff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/store"
)

const (
	maxPlanSteps = 100
	maxTitle     = 500
	maxDetail    = 8 << 10
	maxEdits     = 8
	// maxDiffed bounds the files that are compared for display.
	maxDiffed = 512 << 10
	// maxOpenTools is how many tool calls can still be updated.
	maxOpenTools = 200
)

// toolCall is what is known of one so far.
type toolCall struct {
	message *api.Message
	// server is the MCP server that Codex says it calls.
	server string
}

// Update implements agent.Host.
func (c *conversation) Update(update acp.SessionUpdate) {
	if update.AgentMessageChunk != nil || update.AgentThoughtChunk != nil || update.ToolCall != nil || update.Plan != nil {
		c.heard()
	}
	switch {
	case update.AgentMessageChunk != nil:
		c.transcript.stream(api.MessageAgent, textOf(update.AgentMessageChunk.Content))
	case update.AgentThoughtChunk != nil:
		c.transcript.stream(api.MessageThought, textOf(update.AgentThoughtChunk.Content))
	case update.ToolCall != nil:
		call := update.ToolCall
		c.unasked.noteTargets(call.ToolCallId, call.Content)
		c.transcript.tool(acp.ToolCallUpdate{
			Meta: acp.PatchSet(call.Meta), ToolCallId: call.ToolCallId, Title: acp.PatchSet(call.Title), Kind: acp.PatchSet(call.Kind), Status: acp.PatchSet(call.Status),
			Content: acp.PatchSet(call.Content), RawInput: acp.PatchSet(call.RawInput), RawOutput: acp.PatchSet(call.RawOutput),
		})
	case update.ToolCallUpdate != nil:
		call := update.ToolCallUpdate
		c.unasked.noteTargets(call.ToolCallId, valueOf(call.Content))
		c.transcript.tool(acp.ToolCallUpdate{
			Meta: call.Meta, ToolCallId: call.ToolCallId, Title: call.Title, Kind: call.Kind, Status: call.Status,
			Content: call.Content, RawInput: call.RawInput, RawOutput: call.RawOutput,
		})
		c.toolEnded(call.ToolCallId, valueOf(call.Status))
	case update.Plan != nil:
		var plan []api.PlanStep
		for _, entry := range update.Plan.Entries[:min(len(update.Plan.Entries), maxPlanSteps)] {
			plan = append(plan, api.PlanStep{Text: c.clip(entry.Content, maxTitle), Status: stepStatus(string(entry.Status), api.StepPending)})
		}
		if !slices.Equal(plan, c.snapshot().Plan) {
			c.change(func(r *store.Conversation) { r.Plan = plan })
		}
	}
}

func stepStatus(reported string, otherwise api.StepStatus) api.StepStatus {
	if status := api.StepStatus(reported); slices.Contains([]api.StepStatus{api.StepPending, api.StepInProgress, api.StepCompleted, api.StepFailed}, status) {
		return status
	}
	return otherwise
}

func textOf(block acp.ContentBlock) string {
	switch {
	case block.Text != nil:
		return block.Text.Text
	case block.ResourceLink != nil:
		return block.ResourceLink.Uri
	}
	return "[an attachment]"
}

func valueOf[T any](patch acp.Patch[T]) T {
	value, _ := patch.Value()
	return value
}

// tool adds a tool call or updates it, and gives it as it then stands.
func (t *transcript) tool(update acp.ToolCallUpdate) (title string, step api.ToolStep, server string) {
	h := t.handoff
	id := h.clip(string(update.ToolCallId), maxTitle)
	output, edits := h.content(valueOf(update.Content))
	t.mu.Lock()
	defer t.mu.Unlock()
	call := t.tools[id]
	if call == nil {
		if len(t.tools) >= maxOpenTools {
			for id, old := range t.tools {
				if old.message.Seq <= t.seq-maxOpenTools/2 {
					delete(t.tools, id)
				}
			}
		}
		call = &toolCall{message: &api.Message{Kind: api.MessageTool, Text: "Tool call", Tool: &api.ToolStep{Kind: "other", Status: api.StepPending}}}
		t.tools[id] = call
		t.append(call.message)
	}
	message, tool := call.message, call.message.Tool
	message.Text = cmp.Or(h.clip(valueOf(update.Title), maxTitle), message.Text)
	tool.Kind = cmp.Or(h.clip(string(valueOf(update.Kind)), maxTitle), tool.Kind)
	tool.Status = stepStatus(string(valueOf(update.Status)), tool.Status)
	tool.Input = cmp.Or(h.clip(h.indent(valueOf(update.RawInput)), maxDetail), tool.Input)
	tool.Output = cmp.Or(h.clip(output, maxDetail), h.clip(h.indent(valueOf(update.RawOutput)), maxDetail), tool.Output)
	if len(edits) > 0 {
		tool.Edits = edits[:min(len(edits), maxEdits)]
		for i, edit := range tool.Edits {
			tool.Edits[i] = api.FileEdit{Path: h.clip(edit.Path, maxTitle), Patch: h.clip(edit.Patch, maxDetail)}
		}
	}
	var input struct{ Server string }
	if string(valueOf(update.Meta)["is_mcp_tool_call"]) == "true" && json.Unmarshal(valueOf(update.RawInput), &input) == nil {
		call.server = h.clip(input.Server, maxTitle)
	}
	t.touch(message)
	return message.Text, *tool, call.server
}

// content gives a tool call's text and its edits. A terminal's run has a message of its own.
func (h *Handoff) content(blocks []acp.ToolCallContent) (text string, edits []api.FileEdit) {
	var parts []string
	for _, block := range blocks {
		if block.Content != nil {
			parts = append(parts, textOf(block.Content.Content))
		}
		if diff := block.Diff; diff != nil {
			before, edit := *cmp.Or(diff.OldText, new("")), api.FileEdit{Path: diff.Path, Patch: "@@\n (too large to show)"}
			if len(before)+len(diff.NewText) <= maxDiffed {
				edit.Patch = udiff.Unified("before", "after", h.Masker.String(before), h.Masker.String(diff.NewText))
			}
			edits = append(edits, edit)
		}
	}
	return strings.Join(parts, "\n"), edits
}

// indent gives "" for a value that says nothing. A large one stays as it is, since deep nesting would multiply it.
func (h *Handoff) indent(value json.RawMessage) string {
	value = h.Masker.JSON(value)
	var text bytes.Buffer
	if len(value) > maxDetail || json.Indent(&text, value, "", "  ") != nil || text.Len() > 4*maxDetail {
		return string(value)
	}
	if slices.Contains([]string{"null", "{}"}, text.String()) {
		return ""
	}
	return text.String()
}
