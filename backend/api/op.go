// Package api is the vocabulary that every door shares: types, operations,
// events and error codes. The frontend's TypeScript is generated from it.
//
// A project is always named by the absolute path of its root.
package api

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Version is set by the build.
var Version = "0.2.0"

// Op names an operation and fixes the types it takes and answers.
type Op[In, Out any] struct {
	Name string
	// OwnerOnly operations are refused to anything that the app itself started.
	OwnerOnly bool
}

// noTopic stands in for the topics of a query that no event puts out of date,
// such as one that looks at the disk or only works on its input. A screen that
// shows such a query decides for itself when to read it again.
const noTopic Topic = ""

// query declares an operation that changes nothing. After its name come the
// topics that put its answer out of date, or noTopic alone. The first is a
// parameter of its own so that the compiler refuses a query that names none.
//
// The topics are not kept in the Op: build/tsgen reads them from the source and
// writes the table by which the page knows what to read again.
func query[In, Out any](name string, _ Topic, _ ...Topic) Op[In, Out] {
	return Op[In, Out]{Name: name}
}

// ownerQuery declares a query that only the owner may read.
func ownerQuery[In, Out any](name string, _ Topic, _ ...Topic) Op[In, Out] {
	return Op[In, Out]{Name: name, OwnerOnly: true}
}

// command declares an operation that does something. Only the owner may call
// it, and the page never repeats it by itself.
func command[In, Out any](name string) Op[In, Out] {
	return Op[In, Out]{Name: name, OwnerOnly: true}
}

// None is the input or output of an operation that has none.
type None struct{}

// ProjectRef names an open project.
type ProjectRef struct {
	Project string `json:"project"`
}

// Problem is a fault in a file that the app reads.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	// Warning is set when the entry loaded all the same.
	Warning bool `json:"warning,omitzero"`
}

// Marshal encodes a value for any door. An empty list is [], never null, and
// invalid UTF-8 is replaced.
func Marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
}

// Unmarshal decodes what Marshal wrote.
func Unmarshal(data []byte, value any) error {
	return json.Unmarshal(data, value, jsontext.AllowInvalidUTF8(true))
}
