package handoff

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// optionPatience is how long the owner waits for an agent to take a choice. Some answer only between turns.
const optionPatience = 10 * time.Second

// offered follows the agent's options and commands. A choice that the agent has since left by itself,
// as it leaves plan mode once a plan is approved, is not made again when it resumes.
func (c *conversation) offered(offer agent.Offer) {
	if c.running.Load() == nil {
		return // The choices are still being made, and applyChoices reports how that ends.
	}
	before := c.snapshot()
	if reflect.DeepEqual(offer, agent.Offer{Options: before.Options, Commands: before.Commands}) {
		return
	}
	c.change(func(r *store.Conversation) {
		r.Options, r.Commands, r.Chosen = offer.Options, offer.Commands, maps.Clone(r.Chosen)
		for _, option := range offer.Options {
			if r.Chosen[option.ID] != option.Value {
				delete(r.Chosen, option.ID)
			}
		}
	})
	earlier, _ := agent.UnaskedMode(before.Options)
	if mode, unasked := agent.UnaskedMode(offer.Options); unasked && mode != earlier {
		c.transcript.add(api.Message{Kind: api.MessageNote, Text: fmt.Sprintf("%s is now in the mode “%s”, and may act without asking.", c.caller.Name, mode.Name)})
	}
	c.rememberOffer(agent.ForCommand(before.Argv), offer.Options)
}

// applyChoices gives an agent that has just opened its session the owner's choices, and from then on follows its offer.
// A choice that it does not take is said in the conversation, which goes on without it.
func (c *conversation) applyChoices(running *agent.Agent) {
	chosen := c.snapshot().Chosen
	ids := slices.Sorted(maps.Keys(chosen))
	// The model goes first, because it decides what else is offered.
	for _, option := range running.Offer().Options {
		if at := slices.Index(ids, option.ID); at > 0 && option.Category == api.OptionModel {
			ids[0], ids[at] = ids[at], ids[0]
		}
	}
	for _, id := range ids {
		option, _, err := agent.FindChoice(running.Offer().Options, id, chosen[id])
		if err == nil && option.Value != chosen[id] {
			err = running.PrepareOption(id, chosen[id])
		}
		// An option that is gone altogether, such as the effort of a model that has none, needs no word.
		if err != nil && option.ID != "" && running.Err() == nil {
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: fmt.Sprintf("Your choice of “%s” was not applied. %v", chosen[id], err)})
		}
	}
	if running.Err() == nil {
		c.running.Store(running)
		running.ReportOffer()
	}
}

func (h *Handoff) setOption(ctx context.Context, project *workspace.Project, in api.OptionInput) (none api.None, _ error) {
	c, err := h.chooseUnlessLive(project, in)
	if c == nil {
		return none, err
	}
	running := c.running.Load()
	if running == nil {
		return none, api.Errorf(api.CodeConflict, "%s is still starting. Try again in a moment.", c.caller.Name)
	}
	done := make(chan error, 1)
	go func() { done <- c.choose(running, in) }()
	select {
	case err := <-done:
		return none, err
	case <-ctx.Done():
		return none, ctx.Err()
	case <-time.After(optionPatience):
		return none, api.Errorf(api.CodeUnavailable, "%s has not taken the change yet. It will show here once it does.", c.caller.Name)
	}
}

func (c *conversation) choose(running *agent.Agent, in api.OptionInput) error {
	if err := running.SetOption(in.Option, in.Value); err != nil {
		return err
	}
	option, choice, err := agent.FindChoice(running.Offer().Options, in.Option, in.Value)
	if err != nil || option.Value != in.Value {
		return api.Errorf(api.CodeRefused, "%s did not take that choice.", c.caller.Name)
	}
	c.change(func(r *store.Conversation) { r.Chosen = withChoice(r.Chosen, in.Option, in.Value) })
	return c.rememberChoice(c.project, agent.ForCommand(c.snapshot().Argv), option, choice)
}

// chooseUnlessLive gives the card's running conversation. If there is none, it keeps the choice for when the agent resumes.
func (h *Handoff) chooseUnlessLive(project *workspace.Project, in api.OptionInput) (*conversation, error) {
	defer h.lock(project, in.Card)()
	if c := h.liveOn(project, in.Card); c != nil {
		return c, nil
	}
	record, err := h.latest(project, in.Card)
	if err != nil {
		return nil, err
	}
	option, choice, err := agent.FindChoice(record.Options, in.Option, in.Value)
	if err != nil {
		return nil, err
	}
	record.Options[slices.IndexFunc(record.Options, func(o api.AgentOption) bool { return o.ID == in.Option })].Value = in.Value
	record.Chosen = withChoice(record.Chosen, in.Option, in.Value)
	if err := h.write(record); err != nil {
		return nil, err
	}
	return nil, h.rememberChoice(project, agent.ForCommand(record.Argv), option, choice)
}

func withChoice(chosen map[string]string, option, value string) map[string]string {
	next := map[string]string{}
	maps.Copy(next, chosen)
	next[option] = value
	return next
}
