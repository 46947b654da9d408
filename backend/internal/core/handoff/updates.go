package handoff

import (
	"slices"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/store"
)

const (
	maxPlanSteps = 100
	maxTitle     = 500
)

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
		}, c.snapshot().Forwarded)
	case update.ToolCallUpdate != nil:
		call := update.ToolCallUpdate
		c.unasked.noteTargets(call.ToolCallId, valueOf(call.Content))
		c.transcript.tool(acp.ToolCallUpdate{
			Meta: call.Meta, ToolCallId: call.ToolCallId, Title: call.Title, Kind: call.Kind, Status: call.Status,
			Content: call.Content, RawInput: call.RawInput, RawOutput: call.RawOutput,
		}, c.snapshot().Forwarded)
		c.toolEnded(call.ToolCallId, valueOf(call.Status))
	case update.UsageUpdate != nil:
		c.noteContext(update.UsageUpdate)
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
