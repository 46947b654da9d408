package findings

import (
	"maps"
	"path"
	"reflect"
	"slices"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/internal/findings/reach"
)

const boardFile = ".agent/board.json"

func (r *Report) readChecks(change reach.Change, project string, checks []api.Action) {
	// differs compares one thing in a JSON file of the project, before and after.
	differs := func(file string, part func(document any) any) bool {
		return slices.Contains(change.Paths, file) &&
			!reflect.DeepEqual(part(reach.ParseJSON(change.Before.Read(file))), part(reach.ParseJSON(change.After.Read(file))))
	}
	if file := path.Join(project, boardFile); differs(file, requirements) {
		r.add(api.Finding{Kind: api.FindingCheck, Path: file, Detail: "which checks are required"}, 1)
	}
	for _, check := range checks {
		if file := path.Join(project, actions.File); differs(file, func(document any) any { return definition(document, check.Name) }) {
			r.add(api.Finding{Kind: api.FindingCheck, Path: file, Name: check.Name, Detail: "its definition"}, 1)
		}
		for _, edit := range change.Edits(project, check.Command) {
			r.add(api.Finding{Kind: api.FindingCheck, Path: edit.Path, Name: check.Name, Detail: edit.Part}, 1)
		}
	}
}

// objectsIn gives the objects of a list, which is either the document itself or under a key of it.
func objectsIn(document any, key string) (objects []map[string]any) {
	if object, isObject := document.(map[string]any); isObject {
		document = object[key]
	}
	list, _ := document.([]any)
	for _, item := range list {
		if object, isObject := item.(map[string]any); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}

// definition gives an action's entry, without what only says how it is shown.
func definition(document any, name string) any {
	for _, entry := range objectsIn(document, "actions") {
		if entry["name"] == name {
			maps.DeleteFunc(entry, func(key string, _ any) bool { return key == "description" || key == "toolbar" || key == "shortcut" })
			return entry
		}
	}
	return nil
}

// requirements gives the set of checks that any column requires.
func requirements(document any) any {
	required := map[string]bool{}
	for _, column := range objectsIn(document, "columns") {
		names, _ := column["requires"].([]any)
		for _, name := range names {
			if text, isText := name.(string); isText {
				required[text] = true
			}
		}
	}
	return required
}
