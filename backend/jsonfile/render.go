package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Fields is an object to write whose keys keep their order.
type Fields []Field

// Field is a key with its value.
type Field struct {
	Key   string
	Value any
}

// MarshalJSON writes the fields in order.
func (fields Fields) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(fields))
	for i, field := range fields {
		member, err := marshal(map[string]any{field.Key: field.Value})
		if err != nil {
			return nil, err
		}
		members[i] = member[1 : len(member)-1]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func encode(value any) (Node, error) {
	data, err := marshal(value)
	if err != nil {
		return Node{}, err
	}
	parsed, err := parse(string(data))
	if err != nil {
		return Node{}, err
	}
	return Node{parsed, parsed.root}, nil
}

// style is how a document is laid out. space follows colons and commas within a line.
type style struct{ newline, indent, space string }

func (s *source) style() style {
	found := style{newline: "\n", indent: "  ", space: " "}
	if first, _, ok := strings.Cut(s.text, "\n"); ok && strings.HasSuffix(first, "\r") {
		found.newline = "\r\n"
	}
	if s.root == nil {
		return found
	}
	for value := range s.root.All() {
		if members := (Node{s, value}).members(); len(members) > 0 {
			if len(members[0].Value.BeforeExtra) == 0 {
				found.space = ""
			}
			break
		}
	}
	for value := range s.root.All() {
		if bytes.ContainsRune(value.BeforeExtra, '\n') {
			if indent := s.indentAt(value.StartOffset); indent != "" && value != s.root {
				found.indent = indent
				break
			}
		}
	}
	return found
}

// render writes a value that starts on a line with that indent, spread over lines or not.
func (st style) render(n Node, indent string, spread bool) string {
	raw := n.Raw()
	if n.length() == 0 {
		return raw
	}
	spread = spread && !flat(n)
	entries := make([]string, n.length())
	for i := range entries {
		entries[i] = st.renderEntry(n, i, indent+st.indent, spread)
	}
	opening, closing := raw[:1], raw[len(raw)-1:]
	if !spread {
		return opening + strings.Join(entries, ","+st.space) + closing
	}
	lead := st.newline + indent + st.indent
	return opening + lead + strings.Join(entries, ","+lead) + st.newline + indent + closing
}

func (st style) renderEntry(container Node, i int, indent string, spread bool) string {
	value := st.render(container.child(i), indent, spread)
	if container.Kind() == Array {
		return value
	}
	return Node{container.source, &container.members()[i].Name}.Raw() + ":" + st.space + value
}

// flat reports an array of plain values, which reads best on one line.
func flat(n Node) bool {
	return n.Kind() == Array && !slices.ContainsFunc(n.Items(), func(item Node) bool { return item.length() > 0 })
}
