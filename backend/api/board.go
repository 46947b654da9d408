package api

import "time"

// Operations on a project's board.
var (
	GetBoard = query[ProjectRef, Board]("board.get", TopicBoard, TopicTrust)
	// GetBoardChanges is GetBoard for a screen that has an earlier answer.
	GetBoardChanges = query[BoardChangesInput, BoardChanges]("board.changes", TopicBoard, TopicTrust)
	// SearchCards answers the keys of the cards whose id, title, labels or body hold every word.
	SearchCards = query[SearchInput, []string]("board.search", TopicBoard)
	SaveColumns = command[SaveColumnsInput, None]("board.saveColumns")
	GetCard     = query[CardRef, CardDetail]("cards.get", TopicBoard, TopicTrust, TopicRuns)
	CreateCard  = command[CreateCardInput, Card]("cards.create")
	// EditCard is refused as a conflict when the file is no longer at Revision.
	EditCard    = command[EditCardInput, CardDetail]("cards.edit")
	MoveCard    = command[MoveCardInput, Move]("cards.move")
	DeleteCard  = command[CardRef, Deleted]("cards.delete")
	RestoreCard = command[RestoreInput, Card]("cards.restore")
	// ListDeletedCards answers the cards that RestoreCard can bring back, newest first.
	ListDeletedCards = query[ProjectRef, []DeletedCard]("cards.deleted", TopicBoard)
	// MoveAfterRuns makes a move once some runs have passed, whether or not a screen is still open.
	MoveAfterRuns = command[MoveAfterRunsInput, None]("cards.moveAfterRuns")
	// ListWaitingMoves spans all open projects. A move that has ended stays listed until it is dropped.
	ListWaitingMoves = query[None, []WaitingMove]("cards.waitingMoves", TopicBoard, TopicProjects)
	// DropWaitingMove cancels a card's waiting move, or dismisses one that has ended.
	DropWaitingMove = command[CardRef, None]("cards.dropWaitingMove")
	// ListQuestions spans all open projects.
	ListQuestions  = query[None, []OpenQuestion]("cards.questions", TopicQuestions, TopicBoard, TopicProjects)
	AnswerQuestion = command[AnswerQuestionInput, None]("cards.answer")
)

// BoardFormat is how cards are kept in the project.
type BoardFormat string

// The formats.
const (
	FormatIKanban  BoardFormat = "ikanban"
	FormatSpeccify BoardFormat = "speccify"
	FormatBacklog  BoardFormat = "backlog"
)

// Board is every card of a project, without bodies.
type Board struct {
	Format  BoardFormat `json:"format"`
	Columns []Column    `json:"columns"`
	// Cards are sorted by column, then by their order in it.
	Cards []Card `json:"cards"`
	// Actions appear on every card.
	Actions  []string  `json:"actions"`
	Problems []Problem `json:"problems"`
}

// BoardChangesInput names the edition that the caller has, if any.
type BoardChangesInput struct {
	Project string `json:"project"`
	Since   string `json:"since,omitzero"`
}

// BoardChanges is a board without the cards that the caller has.
type BoardChanges struct {
	Edition string `json:"edition"`
	Board   Board  `json:"board"`
	// Stretches, one after another, make up all the cards.
	Stretches []Stretch `json:"stretches"`
}

// Stretch is a slice of the caller's cards if Kept, and otherwise of those sent.
type Stretch struct {
	Kept bool `json:"kept"`
	From int  `json:"from"`
	To   int  `json:"to"`
}

// Column is a station, with the conditions that are in force for entering it.
type Column struct {
	Name     string   `json:"name"`
	Limit    int      `json:"limit,omitzero"`
	Requires []string `json:"requires,omitzero"`
	// Unlisted is set for a column that exists only because a card names it.
	Unlisted bool `json:"unlisted,omitzero"`
	// Done marks the column of finished work, whose old cards are folded away.
	Done bool `json:"done,omitzero"`
}

