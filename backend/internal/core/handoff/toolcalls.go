package handoff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
)

const (
	maxDetail = 8 << 10
	maxEdits  = 8
	// maxDiffed bounds the files that are compared for display.
	maxDiffed = 512 << 10
	// maxOpenTools is how many tool calls can still be updated.
	maxOpenTools = 200
	// maxProposals is how many of those keep their edits whole.
	maxProposals = 16
)

// toolCall is what is known of one so far.
type toolCall struct {
	message *api.Message
	// server is the MCP server that Codex says it calls.
	server string
	// target is set for what looks like a call of a forwarded server.
	target serverTool
	// proposed are its edits, whole. Codex leaves them out of its request, and the owner must see all that they allow.
	proposed []api.FileEdit
	// printed is the end of the output that Codex streams, which arrives through masked.
	printed outputEnd
	masked  io.WriteCloser
}

type outputEnd []byte

func (o *outputEnd) Write(data []byte) (int, error) {
	all := append(*o, data...)
	*o = bytes.Clone(all[max(0, len(all)-2*maxDetail):])
	return len(data), nil
}

// tool adds a tool call or updates it, and gives it as it then stands, with its edits whole.
func (t *transcript) tool(update acp.ToolCallUpdate, servers []api.ForwardedServer) (title string, step api.ToolStep, server string) {
	h := t.handoff
	output, edits := h.content(valueOf(update.Content))
	t.mu.Lock()
	defer t.mu.Unlock()
	call := t.openTool(update, servers)
	message, tool := call.message, call.message.Tool
	message.Text = cmp.Or(h.clip(valueOf(update.Title), maxTitle), message.Text)
	tool.Kind = cmp.Or(h.clip(string(valueOf(update.Kind)), maxTitle), tool.Kind)
	tool.Status = stepStatus(string(valueOf(update.Status)), tool.Status)
	tool.Input = cmp.Or(h.clip(h.indent(valueOf(update.RawInput)), maxDetail), tool.Input)
	if len(edits) > 0 {
		t.propose(call, edits)
	}
	h.readCall(call, update)
	h.readOutcome(call, update, output)
	var input struct{ Server string }
	if string(valueOf(update.Meta)["is_mcp_tool_call"]) == "true" && json.Unmarshal(valueOf(update.RawInput), &input) == nil {
		call.server = h.clip(input.Server, maxTitle)
	}
	t.touch(message)
	step = *tool
	if call.proposed != nil {
		step.Edits = call.proposed
	}
	return message.Text, step, call.server
}

// openTool finds or adds the call that an update is about. It needs mu.
func (t *transcript) openTool(update acp.ToolCallUpdate, servers []api.ForwardedServer) *toolCall {
	id := t.handoff.clip(string(update.ToolCallId), maxTitle)
	if call := t.tools[id]; call != nil {
		return call
	}
	if len(t.tools) >= maxOpenTools {
		for id, old := range t.tools {
			if old.message.Seq <= t.seq-maxOpenTools/2 {
				delete(t.tools, id)
			}
		}
	}
	call := &toolCall{message: &api.Message{Kind: api.MessageTool, Text: "Tool call", Tool: &api.ToolStep{Kind: "other", Status: api.StepPending}}}
	// A shell's title is its line, which could look like anything.
	if kind := valueOf(update.Kind); kind == "" || kind == acp.ToolKindOther || valueOf(update.Meta)["is_mcp_tool_call"] != nil {
		call.target = toolOf(servers, valueOf(update.Title), id)
	}
	t.tools[id] = call
	t.append(call.message)
	return call
}

// propose keeps a call's edits whole, and shows their start. It needs mu.
func (t *transcript) propose(call *toolCall, edits []api.FileEdit) {
	if call.proposed == nil {
		t.proposing = append(t.proposing, call)
	}
	if len(t.proposing) > maxProposals {
		t.proposing[0].proposed, t.proposing = nil, t.proposing[1:]
	}
	call.proposed, call.message.Tool.Edits = edits, nil
	for _, edit := range edits[:min(len(edits), maxEdits)] {
		call.message.Tool.Edits = append(call.message.Tool.Edits, api.FileEdit{Path: t.handoff.clip(edit.Path, maxTitle), Patch: t.handoff.clip(edit.Patch, maxDetail)})
	}
}

