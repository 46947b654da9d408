package agent

import (
	"encoding/json"
	"slices"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
)

// methodSetModel is no longer in the protocol. Gemini CLI still offers its models through it.
const methodSetModel = "session/set_model"

// FindChoice looks a value up among the options. Its error lists what could have been chosen.
func FindChoice(options []api.AgentOption, id, value string) (api.AgentOption, api.OptionChoice, error) {
	var offered []string
	for _, option := range options {
		if option.ID != id {
			offered = append(offered, option.ID)
			continue
		}
		var values []string
		for _, choice := range option.Choices {
			if choice.Value == value {
				return option, choice, nil
			}
			values = append(values, choice.Value)
		}
		return option, api.OptionChoice{}, api.Errorf(api.CodeInvalid, "The agent does not offer %.80q for %s. It offers %q.", value, option.Name, values[:min(len(values), 20)])
	}
	return api.AgentOption{}, api.OptionChoice{}, api.Errorf(api.CodeInvalid, "The agent has no option %.80q. It has %q.", id, offered)
}

// UnaskedMode gives the current mode, if it is one in which the agent may act without asking.
func UnaskedMode(options []api.AgentOption) (mode api.OptionChoice, found bool) {
	for _, option := range options {
		for _, choice := range option.Choices {
			if choice.Unasked && choice.Value == option.Value {
				return choice, true
			}
		}
	}
	return mode, false
}

// SetOption changes an option, also during a turn. It waits for as long as the agent takes to answer.
func (a *Agent) SetOption(id, value string) error {
	option, _, err := FindChoice(a.Offer().Options, id, value)
	if err != nil {
		return err
	}
	a.offer.mu.Lock()
	configured := slices.ContainsFunc(a.offer.configured, func(o api.AgentOption) bool { return o.ID == id })
	a.offer.mu.Unlock()
	if configured {
		return a.setConfigOption(id, value)
	}
	method, field := acp.AgentMethodSessionSetMode, "modeId"
	if option.Category == api.OptionModel {
		method, field = methodSetModel, "modelId"
	}
	if _, err := request[json.RawMessage](a, method, map[string]any{"sessionId": a.session, field: value}); err != nil {
		return err
	}
	a.noteValue(option.Category, value)
	return nil
}

// setConfigOption takes all options from the answer, since one can change others: a model has its own efforts.
func (a *Agent) setConfigOption(id, value string) error {
	answer, err := request[struct{ ConfigOptions []json.RawMessage }](a, acp.AgentMethodSessionSetConfigOption,
		map[string]any{"sessionId": a.session, "configId": id, "value": value})
	if err == nil && answer.ConfigOptions != nil {
		a.changeOffer(func(o *offer) { o.configured = a.readOptions(answer.ConfigOptions) })
	}
	return err
}

// PrepareOption is SetOption before the first prompt, when an agent that does not answer in time is ended.
func (a *Agent) PrepareOption(id, value string) error {
	defer a.startLimit().Stop()
	return a.SetOption(id, value)
}

// makeItAsk picks the mode in which the agent asks first, if it has one.
// It does so even if the agent names that mode already, and then a refusal does no harm.
func (a *Agent) makeItAsk() error {
	for _, option := range a.Offer().Options {
		asking := a.spec.askingMode
		if option.Category != api.OptionMode || !slices.ContainsFunc(option.Choices, func(c api.OptionChoice) bool { return c.Value == asking }) {
			continue
		}
		if err := a.PrepareOption(option.ID, asking); err != nil && (option.Value != asking || a.Err() != nil) {
			return err
		}
	}
	return nil
}

// asksIn reports whether the agent is known to ask before it acts in a mode.
func (p Preset) asksIn(mode string) bool {
	return mode == p.askingMode || mode == p.usualMode || mode == PlanMode
}
