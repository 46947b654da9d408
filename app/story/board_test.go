package story

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// boardApp is the app, with an agent at its board.
type boardApp struct {
	*apptest.App
	agent *apptest.Agent
}

// cardReply is whatever a card tool answers.
type cardReply struct {
	Refused                                      bool
	Error, ID, Title, Column, Assignee, Revision string
	Body, Proof, Status                          string
	Checks, Missing                              []api.Check
	Questions                                    []api.Question
	Timeline                                     []struct{ Kind, Actor, Summary string }
	LastFailure                                  *struct{ Action, Output string } `json:"last_failure"`
	Cards                                        []cardReply
	Total                                        int
	NextCursor                                   string `json:"next_cursor"`
}

func cardFile(id, station string) string {
	return "---\nid: " + id + "\ntitle: Card " + id + "\nstation: " + station + "\n---\nText\n"
}

// startBoard has the cards a, b and c in Backlog.
func startBoard(t *testing.T, config string) boardApp {
	t.Parallel()
	a := apptest.New(t)
	for _, id := range []string{"a", "b", "c"} {
		a.Write(".agent/board/"+id+".md", cardFile(id, "Backlog"))
	}
	a.Write("src/main.go", "one")
	if config != "" {
		a.Write(".agent/board.json", config)
	}
	a.Start()
	return boardApp{a, a.Agent("codex")}
}

func (b boardApp) tool(name string, args apptest.Args) (reply cardReply) {
	b.T.Helper()
	var err error
	if reply.Refused, err = b.agent.Try(b.T.Context(), name, args, &reply); err != nil {
		b.T.Errorf("%s %v: %v", name, args, err)
	}
	return reply
}

func (b boardApp) moveAsAgent(id, column string) cardReply {
	return b.tool("update_card", apptest.Args{"id": id, "column": column})
}

func (b boardApp) detail(id string) api.CardDetail {
	b.T.Helper()
	return apptest.Do(b.App, api.GetCard, api.CardRef{Project: b.Project, Card: id})
}

// same holds pairs of a value and what it should be.
func (b boardApp) same(pairs ...any) {
	b.T.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !reflect.DeepEqual(pairs[i], pairs[i+1]) {
			b.T.Fatalf("pair %d: got %#v, want %#v", i/2+1, pairs[i], pairs[i+1])
		}
	}
}

func (b boardApp) refused(reply cardReply, words ...string) {
	b.T.Helper()
	if !reply.Refused || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(reply.Error, word) }) {
		b.T.Fatalf("got %+v, want a refusal with %q", reply, words)
	}
}

func TestOneOfManyClaimersGetsTheCard(t *testing.T) {
	b := startBoard(t, "")
	replies := make([]cardReply, 12)
	var claimers sync.WaitGroup
	for i := range replies {
		claimer := boardApp{b.App, b.Agent(fmt.Sprint("agent", i))}
		claimers.Go(func() {
			replies[i] = claimer.tool("update_card", apptest.Args{"id": "a", "claim": fmt.Sprint("agent", i), "column": "In Progress", "note": "Mine"})
		})
	}
	claimers.Wait()
	winners := slices.DeleteFunc(replies, func(reply cardReply) bool { return reply.Refused })
	b.same(len(winners), 1)
	card := b.detail("a")
	b.same(card.Card.Assignee, winners[0].Assignee, card.Card.Column, "Doing", len(card.Timeline), 3)
	b.refused(b.tool("update_card", apptest.Args{"id": "a", "claim": "late"}), winners[0].Assignee)
	b.same(b.tool("update_card", apptest.Args{"id": "a", "claim": winners[0].Assignee}).Refused, false)
	b.refused(b.tool("update_card", apptest.Args{"id": "a", "claim": ""}), "Only that agent or the owner")
	boardApp{b.App, b.Agent(winners[0].Assignee)}.tool("update_card", apptest.Args{"id": "a", "claim": ""})
	b.same(b.Read(".agent/board/a.md"), cardFile("a", "Doing"))
}

