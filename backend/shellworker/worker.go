// Package shellworker runs a command line in a process of its own.
package shellworker

import (
	"encoding/json"

	"runboard/backend/api"
)

// Arg makes the app's binary a worker.
const Arg = "__shell-worker"

// Job is a line to run.
type Job struct {
	Line     string
	Root     string
	Rules    []api.Rule
	Approved bool
}

// Encode gives what the worker reads on stdin.
func (j Job) Encode() []byte { b, _ := json.Marshal(j); return b }

// MainIfAsked runs the worker when asked.
func MainIfAsked() {}
