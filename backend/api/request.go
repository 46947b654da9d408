package api

import "time"

// Operations on parked requests. They span all open projects.
var (
	ListPending = query[None, []Request]("requests.pending", TopicRequests)
	// AnswerRequest is refused as a conflict when it was answered already.
	AnswerRequest = command[AnswerInput, Answered]("requests.answer")
	ListHistory   = query[HistoryInput, []HistoryEntry]("requests.history", TopicRequests, TopicTrust, TopicRules, TopicActions, TopicBoard)
)

// CallKind says what was asked for.
type CallKind string

// The kinds.
const (
	CallCommand CallKind = "command"
	CallAction  CallKind = "action"
	// CallTool is a tool of another MCP server.
	CallTool CallKind = "tool"
	// CallPermission is an ACP agent's question about a tool of its own.
	CallPermission CallKind = "permission"
	// CallConnection is a confined run's wish to reach a host. The connection waits for the answer.
	CallConnection CallKind = "connection"
)

// Request is a call that waits for the owner.
type Request struct {
	ID      string   `json:"id"`
	RunID   string   `json:"run_id"`
	Project string   `json:"project"`
	Cwd     string   `json:"cwd"`
	Kind    CallKind `json:"kind"`
	Client  string   `json:"client"`
	Card    string   `json:"card,omitzero"`
	Command string   `json:"command,omitzero"`
	Action  string   `json:"action,omitzero"`
	// Tool is <server>__<tool>, or the title of an agent's own tool call.
	Tool string `json:"tool,omitzero"`
	// Arguments are a tool's, as indented JSON.
	Arguments string            `json:"arguments,omitzero"`
	Inputs    map[string]string `json:"inputs,omitzero"`
	// Edits are the changes that an agent's own tool would make. Arguments has them too, as text.
	Edits []FileEdit `json:"edits,omitzero"`
	// Reason is the caller's own claim.
	Reason string `json:"reason,omitzero"`
	// Needs are what it asks for beyond the sandbox, and Need is their names in one string.
	Needs []Need `json:"needs,omitzero"`
	Need  string `json:"need,omitzero"`
	// ForRun is the run that waits for the answer, if it has already started.
	ForRun string `json:"for_run,omitzero"`
	// Verdict says why it was parked.
	Verdict Verdict `json:"verdict"`
	// Always says in words what "Always" does when Verdict offers no rules; empty if it is not offered.
	Always string `json:"always,omitzero"`
	// Waiting is false when no call waits for the answer any more.
	Waiting   bool      `json:"waiting"`
	CreatedAt time.Time `json:"created_at"`
}

// Answer is the owner's reply to a request.
type Answer string

// The answers.
const (
	AnswerOnce   Answer = "once"
	AnswerAlways Answer = "always"
	AnswerDeny   Answer = "deny"
)

// AnswerInput answers a request.
type AnswerInput struct {
	ID     string `json:"id"`
	Answer Answer `json:"answer"`
	// Note goes to the agent with a denial.
	Note string `json:"note,omitzero"`
	// Rules replace the offered ones.
	Rules   []Rule `json:"rules,omitzero"`
	Private bool   `json:"private,omitzero"`
	// ForCard makes a command's "Always" hold only for the request's card, until that is done or deleted.
	ForCard bool `json:"for_card,omitzero"`
	// Everywhere makes "Always" hold in all projects.
	Everywhere bool `json:"everywhere,omitzero"`
	// RunNow starts the run even though no call is waiting.
	RunNow bool `json:"run_now,omitzero"`
}

// Answered says what came of an answer.
type Answered struct {
	RunID   string `json:"run_id"`
	Started bool   `json:"started"`
	// Continued is the run that was waiting for this answer, if it had already started.
	Continued string `json:"continued,omitzero"`
	// Saved says what "Always" kept, and where.
	Saved string `json:"saved,omitzero"`
}

// HistoryInput pages the history, newest first.
type HistoryInput struct {
	Project string `json:"project,omitzero"`
	// Before is the ID of the last entry of the previous page.
	Before int64 `json:"before,omitzero"`
	Limit  int   `json:"limit,omitzero"`
}

// Ruling is what was decided.
type Ruling string

// The rulings.
const (
	RulingOnce     Ruling = "once"
	RulingAlways   Ruling = "always"
	RulingDenied   Ruling = "denied"
	RulingExpired  Ruling = "expired"
	RulingAccepted Ruling = "accepted"
	RulingDeclined Ruling = "declined"
	RulingEdited   Ruling = "edited"
	RulingOverride Ruling = "override"
	// RulingLetOut is a command of a confined run that left the sandbox.
	RulingLetOut Ruling = "let_out"
	RulingUndone Ruling = "undone"
	RulingRedone Ruling = "redone"
)

// HistoryEntry records who decided what.
type HistoryEntry struct {
	ID      int64     `json:"id"`
	At      time.Time `json:"at"`
	Project string    `json:"project"`
	Ruling  Ruling    `json:"ruling"`
	// Subject is the command, tool or change.
	Subject string `json:"subject"`
	// By is who decided: the owner and the door they used, or a rule.
	By string `json:"by"`
	// Client is who asked.
	Client string `json:"client,omitzero"`
	Note   string `json:"note,omitzero"`
	RunID  string `json:"run_id,omitzero"`
}
