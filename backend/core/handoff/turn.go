package handoff

import (
	"context"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/agent"
	"runboard/backend/api"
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
			if r.Queued, taken = append(slices.Clip(r.Queued), text), true; !midTurn(r.State) {
				r.State = api.AgentWorking
			}
		}
	})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return taken, err
}

func (c *conversation) interrupt() {
	c.state.Lock()
	c.endTurn()
	c.state.Unlock()
	c.withdraw(false)
}

// nextTurn takes the opening prompt, or else what is queued. It may have neither.
func (c *conversation) nextTurn(opening api.Message) (turn context.Context, prompt api.Message, ok bool) {
	c.change(func(r *store.Conversation) {
		if prompt = opening; prompt.Text == "" {
			prompt, r.Queued = api.Message{Kind: api.MessageOwner, Text: strings.Join(r.Queued, "\n\n")}, nil
		}
		if ok = prompt.Text != ""; ok {
			r.State, r.Error = api.AgentWorking, ""
			c.endTurn()
			c.turn, c.endTurn = context.WithCancel(c.life)
			turn = c.turn
		} else if midTurn(r.State) {
			r.State = c.idle
		}
	})
	return turn, prompt, ok
}

// rest ends the process, unless a reply has just come.
func (c *conversation) rest() bool {
	c.state.Lock()
	defer c.state.Unlock()
	if len(c.record.Queued) == 0 {
		c.cancel(errResting)
	}
	return c.life.Err() != nil
}

var earlyEnds = map[acp.StopReason]string{
	acp.StopReasonMaxTokens:       "The model reached its token limit. Reply to let it go on.",
	acp.StopReasonMaxTurnRequests: "The agent reached its limit of steps for one turn. Reply to let it go on.",
	acp.StopReasonRefusal:         "The model refused to go on.",
}

func (c *conversation) play(turn context.Context, running *agent.Agent, prompt api.Message) {
	if prompt.Kind != api.MessageBrief {
		c.transcript.add(prompt)
	}
	reason, err := running.Prompt(prompt.Text, turn.Done())
	// The gate turns everything away now, so the end of this turn is not the end of its work.
	if c.quitting() {
		c.cancel(errQuit)
		return
	}
	if running.Err() != nil && err != nil {
		return
	}
	state, problem := api.AgentFinished, earlyEnds[reason]
	switch {
	case turn.Err() != nil:
		state, problem = api.AgentStopped, ""
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Interrupted."})
	case err != nil:
		state, problem = api.AgentFailed, c.clip(err.Error(), maxError)
	case problem != "":
		state = api.AgentNeedsYou
	}
	if problem != "" {
		c.transcript.add(api.Message{Kind: api.MessageError, Text: problem})
	}
	c.transcript.settle()
	c.change(func(r *store.Conversation) {
		// What it left working in the background may still ask, unless it was interrupted.
		if c.endTurn(); state != api.AgentStopped {
			c.turn, c.endTurn = context.WithCancel(c.life)
		}
		if len(r.Queued) == 0 {
			r.State, r.Error = state, problem
		}
	})
}
