// Package actions reads, edits and fills in a project's named commands.
//
// It runs nothing and accepts nothing. A bad entry is reported with its line
// and the others load. A save keeps the file's shape and touches only changed
// keys. An input's value is always data within one argument: an action that
// puts a placeholder where it would be run or evaluated is a bad entry.
package actions

import (
	"fmt"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// File is the actions file's path in a project.
const File = ".agent/actions.json"

// Loaded is what the file holds.
type Loaded struct {
	Actions  []api.Action
	Problems []api.Problem
	Exists   bool
	// Broken is set when the file cannot be read or does not parse; Problems says why.
	Broken bool
}

// Load reads the project's actions. Faults of the file are Problems, not errors.
func Load(root string) (Loaded, error) {
	file, err := open(root)
	if err != nil {
		return Loaded{Exists: true, Broken: true, Problems: []api.Problem{jsonfile.ProblemOf(File, err)}}, nil
	}
	loaded := Loaded{Exists: file.Exists, Problems: ignoredKeys(file.Root(), fileKeys, "")}
	for _, e := range file.entries() {
		loaded.Problems = append(loaded.Problems, e.problems...)
		loaded.Problems = append(loaded.Problems, e.ignoredKeys()...)
		if !e.bad {
			loaded.Actions = append(loaded.Actions, e.action)
		}
	}
	return loaded, nil
}

// document is an actions file of any shape.
type document struct{ *jsonfile.Doc }

func open(root string) (document, error) {
	doc, err := jsonfile.Load(filepath.Join(root, File))
	if err != nil {
		return document{}, err
	}
	file := document{doc}
	list := file.list()
	stray := slices.ContainsFunc(doc.Root().Members(), func(m jsonfile.Member) bool { return m.Key != "version" && m.Key != "$schema" })
	if list.Kind() == jsonfile.Array || !list.Exists() && !stray {
		return file, nil
	}
	return document{}, &jsonfile.SyntaxError{
		Line:    max(list.Line(), doc.Root().Line()),
		Message: `The file must be a list such as [{"name": "test", "command": "npm test"}], or an object with such a list under "actions".`,
	}
}

// versioned reports the shape {"version": 2, "actions": […]}.
func (d document) versioned() bool { return d.Root().Kind() == jsonfile.Object }

func (d document) list() jsonfile.Node {
	if d.versioned() {
		return d.Root().Get("actions")
	}
	return d.Root()
}

// path leads to the list, and on by steps.
func (d document) path(steps ...any) []any {
	if d.versioned() {
		return append([]any{"actions"}, steps...)
	}
	return steps
}

func (d document) entries() []*entry {
	var entries []*entry
	lines := map[string]int{}
	for _, node := range d.list().Items() {
		e := readEntry(node)
		if line, taken := lines[e.action.Name]; taken {
			e.reject(node, fmt.Sprintf("Line %d has an action of the same name. Rename one.", line))
		} else if !e.bad {
			lines[e.action.Name] = node.Line()
		}
		entries = append(entries, e)
	}
	return entries
}
