package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/review"
	"runboard/backend/internal/core/workspace"
)

const defaultCardLimit = 50

type cardTools struct {
	server  *Server
	boards  *kanban.Kanban
	stageOf stageFinder
	// reviews is a function because they are made after the server. It is nil in a server that has none behind it.
	reviews func() *review.Reviews
}

// stageFinder gives a card's stage, which is empty if it has none.
type stageFinder func(project *workspace.Project, card string) api.Stage

// noStage is the stageFinder of a server that has no queue behind it.
func noStage(*workspace.Project, string) api.Stage { return "" }

// addCardTools lets agents work from the board.
func (s *Server) addCardTools(boards *kanban.Kanban, stageOf stageFinder, reviews func() *review.Reviews) {
	t := cardTools{s, boards, stageOf, reviews}
	text := func(name, description string) mcp.ToolOption {
		return mcp.WithString(name, mcp.Description(description))
	}
	id := mcp.WithString("id", mcp.Required())
	labels := func(description string) mcp.ToolOption {
		return mcp.WithArray("labels", mcp.WithStringItems(), mcp.Description(description))
	}
	priority := text("priority", "Such as high, medium or low")
	dependsOn := func(description string) mcp.ToolOption {
		return mcp.WithArray("depends_on", mcp.WithStringItems(), mcp.Description(description))
	}
	s.MCP.AddTool(newTool("list_cards", "List the kanban board's cards in order, and its columns with their conditions.", true,
		mcp.WithString("column"), text("query", "Words that must all occur in the card"),
		labels("It must have them all"), mcp.WithString("assignee"), mcp.WithString("priority"),
		mcp.WithBoolean("ready", mcp.Description("Only those not done, with dependencies met")),
		mcp.WithNumber("limit", mcp.Description("Default 50")), text("cursor", "next_cursor of the previous page")), handle(t.list))
	s.MCP.AddTool(newTool("get_card", "Read a card: body, questions and answers, notes, the owner's open review comments, the state of its checks, and its last failure.", true, id), handle(t.get))
	s.MCP.AddTool(newTool("create_card", "Add a card. Answers it, with its id.", false,
		mcp.WithString("title", mcp.Required()), text("body", "Markdown"), text("column", "Default: the first"),
		mcp.WithArray("labels", mcp.WithStringItems()), mcp.WithString("assignee"), priority,
		dependsOn("Ids of cards that must land first"), text("parent", "Id of the card it is part of")), handle(t.create))
	s.MCP.AddTool(newTool("update_card",
		"Claim, move, edit or comment on a card. A column may require actions to have passed on the code as it is now: run_action them, then move. A refused update changes nothing.", false,
		id, text("column", "Move it there"), mcp.WithString("title"), text("body", "Replaces the description; questions and answers are kept"),
		labels("Replaces them all"), priority, dependsOn("Replaces them all"), mcp.WithString("parent"),
		text("revision", "From get_card; refuses the update if the card changed since"),
		text("note", "Added to its timeline"), text("question", "For the owner; the answer will show in get_card"),
		text("claim", "Your name; refused if another holds the card. Empty releases your claim")), handle(t.update))
}

// columnNamed gives the column that a call names. Models also use the card files' own words for it, status and station.
func columnNamed(names ...string) (string, error) {
	column := cmp.Or(names...)
	for _, name := range names {
		if name != "" && board.ColumnKey(name) != board.ColumnKey(column) {
			return "", api.Errorf(api.CodeInvalid, "The arguments name two columns, %.80q and %.80q. Pass only column.", column, name)
		}
	}
	return column, nil
}

// labelList is a list of labels or ids, which may also arrive as one string with commas between them.
type labelList []string

func (l *labelList) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	if json.Unmarshal([]byte(text), (*[]string)(l)) == nil {
		return nil // The string held the list as JSON.
	}
	*l = nil
	for label := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(label) != "" {
			*l = append(*l, strings.TrimSpace(label))
		}
	}
	return nil
}

// caller finds the board that a call is about, and who is calling.
func (t cardTools) caller(ctx context.Context, project string) (*kanban.Board, kanban.Actor, error) {
	call, err := t.server.newCall(ctx, project, "")
	if err != nil {
		return nil, kanban.Actor{}, err
	}
	b, err := t.boards.Board(call.Project)
	return b, kanban.Actor{Who: call.Caller, Root: call.Root}, err
}

type listCardsArgs struct {
	Project, Query, Cursor  string
	Column, Status, Station string
	Assignee, Priority      string
	Labels                  labelList
	Limit                   int
	Ready                   bool
}

