package story

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// execIn runs `runboard exec` from a folder of the project.
func execIn(app *apptest.App, dir string, args ...string) apptest.Outcome {
	command := app.Command(append([]string{"exec"}, args...)...)
	command.Dir = app.Path(dir)
	return app.Run(command)
}

// startExec starts `runboard exec`, and gives a function that waits for its end.
func startExec(app *apptest.App, dir string, args ...string) (*exec.Cmd, func() apptest.Outcome) {
	command := app.Command(append([]string{"exec"}, args...)...)
	var stdout, stderr strings.Builder
	command.Dir, command.Stdout, command.Stderr = app.Path(dir), &stdout, &stderr
	apptest.Must(app.T, command.Start())
	return command, func() apptest.Outcome {
		_ = command.Wait()
		return apptest.Outcome{Code: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
	}
}

func TestExecRunsALineAsAShellDoes(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "./both", "pwd", "cat", "echo", "uname", "sleep")
	app.Write("both", "#!/bin/sh\nprintf 'out\\377\\000\\r\\n\\033[31m'; printf err >&2; exit 7\n")
	app.Write("a b/note", "in the folder\n")
	app.Write("fake/uname", "#!/bin/sh\necho posing\n")
	for _, test := range []struct {
		dir  string
		args []string
		want apptest.Outcome
	}{
		{".", []string{"./both"}, apptest.Outcome{Code: 7, Stdout: "out\xff\x00\r\n\x1b[31m", Stderr: "err"}},
		{"a b", []string{"cat note"}, apptest.Outcome{Stdout: "in the folder\n"}},
		{"a b", []string{"false || pwd; cat note # done"}, apptest.Outcome{Stdout: app.Path("a b") + "\nin the folder\n"}},
		{"a b", []string{"cat <<'END'\n$HOME \"it's\"\nEND"}, apptest.Outcome{Stdout: "$HOME \"it's\"\n"}},
		{".", []string{"--", "echo", "a  b", "$HOME;"}, apptest.Outcome{Stdout: "a  b $HOME;\n"}},
	} {
		if got := execIn(app, test.dir, test.args...); got != test.want {
			t.Errorf("%q in %s: got %#v, want %#v", test.args, test.dir, got, test.want)
		}
	}

	posing := app.Command("exec", "--agent", "owner (window)", "uname")
	posing.Env = append(posing.Env[:len(posing.Env):len(posing.Env)], "PATH="+app.Path("fake"))
	if got := app.Run(posing); got.Code != 0 || strings.Contains(got.Stdout, "posing") {
		t.Errorf("the caller's PATH chose the program: %+v", got)
	}
	if client := app.Runs()[0].Client; client != "agent calling itself owner (window)" {
		t.Errorf("recorded as %q", client)
	}
	if got := execIn(app, ".", "--timeout", "0.05", "sleep 600"); got.Code != 124 {
		t.Errorf("a timeout: %+v", got)
	}
	if got := execIn(app, ".", "echo 'open"); got.Code != 125 || !strings.Contains(got.Stderr, "not valid Bash") {
		t.Errorf("a broken line: %+v", got)
	}
}

func TestExecWaitsForTheOwnerAndIsWithdrawnWhenKilled(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "sleep")
	_, wait := startExec(app, ".", "touch made")
	apptest.Do(app, api.AnswerRequest, api.AnswerInput{ID: app.WaitingRequest().ID, Answer: api.AnswerDeny, Note: "Not today."})
	if got := wait(); got.Code != 125 || !strings.Contains(got.Stderr, "Not today.") || app.Exists("made") {
		t.Errorf("denied: %+v", got)
	}

	command, wait := startExec(app, ".", "touch killed")
	app.WaitingRequest()
	apptest.Must(t, command.Process.Kill())
	wait()
	app.Eventually("the request is withdrawn", func() bool { return len(app.Pending()) == 0 })

	running := func() bool { runs := app.Runs(); return len(runs) > 0 && runs[0].Status == api.StatusRunning }
	command, wait = startExec(app, ".", "sleep 600")
	app.Eventually("it runs", running)
	apptest.Must(t, command.Process.Kill())
	wait()
	app.Eventually("it is stopped", func() bool { return app.Runs()[0].Status == api.StatusStopped })

	_, wait = startExec(app, ".", "--agent", "codex", "--session", "1", "touch cancelled")
	app.WaitingRequest()
	execIn(app, ".", "--agent", "codex", "--session", "2", "--cancel")
	if len(app.Pending()) != 1 {
		t.Error("another session's cancel withdrew the request")
	}
	app.Eventually("its own session's cancel withdraws it", func() bool {
		execIn(app, ".", "--agent", "codex", "--session", "1", "--cancel")
		return len(app.Pending()) == 0
	})
	if got := wait(); got.Code != 125 {
		t.Errorf("cancelled: %+v", got)
	}
}

func TestExecHandsItsWaitOver(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	first := execIn(app, ".", "--home", app.Data, "--wait", "0.01", "echo out; echo err >&2; exit 3")
	resume := regexp.MustCompile(`exec --home \S+ --resume (\S+)`).FindStringSubmatch(first.Stderr)
	if first.Code != 125 || resume == nil || !strings.Contains(first.Stderr, "waiting for the owner") {
		t.Fatalf("handing over: %+v", first)
	}
	if !app.Answer(app.WaitingRequest().ID, api.AnswerOnce).Started {
		t.Error("the answer did not start it")
	}
	app.Eventually("it has run", func() bool { return !app.Runs()[0].Status.Open() })
	for range 2 { // The second time, the answer comes from the log.
		if got := execIn(app, ".", "--resume", resume[1]); got.Code != 3 || got.Stdout != "out\n" || got.Stderr != "err\n" {
			t.Errorf("resumed: %#v", got)
		}
	}
}

