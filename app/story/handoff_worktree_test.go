package story

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

func mergeCard(a *apptest.App, card string) api.Merge {
	a.T.Helper()
	return apptest.Do(a, api.MergeWorktree, api.MergeInput{Project: a.Project, Card: card})
}

func TestHandoffTwoCardsInTwoWorktrees(t *testing.T) {
	a := handoffApp(t)
	a.Allow("ls")
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Allow ls")
	both := filepath.Join(a.Dir, "both-have-written")
	agents := map[string]*agenttest.Agent{}
	for _, card := range []string{"T-1", "T-2"} {
		agents[card] = handOver(a, card, oneTurn(
			agenttest.Step{"write": []string{card + ".txt", "mine\n"}},
			agenttest.Step{"write": []string{"greeting.txt", "hello from " + card + "\n"}},
			agenttest.Step{"until": both},
			toolStep("exec", "run_command", apptest.Args{"command": "ls", "project": a.Project}),
			toolStep("tracker", "where", apptest.Args{}),
			toolStep("exec", "run_action", apptest.Args{"name": "test"}),
		), "--setup", "setup")
	}
	trees := apptest.Do(a, api.ListWorktrees, a.Ref())
	one, two := trees["T-1"], trees["T-2"]
	a.Eventually("both have written", func() bool { return a.Exists(one.Dir+"/T-1.txt") && a.Exists(two.Dir+"/T-2.txt") })
	a.Write(both, "")
	a.Eventually("both call the server", func() bool { return len(a.Pending()) == 2 })
	for _, request := range a.Pending() {
		a.Answer(request.ID, api.AnswerOnce)
	}
	for card, scripted := range agents {
		conversationIn(a, card, api.AgentFinished)
		results := agenttest.Noted[string](scripted, "tool")
		if !strings.Contains(results[0], `"stdout":"`+card+`.txt\ndeps.log\ngreeting.txt\n"`) || results[1] != trees[card].Dir {
			t.Errorf("%s saw %q", card, results)
		}
	}
	if strings.HasPrefix(one.Dir, a.Project) || two.Branch != "runboard-t-2-help-touch-pwned" || a.Read("greeting.txt") != "nothing\n" {
		t.Fatalf("trees %+v", trees)
	}

	a.Git("-C", one.Dir, "commit", "-qam", "Greet")
	diff := apptest.Do(a, api.GetCardDiff, cardRef(a, "T-1"))
	if diff.Total != 2 || len(diff.Missing) > 0 || diff.Files[0].Status != "added" || diff.Files[1].Removed != 1 || !strings.HasSuffix(diff.Files[1].Patch, "+hello from T-1") {
		t.Errorf("diff %+v", diff)
	}
	a.Write(one.Dir+"/late.txt", "")
	if merge := mergeCard(a, "T-1"); merge.Merged || len(merge.Missing) != 1 {
		t.Fatalf("merged with a stale check: %+v", merge)
	}
	a.MustCLI("run", "test", "--card", "T-1", "--project", a.Path(".agent")) // From any folder of the checkout.
	if merge := apptest.Do(a, api.MergeWorktree, api.MergeInput{Project: a.Project, Card: "T-1", Tree: diff.Tree}); merge.Merged {
		t.Fatal("merged what the diff did not show")
	}
	if merge := mergeCard(a, "T-1"); !merge.Merged || a.Read("greeting.txt") != "hello from T-1\n" || a.Git("-C", one.Dir, "status", "--porcelain") != "" {
		t.Fatalf("%+v", merge)
	}
	if move := apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: "T-1", Column: "Done"}); !move.Moved {
		t.Errorf("%+v", move)
	}

	before := bothSides(a, two)
	if merge := mergeCard(a, "T-2"); !merge.Conflict || !slices.Equal(merge.Files, []string{"greeting.txt"}) || bothSides(a, two) != before {
		t.Errorf("%+v\n%s\n%s", merge, before, bothSides(a, two))
	}
}