// Card is what the board shows of a card.
type Card struct {
	// Key is unique on the board. It equals ID unless two files share that id.
	Key    string `json:"key"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Column string `json:"column"`
	// Path is the card's file, relative to the project.
	Path     string   `json:"path"`
	Assignee string   `json:"assignee,omitzero"`
	Labels   []string `json:"labels,omitzero"`
	Priority string   `json:"priority,omitzero"`
	// Actions are the card's own, besides the board's.
	Actions    []string  `json:"actions,omitzero"`
	Checklist  *Progress `json:"checklist,omitzero"`
	NeedsHuman bool      `json:"needs_human,omitzero"`
	Created    string    `json:"created,omitzero"`
	Modified   time.Time `json:"modified"`
	ReadOnly   bool      `json:"read_only,omitzero"`
	Warnings   []string  `json:"warnings,omitzero"`
	// Entry says how the card came into a column that has conditions.
	Entry *Entry `json:"entry,omitzero"`
	// DependsOn are the keys of the cards that it waits for, and Dependencies says how each of them stands.
	DependsOn    []string     `json:"depends_on,omitzero"`
	Dependencies []Dependency `json:"dependencies,omitzero"`
	// Blocked is set for a card that is not done, and has a dependency that is not met.
	Blocked bool `json:"blocked,omitzero"`
	// Parent is the key of the card that this one is part of. Neither waits for the other.
	Parent string `json:"parent,omitzero"`
}

// CardDetail is a whole card.
type CardDetail struct {
	Card Card   `json:"card"`
	Body string `json:"body"`
	// Description is Body without its questions and answers. It is left out if there are none.
	Description *string `json:"description,omitzero"`
	// Revision identifies the file's content.
	Revision  string          `json:"revision"`
	Questions []Question      `json:"questions"`
	Timeline  []TimelineEntry `json:"timeline"`
}

// Question is an entry under a card's Questions heading.
type Question struct {
	// ID is "Q1", "Q2" and so on.
	ID     string `json:"id"`
	Asked  string `json:"asked"`
	Text   string `json:"text"`
	Open   bool   `json:"open"`
	Answer string `json:"answer,omitzero"`
}

// OpenQuestion is a Question as the inbox shows it.
type OpenQuestion struct {
	Project  string   `json:"project"`
	Card     Card     `json:"card"`
	Question Question `json:"question"`
}

// TimelineKind is a kind of event in a card's life.
type TimelineKind string

// The kinds.
const (
	TimelineCreated TimelineKind = "created"
	TimelineEdited  TimelineKind = "edited"
	TimelineMoved   TimelineKind = "moved"
	TimelineNote    TimelineKind = "note"
	TimelineRun     TimelineKind = "run"
)

// TimelineEntry is a line of a card's history, or a run that named the card. Newest come first.
type TimelineEntry struct {
	At      time.Time    `json:"at"`
	Kind    TimelineKind `json:"kind"`
	Actor   string       `json:"actor"`
	Summary string       `json:"summary"`
	Run     *Run         `json:"run,omitzero"`
}

// CardRef names a card by its key or id.
type CardRef struct {
	Project string `json:"project"`
	Card    string `json:"card"`
}

// SearchInput is a full-text search.
type SearchInput struct {
	Project string `json:"project"`
	Query   string `json:"query"`
}

// SaveColumnsInput replaces the board's columns and the actions shown on every card.
type SaveColumnsInput struct {
	Project string   `json:"project"`
	Columns []Column `json:"columns"`
	Actions []string `json:"actions"`
	// Renamed maps old names to new ones; their cards follow.
	Renamed map[string]string `json:"renamed,omitzero"`
}

// CreateCardInput makes a card at the end of Column, or of the first column.
type CreateCardInput struct {
	Project string   `json:"project"`
	Title   string   `json:"title"`
	Body    string   `json:"body,omitzero"`
	Column  string   `json:"column,omitzero"`
	Labels  []string `json:"labels,omitzero"`
	Actions []string `json:"actions,omitzero"`
	// DependsOn and Parent name cards that exist.
	DependsOn []string `json:"depends_on,omitzero"`
	Parent    string   `json:"parent,omitzero"`
}

// EditCardInput changes the fields that are set. Body replaces the description, and leaves the questions and answers.
type EditCardInput struct {
	Project  string    `json:"project"`
	Card     string    `json:"card"`
	Revision string    `json:"revision"`
	Title    *string   `json:"title,omitzero"`
	Body     *string   `json:"body,omitzero"`
	Assignee *string   `json:"assignee,omitzero"`
	Labels   *[]string `json:"labels,omitzero"`
	Actions  *[]string `json:"actions,omitzero"`
	// DependsOn replaces them all. A new one that names no card, or would form a cycle, is refused.
	DependsOn *[]string `json:"depends_on,omitzero"`
	Parent    *string   `json:"parent,omitzero"`
	// Note is added to the timeline.
	Note string `json:"note,omitzero"`
}

// MoveCardInput puts a card before the card whose key is Before, or last. A move
// to another column with neither Before nor Last chooses no position, and changes one file.
type MoveCardInput struct {
	Project string `json:"project"`
	Card    string `json:"card"`
	Column  string `json:"column"`
	Before  string `json:"before,omitzero"`
	// Last insists on the very end of the column.
	Last bool `json:"last,omitzero"`
	// Roughly gives up the position if it would take a change to another card's file.
	Roughly bool `json:"roughly,omitzero"`
	// Renumber allows the position to take changes to more than three files.
	Renumber bool `json:"renumber,omitzero"`
	// Override moves it past the column's conditions, and is recorded.
	Override bool `json:"override,omitzero"`
}

// Move is the outcome of a move. When Moved is false, Reason says why.
type Move struct {
	Moved  bool   `json:"moved"`
	Reason string `json:"reason,omitzero"`
	// Missing are the required checks that have no fresh pass.
	Missing []Check `json:"missing"`
	// Full is set when the column is at its limit.
	Full bool `json:"full,omitzero"`
	// Files is set, to the number of files that would change, when the move needs Renumber.
	Files int `json:"files,omitzero"`
}

// MoveAfterRunsInput is a move, and the ids of the runs that it waits for.
type MoveAfterRunsInput struct {
	Move MoveCardInput `json:"move"`
	Runs []string      `json:"runs"`
}

// WaitingMove is a move that waits for runs to pass, or did.
type WaitingMove struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Card    string `json:"card"`
	Title   string `json:"title"`
	From    string `json:"from"`
	Column  string `json:"column"`
	// Outcome is set once the wait has ended.
	Outcome *Move `json:"outcome,omitzero"`
	// Failed is the run that did not pass, if that is why the card stayed.
	Failed *Run `json:"failed,omitzero"`
}

// DeletedCard is a card that can be restored. Of one that version 0.1.0 deleted, only the id is known.
type DeletedCard struct {
	Undo   string    `json:"undo"`
	ID     string    `json:"id"`
	Title  string    `json:"title,omitzero"`
	Column string    `json:"column,omitzero"`
	At     time.Time `json:"at,omitzero"`
}

// Deleted holds what RestoreCard needs.
type Deleted struct {
	Undo string `json:"undo"`
}

// RestoreInput brings a deleted card back.
type RestoreInput struct {
	Project string `json:"project"`
	Undo    string `json:"undo"`
}

// AnswerQuestionInput writes the owner's answer to a card.
type AnswerQuestionInput struct {
	Project  string `json:"project"`
	Card     string `json:"card"`
	Question string `json:"question"`
	Answer   string `json:"answer"`
}
