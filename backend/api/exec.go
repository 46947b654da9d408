package api

// ExecPath is where `runboard exec` posts an ExecInput on the app's socket. It is no operation, because
// the caller is always an agent and the answer is a stream: frames of one ExecFrame byte,
// a length of four bytes (big-endian), and that many bytes.
const ExecPath = "/exec"

// ExecFrame says what a frame holds.
type ExecFrame byte

// The kinds of frame. The last frame of a whole answer is ExecEnd.
const (
	ExecStdout ExecFrame = 1
	ExecStderr ExecFrame = 2
	// ExecState holds an ExecStatus, and is sent when the call begins to wait or to run.
	ExecState ExecFrame = 3
	// ExecEnd holds an ExecStatus too.
	ExecEnd ExecFrame = 4
)

// ExecInput is a line from an agent's own shell. With Resume or Cancel it has no Line.
type ExecInput struct {
	Line string `json:"line,omitzero"`
	// Dir is the caller's folder. It also selects the project, unless Project is set.
	Dir     string `json:"dir"`
	Project string `json:"project,omitzero"`
	Agent   string `json:"agent,omitzero"`
	Session string `json:"session,omitzero"`
	Card    string `json:"card,omitzero"`
	Reason  string `json:"reason,omitzero"`
	// Needs are as for run_command.
	Needs []string `json:"needs,omitzero"`
	// Ask makes the line ask even if it could run. It is the reason that the owner is shown.
	Ask string `json:"ask,omitzero"`
	// TimeoutSeconds is lowered to the owner's limit if it is above that.
	TimeoutSeconds float64 `json:"timeout_seconds,omitzero"`
	// WaitSeconds, if set, ends the answer after that long and leaves the call open for Resume.
	WaitSeconds float64 `json:"wait_seconds,omitzero"`
	// WantFolder asks for the folder in which the line ended.
	WantFolder bool `json:"want_folder,omitzero"`
	// Resume is the run id of a call whose wait ended.
	Resume string `json:"resume,omitzero"`
	// Cancel stops the calls that Agent and Session are waiting on.
	Cancel bool `json:"cancel,omitzero"`
}

// ExecStatus is how a line stands.
type ExecStatus struct {
	Status   RunStatus `json:"status"`
	RunID    string    `json:"run_id,omitzero"`
	ExitCode *int      `json:"exit_code,omitzero"`
	// WaitsFor names what a running line has stopped to ask the owner about.
	WaitsFor string `json:"waits_for,omitzero"`
	// Message is for the caller to print on its stderr.
	Message string `json:"message,omitzero"`
	Folder  string `json:"folder,omitzero"`
}
