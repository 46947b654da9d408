package guard

import (
	"cmp"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// File is the path of a project's guards.
const File = ".agent/guards.json"

// Load reads a project's guards. broken is set when the file as a whole cannot be used.
func Load(root string) (guards []api.Guard, problems []api.Problem, broken bool) {
	doc, items, problem := open(root)
	if problem != nil {
		return nil, []api.Problem{*problem}, true
	}
	problems = misspeltKeys(doc.Root())
	for _, item := range items {
		g, err := read(item)
		if err == nil && slices.ContainsFunc(guards, func(other api.Guard) bool { return other.Name == g.Name }) {
			err = Taken(g.Name)
		}
		if err != nil {
			problems = append(problems, api.Problem{File: File, Line: item.Line(), Message: err.Error()})
		} else {
			guards = append(guards, g)
		}
	}
	return guards, problems, false
}

// Taken is the error for a name that is in use.
func Taken(name string) error {
	return api.Errorf(api.CodeConflict, "There is already a guard named %q. Choose another name.", name)
}

func open(root string) (*jsonfile.Doc, []jsonfile.Node, *api.Problem) {
	doc, err := jsonfile.Load(filepath.Join(root, File))
	if err != nil {
		return nil, nil, new(jsonfile.ProblemOf(File, err))
	}
	top := doc.Root()
	if list := top.Get(Event); list.Kind() == jsonfile.Array || !top.Exists() || top.Kind() == jsonfile.Object && len(top.Members()) == 0 {
		return doc, list.Items(), nil
	}
	message := `Expected {"tool.before": [{"name": …, "command": …}]}.`
	for _, misspelt := range misspeltKeys(top) {
		message += " " + misspelt.Message
	}
	return nil, nil, &api.Problem{File: File, Line: top.Line(), Message: message}
}

// read also takes a bare command.
func read(item jsonfile.Node) (g api.Guard, err error) {
	written := struct {
		Name, Command string
		// A json.Number also takes "10" and 10.0, neither of which is a reason to leave a guard out.
		Timeout json.Number `json:"timeout_seconds"`
	}{Command: item.Text(), Timeout: "0"}
	if written.Command == "" {
		err = item.Decode(&written)
	}
	g = api.Guard{Name: cmp.Or(written.Name, written.Command), Command: written.Command}
	seconds, notNumber := written.Timeout.Float64()
	if err != nil || notNumber != nil || seconds != math.Trunc(seconds) {
		return g, api.Errorf(api.CodeInvalid, `A guard has a "name" and a "command", both strings, and may have a whole number of "timeout_seconds".`)
	}
	g.TimeoutSeconds = int(min(max(seconds, -1), maxSeconds+1)) // Validate refuses both bounds.
	return g, Validate(g)
}

// Save puts a guard in the place of the one named replace, or at the end. A nil guard only removes.
func Save(root, replace string, g *api.Guard) error {
	if err := textfile.CheckWritable(root, File); err != nil {
		return err
	}
	doc, items, problem := open(root)
	if problem != nil {
		return api.Errorf(api.CodeConflict, "%s Correct the file first.", problem)
	}
	index := func(name string) int {
		return slices.IndexFunc(items, func(item jsonfile.Node) bool { known, _ := read(item); return name != "" && known.Name == name })
	}
	var err error
	switch at := index(replace); {
	case g != nil && g.Name != replace && index(g.Name) >= 0:
		err = Taken(g.Name)
	case g != nil && at < 0:
		err = doc.Append(g, Event)
	case g != nil && items[at].Kind() == jsonfile.Object:
		err = cmp.Or(doc.Set(g.Name, Event, at, "name"), doc.Set(g.Command, Event, at, "command"))
		if g.TimeoutSeconds == 0 {
			err = cmp.Or(err, doc.Remove(Event, at, "timeout_seconds"))
		} else {
			err = cmp.Or(err, doc.Set(g.TimeoutSeconds, Event, at, "timeout_seconds"))
		}
	case g != nil:
		err = doc.Set(g, Event, at)
	case at >= 0:
		err = doc.Remove(Event, at)
	}
	if err != nil {
		return err
	}
	return doc.Save()
}
