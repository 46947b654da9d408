package story

import (
	"bufio"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/peer"
)

func TestExecStartsTheApp(t *testing.T) {
	t.Parallel()
	app, _ := stoppedOnItsOwnPort(t)
	defer func() {
		if status, err := apptest.Try(app, api.GetStatus, api.None{}); err == nil {
			_, _ = apptest.Try(app, api.Quit, api.QuitInput{Force: true})
			app.Eventually("the app has quit", func() bool { return !peer.Alive(status.PID) })
		}
	}()
	if got := execIn(app, ".", "true"); got != (apptest.Outcome{}) || len(app.Runs()) != 1 {
		t.Errorf("%+v", got)
	}
	if got := execIn(app, app.NewRepository("never-opened"), "true"); got.Code != 125 || !strings.Contains(got.Stderr, "not open") {
		t.Errorf("in a project that is not open: %+v", got)
	}
}

func TestExecWorksInACardsWorktreeAndFromAProcessOfTheApps(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "runboard exec", "pwd")
	var card struct{ ID string }
	_, err := app.Agent("claude").Try(t.Context(), "create_card", apptest.Args{"title": "Work"}, &card)
	apptest.Must(t, err)
	app.Write("web/page", "")
	app.Git("add", ".")
	app.Git("commit", "-qm", "Begin")
	tree := apptest.Do(app, api.CreateWorktree, api.CreateWorktreeInput{Project: app.Project, Card: card.ID})
	if got := execIn(app, tree.Dir+"/web", "runboard exec --agent inner pwd"); got != (apptest.Outcome{Stdout: tree.Dir + "/web\n"}) {
		t.Errorf("%+v", got)
	}
	if run := app.Runs()[0]; run.Client != "inner" || run.Card != card.ID || run.Cwd != tree.Dir || run.Command != "cd web && pwd" {
		t.Errorf("recorded as %+v", run)
	}
}

func TestExecStreamsLiveWithSecretsMasked(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.setSecret("STORED", "stored-4f9a1c77")
	s.Write("show", "#!/bin/sh\necho key stored-4f9a1c77\nsleep 600\n")
	s.Start()
	s.Allow("./show")
	command := s.Command("exec", "./show")
	stdout, err := command.StdoutPipe()
	apptest.Must(t, err)
	apptest.Must(t, command.Start())
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "key [secret]\n" {
		t.Errorf("got %q", line)
	}
	s.MustCLI("stop", s.Runs()[0].RunID)
	if _ = command.Wait(); command.ProcessState.ExitCode() != 143 {
		t.Errorf("a stopped run gave %v", command.ProcessState)
	}
}

func TestExecInAConfinedRunSaysWhyItCannotWork(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.Confine()
	got := execIn(app, ".", "runboard exec 'touch made'")
	if got.Code != 125 || !strings.Contains(got.Stderr, "inside a confined run") || app.Exists("made") {
		t.Errorf("%+v", got)
	}
}