func TestExecKeepsASilentWaitAlive(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	command := app.Command("exec", "--keep-alive", "0.01", "touch made")
	stderr, err := command.StderrPipe()
	apptest.Must(t, err)
	apptest.Must(t, command.Start())
	lines := bufio.NewScanner(stderr)
	for seen := 0; seen < 3; {
		if !lines.Scan() {
			t.Fatal("it ended without keeping alive")
		}
		if strings.Contains(lines.Text(), "waiting for the owner") {
			seen++
		}
	}
	app.Answer(app.WaitingRequest().ID, api.AnswerOnce)
	_, _ = io.Copy(io.Discard, stderr)
	if err := command.Wait(); err != nil || !app.Exists("made") {
		t.Errorf("after the answer: %v", err)
	}
}

func TestExecWritesTheLastFolder(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo")
	app.Write("sub/deep/file", "precious")
	file := app.Dir + "/last"
	if got := execIn(app, "sub", "--last-dir", file, "echo hi; cd deep; false"); got != (apptest.Outcome{Code: 1, Stdout: "hi\n"}) || app.Read(file) != app.Path("sub/deep")+"\n" {
		t.Errorf("in the built-in shell: %#v, %q", got, app.Read(file))
	}
	_, wait := startExec(app, "sub/deep", "--last-dir", file, `cd "$(dirname "$PWD")"; sleep 600 & exit 4`)
	app.Answer(app.WaitingRequest().ID, api.AnswerOnce)
	if got := wait(); got.Code != 4 || strings.Contains(got.Stderr, "\x00") || app.Read(file) != app.Path("sub")+"\n" {
		t.Errorf("in Bash: %#v, %q", got, app.Read(file))
	}
	app.Eventually("its background command is seen to live on", func() bool { return app.Runs()[0].Background })
	execIn(app, ".", "--last-dir", "sub/deep/file", "echo")
	if app.Read("sub/deep/file") != "precious" {
		t.Error("--last-dir overwrote another file")
	}
}

func TestExecLosesNothingToASlowReader(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "seq")
	const count = "2000000" // That is 14 MB, which is more than the app holds for a reader.
	want, err := exec.Command("seq", count).Output()
	apptest.Must(t, err)
	command := app.Command("exec", "seq "+count)
	stdout, err := command.StdoutPipe()
	apptest.Must(t, err)
	apptest.Must(t, command.Start())
	app.Eventually("the output has backed up", func() bool { runs := app.Runs(); return len(runs) > 0 && runs[0].OutputBytes >= 4<<20 })
	got, err := io.ReadAll(stdout)
	apptest.Must(t, err)
	if err := command.Wait(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d bytes of %d: %v", len(got), len(want), err)
	}
}

func TestExecDoesNotStartAnAppFromAConfinedRun(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Env = append(app.Env, "RUNBOARD_SANDBOX=token")
	got := execIn(app, ".", "touch made")
	if _, err := os.Stat(app.Data); got.Code != 125 || !strings.Contains(got.Stderr, "confined run") || app.Exists("made") || err == nil {
		t.Errorf("%+v", got)
	}
}

func TestExecPassesPipedInputOnAsPartOfTheLine(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "cat", "printf")
	for _, input := range []string{"$HOME 'a' \\\nINPUT\n", "no end\r\n\xff"} {
		command := app.Command("exec", "--stdin", "cat")
		command.Stdin = strings.NewReader(input)
		if got := app.Run(command); got != (apptest.Outcome{Stdout: input}) {
			t.Errorf("%q: %#v", input, got)
		}
	}
	silent, kept, err := os.Pipe()
	apptest.Must(t, err)
	defer func() { _, _ = silent.Close(), kept.Close() }()
	command := app.Command("exec", "printf done")
	command.Stdin = silent
	if got := app.Run(command); got.Stdout != "done" {
		t.Errorf("with a pipe that stays open: %+v", got)
	}
}

func TestExecFindsItsCard(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	app.AddAction(api.Action{Name: "test", Command: "true"})
	agent := app.Agent("claude-code")
	claim := func(title string) string {
		var card struct{ ID string }
		_, err := agent.Try(t.Context(), "create_card", apptest.Args{"title": title}, &card)
		apptest.Must(t, err)
		_, err = agent.Try(t.Context(), "update_card", apptest.Args{"id": card.ID, "claim": "Ada"}, &struct{}{})
		apptest.Must(t, err)
		return card.ID
	}
	cardOf := func(args ...string) string {
		execIn(app, ".", append(args, "true")...)
		if run := app.Runs()[0]; run.Action == "test" {
			return run.Card
		}
		return "no proof"
	}
	first := claim("First")
	if own, other := cardOf("--agent", "claude"), cardOf("--agent", "codex"); own != first || other != "" {
		t.Errorf("the claimer got %q, and another agent %q", own, other)
	}
	second := claim("Second")
	if unsure, named := cardOf("--agent", "claude"), cardOf("--agent", "claude", "--card", second); unsure != "" || named != second {
		t.Errorf("with two claims it got %q, and when named %q", unsure, named)
	}
}
