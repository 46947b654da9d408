package actions

import (
	"fmt"
	"maps"
	"strings"

	"runboard/backend/api"
)

// CardValues fill {card.id}, {card.title} and {card.path}.
type CardValues struct{ ID, Title, Path string }

// Filled is an action ready to be judged and run.
type Filled struct {
	// Line is bash source. For an argument list it is Argv quoted, and for an MCP action empty.
	Line string
	Argv []string
	// Arguments are those of an MCP action.
	Arguments map[string]any
	// Inputs are the values used, defaults included.
	Inputs map[string]string
	// Ask, if set, says why this call needs the owner even when the action is accepted.
	Ask string
}

// Fill checks the inputs and puts them, and the card's values, into the action.
// card may be nil if the action does not use one.
func Fill(a api.Action, inputs map[string]string, card *CardValues, root string) (Filled, error) {
	a = Normalize(a)
	if a.Unsupported != "" {
		return Filled{}, api.Errorf(api.CodeRefused, "Action %q cannot run here. %s", a.Name, a.Unsupported)
	}
	if err := Validate(a); err != nil {
		return Filled{}, err
	}
	if holdsRoundedNumber(a.Arguments) {
		return Filled{}, invalid("The arguments of %q hold a whole number so long that it would be rounded. Pass it through a number input, which keeps every digit.", a.Name)
	}
	t, err := compile(a)
	if err != nil {
		return Filled{}, err
	}
	used := t.used()
	resolved, err := resolveInputs(a, inputs, used, root)
	if err != nil {
		return Filled{}, err
	}
	values := maps.Clone(resolved)
	if card != nil {
		values["card.id"], values["card.title"], values["card.path"] = card.ID, card.Title, card.Path
	}
	size := 0
	for _, name := range used {
		value, ok := values[name]
		if !ok {
			return Filled{}, invalid("Action %q uses {%s}, so it needs a card. Run it from a card, or name one.", a.Name, name)
		}
		if size += len(value); size > maxCommand {
			return Filled{}, api.Errorf(api.CodeLimit, "The values are longer than the limit of %d KiB. Pass a file instead.", maxCommand>>10)
		}
	}
	filled := t.fill(values)
	filled.Inputs = resolved
	if a.Kind == api.ActionCommand {
		if err := checkCommand(filled.Line); err != nil {
			return Filled{}, err
		}
	}
	return filled, nil
}

// template is an action whose placeholders are known to be in safe places.
type template interface {
	// used names the placeholders, once for each time they appear.
	used() []string
	fill(values map[string]string) Filled
}

func compile(a api.Action) (template, error) {
	if a.Kind == api.ActionMCP {
		return callTemplate{a, namesOf(a)}, nil
	}
	if err := checkCommand(a.Command); err != nil {
		return nil, err
	}
	if a.Argv == nil {
		return compileLine(a.Command, namesOf(a))
	}
	if strings.TrimSpace(a.Argv[0]) == "" {
		return nil, invalid("The first item of the command must be a program.")
	}
	names := namesOf(a)
	words := make(argvTemplate, len(a.Argv))
	for i, argument := range a.Argv {
		words[i] = names.split(argument)
	}
	return words, checkWords(words)
}

type argvTemplate []word

func (t argvTemplate) used() (names []string) {
	for _, w := range t {
		names = append(names, w.names()...)
	}
	return names
}

func (t argvTemplate) fill(values map[string]string) Filled {
	argv := make([]string, len(t))
	for i, w := range t {
		argv[i] = w.fill(values)
	}
	return Filled{Line: quoteAll(argv), Argv: argv, Ask: askAboutOptions(t, values)}
}

func askAboutOptions(arguments []word, values map[string]string) string {
	for _, w := range arguments {
		if name := w.startsOption(values); name != "" {
			return fmt.Sprintf("The value of {%s} makes an argument start with \"-\", so the program may read it as an option.", name)
		}
	}
	return ""
}
