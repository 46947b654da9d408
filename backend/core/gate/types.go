package gate

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
)

// Call is what a caller asks for. A parked one is stored, and planned again after a restart.
type Call struct {
	Kind    api.CallKind `json:"kind"`
	Project string       `json:"project"`
	// Root is where it runs: the project's root or a worktree of it.
	Root   string `json:"root"`
	Client string `json:"client"`
	Card   string `json:"card,omitzero"`
	Reason string `json:"reason,omitzero"`

	Command        string            `json:"command,omitzero"`
	TimeoutSeconds float64           `json:"timeout_seconds,omitzero"`
	Action         string            `json:"action,omitzero"`
	Inputs         map[string]string `json:"inputs,omitzero"`
	Server         string            `json:"server,omitzero"`
	Tool           string            `json:"tool,omitzero"`
	Arguments      json.RawMessage   `json:"arguments,omitzero"`
}

// Planner judges a call afresh and says how it would run. It runs nothing.
// An error means that the call is invalid, or cannot be judged now.
type Planner func(ctx context.Context, project *workspace.Project, call Call) (*Plan, error)

// Plan is a judged call.
type Plan struct {
	// Key is equal, within a kind and a root, for calls that would do the same. A grant holds only for its Key.
	Key     string
	Verdict api.Verdict
	// Command is what the runs table and, unless Tool is set, the dialog show.
	Command string
	// Tool and Arguments are shown in the dialog for a call that is no command.
	Tool, Arguments string
	// DecidedBy names the rule behind a run or a deny verdict.
	DecidedBy string
	// Always says what "Always" does, and Remember does it, returning what it saved. Both may be unset.
	Always   string
	Remember func(by string, answer api.AnswerInput) (saved string, err error)
	// Timeout is zero for none.
	Timeout time.Duration
	// Light calls start no process of their own, so they never queue.
	Light bool
	// Execute returns when the work is over, and soon after ctx ends. ctx keeps
	// the values of the call that started the run, but not its cancellation.
	Execute func(ctx context.Context, run Execution) Exit
}

// Execution is what a plan runs with.
type Execution struct {
	RunID string
	// Approved is set when the owner's answer, not a rule, lets it run.
	Approved bool
	// Stdout and Stderr go to the run's log, with known secrets masked.
	Stdout, Stderr io.Writer
}

// Exit is how an execution ended.
type Exit struct {
	Code int
	// Payload reaches waiting callers in Result, and is kept a while for those who come back.
	Payload any
}

// Result is the answer to a call.
type Result struct {
	api.RunResult
	Payload any
}
