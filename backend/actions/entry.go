package actions

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// entry is one item of the file. A bad one's action holds what could be read.
type entry struct {
	node     jsonfile.Node
	action   api.Action
	bad      bool
	problems []api.Problem
}

func readEntry(node jsonfile.Node) *entry {
	e := &entry{node: node}
	if node.Kind() != jsonfile.Object {
		e.reject(node, fmt.Sprintf(`It is %s. Write it like {"name": "test", "command": "npm test"}.`, node.Kind()))
		return e
	}
	a := &e.action
	a.Name = strings.TrimSpace(e.text(node, "name"))
	a.Kind = api.ActionKind(fold(e.text(node, "kind")))
	e.readCommand()
	a.Description = e.field(node, "description", jsonfile.String).Text()
	a.Toolbar = e.field(node, "toolbar", jsonfile.Bool).Raw() == "true"
	a.Shortcut = e.text(node, "shortcut")
	a.Service = e.field(node, "service", jsonfile.Bool).Raw() == "true"
	a.Outside = e.field(node, "outside", jsonfile.Bool).Raw() == "true"
	a.TimeoutSeconds = e.seconds(e.field(node, "timeout_seconds", jsonfile.Number))
	a.Paths = e.texts(node, "paths")
	for _, input := range e.field(node, "inputs", jsonfile.Array).Items() {
		a.Inputs = append(a.Inputs, e.readInput(input))
	}
	if a.Kind == api.ActionMCP {
		a.Server, a.Tool = e.text(node, "server"), e.text(node, "tool")
		if arguments := e.field(node, "arguments", jsonfile.Object); arguments.Decode(&a.Arguments) != nil {
			e.reject(arguments, `"arguments" holds a number that is too large.`)
		}
	}
	e.readSupport()
	e.action = Normalize(e.action)
	if err := Validate(e.action); err != nil {
		e.reject(node, err.Error())
	}
	for _, key := range []string{"cwd", "env", "args"} {
		if value := node.Get(key); !e.bad && (value.Text() != "" && value.Text() != "." || len(value.Members())+len(value.Items()) > 0) {
			message := fmt.Sprintf("Action %q: %q is ignored. Write it into the command.", a.Name, key)
			e.problems = append(e.problems, api.Problem{File: File, Line: value.Line(), Message: message, Warning: true})
		}
	}
	return e
}

func (e *entry) readCommand() {
	a := &e.action
	if a.Argv = e.texts(e.node, "argv"); len(a.Argv) > 0 {
		return
	}
	if e.node.Get("command").Kind() == jsonfile.Array {
		a.Argv = e.texts(e.node, "command")
	} else {
		a.Command = e.text(e.node, "command")
	}
}

func (e *entry) readSupport() {
	a := &e.action
	if a.Kind != "" && a.Kind != api.ActionCommand && a.Kind != api.ActionMCP {
		a.Unsupported = fmt.Sprintf("Its kind is %q, and Runboard runs only commands and MCP tools.", a.Kind)
		if a.Command == "" {
			a.Command = string(a.Kind) + ":"
		}
		a.Kind = api.ActionCommand
	}
	target := e.node.Get("target")
	switch {
	case !target.Exists() || target.Kind() == jsonfile.Null:
	case target.Kind() != jsonfile.String:
		a.Unsupported = "It has a target, and Runboard runs actions only on this machine."
	case fold(target.Text()) != "local" && fold(target.Text()) != "":
		a.Unsupported = fmt.Sprintf("Its target is %q, and Runboard runs actions only on this machine.", target.Text())
	}
}

func (e *entry) readInput(node jsonfile.Node) api.Input {
	if node.Kind() != jsonfile.Object {
		e.reject(node, fmt.Sprintf(`An input is %s. Write it like {"name": "file", "kind": "file"}.`, node.Kind()))
	}
	input := api.Input{
		Name:    e.text(node, "name"),
		Kind:    api.InputKind(fold(e.text(node, "kind"))),
		Label:   e.field(node, "label", jsonfile.String).Text(),
		Options: e.texts(node, "options"),
	}
	if value := node.Get("default"); value.Exists() && value.Kind() != jsonfile.Null {
		input.Default = new(e.scalar("default", value))
	}
	return input
}

// field gives the value of key if it is of that kind. Null counts as absent.
func (e *entry) field(object jsonfile.Node, key string, kind jsonfile.Kind) jsonfile.Node {
	value := object.Get(key)
	if value.Kind() == kind {
		return value
	}
	if value.Exists() && value.Kind() != jsonfile.Null {
		e.reject(value, fmt.Sprintf("%q must be %s, not %s.", key, kind, value.Kind()))
	}
	return jsonfile.Node{}
}

func (e *entry) text(object jsonfile.Node, key string) string {
	return e.scalar(key, e.field(object, key, jsonfile.String))
}

func (e *entry) texts(object jsonfile.Node, key string) []string {
	var texts []string
	for _, item := range e.field(object, key, jsonfile.Array).Items() {
		texts = append(texts, e.scalar(key, item))
	}
	return texts
}

// scalar reads a string, or a number or truth value as it is written.
func (e *entry) scalar(key string, value jsonfile.Node) string {
	switch value.Kind() {
	case jsonfile.Number, jsonfile.Bool:
		return value.Raw()
	case jsonfile.Array, jsonfile.Object, jsonfile.Null:
		e.reject(value, fmt.Sprintf("%q holds %s where a string is expected.", key, value.Kind()))
	}
	if !utf8.ValidString(value.Raw()) {
		e.reject(value, fmt.Sprintf("%q is not UTF-8. Save the file as UTF-8.", key))
	}
	return value.Text()
}

func (e *entry) seconds(value jsonfile.Node) int {
	seconds, _ := strconv.ParseFloat(value.Raw(), 64)
	if seconds != math.Trunc(seconds) || math.Abs(seconds) > math.MaxInt32 {
		e.reject(value, `"timeout_seconds" must be a whole number of seconds.`)
		return 0
	}
	return int(seconds)
}

// reject reports the entry's first fault; later ones tend to follow from it.
func (e *entry) reject(at jsonfile.Node, why string) {
	if e.bad {
		return
	}
	subject := "This action"
	if e.action.Name != "" {
		subject = fmt.Sprintf("Action %.80q", e.action.Name)
	}
	e.bad, e.problems = true, []api.Problem{{File: File, Line: at.Line(), Message: subject + " is left out. " + why}}
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
