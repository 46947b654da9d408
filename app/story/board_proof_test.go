package story

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

const gatedBoard = `{"actions": ["test"], "columns": [{"name": "Backlog"}, {"name": "Doing", "limit": 1}, {"name": "Done", "requires": ["test"]}]}`

// startProving has an action, test, that fails while the source says "bad".
func startProving(t *testing.T) boardApp {
	b := startBoard(t, gatedBoard)
	b.AddAction(api.Action{Name: "test", Command: "cat src/main.go; ! grep -q bad src/main.go"})
	return b
}

func (b boardApp) runCheck(name, card string) apptest.Result {
	return b.agent.Call("run_action", apptest.Args{"name": name, "card": card})
}

func (b boardApp) chip(action string) api.Check {
	b.T.Helper()
	return apptest.Do(b.App, api.GetChecks, b.Ref()).Shared[action]
}

func (b boardApp) entry(id string) api.EntryState {
	b.T.Helper()
	if entry := b.detail(id).Card.Entry; entry != nil {
		return entry.State
	}
	return ""
}

func TestDoneIsProven(t *testing.T) {
	b := startProving(t)
	b.tool("update_card", apptest.Args{"id": "a", "claim": "codex", "column": "Doing"})
	file, history := b.Read(".agent/board/a.md"), b.Read(".agent/board/history/a/index.jsonl")
	for _, spelling := range []string{"Done", "done", " DONE\n", "Do\u200bne", "Ｄone"} {
		b.refused(b.tool("update_card", apptest.Args{"id": "a", "column": spelling, "title": "New", "note": "Done!", "override": true}), "test", "never run")
		b.refused(b.tool("create_card", apptest.Args{"title": "Sneaked", "column": spelling}), "test")
	}
	b.same(b.Read(".agent/board/a.md"), file, b.Read(".agent/board/history/a/index.jsonl"), history, b.tool("list_cards", nil).Total, 3)

	b.same(b.runCheck("test", "A").Code(), 0, b.chip("test").State, api.CheckPassed)
	b.Write("src/main.go", "bad")
	b.refused(b.moveAsAgent("a", "Done"), "stale", "src/main.go")
	b.Restart()
	b.agent = b.Agent("claude")
	b.same(b.chip("test").State, api.CheckStale, b.chip("test").Changed, []string{"src/main.go"})

	b.same(b.runCheck("test", "a").Code(), 1)
	b.refused(b.moveAsAgent("a", "Done"), "failed")
	card := b.tool("get_card", apptest.Args{"id": "a"})
	b.same(card.Checks[0].State, api.CheckFailed, card.LastFailure.Output, "bad", card.Timeline[0].Actor, "claude", card.Timeline[1].Kind, "run")

	b.Write("src/main.go", "two")
	passed := b.runCheck("test", "a")
	b.Git("add", "-A")
	b.Git("commit", "-m", "Work")
	b.same(b.moveAsAgent("a", "done").Proof, "proven", b.moveAsAgent("b", "Done").Column, "Done")
	b.Write("src/main.go", "three")
	b.same(b.detail("a").Card.Entry.Proofs[0].RunID, passed.RunID, b.entry("a"), api.EntryProven)

	b.Write("src/main.go", "one")
	b.same(b.chip("test").State, api.CheckPassed)
	apptest.Do(b.App, api.SaveAction, api.SaveActionInput{Project: b.Project, Replace: "test", Action: api.Action{Name: "test", Command: "true"}})
	b.refused(b.moveAsAgent("c", "Done"), "action changed")
}

