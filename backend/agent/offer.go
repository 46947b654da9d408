package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
)

// An agent's lists are cut to these lengths, and its words to maxWords bytes.
const (
	maxOptions  = 16
	maxChoices  = 500
	maxCommands = 300
	maxWords    = 200
)

// PlanMode is the id under which all known agents offer to plan and change nothing.
const PlanMode = "plan"

// Offer is what an agent lets the owner choose and call. Its slices are replaced, never altered.
type Offer struct {
	Options  []api.AgentOption
	Commands []api.SlashCommand
}

// offer follows an agent's Offer. The protocol has config options, and before those it had
// one list of modes and one of models. Each of these becomes an option unless one stands for it.
type offer struct {
	mu         sync.Mutex
	configured []api.AgentOption
	older      []api.AgentOption
	commands   []api.SlashCommand
}

// openedSession is the answer to opening or resuming one.
type openedSession struct {
	SessionID     string `json:"sessionId"`
	ConfigOptions []json.RawMessage
	Modes         *acp.SessionModeState
	Models        *struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name, Description string }
	}
}

// Offer gives the options and commands as they stand.
func (a *Agent) Offer() Offer {
	a.offer.mu.Lock()
	defer a.offer.mu.Unlock()
	return a.offer.current()
}

// ReportOffer calls Spec.Offered with the offer as it stands, in order with the reports of changes.
func (a *Agent) ReportOffer() { a.changeOffer(func(*offer) {}) }

// current needs mu.
func (o *offer) current() Offer {
	older := slices.DeleteFunc(slices.Clone(o.older), func(old api.AgentOption) bool {
		return slices.ContainsFunc(o.configured, func(option api.AgentOption) bool { return option.Category == old.Category || option.ID == old.ID })
	})
	return Offer{Options: slices.Concat(o.configured, older), Commands: o.commands}
}

// changeOffer makes an edit and reports the outcome. The lock keeps the reports in order.
func (a *Agent) changeOffer(edit func(*offer)) {
	a.offer.mu.Lock()
	defer a.offer.mu.Unlock()
	edit(&a.offer)
	if a.spec.Offered != nil {
		a.spec.Offered(a.offer.current())
	}
}

func (a *Agent) takeOffer(opened openedSession) {
	var older []api.AgentOption
	if modes := opened.Modes; modes != nil {
		option := api.AgentOption{ID: api.OptionMode, Name: "Mode", Category: api.OptionMode, Value: string(modes.CurrentModeId)}
		for _, mode := range modes.AvailableModes {
			option.Choices = append(option.Choices, api.OptionChoice{Value: string(mode.Id), Name: mode.Name, Description: *cmp.Or(mode.Description, new(""))})
		}
		older = append(older, a.tidy(option))
	}
	if models := opened.Models; models != nil {
		option := api.AgentOption{ID: api.OptionModel, Name: "Model", Category: api.OptionModel, Value: models.CurrentModelID}
		for _, model := range models.AvailableModels {
			option.Choices = append(option.Choices, api.OptionChoice{Value: model.ModelID, Name: model.Name, Description: model.Description})
		}
		older = append(older, a.tidy(option))
	}
	a.changeOffer(func(o *offer) {
		o.older = older
		if opened.ConfigOptions != nil {
			o.configured = a.readOptions(opened.ConfigOptions)
		}
	})
}

// readOptions leaves out all but lists to pick from, which is the only kind that the app has told the agent it can show.
func (a *Agent) readOptions(encoded []json.RawMessage) (options []api.AgentOption) {
	for _, each := range encoded[:min(len(encoded), maxOptions)] {
		var sent struct {
			ID, Name, Category, Type, CurrentValue string
			// An entry is a choice, or a group of them.
			Options []struct {
				api.OptionChoice
				Options []api.OptionChoice
			}
		}
		if json.Unmarshal(each, &sent) != nil || sent.Type != "select" || sent.ID == "" || len(sent.ID) > maxWords {
			continue
		}
		option := api.AgentOption{ID: sent.ID, Name: sent.Name, Category: sent.Category, Value: sent.CurrentValue}
		if sent.ID == api.OptionMode {
			option.Category = api.OptionMode
		}
		for _, entry := range sent.Options {
			if entry.Options == nil {
				option.Choices = append(option.Choices, entry.OptionChoice)
			}
			option.Choices = append(option.Choices, entry.Options...)
		}
		options = append(options, a.tidy(option))
	}
	return options
}

