package handoff

import (
	"context"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/store"
)

// interrupt ends the turn, and all that the agent has waiting or running at the gate.
func (c *conversation) interrupt() {
	// The list is made first, since a queued message starts the next turn at once, and that turn's runs must go on.
	work := c.openWork()
	c.state.Lock()
	c.endTurn()
	c.state.Unlock()
	c.stopRuns(work)
}

// nextTurn starts a turn with the opening prompt, or else with the app's note, or else with what is queued.
// With none, it leaves the conversation as its last turn did, and ok is false.
func (c *conversation) nextTurn(opening api.Message) (turn context.Context, prompt string, ok bool) {
	c.change(func(r *store.Conversation) {
		switch {
		case c.life.Err() != nil:
			return
		case opening.Text != "":
			prompt = opening.Text
			if opening.Kind != api.MessageBrief {
				c.transcript.add(opening)
				prompt = withUnheard(r, prompt)
			} else {
				r.Unheard = prompt
			}
		case r.Note != "":
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: r.Note})
			c.transcript.settle()
			prompt, r.Note = withUnheard(r, r.Note), ""
			r.Unheard = prompt
		case len(r.Queued) > 0:
			// The messages are saved in the transcript before they leave the queue, so that a crash loses none.
			due := r.Queued[:dueTogether(r.Queued, r.Commands)]
			for _, text := range due {
				c.transcript.add(api.Message{Kind: api.MessageOwner, Text: text})
			}
			c.transcript.settle()
			prompt, r.Queued, c.nudges = strings.Join(due, "\n\n"), r.Queued[len(due):], 0
			r.Unheard = prompt
		default:
			r.State, r.Error = c.idle.state, c.idle.problem
			return
		}
		r.State, r.Error, r.Cause = api.AgentWorking, "", ""
		c.endTurn()
		c.turn, c.endTurn = context.WithCancel(c.life)
		turn = c.turn
	})
	return turn, prompt, turn != nil
}

// rest ends the process, unless a reply has just come.
func (c *conversation) rest() bool {
	c.state.Lock()
	defer c.state.Unlock()
	if len(c.record.Queued) == 0 && c.record.Note == "" {
		c.cancel(errResting)
	}
	return c.life.Err() != nil
}

var earlyEnds = map[acp.StopReason]string{
	acp.StopReasonMaxTokens:       "The model reached its token limit. Reply to let it go on.",
	acp.StopReasonMaxTurnRequests: "The agent reached its limit of steps for one turn. Reply to let it go on.",
	acp.StopReasonRefusal:         "The model refused to go on.",
	acp.StopReasonCancelled:       "The agent broke off its turn. Reply to let it go on.",
}

// Codex often offers no way to refuse a request but to cancel its whole turn. A denial means only
// "not that", so such an agent is told to go on. maxNudges keeps it from circling round a deny rule.
const (
	nudge     = "That was denied, and your turn ended with it. Do not retry it or work around it. Carry on with the rest, or say why you cannot."
	maxNudges = 3
)

// gentlestRejection picks the option that refuses a request once. Where Codex offers two, its "cancel" also ends the turn.
func gentlestRejection(options []acp.PermissionOption) *acp.PermissionOption {
	others := slices.DeleteFunc(slices.Clone(options), func(o acp.PermissionOption) bool { return o.OptionId == "cancel" })
	if gentle := option(others, acp.PermissionOptionKindRejectOnce); gentle != nil {
		return gentle
	}
	return option(options, acp.PermissionOptionKindRejectOnce)
}

// play sends a prompt and records how the turn ended. It gives the next turn's opening, if the app has one.
func (c *conversation) play(turn context.Context, running *agent.Agent, prompt string) (next api.Message) {
	c.denied.Store(false)
	answer, err := running.Turn(c.blocksOf(prompt), turn.Done())
	reason := answer.StopReason
	c.endEdits()
	// The gate turns everything away now, so the end of this turn is not the end of its work.
	if c.quitting() {
		c.cancel(errQuit)
		return next
	}
	if running.Err() != nil && err != nil {
		return next
	}
	ended := outcome{state: api.AgentFinished}
	endedAtDenial := reason == acp.StopReasonCancelled && c.denied.Load()
	switch {
	case turn.Err() != nil:
		ended.state = api.AgentStopped
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Interrupted."})
		// The agent may have made more calls before it heard of the interruption.
		c.stopRuns(c.openWork())
	case err != nil:
		ended = outcome{api.AgentFailed, c.clip(err.Error(), maxError)}
	case endedAtDenial && len(c.snapshot().Queued) > 0:
		ended.state = api.AgentNeedsYou // The owner's own words follow, unless they are withdrawn.
	case endedAtDenial && c.nudges < maxNudges:
		c.nudges++
		c.transcript.settle()
		c.heard()
		return api.Message{Kind: api.MessageNote, Text: nudge}
	case earlyEnds[reason] != "":
		ended = outcome{api.AgentNeedsYou, earlyEnds[reason]}
	}
	if ended.problem != "" {
		c.transcript.add(api.Message{Kind: api.MessageError, Text: ended.problem})
	}
	c.transcript.settle()
	// A turn that ends on a question must not read as finished, even for a moment.
	c.collectAnswers()
	c.change(func(r *store.Conversation) {
		c.endTurn()
		// What it left working in the background may still ask, unless it was interrupted.
		if ended.state != api.AgentStopped {
			c.turn, c.endTurn = context.WithCancel(c.life)
		}
		c.idle = ended
		r.Cause = causeOf(err)
		addTokens(r, answer.Usage)
		if err == nil {
			r.Unheard = ""
		}
		if len(r.Queued) == 0 && r.Note == "" {
			r.State, r.Error = ended.state, ended.problem
		}
	})
	c.announceTurnEnded(ended.state)
	return next
}

func (c *conversation) announceTurnEnded(state api.AgentState) {
	c.Feeds.TurnEnded.Publish(feed.TurnEnded{Project: c.project, Card: c.caller.Card, State: state})
}
