package api

// Operations on actions.
var (
	ListActions  = query[ProjectRef, ActionList]("actions.list", TopicActions, TopicTrust, TopicRuns)
	SaveAction   = command[SaveActionInput, None]("actions.save")
	DeleteAction = command[ActionRef, None]("actions.delete")
	// RunAction calls run_action on the exec server and answers at once. If the
	// call is parked, the app keeps waiting for the owner's answer.
	RunAction = command[RunActionInput, RunResult]("actions.run")
)

// ActionKind says what an action does.
type ActionKind string

// The kinds.
const (
	ActionCommand ActionKind = "command"
	ActionMCP     ActionKind = "mcp"
)

// Action is a named command, or a call of another server's tool.
type Action struct {
	Name string     `json:"name"`
	Kind ActionKind `json:"kind"`
	// Command is a shell line. With Argv set it is only Argv quoted for display.
	Command        string   `json:"command"`
	Argv           []string `json:"argv,omitzero"`
	Description    string   `json:"description"`
	Inputs         []Input  `json:"inputs"`
	Toolbar        bool     `json:"toolbar,omitzero"`
	Shortcut       string   `json:"shortcut,omitzero"`
	TimeoutSeconds int      `json:"timeout_seconds,omitzero"`
	// Paths are globs of the files that its proof depends on; none means all.
	Paths     []string       `json:"paths,omitzero"`
	Service   bool           `json:"service,omitzero"`
	Server    string         `json:"server,omitzero"`
	Tool      string         `json:"tool,omitzero"`
	Arguments map[string]any `json:"arguments,omitzero"`
	// Outside runs the whole action outside the sandbox.
	Outside bool `json:"outside,omitzero"`
	// Unsupported says why the action is shown but cannot run.
	Unsupported string `json:"unsupported,omitzero"`
}

// InputKind is the type of an action's input.
type InputKind string

// The input kinds.
const (
	InputText   InputKind = "text"
	InputNumber InputKind = "number"
	InputChoice InputKind = "choice"
	InputColor  InputKind = "color"
	InputFile   InputKind = "file"
	InputFolder InputKind = "folder"
)

// Input is a value that fills {name} in an action.
type Input struct {
	Name    string    `json:"name"`
	Kind    InputKind `json:"kind"`
	Label   string    `json:"label,omitzero"`
	Options []string  `json:"options,omitzero"`
	Default *string   `json:"default,omitzero"`
}

// ActionEntry is an action with what the app knows of it.
type ActionEntry struct {
	Action   Action `json:"action"`
	Accepted bool   `json:"accepted"`
	// UsesCard is set when it has a {card.…} placeholder, and so needs a card.
	UsesCard bool `json:"uses_card"`
	// Recent are its last runs, oldest first.
	Recent []RunPoint `json:"recent"`
}

// RunPoint is a run in an action's plot.
type RunPoint struct {
	RunID      string `json:"run_id"`
	DurationMS int64  `json:"duration_ms"`
	Passed     bool   `json:"passed"`
}

// ActionList is a project's actions.
type ActionList struct {
	Actions  []ActionEntry `json:"actions"`
	Problems []Problem     `json:"problems"`
}

// SaveActionInput adds an action, or replaces the one named Replace.
type SaveActionInput struct {
	Project string `json:"project"`
	Action  Action `json:"action"`
	Replace string `json:"replace,omitzero"`
}

// ActionRef names an action.
type ActionRef struct {
	Project string `json:"project"`
	Name    string `json:"name"`
}

// RunActionInput is a press of an action's button.
type RunActionInput struct {
	// Project may also be a worktree of an open project; the run starts there.
	Project string            `json:"project"`
	Name    string            `json:"name"`
	Card    string            `json:"card,omitzero"`
	Inputs  map[string]string `json:"inputs,omitzero"`
}