func TestWhatFilesSayOfProofGrantsNothing(t *testing.T) {
	b := startProving(t)
	b.runCheck("test", "")
	b.moveAsAgent("a", "Done")
	b.Write(".agent/board/b.md", cardFile("b", "DONE"))
	b.same(b.entry("b"), api.EntryUnproven, b.Read(".agent/board/b.md"), cardFile("b", "DONE"))
	b.Git("add", "-A")
	b.Git("commit", "-m", "Work")

	teammate := boardApp{App: apptest.New(t)}
	teammate.Git("pull", b.Project, "main")
	teammate.Start()
	teammate.Trust()
	teammate.agent = teammate.Agent("theirs")
	teammate.same(teammate.entry("a"), api.EntryReported, teammate.detail("a").Card.Entry.By, "codex", teammate.entry("b"), api.EntryUnproven)
	teammate.refused(teammate.moveAsAgent("c", "Done"), "never run")

	b.Git("checkout", "-q", "-b", "other")
	b.moveAsAgent("c", "Done")
	b.Git("add", "-A")
	b.Git("commit", "-m", "More")
	b.Git("checkout", "-q", "main")
	b.same(b.detail("c").Card.Column, "Backlog")
	b.Git("checkout", "-q", "other")
	b.same(b.entry("c"), api.EntryProven)

	b.Write(".agent/board/a.md", cardFile("a", "Backlog"))
	b.same(b.entry("a"), api.EntryState(""))
	b.Write(".agent/board/a.md", cardFile("a", "Done"))
	b.same(b.entry("a"), api.EntryUnproven)
}

func TestRewrittenActionProvesNothingUntilAccepted(t *testing.T) {
	b := startProving(t)
	b.Write(".agent/actions.json", `[{"name": "test", "command": "true"}]`)
	ran := b.agent.Go("run_action", apptest.Args{"name": "test"})
	b.Answer(b.WaitingRequest().ID, api.AnswerOnce)
	b.same((<-ran).Code(), 0)
	b.refused(b.moveAsAgent("a", "Done"), "not accepted")
	b.Trust()
	b.same(b.moveAsAgent("a", "Done").Column, "Done")
}

func TestLimitsAndTheOwnersOverride(t *testing.T) {
	b := startProving(t)
	b.moveAsAgent("a", "Doing")
	b.refused(b.moveAsAgent("b", "in_progress"), "full")
	b.refused(b.tool("create_card", apptest.Args{"title": "More", "column": "In Progress"}), "full")
	drag := api.MoveCardInput{Project: b.Project, Card: "b", Column: "Doing"}
	b.same(apptest.Do(b.App, api.MoveCard, drag).Full, true, b.detail("b").Card.Column, "Backlog")
	b.Write(".agent/board/c.md", cardFile("c", "In Progress"))
	b.same(b.entry("a"), api.EntryState(""), b.entry("c"), api.EntryUnproven)

	drag.Column = "Done"
	refused := apptest.Do(b.App, api.MoveCard, drag)
	b.same(refused.Moved, false, refused.Missing, []api.Check{{Action: "test", State: api.CheckNever}})
	drag.Override = true
	b.same(apptest.Do(b.App, api.MoveCard, drag).Moved, true, b.entry("b"), api.EntryOverridden)
	decision := apptest.Do(b.App, api.ListHistory, api.HistoryInput{Project: b.Project})[0]
	b.same(decision.Ruling, api.RulingOverride, decision.Subject, "Move b to Done", strings.Contains(b.detail("b").Timeline[0].Summary, "override"), true)

	apptest.Do(b.App, api.SaveColumns, api.SaveColumnsInput{
		Project: b.Project, Renamed: map[string]string{"Done": "Shipped"},
		Columns: []api.Column{{Name: "Backlog"}, {Name: "Doing"}, {Name: "Shipped", Requires: []string{"test"}}},
	})
	b.same(b.detail("b").Card.Column, "Shipped", b.entry("b"), api.EntryOverridden, len(apptest.Do(b.App, api.GetBoard, b.Ref()).Columns), 3,
		len(apptest.Do(b.App, api.GetReview, api.ReviewInput{Project: b.Project, Reread: true}).Changes), 0)
}

