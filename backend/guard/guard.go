// Package guard reads and runs the owner's guards: programs that see each call
// before it runs, and may refuse it. A guard can only narrow. Whatever goes
// wrong with one, the call is refused.
package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/policy"
	"runboard/backend/proc"
)

// Event is when guards run.
const Event = "tool.before"

const (
	defaultSeconds = 10
	maxSeconds     = 300
	maxOutputBytes = 8 << 10
)

// Input is what a guard reads on stdin.
type Input struct {
	Event string       `json:"event"`
	Kind  api.CallKind `json:"kind"`
	// Tool is run_command, run_action or <server>__<tool>.
	Tool      string            `json:"tool"`
	Command   string            `json:"command,omitzero"`
	Action    string            `json:"action,omitzero"`
	Inputs    map[string]string `json:"inputs,omitzero"`
	Server    string            `json:"server,omitzero"`
	Arguments json.RawMessage   `json:"arguments,omitzero"`
	Project   string            `json:"project"`
	Cwd       string            `json:"cwd"`
	Client    string            `json:"client"`
	Card      string            `json:"card,omitzero"`
	Reason    string            `json:"reason,omitzero"`
}

// Validate says why a guard cannot be saved or loaded.
func Validate(g api.Guard) error {
	switch {
	case strings.TrimSpace(g.Name) == "" || len(mcpconfig.SplitCommand(g.Command)) == 0:
		return api.Errorf(api.CodeInvalid, "A guard needs a name and a command.")
	case g.TimeoutSeconds < 0 || g.TimeoutSeconds > maxSeconds:
		return api.Errorf(api.CodeInvalid, "A guard's timeout_seconds is at most %d.", maxSeconds)
	}
	return nil
}

// Ask shows input to a guard. The answer is empty if the call may go on, and otherwise says why not.
func Ask(ctx context.Context, supervisor *proc.Supervisor, g api.Guard, scope policy.Scope, input []byte) (refusal string) {
	argv := mcpconfig.SplitCommand(g.Command)
	path := policy.LookPath(argv[0], scope)
	if path == "" {
		return fmt.Sprintf("its program %s was not found", argv[0])
	}
	var stdout, stderr head
	process, err := supervisor.Start(proc.Spec{
		Label: "guard " + g.Name, Path: path, Argv: argv, Dir: scope.Root, Env: scope.Env, Stdin: true, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		return fmt.Sprintf("it cannot be started (%v)", err)
	}
	defer process.Stop()
	go func() {
		_, _ = process.Stdin.Write(slices.Concat(input, []byte("\n"))) // A guard need not read it.
		_ = process.Stdin.Close()
	}()
	limit := time.Duration(cmp.Or(g.TimeoutSeconds, defaultSeconds)) * time.Second
	select {
	case <-process.Done():
	case <-time.After(limit):
		return fmt.Sprintf("it did not answer within %s", limit)
	case <-ctx.Done():
		return "the call was cancelled before it answered"
	}

	var said struct{ Decision, Reason string }
	_ = json.Unmarshal(stdout, &said)
	if code := process.ExitCode(); code != 0 || said.Decision == "deny" || said.Decision == "block" {
		printed := strings.TrimSpace(strings.TrimSpace(string(stdout)) + "\n" + string(stderr))
		return cmp.Or(said.Reason, strings.ToValidUTF8(printed, ""), fmt.Sprintf("it exited with status %d", code))
	}
	return ""
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(chunk []byte) (int, error) {
	*h = append(*h, chunk[:min(len(chunk), maxOutputBytes-len(*h))]...)
	return len(chunk), nil
}
