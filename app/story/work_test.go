package story

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// lookAt reads a card's work as its page does, and names the view for the commands that follow.
func lookAt(a *apptest.App, card string, sinceLook bool) (api.Work, api.WorkView) {
	a.T.Helper()
	work := apptest.Do(a, api.GetWork, api.WorkInput{Project: a.Project, Card: card, SinceLook: sinceLook})
	return work, api.WorkView{Project: a.Project, Card: card, From: work.From, To: work.To}
}

func expectFiles(a *apptest.App, work api.Work, want string) {
	a.T.Helper()
	var paths []string
	for _, file := range work.Files {
		paths = append(paths, file.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		a.T.Fatalf("the files are %q, want %q (%s)", got, want, work.Note)
	}
}

// expectComments compares each comment as "text@line:state".
func expectComments(a *apptest.App, view api.WorkView, want string) {
	a.T.Helper()
	var comments []string
	for _, c := range apptest.Do(a, api.GetWorkNotes, view).Comments {
		comments = append(comments, fmt.Sprintf("%s@%d:%s", c.Text, c.Line, c.State))
	}
	if got := strings.Join(comments, " "); got != want {
		a.T.Fatalf("the comments are %q, want %q", got, want)
	}
}

func TestCommentsReachTheAgentAndFollowTheirLines(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", agenttest.Script{Resumes: true, Turns: []agenttest.Turn{{}, {}}}, "--worktree", "--no-setup")
	dir := conversationIn(a, "T-1", api.AgentFinished).Dir
	a.Write(filepath.Join(dir, "greeting.txt"), "helo\nworld\n"+trackerToken+"\n")
	a.Write(filepath.Join(dir, "other.txt"), "fine\n")

	work, view := lookAt(a, "T-1", false)
	expectFiles(a, work, "greeting.txt other.txt")
	for line, text := range []string{"Spelling", "Capital", "Secret"} {
		apptest.Do(a, api.AddComment, api.AddCommentInput{View: view, Path: "greeting.txt", Line: line + 1, Text: text})
	}
	if _, err := apptest.Try(a, api.AddComment, api.AddCommentInput{View: view, Path: "greeting.txt", Line: 4, Text: "Beyond"}); !api.IsCode(err, api.CodeInvalid) {
		t.Errorf("a comment past the end gave %v", err)
	}
	a.Restart()
	expectComments(a, view, "Spelling@1:draft Capital@2:draft Secret@3:draft")
	if sent := apptest.Do(a, api.RequestChanges, api.RequestChangesInput{View: view}); sent != (api.ChangesRequested{Comments: 3, Told: true}) {
		t.Fatalf("%+v", sent)
	}
	prompt := awaitPrompts(a, scripted, 2)[1]
	if !strings.Contains(prompt, "greeting.txt, line 1:\n> helo\nSpelling\n") || strings.Contains(prompt+work.Files[0].Hunks, trackerToken) {
		t.Errorf("the prompt is %q, and the hunks %q", prompt, work.Files[0].Hunks)
	}
	conversationIn(a, "T-1", api.AgentFinished)

	a.Write(filepath.Join(dir, "greeting.txt"), "oh,\nhello\nworld\n")
	work, view = lookAt(a, "T-1", true)
	expectFiles(a, work, "greeting.txt")
	expectComments(a, view, "Spelling@1:addressed Capital@3:open Secret@3:addressed")

	landing := landAndWait(a, api.LandInput{Card: "T-1", Tree: work.To})
	if landing.State != api.LandingLanded || a.Read("greeting.txt") != "oh,\nhello\nworld\n" {
		t.Fatalf("the tree that was reviewed did not land: %+v", landing.Failure)
	}
}

func TestACardWithoutAWorktreeShowsWhatChangedSinceItsClaim(t *testing.T) {
	a := handoffApp(t)
	agent := a.Agent("terminal")
	call := func(tool string, args apptest.Args, answer any) {
		t.Helper()
		if failed, err := agent.Try(t.Context(), tool, args, answer); failed || err != nil {
			t.Fatalf("%s: %v, %v", tool, answer, err)
		}
	}
	a.Write("mine.txt", "the owner's, from before\n")
	call("update_card", apptest.Args{"id": "T-1", "claim": "terminal"}, &apptest.Args{})
	a.Write("greeting.txt", "helo\n")
	a.Write("stray.txt", "stray\n")
	call("update_card", apptest.Args{"id": "T-2", "claim": "terminal"}, &apptest.Args{})

	work, view := lookAt(a, "T-1", false)
	expectFiles(a, work, "greeting.txt stray.txt")
	if len(work.Others) != 1 || work.Others[0].Card != "T-2" {
		t.Errorf("the others are %+v", work.Others)
	}

	apptest.Do(a, api.AddComment, api.AddCommentInput{View: view, Path: "greeting.txt", Line: 1, Text: "Spelling"})
	var card struct{ Comments []api.Comment }
	if call("get_card", apptest.Args{"id": "T-1"}, &card); len(card.Comments) != 0 {
		t.Errorf("the agent sees a draft: %+v", card.Comments)
	}
	if apptest.Do(a, api.RequestChanges, api.RequestChangesInput{View: view}).Told {
		t.Error("an agent in a terminal cannot have been told")
	}
	if call("get_card", apptest.Args{"id": "T-1"}, &card); len(card.Comments) != 1 || card.Comments[0].Quote != "helo" {
		t.Errorf("get_card has %+v", card.Comments)
	}

	apptest.Do(a, api.RevertWork, api.RevertWorkInput{View: view, Path: "stray.txt"})
	a.Write("greeting.txt", "hello\n")
	if _, err := apptest.Try(a, api.CommitWork, api.CommitWorkInput{View: view, Message: "Greet"}); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("committing what has changed since it was shown gave %v", err)
	}
	_, view = lookAt(a, "T-1", false)
	apptest.Do(a, api.CommitWork, api.CommitWorkInput{View: view, Message: "Greet"})
	if committed := a.Git("show", "--name-only", "--format=%s"); committed != "Greet\n\ngreeting.txt\n" || a.Exists("stray.txt") {
		t.Errorf("the commit is %q", committed)
	}
	if call("get_card", apptest.Args{"id": "T-1"}, &card); len(card.Comments) != 0 {
		t.Errorf("an addressed comment is still open: %+v", card.Comments)
	}
}