func TestLoosenedColumnWaitsAndTightenedOneApplies(t *testing.T) {
	b := startProving(t)
	b.moveAsAgent("a", "Doing")
	for _, loosened := range []string{`{"columns": ["Backlog", {"name": "Doing", "limit": 2}, "done"]}`, `{"columns": ["Backlog", "Finished"]}`, `{`} {
		b.Write(".agent/board.json", loosened)
		b.refused(b.moveAsAgent("b", "Done"), "test")
		b.refused(b.moveAsAgent("b", "Doing"), "limit is 1")
	}
	b.Stop()
	apptest.Must(t, os.Remove(b.Path(".agent/board.json")))
	b.Start()
	b.agent = b.Agent("codex")
	b.refused(b.moveAsAgent("b", "Done"), "test")

	b.Write(".agent/board.json", `{"columns": [{"name": "Backlog", "limit": 2}, {"name": "Doing", "limit": 2}, "Done"]}`)
	b.refused(b.moveAsAgent("a", "Backlog"), "full")
	b.same(len(apptest.Do(b.App, api.GetReview, api.ReviewInput{Project: b.Project, Reread: true}).Changes), 2)
	b.MustCLI("trust", "--yes")
	b.same(b.moveAsAgent("b", "Done").Column, "Done", b.moveAsAgent("c", "Doing").Column, "Doing")
}

func TestEditInMidRunSpoilsThePass(t *testing.T) {
	b := startBoard(t, gatedBoard)
	release := filepath.Join(b.Dir, "release")
	b.AddAction(api.Action{Name: "test", Paths: []string{"src"}, Command: "until rm " + release + " 2>/dev/null; do sleep 0.02; done"})
	start := func(card string) string {
		return b.agent.Call("run_action", apptest.Args{"name": "test", "card": card, "wait_seconds": 0}).RunID
	}
	finish := func(run string) { b.Write(release, ""); b.same(b.agent.Read(run).Code(), 0) }

	run := start("a")
	b.same(start("b"), run, b.detail("b").Timeline[0].Run.RunID, run)
	b.refused(b.moveAsAgent("a", "Done"), "still running")
	b.Write("src/main.go", "two")
	b.same(b.chip("test").State, api.CheckRunning, b.chip("test").Changed, []string{"src/main.go"})
	finish(run)
	b.Write("src/main.go", "one")
	b.refused(b.moveAsAgent("a", "Done"), "while it ran", "src/main.go")

	run = start("a")
	b.Write("src/main.go", "two")
	b.chip("test")
	b.Write("src/main.go", "one")
	finish(run)
	b.refused(b.moveAsAgent("a", "Done"), "while it ran", "src/main.go")

	run = start("a")
	b.Write("README.md", "Not among its paths.")
	finish(run)
	b.same(b.moveAsAgent("a", "Done").Column, "Done")
}

func TestPassWithCardValuesIsThatCardsAlone(t *testing.T) {
	b := startBoard(t, gatedBoard)
	b.AddAction(api.Action{Name: "test", Command: "grep Text {card.path}"})
	b.same(b.runCheck("test", "a").Stdout, "Text\n", b.runCheck("test", "nope").Status, api.StatusInvalid)
	checks := apptest.Do(b.App, api.GetChecks, b.Ref())
	b.same(len(checks.Shared), 0, len(checks.Cards), 1, checks.Cards["a"]["test"].State, api.CheckPassed)
	b.refused(b.moveAsAgent("b", "Done"), "never run")
	b.refused(b.tool("create_card", apptest.Args{"title": "New", "column": "Done"}), "never run")
	b.same(b.moveAsAgent("a", "Done").Column, "Done")
}

func TestPassInAWorktreeIsOfThatTree(t *testing.T) {
	b := startProving(t)
	b.Git("add", "-A")
	b.Git("commit", "-m", "Start")
	worktree := filepath.Join(b.Dir, "worktree")
	b.Git("worktree", "add", worktree)
	b.Write(filepath.Join(worktree, "src/main.go"), "theirs")
	b.same(b.agent.Call("run_action", apptest.Args{"name": "test", "project": worktree}).Stdout, "theirs", b.chip("test").State, api.CheckNever)
	b.refused(b.moveAsAgent("a", "Done"), "test")
	b.tool("update_card", apptest.Args{"id": "a", "column": "Done", "project": worktree})
	b.same(b.entry("a"), api.EntryProven, b.Read(filepath.Join(worktree, ".agent/board/a.md")), cardFile("a", "Backlog"))
	b.Write("src/main.go", "theirs")
	b.same(b.chip("test").State, api.CheckPassed)
}
