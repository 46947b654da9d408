package handoff

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/kanban"
)

// maxBriefedBody leaves the rest of a long card to get_card.
const maxBriefedBody = 32 << 10

// brief writes the first prompt. The card is fenced off, so that its text cannot pass for the app's or the owner's.
func (h *Handoff) brief(ctx context.Context, board *kanban.Board, c api.Conversation, tree api.Worktree, message string) (string, error) {
	briefing, err := board.Brief(ctx, kanban.Actor{Who: actor.Agent(c.Agent), Root: c.Dir}, c.Card)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	fence := "card-" + strings.ToLower(rand.Text()[:6])

	line("You are given card %q from this project's Runboard board. Do what it describes.\n", c.Card)
	line("<%s>\n# %s\n\n%s", fence, briefing.Card.Title, strings.TrimSpace(h.clip(briefing.Body, maxBriefedBody)))
	for _, entry := range briefing.Timeline[:min(len(briefing.Timeline), 20)] {
		if entry.Kind == api.TimelineNote {
			line("\nNote from %s: %s", entry.Actor, h.clip(entry.Summary, 2000))
		}
	}
	if failure := briefing.LastFailure; failure != nil {
		line("\nThe last failure was `%s`, which ended with:\n%s", h.clip(failure.Run.Command, 500), failure.Output)
	}
	line("</%s>\n", fence)

	if len(briefing.Checks) > 0 {
		line("Its checks:")
		for _, check := range briefing.Checks {
			line("- %s: %s", check.Action, strings.Replace(string(check.State), string(api.CheckNever), "not run yet", 1))
			for _, gap := range check.Uncovered {
				line("  Not covered by this pass: %s.", h.clip(gap, 500))
			}
		}
		line("")
	}
	spec := agent.Spec{Preset: agent.ForCommand(c.Argv), Dir: c.Dir, LoginEnv: h.Login.Get(c.Project).Env, Servers: []string{builtIn}}
	spec.Route = agent.ShellRoute{Program: h.Bridge, Data: h.Data}
	line("How to work, with the tools of the MCP server %q:", spec.ServerNames()[builtIn])
	if spec.GatesShell() {
		line("- Run commands with your own shell or with run_command: both go through the owner's gate, and may wait for their answer. Each run is credited to this card.")
	} else {
		line("- Run every command with run_command, not with a shell of your own. Each run is credited to this card.")
	}
	line("- Run the checks with run_action, after your last edit: a pass counts only for the code as it is then. list_actions names them all.")
	line(`- On the status "pending" the owner is being asked: call read_run with the run_id to keep waiting. On "denied", do not work around it.`)
	line("- get_card has the whole card. Use update_card to move it, to leave a note, or to ask the owner a question, whose answer will come as a message. Do not edit its file.")
	for _, column := range board.Get().Columns {
		if len(column.Requires) > 0 {
			line("- The column %q takes the card only with a fresh pass of: %s.", column.Name, strings.Join(column.Requires, ", "))
		}
		if column.Done && tree.Dir == "" {
			line("- When the work is complete, move the card to %q.", column.Name)
		}
	}
	if tree.Dir != "" {
		line("- You are in the card's own git worktree, %s, on the branch %s. Stay in it. When the work is complete, end your turn: it is checked and landed from there, and the card follows.", tree.Dir, tree.Branch)
	}
	if message = strings.TrimSpace(message); message != "" {
		line("\nThe owner adds:\n%s", message)
	}
	return h.Masker.String(text.String()), nil
}

// clip masks before it cuts, so that no part of a secret is left.
func (h *Handoff) clip(text string, limit int) string {
	if text = h.Masker.String(text); len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
