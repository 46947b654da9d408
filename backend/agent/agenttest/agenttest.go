// Package agenttest gives tests an ACP agent that plays a script. It is written
// in JavaScript, so that it shares no code with the client and the browser tests can use it too.
package agenttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Step is one thing that the agent does; scripted.mjs lists them.
type Step = map[string]any

// Turn is its answer to one prompt.
type Turn []Step

// Script is what the agent does, in all its processes together.
type Script struct {
	Turns     []Turn `json:"turns"`
	StdioOnly bool   `json:"stdioOnly"`
	Resumes   bool   `json:"resumes"`
	SignedOut bool   `json:"signedOut"`
	// Silent answers nothing, and Deaf ignores an interruption.
	Silent bool `json:"silent"`
	Deaf   bool `json:"deaf"`
	// Otherwise answers each prompt for which there is no turn.
	Otherwise Turn `json:"otherwise"`
	// Loads says what happens at each attempt to resume, in order: the steps hang and fail, or nil for success.
	Loads []Step `json:"loads"`
	// Options and Commands are offered as they are, in the protocol's form. Models are offered in its older one.
	Options  []map[string]any `json:"options"`
	Commands []map[string]any `json:"commands"`
	Models   []string         `json:"models"`
	// Images makes it take them in a prompt.
	Images bool `json:"images"`
}

// Agent is a script that is ready to be started.
type Agent struct {
	Argv    []string
	journal string
}

// New saves a script.
func New(t testing.TB, script Script) *Agent {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script.json")
	text, err := json.Marshal(script)
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	_, source, _, _ := runtime.Caller(0)
	return &Agent{Argv: []string{"node", filepath.Join(filepath.Dir(source), "scripted.mjs"), path}, journal: path + ".journal"}
}

// Journal is all that the agent was told.
func (a *Agent) Journal() string {
	text, _ := os.ReadFile(a.journal)
	return string(text)
}

// Noted gives the journal's entries of one kind: a method's parameters, or a step's outcome.
func Noted[T any](a *Agent, kind string) (values []T) {
	for line := range strings.Lines(a.Journal()) {
		var entry struct {
			Kind  string
			Value T
		}
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Kind == kind {
			values = append(values, entry.Value)
		}
	}
	return values
}
