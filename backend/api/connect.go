package api

// Operations that set coding agents up. They take any project, open or not. Changes are announced on TopicConnections.
var (
	ListConnections = query[ProjectRef, []Connection]("connect.list", TopicConnections)
	// PreviewConnection writes nothing. It is the owner's because it shows personal settings.
	PreviewConnection = ownerQuery[ConnectInput, ConnectPreview]("connect.preview", noTopic)
	// ApplyConnection needs the Digest of a preview that still holds. Connecting opens the project.
	ApplyConnection = command[ConnectInput, None]("connect.apply")
	// ListAwaitedAgents gives a project's newly connected agents, until StopAwaitingAgents. These three take the project's root.
	ListAwaitedAgents = query[ProjectRef, []AwaitedAgent]("connect.awaited", TopicConnections)
	// ListFirstCommands gives the first command of each awaited agent that has run one.
	ListFirstCommands  = query[ProjectRef, []FirstCommand]("connect.firstCommands", TopicConnections, TopicRuns)
	StopAwaitingAgents = command[ProjectRef, None]("connect.stopAwaiting")
	// RunDoctor may bring up the keychain's unlock dialog.
	RunDoctor = query[ProjectRef, Diagnosis]("connect.doctor", noTopic)
)

// Connection is how one agent stands in a project, going by its files.
type Connection struct {
	// Agent is the name that `runboard connect` takes.
	Agent string `json:"agent"`
	Title string `json:"title"`
	// Installed is set when its program is on the login shell's PATH.
	Installed bool `json:"installed"`
	Connected bool `json:"connected"`
	// Obstacle says why it is not connected although it has an entry for Runboard.
	Obstacle string `json:"obstacle,omitzero"`
	// Bypass is set while it has a shell of its own that is not gated, and so can go round the gate.
	Bypass bool `json:"bypass"`
	// CanGateShell is set if it has hooks that can send its own shell through the gate, and ShellGated while they do.
	CanGateShell bool `json:"can_gate_shell,omitzero"`
	ShellGated   bool `json:"shell_gated,omitzero"`
	// GateObstacle says why its shell is not gated although it should be.
	GateObstacle string `json:"gate_obstacle,omitzero"`
	// GateLimit says when a line of a gated shell could still run ungated with nothing said.
	GateLimit string `json:"gate_limit,omitzero"`
	// ShellSwitch says where turning that shell off applies. It is empty if no file can.
	ShellSwitch string `json:"shell_switch,omitzero"`
	// Managed is set when Runboard wrote something that a disconnect would undo.
	Managed bool `json:"managed"`
	// Options are what connecting again keeps. ShellOff, GateShell and Instruct count only where this connection set them.
	Options  ConnectOptions `json:"options"`
	Problems []Problem      `json:"problems"`
}

// ConnectOptions are the owner's choices for one agent.
type ConnectOptions struct {
	// Stdio uses `runboard mcp` in place of HTTP.
	Stdio    bool `json:"stdio"`
	ShellOff bool `json:"shell_off"`
	// Instruct adds a line to AGENTS.md.
	Instruct bool `json:"instruct"`
	// GateShell sends the agent's own shell through `runboard exec`. It cannot go with ShellOff.
	GateShell bool `json:"gate_shell,omitzero"`
}

// ConnectInput connects an agent with these options, in place of any earlier ones, or disconnects it.
type ConnectInput struct {
	Project    string         `json:"project"`
	Agent      string         `json:"agent"`
	Options    ConnectOptions `json:"options"`
	Disconnect bool           `json:"disconnect,omitzero"`
	Digest     string         `json:"digest,omitzero"`
}

// ConnectPreview is what would be written.
type ConnectPreview struct {
	Files  []ConnectFile `json:"files"`
	Notes  []string      `json:"notes"`
	Digest string        `json:"digest"`
	// Carried are the agent's own rules that deny or ask, which a gated line would slip past unless the hook applied them.
	Carried []CarriedRule `json:"carried,omitzero"`
}

// CarriedRule is one of an agent's own rules for its shell.
type CarriedRule struct {
	Decision Decision `json:"decision"`
	// Rule is spelled as in its File.
	Rule string `json:"rule"`
	File string `json:"file"`
	// Lost says why it cannot be carried over, and is empty if it is.
	Lost string `json:"lost,omitzero"`
}

// ConnectFile is the change to one file.
type ConnectFile struct {
	File string `json:"file"`
	// Personal files are not shared with the team.
	Personal bool `json:"personal"`
	Created  bool `json:"created,omitzero"`
	Removed  bool `json:"removed,omitzero"`
	// Diff is a unified diff, with tokens masked.
	Diff string `json:"diff"`
}

// AwaitedAgent is a newly connected agent, for which the screen says what to do next.
type AwaitedAgent struct {
	Agent string `json:"agent"`
	Title string `json:"title"`
	// Command starts it in a terminal. An editor has none.
	Command string `json:"command,omitzero"`
}

// FirstCommand is the run that shows that a newly connected agent reaches the gate.
type FirstCommand struct {
	Agent AwaitedAgent `json:"agent"`
	Run   Run          `json:"run"`
}

// Diagnosis is the state of the whole set-up.
type Diagnosis struct {
	// Healthy is false if a check failed, a file has an error, or an agent's set-up is broken.
	Healthy bool          `json:"healthy"`
	Checks  []HealthCheck `json:"checks"`
	Agents  []Connection  `json:"agents"`
	// Environment is missing while the project is not open.
	Environment *Environment `json:"environment,omitzero"`
	Problems    []Problem    `json:"problems"`
}

// Health is the outcome of a HealthCheck.
type Health string

// The outcomes.
const (
	HealthOK      Health = "ok"
	HealthWarning Health = "warning"
	HealthFailed  Health = "failed"
)

// HealthCheck is one thing that was checked.
type HealthCheck struct {
	Name   string `json:"name"`
	Health Health `json:"health"`
	Detail string `json:"detail"`
}
