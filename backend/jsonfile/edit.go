package jsonfile

import (
	"reflect"
	"slices"
	"strings"

	"runboard/backend/api"
)

// Set puts value at path, whose steps are keys (string) and indexes (int).
// Missing objects on the way are created. An equal value keeps its spelling.
func (d *Doc) Set(value any, path ...any) error {
	node, parent, rest := d.walk(path)
	for _, step := range slices.Backward(rest) {
		key, ok := step.(string)
		if !ok {
			return api.Errorf(api.CodeNotFound, "The file has no entry at %v. Reload and try again.", path)
		}
		value = Fields{{key, value}}
	}
	fresh, err := encode(value)
	switch {
	case err != nil:
		return err
	case !node.Exists():
		return d.update(d.withRoot(fresh))
	case len(rest) == 0 && equal(node, fresh):
		return nil
	case len(rest) == 0 || node.Kind() == Null:
		return d.update(d.withReplaced(parent, node, fresh))
	case node.Kind() != Object:
		return wrongKind(node, Object)
	}
	return d.update(d.withAdded(parent, node, fresh))
}

// Append adds value to the end of the array at path, which is created if it is missing.
func (d *Doc) Append(value any, path ...any) error {
	node, parent, rest := d.walk(path)
	if len(rest) > 0 || !node.Exists() || node.Kind() == Null {
		return d.Set([]any{value}, path...)
	}
	if node.Kind() != Array {
		return wrongKind(node, Array)
	}
	fresh, err := encode([]any{value})
	if err != nil {
		return err
	}
	return d.update(d.withAdded(parent, node, fresh))
}

// AppendAll is Append for each of the values. It parses the document twice, however many there are.
func (d *Doc) AppendAll(values []any, path ...any) error {
	if len(values) == 0 {
		return nil
	}
	// The first value creates the array if need be, and sets the style for the others.
	if err := d.Append(values[0], path...); err != nil || len(values) == 1 {
		return err
	}
	fresh, err := encode(values[1:])
	if err != nil {
		return err
	}
	node, parent, _ := d.walk(path)
	return d.update(d.withAdded(parent, node, fresh))
}

// Remove deletes the entry at path, if there is one. Comments around it stay.
func (d *Doc) Remove(path ...any) error {
	if len(path) == 0 {
		return api.Errorf(api.CodeInternal, "Remove needs the path of an entry.")
	}
	last := path[len(path)-1]
	for {
		_, parent, rest := d.walk(path)
		if len(rest) > 0 {
			return nil
		}
		err := d.update(d.withRemoved(parent, parent.indexOf(last)))
		// A repeated key must go altogether, or its earlier value would come into force.
		if _, isKey := last.(string); err != nil || !isKey {
			return err
		}
	}
}

// walk follows path as far as it exists.
func (d *Doc) walk(path []any) (node, parent Node, rest []any) {
	node = d.Root()
	for i, step := range path {
		index := node.indexOf(step)
		if index < 0 {
			return node, parent, path[i:]
		}
		node, parent = node.child(index), node
	}
	return node, parent, nil
}

// update takes the edited text only if it parses.
func (d *Doc) update(text string) error {
	parsed, err := parse(text)
	if err != nil {
		// The cause is not wrapped, or ProblemOf would report a line of text that was never saved.
		return api.Errorf(api.CodeInvalid, "The change would break the file (%v), so it was not made.", err)
	}
	d.source = parsed
	return nil
}

func wrongKind(node Node, want Kind) error {
	return api.Errorf(api.CodeInvalid, "Line %d holds %s where %s is expected. Fix the file and try again.", node.Line(), node.Kind(), want)
}

func equal(a, b Node) bool {
	if a.Raw() == b.Raw() {
		return true
	}
	// Large numbers that differ can decode to the same float.
	if a.Kind() == Number && max(len(a.Raw()), len(b.Raw())) > 15 {
		return false
	}
	if a.Kind() != b.Kind() || a.length() != b.length() {
		return false
	}
	switch a.Kind() {
	case Array:
		return slices.EqualFunc(a.Items(), b.Items(), equal)
	case Object:
		return !slices.ContainsFunc(b.Members(), func(m Member) bool { return !equal(a.Get(m.Key), m.Value) })
	}
	var x, y any
	return a.Decode(&x) == nil && b.Decode(&y) == nil && reflect.DeepEqual(x, y)
}

func multiline(n Node) bool { return strings.Contains(n.Raw(), "\n") }
