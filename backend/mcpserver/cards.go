package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/core/kanban"
)

const defaultCardLimit = 50

type cardTools struct {
	server *Server
	boards *kanban.Kanban
}

// AddCardTools lets agents work from the board.
func (s *Server) AddCardTools(boards *kanban.Kanban) {
	t := cardTools{s, boards}
	text := func(name, description string) mcp.ToolOption {
		return mcp.WithString(name, mcp.Description(description))
	}
	id := mcp.WithString("id", mcp.Required())
	s.MCP.AddTool(newTool("list_cards", "List the kanban board's cards in order, and its columns with their conditions.", true,
		mcp.WithString("column"), text("query", "Words that must all occur in the card"),
		mcp.WithNumber("limit", mcp.Description("Default 50")), text("cursor", "next_cursor of the previous page")), handle(t.list))
	s.MCP.AddTool(newTool("get_card", "Read a card: body, questions and answers, notes, the state of its checks, and its last failure.", true, id), handle(t.get))
	s.MCP.AddTool(newTool("create_card", "Add a card. Answers it, with its id.", false,
		mcp.WithString("title", mcp.Required()), text("body", "Markdown"), text("column", "Default: the first")), handle(t.create))
	s.MCP.AddTool(newTool("update_card",
		"Claim, move, edit or comment on a card. A column may require actions to have passed on the code as it is now: run_action them, then move. A refused update changes nothing.", false,
		id, text("column", "Move it there"), mcp.WithString("title"), text("body", "Replaces the whole body"),
		text("revision", "From get_card; refuses the update if the card changed since"),
		text("note", "Added to its timeline"), text("question", "For the owner; the answer will show in get_card"),
		text("claim", "Your name; refused if another holds the card. Empty releases it")), handle(t.update))
}

// caller finds the board that a call is about, and who is calling.
func (t cardTools) caller(ctx context.Context, project string) (*kanban.Board, kanban.Actor, error) {
	call, err := t.server.newCall(ctx, project, "")
	if err != nil {
		return nil, kanban.Actor{}, err
	}
	b, err := t.boards.Board(call.Project)
	return b, kanban.Actor{Name: call.Client, Root: call.Root}, err
}

type listCardsArgs struct {
	Project, Column, Query, Cursor string
	Limit                          int
}

func (t cardTools) list(ctx context.Context, _ mcp.CallToolRequest, args listCardsArgs) (*mcp.CallToolResult, error) {
	offset, err := strconv.Atoi(cmp.Or(args.Cursor, "0"))
	if err != nil || offset < 0 {
		return nil, api.Errorf(api.CodeInvalid, "That cursor is not one of ours. Pass the next_cursor of the previous page, or none.")
	}
	if args.Limit < 0 {
		return nil, api.Errorf(api.CodeInvalid, "The limit must not be negative.")
	}
	b, _, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	page, err := b.List(args.Column, args.Query, offset, cmp.Or(args.Limit, defaultCardLimit))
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
	return wholeCard(b.Brief(ctx, actor, args.ID))
}

type createCardArgs struct{ Project, Title, Body, Column string }

func (t cardTools) create(ctx context.Context, _ mcp.CallToolRequest, args createCardArgs) (*mcp.CallToolResult, error) {
	b, actor, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	card, err := b.Create(ctx, actor, board.Draft{Title: args.Title, Body: args.Body, Column: args.Column})
	if err != nil {
		return refusedEntry(err)
	}
	return wholeCard(b.Brief(ctx, actor, card.Key))
}

type updateCardArgs struct {
	Project, ID string
	kanban.Update
}

func (t cardTools) update(ctx context.Context, request mcp.CallToolRequest, args updateCardArgs) (*mcp.CallToolResult, error) {
	// The files' own words for these. Ignoring one would report a change that was not made.
	for given, meant := range map[string]string{"status": "column", "station": "column", "assignee": "claim"} {
		if request.GetArguments()[given] != nil {
			return nil, api.Errorf(api.CodeInvalid, "update_card has no %q. Use %q.", given, meant)
		}
	}
	b, actor, err := t.caller(ctx, args.Project)
	if err != nil {
		return nil, err
	}
	card, err := b.Update(ctx, actor, args.ID, args.Update)
	if err != nil {
		return refusedEntry(err)
	}
	return jsonResult(summarize(card), false), nil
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
