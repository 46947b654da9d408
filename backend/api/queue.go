package api

import "time"

// Operations on the queue of cards that wait for an agent, and on the stages of cards.
var (
	GetQueue = query[ProjectRef, Queue]("queue.get", TopicQueue, TopicLandings, TopicBoard)
	// QueueCards queues all of the cards or none, and returns at once.
	QueueCards = command[QueueInput, Queue]("queue.add")
	// UnqueueCards takes cards out of the queue, and cancels their landing. An agent that is at work goes on.
	UnqueueCards = command[QueueCardsRef, Queue]("queue.remove")
	// ResumeQueue ends a pause. Given cards, it gives those that are stuck or paused another try instead.
	ResumeQueue   = command[QueueCardsRef, Queue]("queue.resume")
	SetQueueSlots = command[QueueSlotsInput, Queue]("queue.setSlots")
	// ListStages answers, by key, the stage of each card that has one.
	ListStages = query[ProjectRef, map[string]CardStage]("cards.stages", TopicQueue, TopicLandings, TopicBoard)
	// ListWaitingWork answers the cards that are in review, stuck or paused, in all open projects.
	// Stuck landings are left to ListStuckLandings.
	ListWaitingWork = query[None, []CardStage]("cards.waitingWork", TopicQueue, TopicLandings, TopicBoard, TopicProjects)
)

// TopicQueue covers the queue and the stages of cards.
const TopicQueue Topic = "queue"

// Stage says how far a card's work has come.
type Stage string

// The stages. A card that nobody has taken up, and that waits for no other, has none.
const (
	// StageBlocked waits for other cards, whether or not it is queued.
	StageBlocked  Stage = "blocked"
	StageQueued   Stage = "queued"
	StageWorking  Stage = "working"
	StageChecking Stage = "checking"
	StageInReview Stage = "in_review"
	StageLanding  Stage = "landing"
	StageLanded   Stage = "landed"
	// StageStuck has been given up until the owner steps in.
	StageStuck Stage = "stuck"
	// StagePaused has an agent that cannot work for now. No other card starts until the queue is resumed.
	StagePaused Stage = "paused"
)

// CardStage is a card's stage, with what explains it.
type CardStage struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Title   string `json:"title"`
	Stage   Stage  `json:"stage"`
	// WaitsFor are the keys of the cards that block it.
	WaitsFor []string `json:"waits_for"`
	// Queued is set while the card is in the queue. Agent is then whom it is for, and Land is set if it needs no review.
	Queued bool   `json:"queued,omitzero"`
	Agent  string `json:"agent,omitzero"`
	Land   bool   `json:"land,omitzero"`
	// Place counts from 1 among the cards whose stage is StageQueued.
	Place int `json:"place,omitzero"`
	// Returns counts how often a failed check went back to the agent.
	Returns int `json:"returns,omitzero"`
	// Reason says why it is stuck or paused, and RunID names the run that failed, if one did.
	Reason string `json:"reason,omitzero"`
	RunID  string `json:"run_id,omitzero"`
	// InLanding is set if the stage comes from the card's landing.
	InLanding bool `json:"in_landing,omitzero"`
	// Since is when it came to this stage, if that is known.
	Since time.Time `json:"since,omitzero"`
}

// Queue is a project's queue. A card leaves it when it has landed.
type Queue struct {
	// Cards are in the order in which they were queued.
	Cards []CardStage `json:"cards"`
	// Slots is how many of them are worked on at once.
	Slots int `json:"slots"`
	// Paused says why no card starts, if that is so.
	Paused string `json:"paused,omitzero"`
}

// QueueInput names the cards in the order in which to take them, and the agent as StartAgentInput does.
type QueueInput struct {
	Project string   `json:"project"`
	Cards   []string `json:"cards"`
	Agent   string   `json:"agent,omitzero"`
	Argv    []string `json:"argv,omitzero"`
	Command string   `json:"command,omitzero"`
	// Message follows each card in its first prompt.
	Message string `json:"message,omitzero"`
	// Setup, NoSetup and Base are as in CreateWorktreeInput. The base is settled when the cards are queued.
	Setup   string `json:"setup,omitzero"`
	NoSetup bool   `json:"no_setup,omitzero"`
	Base    string `json:"base,omitzero"`
	// Land lands each card once its checks pass, with no review.
	Land bool `json:"land,omitzero"`
}

// QueueCardsRef names cards in the queue.
type QueueCardsRef struct {
	Project string   `json:"project"`
	Cards   []string `json:"cards,omitzero"`
}

// QueueSlotsInput sets how many of a project's queued cards are worked on at once.
type QueueSlotsInput struct {
	Project string `json:"project"`
	Slots   int    `json:"slots"`
}
