package story

import (
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestOnlyDefaultInputsProve(t *testing.T) {
	b := startBoard(t, gatedBoard)
	action := api.Action{Name: "test", Command: "grep {word} {file}", Inputs: []api.Input{
		{Name: "word", Default: new("good")}, {Name: "file", Kind: api.InputFile, Default: new("src/main.go")},
	}}
	b.AddAction(action)
	runWith := func(card, word string) int {
		return b.agent.Call("run_action", apptest.Args{"name": "test", "card": card, "inputs": apptest.Args{"word": word}}).Code()
	}
	b.same(runWith("a", "."), 0, b.tool("get_card", apptest.Args{"id": "a"}).Checks[0].State, api.CheckNever)
	b.refused(b.moveAsAgent("a", "Done"), "default inputs")
	b.same(b.runCheck("test", "a").Code(), 1, runWith("a", "."), 0)
	b.refused(b.moveAsAgent("a", "Done"), "failed")

	b.Write("src/main.go", "good")
	b.same(runWith("a", "good"), 0, runWith("a", "absent"), 1, b.moveAsAgent("a", "Done").Proof, "proven")

	action.Inputs[0].Default = nil
	apptest.Do(b.App, api.SaveAction, api.SaveActionInput{Project: b.Project, Replace: "test", Action: action})
	b.same(runWith("b", "good"), 0)
	b.refused(b.moveAsAgent("b", "Done"), "needs a valid default")
}

func TestEditThatACheckOutlivesSpoilsItsPass(t *testing.T) {
	b := startBoard(t, gatedBoard)
	// The check passes only on the edited file, which is put back at once with its old modification time.
	b.AddAction(api.Action{Name: "test", Command: "mv src/main.go ../kept; echo good > src/main.go; grep good src/main.go; mv ../kept src/main.go"})
	b.same(b.runCheck("test", "a").Stdout, "good\n")
	b.refused(b.moveAsAgent("a", "Done"), "while it ran", "src/main.go")
}

func TestLastFailureIsTheCardsOwnAndEndsWhenMended(t *testing.T) {
	b := startProving(t)
	b.Git("add", "-A")
	b.Git("commit", "-m", "Start")
	hasFailure := func(card string) bool { return b.tool("get_card", apptest.Args{"id": card}).LastFailure != nil }
	worktree := filepath.Join(b.Dir, "worktree")
	b.Git("worktree", "add", worktree)
	runThere := func(source string) int {
		b.Write(filepath.Join(worktree, "src/main.go"), source)
		return b.agent.Call("run_action", apptest.Args{"name": "test", "card": "a", "project": worktree}).Code()
	}
	b.same(runThere("bad"), 1, hasFailure("a"), true, hasFailure("b"), false)
	b.same(runThere("mended"), 0, hasFailure("a"), false)

	b.Write("src/main.go", "bad")
	b.same(b.runCheck("test", "b").Code(), 1, hasFailure("c"), true)
	b.Write("src/main.go", "mended here")
	b.same(hasFailure("b"), true, hasFailure("c"), false)
	b.same(b.runCheck("test", "").Code(), 0, hasFailure("b"), false)
	b.Write("src/main.go", "more work")
	b.same(hasFailure("b"), false)
}

func TestProjectInAMonorepoCoversWhatItNamesAndSaysWhatItDoesNot(t *testing.T) {
	b := startBoard(t, gatedBoard)
	b.Write("web/.agent/board.json", gatedBoard)
	b.Write("web/.agent/board/w.md", cardFile("w", "Backlog"))
	b.Write("web/index.js", "one")
	b.Write("lib/util.js", "one")
	b.Project = b.Path("web")
	b.MustCLI("open", b.Project)
	b.Trust()
	checkAfterRun := func(paths ...string) api.Check {
		action := api.Action{Name: "test" + strings.Repeat("s", len(paths)), Command: "true", Paths: paths}
		b.AddAction(action)
		b.same(b.agent.Call("run_action", apptest.Args{"name": action.Name, "project": b.Project}).Code(), 0)
		return b.chip(action.Name)
	}
	b.same(len(checkAfterRun().Uncovered), 1, len(checkAfterRun(".", "../lib").Uncovered), 0)
	told := b.tool("get_card", apptest.Args{"id": "w", "project": b.Project}).Checks[0]
	b.same(told.State, api.CheckPassed, strings.Contains(told.Uncovered[0], "outside this project's folder"), true)

	b.Write(".agent/board/w.md", cardFile("w", "Doing"))
	b.Write("../src/main.go", "not among its paths")
	b.same(b.chip("testss").State, api.CheckPassed)
	b.Write("../lib/util.js", "two")
	b.same(b.chip("testss").State, api.CheckStale, b.chip("testss").Changed, []string{"lib/util.js"})
}