func (t cardTools) list(ctx context.Context, _ mcp.CallToolRequest, args listCardsArgs) (*mcp.CallToolResult, error) {
	offset, err := strconv.Atoi(cmp.Or(args.Cursor, "0"))
	if err != nil || offset < 0 {
		return nil, api.Errorf(api.CodeInvalid, "That cursor is not one of ours. Pass the next_cursor of the previous page, or none.")
	}
	if args.Limit < 0 {
		return nil, api.Errorf(api.CodeInvalid, "The limit must not be negative.")
	}
	column, err := columnNamed(args.Column, args.Status, args.Station)
	if err != nil {
		return nil, err
	}
	b, _, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	filter := kanban.Filter{Column: column, Query: args.Query, Assignee: args.Assignee, Priority: args.Priority, Labels: args.Labels, Ready: args.Ready}
	page, err := b.ListBy(filter, offset, cmp.Or(args.Limit, defaultCardLimit))
	if err != nil {
		return nil, err
	}
	answer := cardList{Total: page.Total, Columns: page.Columns}
	for _, card := range page.Cards {
		answer.Cards = append(answer.Cards, summarize(card))
	}
	if next := offset + len(page.Cards); next < page.Total {
		answer.NextCursor = strconv.Itoa(next)
	}
	return jsonResult(answer, false), nil
}

func (t cardTools) get(ctx context.Context, _ mcp.CallToolRequest, args struct{ Project, ID string }) (*mcp.CallToolResult, error) {
	b, actor, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	briefing, err := b.Brief(ctx, actor, args.ID)
	var comments []api.Comment
	if err == nil && t.reviews != nil {
		comments, err = t.reviews().OpenComments(ctx, b.OpenProject(), briefing.Card.Key)
	}
	return wholeCard(briefing, t.stageOf(b.OpenProject(), briefing.Card.Key), comments, err)
}

type createCardArgs struct {
	Project, Title, Body    string
	Column, Status, Station string
	Assignee, Priority      string
	Labels                  labelList
	DependsOn               labelList `json:"depends_on"`
	Parent                  string
}

func (t cardTools) create(ctx context.Context, _ mcp.CallToolRequest, args createCardArgs) (*mcp.CallToolResult, error) {
	column, err := columnNamed(args.Column, args.Status, args.Station)
	if err != nil {
		return nil, err
	}
	b, actor, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	card, err := b.Create(ctx, actor, board.Draft{
		Title: args.Title, Body: args.Body, Column: column, Labels: args.Labels, Assignee: args.Assignee, Priority: args.Priority,
		DependsOn: args.DependsOn, Parent: args.Parent,
	})
	if err != nil {
		return refusedEntry(err)
	}
	t.awaitClaim(args.Assignee != "")
	// The card exists, so a failure to read its checks must not look like a refusal.
	if briefing, err := b.Brief(ctx, actor, card.Key); err == nil {
		return wholeCard(briefing, t.stageOf(b.OpenProject(), card.Key), nil, nil)
	}
	return jsonResult(summarize(card), false), nil
}

type updateCardArgs struct {
	Project, ID, Revision   string
	Column, Status, Station string
	Title, Body, Priority   *string
	Labels                  *labelList
	DependsOn               *labelList `json:"depends_on"`
	Parent                  *string
	Note, Question          string
	// Assignee is another word for Claim.
	Claim, Assignee *string
}

func (t cardTools) update(ctx context.Context, _ mcp.CallToolRequest, args updateCardArgs) (*mcp.CallToolResult, error) {
	column, err := columnNamed(args.Column, args.Status, args.Station)
	if err != nil {
		return nil, err
	}
	if args.Claim != nil && args.Assignee != nil && *args.Claim != *args.Assignee {
		return nil, api.Errorf(api.CodeInvalid, "The arguments claim and assignee mean the same, but differ. Pass only claim.")
	}
	b, actor, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	card, err := b.Update(ctx, actor, args.ID, kanban.Update{
		Column: column, Title: args.Title, Body: args.Body, Priority: args.Priority, Labels: (*[]string)(args.Labels),
		Note: args.Note, Question: args.Question, Claim: cmp.Or(args.Claim, args.Assignee), Revision: args.Revision,
		DependsOn: (*[]string)(args.DependsOn), Parent: args.Parent,
	})
	if err != nil {
		return refusedEntry(err)
	}
	t.awaitClaim(args.Claim != nil || args.Assignee != nil || column != "")
	return jsonResult(summarize(card), false), nil
}

// awaitClaim holds back the answer to a call that may have claimed or finished a card, until the project's
// files are recorded for that card's review. The agent's next edit then falls on the right side of the record.
func (t cardTools) awaitClaim(mayHaveProgressed bool) {
	if mayHaveProgressed && t.reviews != nil {
		t.reviews().Settle()
	}
}

// refusedEntry adds the next step, and the missing checks, to a column's refusal.
func refusedEntry(err error) (*mcp.CallToolResult, error) {
	refused, ok := errors.AsType[*kanban.Refusal](err)
	if !ok {
		return nil, err
	}
	next := "Call run_action for each of these, with the card's id, and try again once they pass."
	if refused.Full {
		next = "Finish a card that is there first, or ask the owner."
	}
	return jsonResult(struct {
		Status  api.RunStatus `json:"status"`
		Error   string        `json:"error"`
		Missing []api.Check   `json:"missing,omitempty"`
	}{api.StatusDenied, refused.Reason + " Nothing was changed. " + next, refused.Missing}, true), nil
}
