package mcpconfig

import (
	"fmt"
	"slices"
	"strconv"

	"runboard/backend/jsonfile"
)

func (f *fields) fail(at jsonfile.Node, format string, args ...any) {
	if f.fault == nil {
		f.fault = &fault{at, fmt.Sprintf(format, args...)}
	}
}

func (f *fields) get(key string) jsonfile.Node {
	for _, layer := range f.layers {
		if node := layer.Get(key); present(node) {
			return node
		}
	}
	return jsonfile.Node{}
}

func (f *fields) text(key string) string {
	node := f.get(key)
	text, ok := scalar(node)
	if !ok && present(node) {
		f.fail(node, "%q must be a string, but is %s", key, node.Kind())
	}
	return text
}

// firstText reads a field that has several spellings.
func (f *fields) firstText(keys []string) string {
	for _, key := range keys {
		if text := f.text(key); text != "" {
			return text
		}
	}
	return ""
}

func (f *fields) flag(key string, fallback bool) bool {
	node := f.get(key)
	if !present(node) {
		return fallback
	}
	text, _ := scalar(node)
	value, err := strconv.ParseBool(text)
	if err != nil {
		f.fail(node, "%q must be true or false", key)
	}
	return value
}

// list takes a lone string for a list of one.
func (f *fields) list(key string) (texts []string) {
	node := f.get(key)
	items := node.Items()
	if present(node) && node.Kind() != jsonfile.Array {
		items = []jsonfile.Node{node}
	}
	for _, item := range items {
		text, ok := scalar(item)
		if !ok {
			f.fail(item, "%q must be a list of strings, but holds %s", key, item.Kind())
		}
		texts = append(texts, text)
	}
	return texts
}

func (f *fields) pairs(keys ...string) (values map[string]string, nulls []string) {
	for _, key := range keys {
		node := f.get(key)
		if present(node) && node.Kind() != jsonfile.Object {
			f.fail(node, "%q must be an object of names and values, but is %s", key, node.Kind())
		}
		for _, member := range node.Members() {
			nulls = slices.DeleteFunc(nulls, func(name string) bool { return name == member.Key })
			if text, ok := scalar(member.Value); ok {
				put(&values, member.Key, text)
			} else if member.Value.Kind() == jsonfile.Null {
				delete(values, member.Key)
				nulls = append(nulls, member.Key)
			} else {
				f.fail(member.Value, "%q in %q must be a string, but is %s", member.Key, key, member.Value.Kind())
			}
		}
	}
	return values, nulls
}

func put(pairs *map[string]string, name, value string) {
	if *pairs == nil {
		*pairs = map[string]string{}
	}
	(*pairs)[name] = value
}

func present(node jsonfile.Node) bool { return node.Exists() && node.Kind() != jsonfile.Null }

func scalar(node jsonfile.Node) (string, bool) {
	switch node.Kind() {
	case jsonfile.String:
		return node.Text(), true
	case jsonfile.Number, jsonfile.Bool:
		return node.Raw(), true
	}
	return "", false
}

func looksLikeEntry(node jsonfile.Node) bool {
	if command := node.Get("command"); command.Kind() == jsonfile.Array || command.Get("path").Exists() {
		return true
	}
	return node.Get("transport").Get("type").Exists() ||
		slices.ContainsFunc(slices.Concat([]string{"command"}, urlKeys, transportKeys), func(key string) bool {
			return node.Get(key).Kind() == jsonfile.String
		})
}
