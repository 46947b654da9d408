package actions

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

const opensToolUI = "It opens a screen of another app (toolui:), which Runboard does not have."

// Normalize gives the action as Load would give it after Save.
func Normalize(a api.Action) api.Action {
	a.Name = strings.TrimSpace(a.Name)
	a.Kind = cmp.Or(a.Kind, api.ActionCommand)
	a.Argv, a.Paths, a.Inputs = cloneOrNil(a.Argv), cloneOrNil(a.Paths), cloneOrNil(a.Inputs)
	for i := range a.Inputs {
		input := &a.Inputs[i]
		input.Kind, input.Options = cmp.Or(input.Kind, api.InputText), cloneOrNil(input.Options)
	}
	if a.Kind == api.ActionMCP {
		a.Command, a.Argv, a.Arguments = a.Server+"__"+a.Tool, nil, asDecoded(a.Arguments)
	} else {
		a.Server, a.Tool, a.Arguments = "", "", nil
	}
	program := a.Command
	if a.Argv != nil {
		a.Command, program = quoteAll(a.Argv), a.Argv[0]
	}
	if a.Unsupported == opensToolUI {
		a.Unsupported = ""
	}
	if a.Unsupported == "" && strings.HasPrefix(fold(program), "toolui:") {
		a.Unsupported = opensToolUI
	}
	return a
}

func cloneOrNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.Clone(list)
}

// asDecoded copies arguments into the types that reading JSON gives.
func asDecoded(arguments map[string]any) (decoded map[string]any) {
	if len(arguments) == 0 {
		return nil
	}
	if data, err := json.Marshal(arguments); err != nil || json.Unmarshal(data, &decoded) != nil {
		return arguments
	}
	return decoded
}

// Definition is the text that the owner accepts: the name, and all that affects
// what runs or what it proves. Acceptance is stored by it, so its form must not change.
func Definition(a api.Action) string {
	a = Normalize(a)
	a.Description, a.Toolbar, a.Shortcut = "", false, ""
	for i := range a.Inputs {
		a.Inputs[i].Label = ""
	}
	fields := append(fieldsOf(a, "argv"), jsonfile.Field{Key: "unsupported", Value: orNil(a.Unsupported != "")})
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(present(fields)); err != nil {
		return a.Name + ": " + err.Error()
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// fieldsOf lists every key of a normalized action, with nil for one that is left out.
// argvKey is the key that takes an argument list: "argv" or "command".
func fieldsOf(a api.Action, argvKey string) jsonfile.Fields {
	run := map[string]any{}
	switch {
	case a.Kind == api.ActionMCP:
		run["kind"] = a.Kind
		if a.Arguments != nil {
			run["arguments"] = a.Arguments
		}
	case a.Argv != nil:
		run[argvKey] = a.Argv
	default:
		run["command"] = a.Command
	}
	var inputs []jsonfile.Fields
	for _, input := range a.Inputs {
		inputs = append(inputs, present(inputFields(input)))
	}
	return jsonfile.Fields{
		{Key: "name", Value: a.Name},
		{Key: "kind", Value: run["kind"]},
		{Key: "command", Value: run["command"]},
		{Key: "argv", Value: run["argv"]},
		{Key: "server", Value: orNil(a.Server)},
		{Key: "tool", Value: orNil(a.Tool)},
		{Key: "arguments", Value: run["arguments"]},
		{Key: "description", Value: orNil(a.Description)},
		{Key: "inputs", Value: listOrNil(inputs)},
		{Key: "timeout_seconds", Value: orNil(a.TimeoutSeconds)},
		{Key: "paths", Value: listOrNil(a.Paths)},
		{Key: "service", Value: orNil(a.Service)},
		{Key: "outside", Value: orNil(a.Outside)},
		{Key: "toolbar", Value: orNil(a.Toolbar)},
		{Key: "shortcut", Value: orNil(a.Shortcut)},
	}
}

func inputFields(input api.Input) jsonfile.Fields {
	return jsonfile.Fields{
		{Key: "name", Value: input.Name},
		{Key: "kind", Value: input.Kind},
		{Key: "label", Value: orNil(input.Label)},
		{Key: "options", Value: listOrNil(input.Options)},
		{Key: "default", Value: orNil(input.Default)},
	}
}

func present(fields jsonfile.Fields) jsonfile.Fields {
	return slices.DeleteFunc(fields, func(f jsonfile.Field) bool { return f.Value == nil })
}

func orNil[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func listOrNil[T any](list []T) any {
	if len(list) == 0 {
		return nil
	}
	return list
}