func TestAgentsListMakeAndAsk(t *testing.T) {
	b := startBoard(t, "")
	made := b.tool("create_card", apptest.Args{"title": "Fix: login\nstation: Done", "body": "It loops.\n"})
	b.same(made.ID, "fix-login-station-done", made.Column, "Backlog", made.Body, "It loops.\n")
	first := b.tool("list_cards", apptest.Args{"limit": 3, "column": "backlog"})
	second := b.tool("list_cards", apptest.Args{"limit": 3, "cursor": first.NextCursor})
	b.same(first.Total, 4, len(first.Cards), 3, len(second.Cards), 1, second.NextCursor, "")
	b.same(b.tool("list_cards", apptest.Args{"query": "LOOPS login"}).Total, 1)
	b.refused(b.tool("list_cards", apptest.Args{"column": "Nope"}), "Backlog, Doing, Done")
	b.refused(b.tool("get_card", apptest.Args{"id": "../a"}), "no card")
	b.same(b.tool("get_card", apptest.Args{"id": "typo"}).Status, "invalid")
	b.refused(b.tool("update_card", apptest.Args{"id": "a", "status": "Done", "column": "Doing"}), "two columns")

	b.tool("update_card", apptest.Args{"id": made.ID, "question": "Which browser?"})
	asked := apptest.Do(b.App, api.ListQuestions, api.None{})
	b.same(len(asked), 1, asked[0].Question.Text, "Which browser?", asked[0].Card.NeedsHuman, true)
	apptest.Do(b.App, api.AnswerQuestion, api.AnswerQuestionInput{Project: b.Project, Card: made.ID, Question: "Q1", Answer: "All."})
	b.same(b.tool("get_card", apptest.Args{"id": made.ID}).Questions[0].Answer, "All.", len(apptest.Do(b.App, api.ListQuestions, api.None{})), 0)
	b.refused(b.tool("update_card", apptest.Args{"id": made.ID, "body": "Blind", "revision": made.Revision}), "changed since")

	listed, err := b.agent.ListTools(t.Context(), mcp.ListToolsRequest{})
	apptest.Must(t, err)
	cardTools, err := json.Marshal(slices.DeleteFunc(listed.Tools, func(tool mcp.Tool) bool { return !strings.Contains(tool.Name, "_card") }))
	if err != nil || len(cardTools) > 3500 || len(cardTools) < 1000 {
		t.Errorf("the card tools take %d bytes: %v", len(cardTools), err)
	}
}

func TestOwnerEditsReordersDeletesAndUndoes(t *testing.T) {
	b := startBoard(t, "")
	opened := b.detail("a")
	b.Write(".agent/board/a.md", cardFile("a", "Backlog")+"Theirs\n")
	edit := api.EditCardInput{Project: b.Project, Card: "a", Revision: opened.Revision, Body: new("Mine\n")}
	_, err := apptest.Try(b.App, api.EditCard, edit)
	b.same(api.IsCode(err, api.CodeConflict), true, b.detail("a").Body, "Text\nTheirs\n")
	edit.Revision, edit.Note = b.detail("a").Revision, "Merged"
	saved := apptest.Do(b.App, api.EditCard, edit)
	b.same(saved.Body, "Mine\n", saved.Timeline[0].Summary, "Merged")

	apptest.Do(b.App, api.MoveCard, api.MoveCardInput{Project: b.Project, Card: "c", Column: "Backlog", Before: "a"})
	b.same(apptest.Do(b.App, api.SearchCards, api.SearchInput{Project: b.Project, Query: "card"}), []string{"c", "a", "b"},
		b.Read(".agent/board/b.md"), cardFile("b", "Backlog"))

	deleted := apptest.Do(b.App, api.DeleteCard, api.CardRef{Project: b.Project, Card: "a"})
	b.same(b.Exists(".agent/board/history/a"), false, b.tool("create_card", apptest.Args{"title": "A", "column": "Done"}).ID, "a-2")
	b.Restart()
	apptest.Do(b.App, api.RestoreCard, api.RestoreInput{Project: b.Project, Undo: deleted.Undo})
	b.same(b.detail("a").Revision, saved.Revision, b.detail("a").Timeline, saved.Timeline)
}

func TestCardsCommandNeedsNoApp(t *testing.T) {
	t.Parallel()
	b := boardApp{App: apptest.New(t)}
	b.same(b.MustCLI("cards", "--json"), "[]\n")
	b.Write(".agent/board/a.md", "\ufeff---\r\nid: a\r\ntitle: Fix: it\r\nstation: In Progress\r\n---\r\n")
	b.Write("backlog/tasks/task-1 - x.md", "---\nid: TASK-1\ntitle: >-\n  Folded\n  title\nstatus: Done\n---\n")
	b.Write(".agent/board.json", "{\n  broken")
	outcome := b.CLI("cards", "--json")
	var cards []map[string]string
	apptest.Must(t, json.Unmarshal([]byte(outcome.Stdout), &cards))
	b.same(cards, []map[string]string{{"id": "a", "title": "Fix: it", "column": "In Progress"}, {"id": "TASK-1", "title": "Folded title", "column": "Done"}},
		outcome.Code, 0, strings.Contains(outcome.Stderr, ".agent/board.json:2"), true, b.Exists(b.Data), false)
	b.same(strings.Contains(b.MustCLI("cards"), "Fix: it"), true)
	b.Write(".agent/board/twin.md", cardFile("a", "Backlog"))
	b.same(strings.Count(b.MustCLI("cards", "--json"), `"id":"a","key":"a~`), 1)
}
