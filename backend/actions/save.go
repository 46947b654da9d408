package actions

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// editing keeps this process's edits from conflicting with each other.
var editing sync.Mutex

// Save adds actions in one write. If replace is set, the first takes the place
// of the action of that name. A name that is taken is an api.CodeConflict.
func Save(root string, replace string, add ...api.Action) error {
	for _, a := range add {
		if err := Validate(a); err != nil {
			return err
		}
	}
	return edit(root, func(file document) error {
		entries := file.entries()
		replaced, taken := -1, map[string]bool{}
		if replace != "" {
			if replaced = indexOf(entries, replace); replaced < 0 {
				return notFound(replace)
			}
		}
		for i, e := range entries {
			if !e.bad && i != replaced {
				taken[e.action.Name] = true
			}
		}
		var fresh []api.Action
		for i, a := range add {
			var err error
			switch a = Normalize(a); {
			case taken[a.Name]:
				err = api.Errorf(api.CodeConflict, "There is already an action named %q. Choose another name.", a.Name)
			case i == 0 && replaced >= 0:
				err = file.rewrite(replaced, entries[replaced], a)
			default:
				fresh = append(fresh, a)
			}
			if err != nil {
				return err
			}
			taken[a.Name] = true
		}
		return file.add(fresh)
	})
}

// Delete removes the action of that name.
func Delete(root, name string) error {
	return edit(root, func(file document) error {
		index := indexOf(file.entries(), name)
		if index < 0 {
			return notFound(name)
		}
		return file.Remove(file.path(index)...)
	})
}

func edit(root string, change func(document) error) error {
	if err := textfile.CheckWritable(root, File); err != nil {
		return err
	}
	editing.Lock()
	defer editing.Unlock()
	file, err := open(root)
	if err != nil {
		return invalid("%s Nothing was saved; fix the file first.", jsonfile.ProblemOf(File, err))
	}
	if err := change(file); err != nil {
		return err
	}
	return file.Save()
}

// indexOf finds the entry that loaded under name, or else a bad one of that name.
func indexOf(entries []*entry, name string) int {
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.action.Name == name && !e.bad }); i >= 0 || name == "" {
		return i
	}
	return slices.IndexFunc(entries, func(e *entry) bool { return e.action.Name == name })
}

func notFound(name string) error {
	return api.Errorf(api.CodeNotFound, "%s has no action named %q. Reload and try again.", File, name)
}

// argvKey is the key under which this file, or that entry of it, keeps an argument list.
func (d document) argvKey(entry jsonfile.Node) string {
	if entry.Get("argv").Exists() || d.versioned() && entry.Get("command").Kind() != jsonfile.Array {
		return "argv"
	}
	return "command"
}

// fields lists an action's keys for this file: the versioned shape spells out its kind and inputs.
func (d document) fields(a api.Action, entry jsonfile.Node) jsonfile.Fields {
	fields := fieldsOf(a, d.argvKey(entry))
	for i, field := range fields {
		switch {
		case d.versioned() && field.Key == "kind":
			fields[i].Value = a.Kind
		case d.versioned() && field.Key == "inputs" && field.Value == nil:
			fields[i].Value = []any{}
		}
	}
	return fields
}

func (d document) add(list []api.Action) error {
	items := d.list().Items()
	takenIDs, number := map[string]bool{}, len(items)
	for _, item := range items {
		takenIDs[item.Get("id").Text()] = true
	}
	freeID := func() string {
		for {
			number++
			id := fmt.Sprintf("a%d", number)
			if !takenIDs[id] {
				return id
			}
		}
	}
	var entries []any
	for _, a := range list {
		// The copy would lack the target or kind that keeps the original from running here.
		if a.Unsupported != "" && a.Unsupported != opensToolUI {
			return invalid("Action %q cannot be added. %s", a.Name, a.Unsupported)
		}
		fields := present(d.fields(a, jsonfile.Node{}))
		if d.versioned() {
			fields = slices.Insert(fields, 0, jsonfile.Field{Key: "id", Value: freeID()})
		}
		entries = append(entries, fields)
	}
	return d.AppendAll(entries, d.path()...)
}

func (d document) rewrite(index int, old *entry, a api.Action) (err error) {
	before, after := d.fields(old.action, old.node), d.fields(a, old.node)
	rerun := old.action.Command != a.Command || !slices.Equal(old.action.Argv, a.Argv)
	for i, field := range after {
		switch {
		case old.bad, rerun && (field.Key == "command" || field.Key == "argv"):
			// What was read of these keys does not tell what is in the file.
			before[i].Value = struct{}{}
		case field.Key == "inputs" && len(old.action.Inputs) > 0 && len(a.Inputs) > 0:
			err = d.rewriteInputs(index, old.action.Inputs, a.Inputs)
			before[i] = field
		}
	}
	return errors.Join(err, d.change(before, after, d.path(index)))
}

// rewriteInputs edits the inputs one by one, so that each keeps its comments and unknown keys.
func (d document) rewriteInputs(index int, before, after []api.Input) (err error) {
	before = slices.Clone(before)
	for i := len(before) - 1; i >= 0 && len(before) > len(after); i-- {
		if !slices.ContainsFunc(after, func(input api.Input) bool { return input.Name == before[i].Name }) {
			err = errors.Join(err, d.Remove(d.path(index, "inputs", i)...))
			before = slices.Delete(before, i, i+1)
		}
	}
	for i, input := range after {
		if i < len(before) {
			err = errors.Join(err, d.change(inputFields(before[i]), inputFields(input), d.path(index, "inputs", i)))
		} else {
			err = errors.Join(err, d.Append(present(inputFields(input)), d.path(index, "inputs")...))
		}
	}
	return err
}

// change writes the fields that differ into the object at path.
func (d document) change(before, after jsonfile.Fields, path []any) (err error) {
	for i, field := range after {
		at := append(slices.Clone(path), field.Key)
		switch {
		case reflect.DeepEqual(field, before[i]):
		case field.Value == nil:
			err = errors.Join(err, d.Remove(at...))
		default:
			err = errors.Join(err, d.Set(field.Value, at...))
		}
	}
	return err
}
