package api

import "time"

// Operations on runs.
var (
	ListRuns = query[RunsInput, []Run]("runs.list", TopicRuns)
	// GetRun also knows a run that is still parked, or was denied.
	GetRun    = query[RunRef, Run]("runs.get", TopicRuns, TopicRequests)
	ReadLog   = query[LogInput, LogPage]("runs.log", noTopic)
	SearchLog = query[LogSearchInput, LogMatches]("runs.search", noTopic)
	// StopRun returns once the run has ended.
	StopRun = command[RunRef, Run]("runs.stop")
	// RestartRun presses the button of an action's run again. If that run is open, it is stopped once the new one may start.
	RestartRun = command[RunRef, RunResult]("runs.restart")
)

// RunStatus is where a call stands.
type RunStatus string

// The statuses.
const (
	StatusFinished    RunStatus = "finished"
	StatusRunning     RunStatus = "running"
	StatusQueued      RunStatus = "queued"
	StatusPending     RunStatus = "pending"
	StatusDenied      RunStatus = "denied"
	StatusInvalid     RunStatus = "invalid"
	StatusTimedOut    RunStatus = "timed_out"
	StatusStopped     RunStatus = "stopped"
	StatusInterrupted RunStatus = "interrupted"
)

// Open reports whether the status can still change.
func (s RunStatus) Open() bool {
	return s == StatusRunning || s == StatusQueued || s == StatusPending
}

// Run is the record of one execution.
type Run struct {
	RunID   string            `json:"run_id"`
	Project string            `json:"project"`
	Cwd     string            `json:"cwd"`
	Kind    CallKind          `json:"kind"`
	Command string            `json:"command"`
	Action  string            `json:"action,omitzero"`
	Inputs  map[string]string `json:"inputs,omitzero"`
	Service bool              `json:"service,omitzero"`
	Card    string            `json:"card"`
	Client  string            `json:"client"`
	Reason  string            `json:"reason,omitzero"`
	// AllowedBy names the rule, action or answer that let it run.
	AllowedBy string    `json:"allowed_by"`
	Status    RunStatus `json:"status"`
	ExitCode  *int      `json:"exit_code"`
	// Error says why it did not finish.
	Error       string     `json:"error,omitzero"`
	CreatedAt   time.Time  `json:"created_at"`
	StartedAt   *time.Time `json:"started_at,omitzero"`
	DurationMS  int64      `json:"duration_ms"`
	OutputBytes int64      `json:"output_bytes"`
	Live        Live       `json:"live"`
	// Background is set while processes that a finished run left behind still live. StopRun ends them.
	Background bool `json:"background,omitzero"`
	// Sandbox says where its processes ran. It is empty for a call that starts none.
	Sandbox Confinement `json:"sandbox,omitzero"`
	// Blocked is what the sandbox seems to have refused it.
	Blocked []Block `json:"blocked,omitzero"`
	// Exits are the first of its commands that left the sandbox.
	Exits []Exit `json:"exits,omitzero"`
	// WaitsFor names what a running run has asked the owner for, such as a host.
	WaitsFor string `json:"waits_for,omitzero"`
	// Changes is set once a confined run has ended, if something changed meanwhile.
	Changes *RunChanges `json:"changes,omitzero"`
}

// Passed reports whether the run finished with exit code 0.
func (r Run) Passed() bool { return r.ExitCode != nil && *r.ExitCode == 0 }

// Live is what the app has read out of a run's output so far.
type Live struct {
	// Line is the last line that is not blank, without colour codes.
	Line     string    `json:"line,omitzero"`
	Progress *Progress `json:"progress,omitzero"`
	Chart    *Chart    `json:"chart,omitzero"`
	// Address is the first local http address that it printed.
	Address string `json:"address,omitzero"`
}

// Progress is the last [3/20] in the output.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Chart is the last chart line in the output.
type Chart struct {
	// Mark is "line" or "bar".
	Mark   string   `json:"mark"`
	Series []Series `json:"series"`
}

// Series is a named list of [x, y] points.
type Series struct {
	Name   string      `json:"name"`
	Points [][]float64 `json:"points"`
}

// RunResult is how the exec server's tools answer for a run.
type RunResult struct {
	Status     RunStatus `json:"status"`
	ExitCode   *int      `json:"exit_code"`
	DurationMS int64     `json:"duration_ms"`
	RunID      string    `json:"run_id,omitzero"`
	RequestID  string    `json:"request_id,omitzero"`
	Cwd        string    `json:"cwd"`
	// Error is a sentence with the next step.
	Error string `json:"error,omitzero"`
	// Note is advice that is no error, such as how to read what was left out.
	Note    string `json:"note,omitzero"`
	Address string `json:"address,omitzero"`
	// Sandbox says where it ran. Blocked says what the sandbox seems to have refused, and how to ask for it.
	Sandbox Confinement `json:"sandbox,omitzero"`
	Blocked string      `json:"blocked,omitzero"`
	// Changed names the first paths that changed while a confined run ran. It is a pointer so that results stay comparable.
	Changed *[]string `json:"changed,omitzero"`
	// NextLine is the from_line that continues a paged read.
	NextLine  int64  `json:"next_line,omitzero"`
	Truncated bool   `json:"truncated"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
}

// RunRef names a run.
type RunRef struct {
	RunID string `json:"run_id"`
}

// RunsInput pages runs, newest first.
type RunsInput struct {
	Project string `json:"project,omitzero"`
	Card    string `json:"card,omitzero"`
	// Query keeps runs whose command, action or client contains it.
	Query  string `json:"query,omitzero"`
	Failed bool   `json:"failed,omitzero"`
	// Before is the id of the last run of the previous page.
	Before string `json:"before,omitzero"`
	Limit  int    `json:"limit,omitzero"`
}

// LogInput reads a run's output, both streams in the order they arrived.
type LogInput struct {
	RunID string `json:"run_id"`
	// Offset is in bytes. A negative one counts from the end, and starts on a whole line.
	Offset int64 `json:"offset"`
	// Wait holds the call, for a few seconds at most, until there is more or the run ends.
	Wait bool `json:"wait,omitzero"`
}

// LogPage is up to 256 KiB of a log, with its colour codes. A part that was not
// kept is replaced by a line that says so.
type LogPage struct {
	Text   string `json:"text"`
	Offset int64  `json:"offset"`
	Next   int64  `json:"next"`
	Size   int64  `json:"size"`
	// Done is set when the run has ended and this page reaches the end.
	Done bool `json:"done"`
}

// LogSearchInput searches a whole stored log, ignoring case and colour codes.
type LogSearchInput struct {
	RunID string `json:"run_id"`
	Text  string `json:"text,omitzero"`
	// FirstError finds the first line that looks like an error, in place of Text.
	FirstError bool `json:"first_error,omitzero"`
}

// LogMatches are the first matching lines; More is set if there were others.
type LogMatches struct {
	Matches []LogMatch `json:"matches"`
	More    bool       `json:"more"`
}

// LogMatch is a line of a log, counted from 1, and the offset at which it starts.
type LogMatch struct {
	Line   int64  `json:"line"`
	Offset int64  `json:"offset"`
	Text   string `json:"text"`
}
