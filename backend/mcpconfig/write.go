package mcpconfig

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// written is a field as Runboard spells it; value is nil if the spec lacks it.
type written struct {
	spellings []string
	value     any
}

func fieldsOf(spec api.ServerSpec) []written {
	field := func(value any, spellings ...string) written {
		if v := reflect.ValueOf(value); v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0 {
			value = nil
		}
		return written{spellings, value}
	}
	env, headers, oauth := map[string]any{}, map[string]any{}, map[string]any{}
	for _, name := range spec.UnsetEnv {
		env[name] = nil
	}
	for name, value := range spec.Env {
		env[name] = value
	}
	for name, value := range spec.Headers {
		headers[name] = value
	}
	if o := spec.OAuth; o != nil {
		for _, f := range []written{field(o.ClientID, "clientId"), field(o.ClientSecret, "clientSecret"),
			field(o.CallbackPort, "callbackPort"), field(o.Scopes, "scopes")} {
			if f.value != nil {
				oauth[f.spellings[0]] = f.value
			}
		}
	}
	allowed, enabled := written{spellings: allowedKeys}, written{spellings: []string{"enabled", "disabled"}}
	if spec.AllowedTools != nil {
		allowed.value = spec.AllowedTools
	}
	if spec.Disabled {
		enabled.value = false
	}
	return []written{
		field(spec.Transport, transportKeys...),
		field(spec.Command, "command"),
		field(spec.Args, "args"),
		field(spec.Cwd, "cwd"),
		field(env, envKeys...),
		field(spec.ForwardEnv, "env_vars"),
		field(spec.EnvFile, "envFile"),
		field(spec.URL, urlKeys...),
		field(headers, slices.Concat(headerKeys, []string{"env_http_headers", "bearer_token_env_var"})...),
		field(spec.HeadersHelper, helperKeys...),
		field(oauth, "oauth", "auth", "scopes"),
		field(spec.TimeoutMS, "timeout", "tool_timeout_sec"),
		field(spec.StartupTimeoutMS, "startup_timeout_ms", "startup_timeout_sec"),
		allowed,
		field(spec.DisallowedTools, disallowedKeys...),
		enabled,
	}
}

func objectOf(spec api.ServerSpec) (object jsonfile.Fields) {
	for _, f := range fieldsOf(spec) {
		if f.value != nil {
			object = append(object, jsonfile.Field{Key: f.spellings[0], Value: f.value})
		}
	}
	return object
}

// Text is a spec as indented JSON, with its tokens masked.
func Text(spec api.ServerSpec) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(objectOf(Redact(spec))) // strings, numbers and lists of them always encode
	return strings.TrimSpace(out.String())
}

// writeEntry makes the entry at key say what spec says. Of one that is there,
// only the fields that differ are touched, so unknown keys and comments stay.
func writeEntry(doc *jsonfile.Doc, key []any, spec api.ServerSpec) error {
	node := doc.Root()
	for _, step := range key {
		node = node.Get(step.(string))
	}
	old, mask, bad := readSpec(node, runboard)
	if mask || node.Kind() != jsonfile.Object {
		return doc.Set(objectOf(spec), key...)
	}
	// Nested fields cannot be changed one by one.
	command := node.Get("command").Kind()
	whole := bad != nil || node.Get("transport").Kind() == jsonfile.Object || command == jsonfile.Object || command == jsonfile.Array
	before := fieldsOf(old)
	for i, f := range fieldsOf(spec) {
		if !whole && reflect.DeepEqual(f.value, before[i].value) && (f.value != nil || old.Transport == spec.Transport) {
			continue
		}
		if err := writeField(doc, key, node, f); err != nil {
			return err
		}
	}
	return nil
}

func writeField(doc *jsonfile.Doc, key []any, entry jsonfile.Node, f written) error {
	path := func(steps ...any) []any { return slices.Concat(key, steps) }
	for i, spelling := range f.spellings {
		if i > 0 || f.value == nil {
			if err := doc.Remove(path(spelling)...); err != nil {
				return err
			}
		}
	}
	name := f.spellings[0]
	pairs, isObject := f.value.(map[string]any)
	if f.value == nil {
		return nil
	}
	if !isObject || entry.Get(name).Kind() != jsonfile.Object {
		return doc.Set(f.value, path(name)...)
	}
	for _, member := range entry.Get(name).Members() {
		if _, kept := pairs[member.Key]; !kept {
			if err := doc.Remove(path(name, member.Key)...); err != nil {
				return err
			}
		}
	}
	for _, member := range slices.Sorted(maps.Keys(pairs)) {
		if text, ok := scalar(entry.Get(name).Get(member)); ok && text == pairs[member] {
			continue
		}
		if err := doc.Set(pairs[member], path(name, member)...); err != nil {
			return err
		}
	}
	return nil
}