// readCall takes from an update what the call does.
func (h *Handoff) readCall(call *toolCall, update acp.ToolCallUpdate) {
	tool, title, input := call.message.Tool, valueOf(update.Title), valueOf(update.RawInput)
	var summary, command string
	switch {
	case call.target.tool != "" && (len(input) > 0 || tool.Summary == ""):
		summary, command = call.target.describe(title, input)
	case call.target.tool == "" && tool.Kind == string(acp.ToolKindExecute):
		command = commandIn(string(input))
		if command == "" && tool.Command == "" && len(input) == 0 {
			command = title // Gemini CLI has the line nowhere else.
		}
		command = hooks.Route{Program: h.Bridge}.ModelsLine(command)
	}
	tool.Summary, tool.Command = cmp.Or(h.clip(summary, maxTitle), tool.Summary), cmp.Or(h.clip(command, maxDetail), tool.Command)
}

// readOutcome takes from an update what came of the call. output is the text of its content.
func (h *Handoff) readOutcome(call *toolCall, update acp.ToolCallUpdate, output string) {
	tool, raw := call.message.Tool, valueOf(update.RawOutput)
	ended := tool.Status == api.StepCompleted || tool.Status == api.StepFailed
	output = cmp.Or(unfence(output), resultText(raw))
	if result, found := runResultIn(output); found && call.target.answersWithRun() {
		tool.RunID, tool.ExitCode, tool.Output = h.clip(result.RunID, maxTitle), result.ExitCode, h.terminalText(printedBy(result), true)
		return
	}
	if tool.Command == "" {
		tool.Output = cmp.Or(h.clip(output, maxDetail), h.clip(h.indent(raw), maxDetail), tool.Output)
		return
	}
	var codex struct {
		Data     string
		ExitCode *int `json:"exit_code"`
	}
	var opencode struct{ Metadata struct{ Exit *int } }
	meta := valueOf(update.Meta)
	_, _, _ = json.Unmarshal(meta["terminal_output_delta"], &codex), json.Unmarshal(meta["terminal_exit"], &codex), json.Unmarshal(raw, &opencode)
	tool.ExitCode = cmp.Or(codex.ExitCode, opencode.Metadata.Exit, tool.ExitCode)
	if codex.Data != "" {
		if call.masked == nil {
			call.masked = h.Masker.Writer(&call.printed)
		}
		_, _ = io.WriteString(call.masked, codex.Data)
	}
	if ended && call.masked != nil {
		_ = call.masked.Close()
		call.masked = nil
	}
	// Until a command ends, Gemini CLI's text for it is no output but a word on where it runs.
	if !ended && tool.Status == api.StepPending {
		return
	}
	if output = cmp.Or(output, string(call.printed)); output != "" {
		tool.Output = h.terminalText(output, ended)
	}
}

// content gives a tool call's text and its edits. A terminal's run has a message of its own.
func (h *Handoff) content(blocks []acp.ToolCallContent) (text string, edits []api.FileEdit) {
	var parts []string
	for _, block := range blocks {
		if block.Content != nil {
			parts = append(parts, textOf(block.Content.Content))
		}
		if diff := block.Diff; diff != nil {
			edits = append(edits, api.FileEdit{Path: diff.Path, Patch: h.patch(*cmp.Or(diff.OldText, new("")), diff.NewText)})
		}
	}
	return strings.Join(parts, "\n"), edits
}

func (h *Handoff) patch(before, after string) string {
	if len(before)+len(after) > maxDiffed {
		return "@@\n (too large to show)"
	}
	// Agents often send a piece of a file. That neither side ends its last line then says nothing.
	if before != "" && after != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		before, after = before+"\n", after+"\n"
	}
	return udiff.Unified("before", "after", h.Masker.String(before), h.Masker.String(after))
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
