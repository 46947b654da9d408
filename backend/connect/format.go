package connect

import (
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// format edits one kind of settings file. An edit changes only the bytes of the key that it names.
type format interface {
	decode(text string) (map[string]any, error)
	// spelling is a value as it is written.
	spelling(text string, key []string) string
	// put sets a value that is given as JSON, and restore one that is given as it was spelled.
	put(text string, key []string, value string) (string, error)
	restore(text string, key []string, spelling string) (string, error)
	remove(text string, key []string) (string, error)
}

// formatOf is nil for plain text.
func formatOf(path string) format {
	switch filepath.Ext(path) {
	case ".json", ".jsonc":
		return jsonFormat{}
	case ".toml":
		return tomlFormat{}
	}
	return nil
}

// lookUp follows a key through decoded tables.
func lookUp(value any, key ...string) (_ any, found bool) {
	for _, name := range key {
		table, _ := value.(map[string]any)
		if value, found = table[name]; !found {
			return nil, false
		}
	}
	return value, true
}

// asJSON spells equal values alike.
func asJSON(value any) string {
	text, _ := api.Marshal(value) // What does not encode equals no value of ours.
	return string(text)
}

type jsonFormat struct{}

func (jsonFormat) decode(text string) (values map[string]any, err error) {
	doc, err := jsonfile.Parse(text)
	if err != nil {
		return nil, err
	}
	if root := doc.Root(); root.Exists() && root.Kind() != jsonfile.Object {
		return nil, &jsonfile.SyntaxError{Line: root.Line(), Message: "The file holds " + string(root.Kind()) + " where an object is expected."}
	}
	err = doc.Root().Decode(&values)
	return values, err
}

func (jsonFormat) spelling(text string, key []string) string {
	doc, err := jsonfile.Parse(text)
	if err != nil {
		return ""
	}
	node := doc.Root()
	for _, name := range key {
		node = node.Get(name)
	}
	return node.Raw()
}

func (jsonFormat) put(text string, key []string, value string) (string, error) {
	return editJSON(text, key, func(doc *jsonfile.Doc, path []any) error { return doc.Set(json.RawMessage(value), path...) })
}

func (f jsonFormat) restore(text string, key []string, spelling string) (string, error) {
	placeholder := asJSON(rand.Text())
	text, err := f.put(text, key, placeholder)
	return strings.Replace(text, placeholder, spelling, 1), err
}

func (jsonFormat) remove(text string, key []string) (string, error) {
	return editJSON(text, key, func(doc *jsonfile.Doc, path []any) error { return doc.Remove(path...) })
}

func editJSON(text string, key []string, edit func(doc *jsonfile.Doc, path []any) error) (string, error) {
	doc, err := jsonfile.Parse(text)
	if err != nil {
		return "", err
	}
	var path []any
	for _, name := range key {
		path = append(path, name)
	}
	err = edit(doc, path)
	return doc.Text(), err
}
