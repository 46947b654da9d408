package handoff

import (
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

const maxQueued = 20

// enqueue adds a message for the next turn. It is false if the process is ending.
func (c *conversation) enqueue(text string) (taken bool, err error) {
	c.change(func(r *store.Conversation) {
		switch {
		case c.life.Err() != nil:
		case len(r.Queued) >= maxQueued:
			err = api.Errorf(api.CodeLimit, "%d messages already wait for this agent, which is the limit. Interrupt it to deliver them.", maxQueued)
		default:
			c.queue(r, text)
			taken = true
		}
	})
	return taken, err
}

// queue adds a message to the record, and wakes an idle agent for it. It needs the state lock.
func (c *conversation) queue(r *store.Conversation, text string) {
	r.Queued = append(slices.Clip(r.Queued), text)
	c.rouse(r)
}

// rouse wakes an idle agent for its next turn. It needs the state lock.
func (c *conversation) rouse(r *store.Conversation) {
	if !midTurn(r.State) {
		r.State = api.AgentWorking
	}
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// dueTogether counts the queued messages that make the next prompt. A slash command works only as a prompt of its own.
func dueTogether(queued []string, commands []api.SlashCommand) int {
	first := slices.IndexFunc(queued, func(text string) bool {
		words := strings.Join(strings.Fields(text), " ") + " "
		return slices.ContainsFunc(commands, func(command api.SlashCommand) bool { return strings.HasPrefix(words, "/"+command.Name+" ") })
	})
	if first < 0 {
		return len(queued)
	}
	return max(first, 1)
}

// setQueueAside keeps the queued messages for the owner, where no later turn takes them.
func setQueueAside(r *store.Conversation) {
	r.Unsent, r.Queued = slices.Concat(r.Unsent, r.Queued), nil
}

// removeMessage takes one copy of a text out of the unsent or, failing that, the queued messages.
func removeMessage(r *store.Conversation, text string) (removed bool) {
	for _, messages := range []*[]string{&r.Unsent, &r.Queued} {
		if at := slices.Index(*messages, text); at >= 0 {
			*messages = slices.Delete(slices.Clone(*messages), at, at+1)
			return true
		}
	}
	return false
}

func (h *Handoff) withdrawMessage(_ context.Context, project *workspace.Project, in api.ReplyInput) (none api.None, _ error) {
	defer h.lock(project, in.Card)()
	tooLate := api.Errorf(api.CodeConflict, "That message is not waiting. The agent may have been given it already.")
	if c := h.liveOn(project, in.Card); c != nil {
		var removed bool
		c.change(func(r *store.Conversation) { removed = removeMessage(r, in.Text) })
		if !removed {
			return none, tooLate
		}
		return none, nil
	}
	record, err := h.latest(project, in.Card)
	if err != nil {
		return none, err
	}
	if !removeMessage(&record, in.Text) {
		return none, tooLate
	}
	return none, h.write(record)
}
