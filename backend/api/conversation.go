package api

import "time"

// Operations on the agents that cards are handed to.
var (
	ListAgents = query[ProjectRef, AgentChoices]("agents.list", TopicProjects)
	// StartAgent returns while the agent is still starting.
	StartAgent = command[StartAgentInput, Conversation]("agents.start")
	// ListCardAgents answers, by card key, how each card's latest conversation stands.
	ListCardAgents = query[ProjectRef, map[string]CardAgent]("conversations.states", TopicConversations, TopicRequests, TopicQuestions)
	// ListConversations answers a card's, newest first. They hold other agents' addresses, so only the owner may read them.
	ListConversations = ownerQuery[CardRef, []Conversation]("conversations.list", TopicConversations, TopicRequests, TopicQuestions, TopicServers, TopicConnections)
	ReadTranscript    = ownerQuery[TranscriptInput, Transcript]("conversations.transcript", TopicTranscript)
	// ReplyToAgent waits for the end of a turn in progress, and resumes a conversation that has ended.
	ReplyToAgent = command[ReplyInput, None]("conversations.reply")
	// WithdrawMessage takes back a message that is queued or unsent. It fails if the agent has been given it.
	WithdrawMessage = command[ReplyInput, None]("conversations.withdraw")
	// InterruptAgent ends the turn, with its commands and requests, and keeps the agent.
	InterruptAgent = command[CardRef, None]("conversations.interrupt")
	// StopAgent returns once the agent and all that it started are gone. What was queued becomes unsent.
	StopAgent = command[CardRef, None]("conversations.stop")
	// ReconnectAgent starts the agent again on the same conversation, with the servers as they are now.
	ReconnectAgent = command[CardRef, None]("conversations.reconnect")
)

// TopicTranscript says that the conversation named by the event's Subject has more to read.
const TopicTranscript Topic = "transcript"

// AgentChoices is what a card can be handed to.
type AgentChoices struct {
	Presets []AgentPreset `json:"presets"`
	// NoWorktree says why a card of this project cannot have a worktree, if it cannot.
	NoWorktree string `json:"no_worktree,omitzero"`
}

// AgentPreset is an agent that the app knows how to start.
type AgentPreset struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Command string `json:"command"`
	// Missing says what to do if it is not on PATH.
	Missing string `json:"missing,omitzero"`
}

// StartAgentInput names the agent by one of Agent, Argv and Command.
type StartAgentInput struct {
	Project string   `json:"project"`
	Card    string   `json:"card"`
	Agent   string   `json:"agent,omitzero"`
	Argv    []string `json:"argv,omitzero"`
	// Command is a program and its arguments, with quotes but no shell.
	Command string `json:"command,omitzero"`
	// Message follows the card in the first prompt.
	Message string `json:"message,omitzero"`
	// Worktree gives the card one, unless it has one. The fields after it are as in CreateWorktreeInput.
	Worktree bool   `json:"worktree,omitzero"`
	Setup    string `json:"setup,omitzero"`
	NoSetup  bool   `json:"no_setup,omitzero"`
	Base     string `json:"base,omitzero"`
}

// AgentState is how a conversation stands.
type AgentState string

// The states.
const (
	AgentStarting AgentState = "starting"
	AgentWorking  AgentState = "working"
	AgentNeedsYou AgentState = "needs_you"
	// AgentFinished has ended its turn, and can be given another.
	AgentFinished AgentState = "finished"
	AgentStopped  AgentState = "stopped"
	AgentFailed   AgentState = "failed"
)

// AgentCause says why a conversation failed or stopped, where that is known for certain.
type AgentCause string

// The causes.
const (
	CauseSignedOut  AgentCause = "signed_out"
	CauseUsageLimit AgentCause = "usage_limit"
	// CauseCutOff means that the agent's process ended with work left, and that the conversation could not be resumed.
	CauseCutOff AgentCause = "cut_off"
)

// CardAgent is what the board shows of a conversation.
type CardAgent struct {
	Agent string     `json:"agent"`
	State AgentState `json:"state"`
}

