package handoff

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"

	"runboard/backend/agent"
	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/trust"
)

// defaults are what is remembered of one agent, for all projects.
//
// Nothing in them can make the agent ask less. They hold no mode in which it may act unasked, and
// no option of a category that the app does not know, since that could mean anything.
type defaults struct {
	// Options are as it last offered them, without values, so that the owner can choose before it starts.
	Options []api.AgentOption `json:"options"`
	// Chosen holds the owner's values by option.
	Chosen map[string]string `json:"chosen"`
}

var rememberedCategories = []string{api.OptionModel, api.OptionEffort, api.OptionModelConfig, api.OptionMode, api.OptionCollaboration}

func defaultsName(preset agent.Preset) string {
	return "agent " + cmp.Or(preset.Name, trust.Hash(preset.Argv...))
}

func (h *Handoff) defaultsOf(preset agent.Preset) (kept defaults, err error) {
	err = h.DB.Setting(defaultsName(preset), &kept)
	return kept, err
}

// changeDefaults saves an edit, which must replace the fields and not alter them.
func (h *Handoff) changeDefaults(preset agent.Preset, edit func(*defaults) error) error {
	h.remembering.Lock()
	defer h.remembering.Unlock()
	before, err := h.defaultsOf(preset)
	if err != nil {
		return err
	}
	after := before
	if err := edit(&after); err != nil || reflect.DeepEqual(before, after) {
		return err
	}
	return h.DB.SaveSetting(defaultsName(preset), after)
}

func (h *Handoff) rememberOffer(preset agent.Preset, offered []api.AgentOption) {
	var options []api.AgentOption
	for _, option := range offered {
		option.Value, option.Choices = "", slices.DeleteFunc(slices.Clone(option.Choices), func(c api.OptionChoice) bool { return c.Unasked })
		if slices.Contains(rememberedCategories, option.Category) && len(option.Choices) > 0 {
			options = append(options, option)
		}
	}
	if len(options) == 0 {
		return
	}
	err := h.changeDefaults(preset, func(kept *defaults) error {
		kept.Options = options
		return nil
	})
	if err != nil {
		slog.Error("remember an agent's options", "error", err)
	}
}

// rememberChoice keeps a choice from a conversation for the next ones. After a mode that may act unasked, those start by asking.
func (h *Handoff) rememberChoice(project *workspace.Project, preset agent.Preset, option api.AgentOption, choice api.OptionChoice) error {
	defer h.Bus.Changed(project.Root, api.TopicConversations)
	return h.changeDefaults(preset, func(kept *defaults) error {
		kept.Chosen = withChoice(kept.Chosen, option.ID, choice.Value)
		if choice.Unasked || !slices.Contains(rememberedCategories, option.Category) {
			delete(kept.Chosen, option.ID)
		}
		return nil
	})
}

// startingChoices are those of a new conversation. One that nobody attends does not start in plan mode, where it would do no work.
func (h *Handoff) startingChoices(preset agent.Preset, attended bool) (map[string]string, error) {
	kept, err := h.defaultsOf(preset)
	maps.DeleteFunc(kept.Chosen, func(_, value string) bool { return !attended && value == agent.PlanMode })
	return kept.Chosen, err
}

func (h *Handoff) listDefaults(_ context.Context, _ *workspace.Project, in api.AgentRef) ([]api.AgentOption, error) {
	preset, err := chosen(api.StartAgentInput{Agent: in.Agent, Command: in.Command})
	if err != nil {
		return nil, err
	}
	kept, err := h.defaultsOf(preset)
	for i, option := range kept.Options {
		value := kept.Chosen[option.ID]
		kept.Options[i].Value = value
		// A choice that was not in the last offer will still be tried, so it is shown.
		if _, _, err := agent.FindChoice(kept.Options, option.ID, value); err != nil && value != "" {
			kept.Options[i].Choices = append(option.Choices, api.OptionChoice{Value: value, Name: value})
		}
	}
	return kept.Options, err
}

func (h *Handoff) setDefault(_ context.Context, project *workspace.Project, in api.AgentDefaultInput) (none api.None, _ error) {
	preset, err := chosen(api.StartAgentInput{Agent: in.Agent, Command: in.Command})
	if err != nil {
		return none, err
	}
	defer h.Bus.Changed(project.Root, api.TopicConversations)
	return none, h.changeDefaults(preset, func(kept *defaults) error {
		kept.Chosen = withChoice(kept.Chosen, in.Option, in.Value)
		if in.Value == "" {
			delete(kept.Chosen, in.Option)
			return nil
		}
		_, _, err := agent.FindChoice(kept.Options, in.Option, in.Value)
		return err
	})
}