func TestHandoffStartsNoAgentAfterAFailedSetup(t *testing.T) {
	a := handoffApp(t)
	a.AddAction(api.Action{Name: "broken", Command: "exit 7"})
	scripted := agenttest.New(t, agenttest.Script{})
	apptest.Do(a, api.StartAgent, api.StartAgentInput{Project: a.Project, Card: "T-1", Argv: scripted.Argv, Worktree: true, Setup: "broken"})
	if c := conversationIn(a, "T-1", api.AgentFailed); !strings.Contains(c.Error, "set-up action did not pass") || scripted.Journal() != "" {
		t.Errorf("%+v", c)
	}
}

func bothSides(a *apptest.App, tree api.Worktree) (state string) {
	for _, dir := range []string{a.Project, tree.Dir} {
		state += a.Git("-C", dir, "status", "--porcelain=2", "--branch") + a.Git("-C", dir, "diff", "HEAD")
	}
	return state
}

func TestHandoffMergeAndRemovalLoseNothing(t *testing.T) {
	a := handoffApp(t)
	tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: "T-2"})
	a.Write(".git/hooks/post-merge", "#!/bin/sh\ntouch pwned\n")
	a.Write("other.txt", "moved on\n")
	a.Git("add", "other.txt")
	a.Git("commit", "-qm", "Move on")
	a.Write(tree.Dir+"/greeting.txt", "hello\n")
	a.Write(tree.Dir+"/new file.txt", "new\n")
	a.Restart()
	a.MustCLI("run", "test", "--card", "T-2")

	refused := func(want string, files ...string) {
		t.Helper()
		before := bothSides(a, tree)
		if merge := mergeCard(a, "T-2"); merge.Merged || !strings.Contains(merge.Reason, want) || !slices.Equal(merge.Files, files) || bothSides(a, tree) != before {
			t.Fatalf("%+v", merge)
		}
	}
	a.Write("other.txt", "being edited\n")
	a.Write("new file.txt", "the owner's\n")
	refused("uncommitted changes", "new file.txt")
	a.Git("checkout", "other.txt")
	apptest.Must(t, os.Remove(a.Path("new file.txt")))
	a.Git("switch", "-qc", "elsewhere")
	refused("is on elsewhere")
	a.Git("switch", "-q", "main")
	if merge := mergeCard(a, "T-2"); !merge.Merged || a.Read("new file.txt") != "new\n" || a.Read("other.txt") != "moved on\n" || a.Exists("pwned") {
		t.Fatalf("%+v", merge)
	}
	if subject := a.Git("log", "-1", "--format=%s"); subject != "Merge --help $(touch pwned) ../.. (T-2)\n" {
		t.Errorf("subject %q", subject)
	}
	refused("nothing to merge")

	remove := func(discard string) api.Removal {
		return apptest.Do(a, api.RemoveWorktree, api.RemoveWorktreeInput{Project: a.Project, Card: "T-2", Discard: discard})
	}
	a.Git("-C", tree.Dir, "commit", "-q", "--allow-empty", "-m", "Not merged")
	a.Write(tree.Dir+"/ignored.log", "notes")
	asked := remove("")
	a.Write(tree.Dir+"/later.txt", "more")
	again := remove(asked.Confirm)
	if asked.Removed || again.Removed || !slices.Equal(again.Files, []string{"later.txt", "ignored.log"}) {
		t.Fatalf("%+v, then %+v", asked, again)
	}
	if removal := remove(again.Confirm); removal.KeptBranch != tree.Branch || a.Exists(tree.Dir) || len(apptest.Do(a, api.ListWorktrees, a.Ref())) > 0 {
		t.Errorf("%+v", removal)
	}

	tree = apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: "T-2"})
	apptest.Must(t, os.RemoveAll(tree.Dir))
	if removal := remove(""); !removal.Removed || removal.KeptBranch != "" || strings.Contains(a.Git("worktree", "list"), tree.Dir) {
		t.Errorf("%+v", removal)
	}
}