// Conversation is one agent's work on one card.
type Conversation struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Card    string `json:"card"`
	// Agent is the name under which its runs are recorded.
	Agent string     `json:"agent"`
	Argv  []string   `json:"argv"`
	Dir   string     `json:"dir"`
	State AgentState `json:"state"`
	// Error says why it failed, and what to do.
	Error string `json:"error,omitzero"`
	// Cause is the reason behind Error as a program can use it. Most failures have none.
	Cause AgentCause `json:"cause,omitzero"`
	// InTurn is set while it starts or works, also when it waits for the owner.
	InTurn bool `json:"in_turn"`
	// Began is set once the agent has opened a session.
	Began bool `json:"began"`
	// Live is set while the agent's process runs.
	Live bool `json:"live"`
	// Resumable is set if the agent can take the conversation up in a new process.
	Resumable bool `json:"resumable"`
	// ShellGated is set while the lines of its own shell go through the gate.
	ShellGated bool `json:"shell_gated,omitzero"`
	// OwnShell is set for an agent that is known to run commands by itself too. Of any other, the app cannot tell.
	OwnShell  bool              `json:"own_shell"`
	Forwarded []ForwardedServer `json:"forwarded"`
	// ServersChanged is set when forwarding now would give another list.
	ServersChanged bool       `json:"servers_changed"`
	Plan           []PlanStep `json:"plan"`
	// Options and Commands are as the agent last offered them. Only a card's latest conversation lists them.
	Options     []AgentOption  `json:"options,omitzero"`
	Commands    []SlashCommand `json:"commands,omitzero"`
	TakesImages bool           `json:"takes_images,omitzero"`
	Usage       AgentUsage     `json:"usage,omitzero"`
	// Queued are the messages that wait for the next turn.
	Queued []string `json:"queued"`
	// Unsent are the messages that were still queued when the agent was stopped, or ended for good.
	// They are kept for the owner, and no agent is given them.
	Unsent    []string  `json:"unsent"`
	StartedAt time.Time `json:"started_at"`
}

// ForwardedServer is a server as the agent was given it.
type ForwardedServer struct {
	Name      string    `json:"name"`
	Transport Transport `json:"transport"`
	URL       string    `json:"url"`
	// Reached is set once the agent has connected to it.
	Reached bool `json:"reached"`
}

// StepStatus is how far a step of a plan, or a tool call, has come.
type StepStatus string

// The statuses.
const (
	StepPending    StepStatus = "pending"
	StepInProgress StepStatus = "in_progress"
	StepCompleted  StepStatus = "completed"
	StepFailed     StepStatus = "failed"
)

// PlanStep is a line of the agent's own plan.
type PlanStep struct {
	Text   string     `json:"text"`
	Status StepStatus `json:"status"`
}

// MessageKind says who or what an item of a transcript is from.
type MessageKind string

// The kinds.
const (
	// MessageBrief is the first prompt, made from the card.
	MessageBrief   MessageKind = "brief"
	MessageOwner   MessageKind = "owner"
	MessageAgent   MessageKind = "agent"
	MessageThought MessageKind = "thought"
	MessageTool    MessageKind = "tool"
	// MessageRun is a command that went through the gate.
	MessageRun MessageKind = "run"
	// MessageNote and MessageError are the app's own words.
	MessageNote  MessageKind = "note"
	MessageError MessageKind = "error"
)

// Message is an item of a transcript. Known secrets are masked in it.
type Message struct {
	Seq  int64       `json:"seq"`
	Kind MessageKind `json:"kind"`
	At   time.Time   `json:"at"`
	// Text is a tool call's title.
	Text  string    `json:"text"`
	Tool  *ToolStep `json:"tool,omitzero"`
	RunID string    `json:"run_id,omitzero"`
}

// ToolStep is a tool call as the agent reports it.
type ToolStep struct {
	// Kind is the protocol's: read, edit, execute and so on.
	Kind   string     `json:"kind"`
	Status StepStatus `json:"status"`
	Input  string     `json:"input,omitzero"`
	Output string     `json:"output,omitzero"`
	Edits  []FileEdit `json:"edits,omitzero"`
	// Summary says in words what a call of a forwarded server does, where its title has only the tool's name.
	Summary string `json:"summary,omitzero"`
	// Command is the line that it runs, as the model wrote it. Output is then the end of what that printed.
	Command string `json:"command,omitzero"`
	// RunID and ExitCode are set if the agent passed them on.
	RunID    string `json:"run_id,omitzero"`
	ExitCode *int   `json:"exit_code,omitzero"`
}

// FileEdit is a unified diff of one file.
type FileEdit struct {
	Path  string `json:"path"`
	Patch string `json:"patch"`
}

// TranscriptInput reads what was added or changed after a revision.
type TranscriptInput struct {
	Conversation string `json:"conversation"`
	After        int64  `json:"after,omitzero"`
}

// Transcript holds messages in order. A gap in Seq is a part that was not kept.
type Transcript struct {
	Messages []Message `json:"messages"`
	Revision int64     `json:"revision"`
}

// ReplyInput is a message for a card's latest conversation.
type ReplyInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Text    string `json:"text"`
}
