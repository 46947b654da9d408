package api

// EventType says which fields of an Event are set.
type EventType string

// The event types.
const (
	// EventChanged says that Topic, in Project if set, should be read again.
	EventChanged EventType = "changed"
	// EventRun carries a Run whose status changed.
	EventRun EventType = "run"
	// EventOutput carries Output.
	EventOutput EventType = "output"
	// EventRequest carries a Request that was just parked.
	EventRequest EventType = "request"
	// EventWork carries the Work of a card that has just come to wait for the owner.
	EventWork EventType = "work"
	// EventShow asks the screen to show Project, and Request or the card of Work if set.
	EventShow EventType = "show"
	// EventReload opens every stream, and follows a gap in one: read everything again.
	EventReload EventType = "reload"
)

// Topic is a group of queries that go out of date together.
type Topic string

// The topics.
const (
	TopicStatus   Topic = "status"
	TopicProjects Topic = "projects"
	TopicRules    Topic = "rules"
	TopicActions  Topic = "actions"
	TopicTrust    Topic = "trust"
	TopicRequests Topic = "requests"
	// TopicRuns is also out of date after each EventRun.
	TopicRuns          Topic = "runs"
	TopicBoard         Topic = "board"
	TopicChecks        Topic = "checks"
	TopicQuestions     Topic = "questions"
	TopicServers       Topic = "servers"
	TopicGuards        Topic = "guards"
	TopicConnections   Topic = "connections"
	TopicConversations Topic = "conversations"
	TopicUndo          Topic = "undo"
)

// Event is one item of the ordered stream that keeps every screen current.
type Event struct {
	Type    EventType `json:"type"`
	Project string    `json:"project,omitzero"`
	Topic   Topic     `json:"topic,omitzero"`
	// Subject narrows a change to one thing, such as a conversation.
	Subject string     `json:"subject,omitzero"`
	Run     *Run       `json:"run,omitzero"`
	Output  *Output    `json:"output,omitzero"`
	Request *Request   `json:"request,omitzero"`
	Work    *CardStage `json:"work,omitzero"`
	// Agent is set for EventAgentWaits.
	Agent *TerminalAgent `json:"agent,omitzero"`
}

// Output says that a run's log has grown to Next bytes. A reader that stands
// at Offset appends Text; any other catches up through runs.log. In a flood
// Text is empty and Offset equals Next.
type Output struct {
	RunID  string `json:"run_id"`
	Offset int64  `json:"offset"`
	Next   int64  `json:"next"`
	Text   string `json:"text"`
	Live   Live   `json:"live"`
}
