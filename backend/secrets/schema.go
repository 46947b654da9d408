package secrets

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Schema prepares a JSON Schema for an agent. A schema is never masked, since
// [secret] in a name, a pattern or a choice would make valid calls fail. Some
// servers put their own token into a default or an example, though. Those say
// nothing of what is valid, so one that holds a known value is left out.
func (m *Masker) Schema(schema []byte) []byte {
	if bytes.Equal(m.JSON(schema), schema) {
		return schema
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil || !m.dropSecretSamples(root) {
		return schema
	}
	rewritten, _ := json.Marshal(root) // It was decoded from JSON just now.
	return rewritten
}

// schemaMaps are the keywords whose members have names that the schema's author chose.
var schemaMaps = []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}

func (m *Masker) dropSecretSamples(schema any) (dropped bool) {
	var children []any
	switch schema := schema.(type) {
	case []any:
		children = schema
	case map[string]any:
		for keyword, value := range schema {
			members, _ := value.(map[string]any)
			switch {
			case keyword == "default" || keyword == "examples":
				if text, _ := json.Marshal(value); schema["enum"] == nil && !bytes.Equal(m.JSON(text), text) {
					delete(schema, keyword)
					dropped = true
				}
			case slices.Contains(schemaMaps, keyword):
				for _, member := range members {
					children = append(children, member)
				}
			case keyword != "enum" && keyword != "const":
				children = append(children, value)
			}
		}
	}
	for _, child := range children {
		dropped = m.dropSecretSamples(child) || dropped
	}
	return dropped
}
