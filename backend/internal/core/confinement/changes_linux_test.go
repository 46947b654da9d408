package confinement_test

import (
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestTheOwnerUndoesWhatAConfinedRunDestroyed(t *testing.T) {
	s := newStory(t, func(app *apptest.App) {
		app.Write(".gitignore", ".env\n")
		app.Write(".env", "PORT=1\n")
		app.Write("src/new.txt", "not committed\n")
		app.Git("branch", "unpushed")
	})
	result := s.agent.Run("rm -rf src .env README .git")
	if result.Changed == nil || !slices.Contains(*result.Changed, "README") || s.Exists("src") {
		t.Fatalf("got %+v", result)
	}
	s.MustCLI("undo", result.RunID)
	if s.Read(".env") != "PORT=1\n" || s.Read("src/new.txt") != "not committed\n" || s.Git("show", "unpushed:README") != "hello\n" {
		t.Error("something did not come back")
	}
}

func TestTheOwnerIsToldOfFilesThatTheirOtherToolsExecute(t *testing.T) {
	s := newStory(t)
	s.passes("echo more >> README; mkdir -p .agent; echo [] > .agent/actions.json")
	if notices := apptest.Do(s.App, api.GetStatus, api.None{}).Notices; len(notices) > 0 {
		t.Errorf("ordinary work gave %+v", notices)
	}
	written := s.agent.Run("mkdir .vscode; echo {} > .vscode/tasks.json")
	s.passes("(until test -e go; do sleep 0.05; done; echo 'echo hi' > .envrc) >/dev/null 2>&1 &")
	s.Write("go", "")
	s.notice(".envrc")
	s.passes("git init -q nested && git -C nested commit -q --allow-empty -m x && git add nested && git -C nested config core.fsmonitor ./watch")
	s.Restart()
	s.notice("nested/.git/config")

	told := s.notice(".vscode/tasks.json")
	apptest.Do(s.App, api.DismissNotice, api.NoticeRef{ID: told.ID})
	s.Restart()
	if told.RunID != written.RunID || strings.Contains(s.MustCLI("status"), "tasks.json") {
		t.Errorf("the notice is %+v, or came back", told)
	}
}
