package mcpserver

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
)

// bind decodes a call's arguments into the struct that args points to, and gives
// the names of those that it has no field for. A null counts as left out.
func bind(request *mcp.CallToolRequest, args any) (unread []string, err error) {
	var given map[string]json.RawMessage
	if raw := request.Params.RawArguments; len(raw) > 0 {
		raw = coerce(raw, reflect.TypeOf(given))
		if json.Unmarshal(raw, &given) != nil {
			return nil, api.Errorf(api.CodeInvalid, "A tool's arguments must be a JSON object.")
		}
		// Handlers that look at the request must find an object too, even if it came inside a string.
		_ = json.Unmarshal(raw, &request.Params.Arguments)
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })

	target := reflect.ValueOf(args).Elem()
	for _, field := range reflect.VisibleFields(target.Type()) {
		name, found := argumentFor(field, given)
		if !found {
			continue
		}
		into := target.FieldByIndex(field.Index).Addr().Interface()
		if json.Unmarshal(coerce(given[name], field.Type), into) != nil {
			return nil, mistyped(name, field.Type)
		}
		delete(given, name)
	}
	return slices.Sorted(maps.Keys(given)), nil
}

// argumentFor finds the argument that fills a field. Case does not count, but
// of two spellings the one in lower case, as in the schema, is taken.
func argumentFor(field reflect.StructField, given map[string]json.RawMessage) (name string, found bool) {
	tagged, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if field.Anonymous || !field.IsExported() || tagged == "-" {
		return "", false
	}
	for candidate := range given {
		if strings.EqualFold(candidate, cmp.Or(tagged, field.Name)) {
			name = max(name, candidate)
		}
	}
	return name, name != ""
}

// coerce rewrites a value that a model sent in another JSON type than the wanted
// one, where only one meaning is possible. Any other value is returned as it is,
// so text that happens to look like JSON stays text.
func coerce(value json.RawMessage, wanted reflect.Type) json.RawMessage {
	if json.Unmarshal(value, reflect.New(wanted).Interface()) == nil {
		return value
	}
	wanted = pointee(wanted)
	var text string
	if json.Unmarshal(value, &text) == nil {
		text = strings.TrimSpace(text)
		if wanted.Kind() == reflect.Bool {
			text = strings.ToLower(text)
		}
		isLoneItem := wanted.Kind() == reflect.Slice && !strings.HasPrefix(text, "[")
		switch {
		case text == "" || text == "null":
			return json.RawMessage("null")
		case json.Valid([]byte(text)) && !isLoneItem:
			return coerce(json.RawMessage(text), wanted)
		}
	}

	number, err := strconv.ParseFloat(string(value), 64)
	isNumber := err == nil
	switch {
	case wanted.Kind() == reflect.Slice:
		return coerceList(value, wanted.Elem())
	case wanted.Kind() == reflect.String && isNumber:
		return json.RawMessage(`"` + string(value) + `"`)
	case isNumber:
		// An integer may be written as 30.0 or 3e1.
		return json.RawMessage(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return value
}

// coerceList coerces each item. A value that is no list becomes the only item of one.
func coerceList(value json.RawMessage, item reflect.Type) json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	for i := range items {
		items[i] = coerce(items[i], item)
	}
	list, _ := json.Marshal(items) // Every item is valid JSON.
	return list
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// mistyped is the refusal of an argument that cannot be read as the wanted type.
func mistyped(name string, wanted reflect.Type) error {
	kinds := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "a list", reflect.Map: "an object",
	}
	return api.Errorf(api.CodeInvalid, "The argument %q must be %s. See the tool's schema.", name, cmp.Or(kinds[pointee(wanted).Kind()], "of another type"))
}