// tidy bounds an option, lists its current value if the agent did not, and marks the modes that may not ask.
func (a *Agent) tidy(option api.AgentOption) api.AgentOption {
	option.Name, option.Category, option.Value = a.words(cmp.Or(option.Name, option.ID)), a.words(option.Category), a.words(option.Value)
	choices := slices.DeleteFunc(slices.Clone(option.Choices[:min(len(option.Choices), maxChoices)]), func(c api.OptionChoice) bool { return c.Value != a.words(c.Value) })
	if !slices.ContainsFunc(choices, func(c api.OptionChoice) bool { return c.Value == option.Value }) {
		choices = append(choices, api.OptionChoice{Value: option.Value})
	}
	for i, choice := range choices {
		choices[i] = api.OptionChoice{
			Value: choice.Value, Name: a.words(cmp.Or(choice.Name, choice.Value)), Description: a.words(choice.Description),
			Unasked: option.Category == api.OptionMode && !a.spec.asksIn(choice.Value),
		}
	}
	option.Choices = choices
	return option
}

// words masks and cuts a text of the agent's.
func (a *Agent) words(text string) string {
	var masked strings.Builder
	writer := a.spec.Mask(&masked)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	if masked.Len() <= maxWords {
		return masked.String()
	}
	return strings.ToValidUTF8(masked.String()[:maxWords], "") + "…"
}

// withValue gives the options with a new value for those of one category.
func (a *Agent) withValue(options []api.AgentOption, category, value string) []api.AgentOption {
	options = slices.Clone(options)
	// The protocol's older calls know only one option of a category, which is the first.
	if at := slices.IndexFunc(options, func(option api.AgentOption) bool { return option.Category == category }); at >= 0 {
		options[at].Value = value
		options[at] = a.tidy(options[at])
	}
	return options
}

func (a *Agent) noteValue(category, value string) {
	a.changeOffer(func(o *offer) {
		o.configured, o.older = a.withValue(o.configured, category, value), a.withValue(o.older, category, value)
	})
}

// geminiModeChange starts the message that Gemini CLI sends in place of the protocol's update of the mode.
const geminiModeChange = "[MODE_UPDATE] "

// followOffer takes an update that concerns the offer, and gives false for any other.
func (a *Agent) followOffer(update acp.SessionUpdate, params json.RawMessage) bool {
	switch chunk := update.AgentMessageChunk; {
	case update.CurrentModeUpdate != nil:
		a.noteValue(api.OptionMode, string(update.CurrentModeUpdate.CurrentModeId))
	case update.ConfigOptionUpdate != nil:
		var sent struct {
			Update struct{ ConfigOptions []json.RawMessage }
		}
		_ = json.Unmarshal(params, &sent) // It was decoded a moment ago.
		a.changeOffer(func(o *offer) { o.configured = a.readOptions(sent.Update.ConfigOptions) })
	case update.AvailableCommandsUpdate != nil:
		sent := update.AvailableCommandsUpdate.AvailableCommands
		var commands []api.SlashCommand
		for _, each := range sent[:min(len(sent), maxCommands)] {
			command := api.SlashCommand{Name: a.words(each.Name), Description: a.words(each.Description)}
			if each.Input != nil && each.Input.Unstructured != nil {
				command.Hint = a.words(each.Input.Unstructured.Hint)
			}
			commands = append(commands, command)
		}
		a.changeOffer(func(o *offer) { o.commands = commands })
	case a.spec.Name == "gemini" && chunk != nil && chunk.Content.Text != nil && strings.HasPrefix(chunk.Content.Text.Text, geminiModeChange):
		// The model can write these words too. They may therefore raise the warning of a mode that does not ask, but never lift it.
		options := a.Offer().Options
		_, mode, err := FindChoice(options, api.OptionMode, strings.TrimPrefix(chunk.Content.Text.Text, geminiModeChange))
		if err != nil {
			return false
		}
		if _, warned := UnaskedMode(options); !warned || mode.Unasked {
			a.noteValue(api.OptionMode, mode.Value)
		}
	default:
		return false
	}
	return true
}
