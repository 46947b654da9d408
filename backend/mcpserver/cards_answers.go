package mcpserver

import (
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/internal/core/kanban"
)

// shownEvents bounds the timeline, not counting notes, which are what one agent leaves for the next.
const (
	shownEvents = 15
	shownNotes  = 30
)

type cardList struct {
	Total      int           `json:"total"`
	NextCursor string        `json:"next_cursor,omitzero"`
	Columns    []api.Column  `json:"columns"`
	Cards      []cardSummary `json:"cards"`
}

type cardSummary struct {
	// ID is the card's key, so that cards that share an id can each be named.
	ID         string         `json:"id"`
	Title      string         `json:"title"`
	Column     string         `json:"column"`
	Assignee   string         `json:"assignee,omitzero"`
	Labels     []string       `json:"labels,omitempty"`
	Priority   string         `json:"priority,omitzero"`
	Checklist  *api.Progress  `json:"checklist,omitzero"`
	NeedsHuman bool           `json:"needs_human,omitzero"`
	ReadOnly   bool           `json:"read_only,omitzero"`
	Proof      api.EntryState `json:"proof,omitzero"`
	Warnings   []string       `json:"warnings,omitempty"`
	DependsOn  []string       `json:"depends_on,omitempty"`
	// BlockedBy are the dependencies that hold the card up.
	BlockedBy []api.Dependency `json:"blocked_by,omitempty"`
	Parent    string           `json:"parent,omitzero"`
}

func summarize(card api.Card) cardSummary {
	summary := cardSummary{
		ID: card.Key, Title: card.Title, Column: card.Column, Assignee: card.Assignee, Labels: card.Labels, Priority: card.Priority,
		Checklist: card.Checklist, NeedsHuman: card.NeedsHuman, ReadOnly: card.ReadOnly, Warnings: card.Warnings,
		DependsOn: card.DependsOn, Parent: card.Parent,
	}
	for _, dependency := range card.Dependencies {
		if card.Blocked && dependency.State != api.DependencyMet {
			summary.BlockedBy = append(summary.BlockedBy, dependency)
		}
	}
	if card.Entry != nil {
		summary.Proof = card.Entry.State
	}
	return summary
}

// cardAnswer has the body last, since some clients cut a long answer short.
type cardAnswer struct {
	cardSummary
	Stage       api.Stage      `json:"stage"`
	Path        string         `json:"path"`
	Revision    string         `json:"revision"`
	Checks      []api.Check    `json:"checks"`
	LastFailure *cardEvent     `json:"last_failure,omitzero"`
	Questions   []api.Question `json:"questions,omitempty"`
	Comments    []cardComment  `json:"comments"`
	Timeline    []cardEvent    `json:"timeline"`
	Body        string         `json:"body"`
}

// cardComment is an open review comment. With Old, its lines count in the file as it was before the card's change.
type cardComment struct {
	Path    string `json:"path,omitzero"`
	Line    int    `json:"line,omitzero"`
	EndLine int    `json:"end_line,omitzero"`
	Old     bool   `json:"old,omitzero"`
	Quote   string `json:"quote,omitzero"`
	Text    string `json:"text"`
}

type cardEvent struct {
	At       time.Time        `json:"at"`
	Kind     api.TimelineKind `json:"kind"`
	Actor    string           `json:"actor"`
	Summary  string           `json:"summary"`
	RunID    string           `json:"run_id,omitzero"`
	Action   string           `json:"action,omitzero"`
	Status   api.RunStatus    `json:"status,omitzero"`
	ExitCode *int             `json:"exit_code,omitzero"`
	// Output is the end of a failed run's.
	Output string `json:"output,omitzero"`
}

func runEvent(run api.Run) cardEvent {
	return cardEvent{
		At: run.CreatedAt, Kind: api.TimelineRun, Actor: run.Client, Summary: run.Command,
		RunID: run.RunID, Action: run.Action, Status: run.Status, ExitCode: run.ExitCode,
	}
}

func wholeCard(card kanban.Briefing, stage api.Stage, comments []api.Comment, err error) (*mcp.CallToolResult, error) {
	if err != nil {
		return nil, err
	}
	answer := cardAnswer{
		cardSummary: summarize(card.Card), Stage: stage, Path: card.Card.Path, Revision: card.Revision,
		Checks: card.Checks, Questions: card.Questions, Body: card.Body,
	}
	for _, c := range comments {
		answer.Comments = append(answer.Comments, cardComment{c.Path, c.Line, c.EndLine, c.Old, c.Quote, c.Text})
	}
	if card.LastFailure != nil {
		answer.LastFailure = new(runEvent(card.LastFailure.Run))
		answer.LastFailure.Output = card.LastFailure.Output
	}
	room := map[bool]int{false: shownEvents, true: shownNotes}
	for _, entry := range card.Timeline {
		isNote := entry.Kind == api.TimelineNote
		switch room[isNote]--; {
		case room[isNote] < 0:
		case entry.Run != nil:
			answer.Timeline = append(answer.Timeline, runEvent(*entry.Run))
		default:
			answer.Timeline = append(answer.Timeline, cardEvent{At: entry.At, Kind: entry.Kind, Actor: entry.Actor, Summary: entry.Summary})
		}
	}
	return jsonResult(answer, false), nil
}
