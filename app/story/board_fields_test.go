package story

import (
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestCardToolsTakeLabelsAssigneePriorityAndStatus(t *testing.T) {
	b := startBoard(t, "")
	b.tool("create_card", apptest.Args{"title": "New", "labels": []string{"ui", "bug"}, "assignee": "al", "priority": "high", "status": "In Progress"})
	card := b.detail("new").Card
	b.same(card.Labels, []string{"ui", "bug"}, card.Assignee, "al", card.Priority, "high", card.Column, "Doing")
	b.tool("update_card", apptest.Args{"id": "a", "labels": "ui, docs", "assignee": "bo", "priority": "low", "status": "Done"})
	card = b.detail("a").Card
	b.same(card.Labels, []string{"ui", "docs"}, card.Assignee, "bo", card.Priority, "low", card.Column, "Done")
	b.refused(b.tool("update_card", apptest.Args{"id": "a", "assignee": "al"}), "claimed by bo")

	count := func(filter apptest.Args) int { return b.tool("list_cards", filter).Total }
	b.same(count(apptest.Args{"labels": []string{"UI"}}), 2, count(apptest.Args{"labels": "ui,bug"}), 1,
		count(apptest.Args{"assignee": "@bo"}), 1, count(apptest.Args{"priority": "High"}), 1, count(apptest.Args{"status": "Backlog"}), 2)
	b.tool("update_card", apptest.Args{"id": "new", "labels": []string{}, "assignee": "", "priority": ""})
	card = b.detail("new").Card
	b.same(len(card.Labels), 0, card.Assignee, "", card.Priority, "")
}

func TestCardsCommandGivesTheKeysThatTheRunningAppUses(t *testing.T) {
	b := startBoard(t, "")
	b.Write(".agent/board/mine.md", "---\nid: x\ntitle: Mine\n---\n")
	b.same(b.detail("x").Card.Title, "Mine")
	b.Write(".agent/board/x.md", "---\nid: x\ntitle: Pulled\n---\n")
	b.same(strings.Contains(b.MustCLI("cards", "--json"), `{"id":"x","title":"Mine"`), true)
}

func TestMoveWaitsForItsRunsWithNoScreenOpen(t *testing.T) {
	b := startProving(t)
	b.Write(".agent/actions.json", `[{"name": "test", "command": "grep -q one src/main.go"}]`)
	waitFor := func(card string) string {
		pressed := apptest.Do(b.App, api.RunAction, api.RunActionInput{Project: b.Project, Name: "test", Card: card})
		move := api.MoveCardInput{Project: b.Project, Card: card, Column: "Done"}
		apptest.Do(b.App, api.MoveAfterRuns, api.MoveAfterRunsInput{Move: move, Runs: []string{pressed.RunID}})
		return pressed.RequestID
	}
	listed := func() []api.WaitingMove { return apptest.Do(b.App, api.ListWaitingMoves, api.None{}) }
	ended := func(card string) api.WaitingMove {
		b.Eventually("the move's outcome", func() bool { return listed()[0].Outcome != nil })
		move := listed()[0]
		apptest.Do(b.App, api.DropWaitingMove, api.CardRef{Project: b.Project, Card: card})
		b.same(len(listed()), 0)
		return move
	}

	// The rewritten action waits for approval, and the move with it.
	request := waitFor("a")
	b.same(listed()[0].Column, "Done", listed()[0].Outcome == nil, true)
	b.moveAsAgent("a", "Doing")
	b.same(len(listed()), 0)
	b.Answer(request, api.AnswerDeny)

	b.Trust()
	b.Write("src/main.go", "two")
	waitFor("b")
	failed := ended("b")
	b.same(failed.Outcome.Reason, "test did not pass.", failed.Failed.Action, "test", b.detail("b").Card.Column, "Backlog")

	b.Write("src/main.go", "one")
	waitFor("c")
	b.same(ended("c").Outcome.Moved, true, b.entry("c"), api.EntryProven)
}
