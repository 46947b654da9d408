package api

import "time"

// Operations on the agents that the owner runs in terminals. Their hooks keep the app informed.
var (
	// ListTerminalAgents gives those of all open projects, oldest first.
	ListTerminalAgents = query[None, []TerminalAgent]("terminals.list", TopicTerminals, TopicRequests)
	// ReportAgent is what `runboard hook` calls. It gives the agent as it then stands.
	ReportAgent = command[AgentReport, TerminalAgent]("terminals.report")
)

// TopicTerminals is out of date when a terminal agent comes, goes or changes its state.
const TopicTerminals Topic = "terminals"

// EventAgentWaits carries an Agent that has just begun to wait for the owner in its terminal.
const EventAgentWaits EventType = "agent_waits"

// TerminalState is what a terminal agent is doing.
type TerminalState string

// The states.
const (
	TerminalWorking TerminalState = "working"
	TerminalIdle    TerminalState = "idle"
	TerminalWaiting TerminalState = "waiting"
)

// TerminalAgent is one session of an agent that the owner started.
type TerminalAgent struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	// Agent is its kind, as `runboard connect` names it.
	Agent string `json:"agent"`
	// Name tells two of a kind apart, as in "Codex" and "Codex 2". Its runs are recorded under it.
	Name string `json:"name"`
	// Dir is the checkout or worktree that it works in.
	Dir string `json:"dir"`
	// Card is the one that it claimed, or whose worktree it is in.
	Card  string        `json:"card,omitzero"`
	State TerminalState `json:"state"`
	// Request is set while it waits for the answer to one of Runboard's requests. An agent that
	// waits without one has asked in its own terminal, and Asks says about what, if that is known.
	Request string    `json:"request,omitzero"`
	Asks    string    `json:"asks,omitzero"`
	Since   time.Time `json:"since"`
}

// AgentActivity is what a hook has seen.
type AgentActivity string

// The activities.
const (
	ActivityOpened    AgentActivity = "opened"
	ActivityTurnBegan AgentActivity = "turn_began"
	ActivityWorking   AgentActivity = "working"
	ActivityAsking    AgentActivity = "asking"
	ActivityTurnEnded AgentActivity = "turn_ended"
	// ActivityInterrupted also withdraws the agent's requests, and stops the runs of that turn.
	ActivityInterrupted AgentActivity = "interrupted"
	ActivityClosed      AgentActivity = "closed"
)

// AgentReport is one event of a terminal agent's session.
type AgentReport struct {
	Project  string        `json:"project"`
	Dir      string        `json:"dir"`
	Agent    string        `json:"agent"`
	Session  string        `json:"session"`
	Activity AgentActivity `json:"activity"`
	Asks     string        `json:"asks,omitzero"`
	// Card is set when the agent has tried to claim that card under the name Claim, or with no name to release it.
	Card  string `json:"card,omitzero"`
	Claim string `json:"claim,omitzero"`
}
