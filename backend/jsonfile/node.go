package jsonfile

import (
	"encoding/json"

	"github.com/tailscale/hujson"
)

// Kind is the type of a value, worded to fit in a message.
type Kind string

// The kinds.
const (
	Missing Kind = "nothing"
	Null    Kind = "null"
	Bool    Kind = "true or false"
	Number  Kind = "a number"
	String  Kind = "a string"
	Array   Kind = "a list"
	Object  Kind = "an object"
)

// Node is a value in a document. The zero Node is a missing value, on which every method is safe.
type Node struct {
	source *source
	value  *hujson.Value
}

// Member is a key of an object with its value.
type Member struct {
	Key   string
	Value Node
}

// Exists reports whether the value is in the document, even as null.
func (n Node) Exists() bool { return n.value != nil }

// Kind is the value's type.
func (n Node) Kind() Kind {
	if n.value == nil {
		return Missing
	}
	switch n.value.Value.Kind() {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '0':
		return Number
	case '"':
		return String
	case '[':
		return Array
	}
	return Object
}

// Line is where the value starts, from 1; 0 if it is missing.
func (n Node) Line() int {
	if n.value == nil {
		return 0
	}
	return n.source.lineAt(n.value.StartOffset)
}

// Raw is the value as it is written.
func (n Node) Raw() string {
	if n.value == nil {
		return ""
	}
	return n.source.text[n.value.StartOffset:n.value.EndOffset]
}

// Text is a string's content, and empty for any other kind.
func (n Node) Text() string {
	if n.Kind() != String {
		return ""
	}
	return n.value.Value.(hujson.Literal).String()
}

// Get is an object's value for key. Of repeated keys the last counts, as in JavaScript.
func (n Node) Get(key string) Node {
	if i := n.indexOf(key); i >= 0 {
		return n.child(i)
	}
	return Node{}
}

// Members lists an object's members in order, repeated keys included.
func (n Node) Members() []Member {
	var members []Member
	for i, member := range n.members() {
		members = append(members, Member{Key: member.Name.Value.(hujson.Literal).String(), Value: n.child(i)})
	}
	return members
}

// Items lists an array's values.
func (n Node) Items() []Node {
	if n.Kind() != Array {
		return nil
	}
	items := make([]Node, n.length())
	for i := range items {
		items[i] = n.child(i)
	}
	return items
}

// Decode stores the value in target as encoding/json does. A missing value leaves target alone.
func (n Node) Decode(target any) error {
	if n.value == nil {
		return nil
	}
	plain := n.value.Clone()
	plain.Minimize()
	return json.Unmarshal(plain.Pack(), target)
}

func (n Node) members() []hujson.ObjectMember {
	if n.Kind() != Object {
		return nil
	}
	return n.value.Value.(*hujson.Object).Members
}

func (n Node) length() int {
	if n.Kind() == Array {
		return len(n.value.Value.(*hujson.Array).Elements)
	}
	return len(n.members())
}

func (n Node) child(i int) Node {
	if n.Kind() == Array {
		return Node{n.source, &n.value.Value.(*hujson.Array).Elements[i]}
	}
	return Node{n.source, &n.members()[i].Value}
}

// indexOf gives the position of the child that a step of a path names, or -1.
func (n Node) indexOf(step any) int {
	switch step := step.(type) {
	case int:
		if n.Kind() == Array && step >= 0 && step < n.length() {
			return step
		}
	case string:
		members := n.members()
		for i := len(members) - 1; i >= 0; i-- {
			if members[i].Name.Value.(hujson.Literal).String() == step {
				return i
			}
		}
	}
	return -1
}
