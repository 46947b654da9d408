package actions

import (
	"fmt"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/spelling"
	"runboard/backend/jsonfile"
)

// The keys that mean something at each level of the file. An action's cwd, env and args are among
// them because they have a warning of their own.
var (
	fileKeys   = strings.Fields("version actions $schema")
	actionKeys = strings.Fields("id name kind command argv server tool arguments description inputs timeout_seconds paths " +
		"service outside toolbar shortcut target cwd env args")
	inputKeys = strings.Fields("name kind label options default")
)

// otherNames are what other tools call a key of ours.
var otherNames = map[string]string{"timeout": "timeout_seconds", "cmd": "command", "choices": "options"}

// ignoredKeys warns of each key of an object that was probably meant as a known one.
func ignoredKeys(object jsonfile.Node, known []string, subject string) (problems []api.Problem) {
	for _, member := range object.Members() {
		warning := spelling.Warning(member.Key, known...)
		if meant := otherNames[member.Key]; slices.Contains(known, meant) {
			warning = fmt.Sprintf("The key %q is ignored. Did you mean %q?", member.Key, meant)
		}
		if warning != "" {
			problems = append(problems, api.Problem{File: File, Line: member.Value.Line(), Message: subject + warning, Warning: true})
		}
	}
	return problems
}

// ignoredKeys covers an action and its inputs. A bad entry has them too, as one may be its cause.
func (e *entry) ignoredKeys() []api.Problem {
	subject := ""
	if e.action.Name != "" {
		subject = fmt.Sprintf("Action %.80q: ", e.action.Name)
	}
	problems := ignoredKeys(e.node, actionKeys, subject)
	for _, input := range e.node.Get("inputs").Items() {
		problems = append(problems, ignoredKeys(input, inputKeys, subject)...)
	}
	return problems
}
