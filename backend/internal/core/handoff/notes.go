package handoff

import (
	"errors"
	"strings"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// This file is for the parts that keep an agent at work while the owner is away.

// ErrCannotResume means that a card's conversation has ended for good. Only a new one can go on with the work.
var ErrCannotResume = errors.New("The card's conversation cannot be resumed.")

// Tell gives a card's agent a message of the app's for its next turn, and resumes the agent if its process has ended.
// The message is saved together with its id, and a second call with that id does nothing. So a caller
// that saves the id first, and calls again after a crash, has the message delivered exactly once.
func (h *Handoff) Tell(project *workspace.Project, card, id, text string) error {
	text = h.clip(text, maxText)
	accept := func(r *store.Conversation) { r.Note, r.NoteID = strings.TrimSpace(r.Note+"\n\n"+text), id }
	defer h.lock(project, card)()
	if c := h.liveOn(project, card); c != nil {
		var taken bool
		c.change(func(r *store.Conversation) {
			taken = c.life.Err() == nil
			if taken && r.NoteID != id {
				accept(r)
				c.rouse(r)
			}
		})
		if taken {
			return nil
		}
		<-c.ended
	}
	record, err := h.latest(project, card)
	switch {
	case api.IsCode(err, api.CodeNotFound):
		return ErrCannotResume
	case err != nil || record.NoteID == id:
		return err
	case !record.Resumable || record.Dir != h.Index.RootFor(project, card):
		return ErrCannotResume
	}
	accept(&record)
	return h.resume(project, record, api.Message{})
}

// Standing gives a card's latest conversation as the board would show it. It has no ID if the card has had none.
func (h *Handoff) Standing(project *workspace.Project, card string) (api.Conversation, error) {
	// The lock keeps a process from starting between the two looks.
	defer h.lock(project, card)()
	if c := h.liveOn(project, card); c != nil {
		return c.view(), nil
	}
	record, err := h.latest(project, card)
	if api.IsCode(err, api.CodeNotFound) {
		return api.Conversation{}, nil
	}
	// A record that is live without a process waits for Resume.
	record.InTurn = record.Live && (midTurn(record.State) || record.Note != "")
	record.State = atRest(record.State)
	if h.waitsForAnswer(project, record) {
		record.State = api.AgentNeedsYou
	}
	return record.Conversation, err
}

// Rest ends the process of a card's agent, if it has nothing to do and can be resumed. That frees its memory.
func (h *Handoff) Rest(project *workspace.Project, card string) {
	defer h.lock(project, card)()
	c := h.liveOn(project, card)
	if c == nil {
		return
	}
	if record := c.snapshot(); record.Resumable && !midTurn(record.State) && !c.Waiting() && !c.asking.Load() && c.rest() {
		<-c.ended
	}
}

// Installed gives the agent that a start names, or says why it cannot be started.
func (h *Handoff) Installed(project *workspace.Project, in api.StartAgentInput) (agent.Preset, error) {
	preset, err := chosen(in)
	if err == nil {
		_, err = h.locate(project, preset)
	}
	return preset, err
}

// heard notes that the agent has reacted to its prompt.
func (c *conversation) heard() {
	if c.snapshot().Unheard != "" {
		c.change(func(r *store.Conversation) { r.Unheard = "" })
	}
}

// withUnheard adds to a message of the app's the earlier prompt that a crash or a failure may have swallowed.
func withUnheard(r *store.Conversation, text string) string {
	switch {
	case r.Unheard == "":
		return text
	case strings.HasPrefix(r.Unheard, text):
		return r.Unheard // The same message was sent before, with all that went with it.
	}
	return text + "\n\nThis was sent to you before, and may not have arrived:\n\n" + r.Unheard
}

func causeOf(err error) api.AgentCause {
	switch {
	case errors.Is(err, agent.ErrSignedOut):
		return api.CauseSignedOut
	case errors.Is(err, agent.ErrUsageLimit):
		return api.CauseUsageLimit
	case errors.Is(err, agent.ErrForgotten):
		return api.CauseCutOff
	}
	return ""
}
