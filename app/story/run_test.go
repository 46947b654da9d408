package story

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestRunsAnswerAsTheContractSays(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write("both.sh", "#!/bin/sh\nprintf '\\033[31mred\\033[0m\\n'; echo oops >&2; exit 3\n")
	app.Write("folder/keep", "")
	app.Start()
	app.Allow("./both.sh", "pwd", "no-such-program", "./folder", "cat", "sleep", "env", "echo")
	agent := app.Agent("claude")

	failed := agent.Run("./both.sh")
	if failed.Status != api.StatusFinished || failed.Code() != 3 || !failed.IsError || failed.Stdout != "red\n" || failed.Stderr != "oops\n" {
		t.Errorf("a failing script: %+v", failed)
	}
	if log := app.MustCLI("log", failed.RunID); !strings.Contains(log, "\x1b[31mred") {
		t.Errorf("the stored log lost its colours: %q", log)
	}
	if got := agent.Run("pwd"); got.Stdout != app.Project+"\n" || got.Cwd != app.Project || got.IsError || got.Code() != 0 {
		t.Errorf("pwd: %+v", got)
	}
	for command, code := range map[string]int{"no-such-program": 127, "./folder": 126, "cat": 0, "echo a | cat && true": 0} {
		if got := agent.Run(command); got.Code() != code {
			t.Errorf("%s: want exit %d, got %+v", command, code, got)
		}
	}
	if got := agent.Call("run_command", apptest.Args{"command": "sleep 600", "timeout_seconds": 0.2}); got.Status != api.StatusTimedOut || got.ExitCode != nil || !got.IsError {
		t.Errorf("a timeout: %+v", got)
	}
	if got := agent.Run("env"); strings.Contains(got.Stdout, "GIT_ASKPASS=/") || !strings.Contains(got.Stdout, "safe.bareRepository") {
		t.Errorf("the environment of a run: %s", got.Stdout)
	}

	for name, args := range map[string]apptest.Args{
		"no command":        {},
		"a parse error":     {"command": "echo 'open"},
		"a mistyped value":  {"command": 7},
		"a missing cwd":     {"command": "pwd", "cwd": "missing"},
		"too long a time":   {"command": "pwd", "timeout_seconds": 3601},
		"too long a line":   {"command": "echo " + strings.Repeat("x", 128<<10)},
		"too deep a nest":   {"command": strings.Repeat("( ", 60) + "pwd" + strings.Repeat(" )", 60)},
		"a relative folder": {"command": "pwd", "project": "shop"},
	} {
		if got := agent.Call("run_command", args); got.Status != api.StatusInvalid || !got.IsError || got.Error == "" {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if got := agent.Read("nothing"); !got.IsError || !strings.Contains(got.Error, "no run") {
		t.Errorf("an unknown run: %+v", got)
	}
}

func TestEveryProtocolRevisionRunsACommandUnderItsClientsName(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "echo")
	for _, revision := range mcp.ValidProtocolVersions {
		got := app.AgentSpeaking("agent "+revision, revision).Run("echo hi")
		if client := app.Runs()[0].Client; got.Stdout != "hi\n" || client != "agent "+revision {
			t.Errorf("%s: %+v, recorded as %q", revision, got, client)
		}
	}
	app.Agent("Owner (window)").Run("echo hi")
	if client := app.Runs()[0].Client; strings.HasPrefix(strings.ToLower(client), "owner") {
		t.Errorf("an agent passed as %q", client)
	}
}

func TestOurToolListStaysSmall(t *testing.T) {
	t.Parallel()
	listed, err := apptest.Started(t).Agent("claude").ListTools(t.Context(), mcp.ListToolsRequest{})
	apptest.Must(t, err)
	text, _ := json.Marshal(listed.Tools)
	if len(listed.Tools) != 9 || len(text) >= 8000 {
		t.Errorf("%d tools in %d bytes", len(listed.Tools), len(text))
	}
	t.Logf("%d bytes", len(text))
}

func TestAFloodKeepsItsHeadAndTailAndCanBePaged(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "seq", "printf")
	agent := app.Agent("claude")
	got := agent.Run("seq 300000")
	if !got.Truncated || utf8.RuneCountInString(got.Stdout) > 10_000 || !strings.HasPrefix(got.Stdout, "1\n2\n") ||
		!strings.HasSuffix(got.Stdout, "\n300000\n") || !strings.Contains(got.Stdout, "read_run") {
		t.Fatalf("truncated %v, %d bytes", got.Truncated, len(got.Stdout))
	}
	if binary := agent.Run(`printf 'a\377b'`); binary.Stdout != "a\uFFFDb" {
		t.Errorf("invalid UTF-8: %q", binary.Stdout)
	}
	app.Restart()
	agent = app.Agent("claude")
	page := agent.Call("read_run", apptest.Args{"run_id": got.RunID, "from_line": 150000})
	if !strings.Contains(page.Stdout, "150000\n") || strings.Contains(page.Stdout, "149999") || page.NextLine <= 150000 {
		t.Errorf("a page: %.80q, next %d", page.Stdout, page.NextLine)
	}
	if found := agent.Call("read_run", apptest.Args{"run_id": got.RunID, "grep": "^123456$"}); strings.Count(found.Stdout, "\n") != 1 || !strings.Contains(found.Stdout, "123456") {
		t.Errorf("grep: %+v", found)
	}
	if lines := strings.Count(app.MustCLI("log", got.RunID), "\n"); lines != 300000 {
		t.Errorf("the stored log has %d lines", lines)
	}
}

func TestEachCallLandsInTheRightProject(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "pwd")
	app.Write("sub/file", "")
	app.Git("add", ".")
	app.Git("commit", "-qm", "Start")
	worktree, other := filepath.Join(app.Dir, "tree"), app.NewRepository("other")
	app.Git("worktree", "add", "-q", worktree)
	from := func(dir, project string) api.RunResult {
		return callFrom(t, app, dir, nil, fmt.Sprintf(`{"command":"pwd","wait_seconds":30,"project":%q}`, project))
	}

	for _, c := range []struct{ dir, named, want string }{
		{app.Path("sub"), "", app.Project},
		{app.Home, "", app.Project},
		{filepath.Join(worktree, "sub"), "", worktree},
		{worktree, app.Project, worktree},
		{other, app.Project, app.Project},
	} {
		if got := from(c.dir, c.named); got.Stdout != c.want+"\n" {
			t.Errorf("from %s, naming %q: %+v", c.dir, c.named, got)
		}
	}
	if got := from(other, ""); got.RunID != "" || !strings.Contains(got.Error, other+" is not open") {
		t.Errorf("from another repository: %+v", got)
	}
	if notices := apptest.Do(app, api.GetStatus, api.None{}).Notices; len(notices) != 1 || notices[0].OpenProject != other {
		t.Errorf("the owner was not offered to open it: %+v", notices)
	}

	apptest.Do(app, api.OpenProject, api.ProjectRef{Project: other})
	app.Restart()
	if got := from(app.Home, ""); !strings.Contains(got.Error, app.Project) || !strings.Contains(got.Error, other) {
		t.Errorf("from nowhere, with two open: %+v", got)
	}
	if got := callFrom(t, app, other, nil, `{"command":"pwd","wait_seconds":0}`); got.Status != api.StatusPending || got.Cwd != other {
		t.Errorf("one project's rules covered another's call: %+v", got)
	}
}

func TestActionsTakeInputsAsDataAndAreAcceptedByAlways(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Write(".agent/actions.json", "\ufeff[\r\n// ours\r\n"+
		`{"name": "greet", "command": "echo hello {who} | cat", "confirmed": true, "inputs": [{"name": "who", "kind": "text"}]},`+"\r\n"+
		`{"name": "argv", "command": ["echo", "a; touch canary"]},`+"\r\n]\r\n")
	app.Start()
	agent := app.Agent("claude")
	greet := func(who any, wait int) apptest.Result {
		return agent.Call("run_action", apptest.Args{"name": "greet", "inputs": apptest.Args{"who": who}, "wait_seconds": wait})
	}

	asked := greet("$(touch canary); x", 0)
	if asked.Status != api.StatusPending {
		t.Fatalf("an action that is not accepted: %+v", asked)
	}
	app.Answer(asked.RequestID, api.AnswerAlways)
	if got := agent.Read(asked.RunID); got.Stdout != "hello $(touch canary); x\n" {
		t.Errorf("after Always: %+v", got)
	}
	if got := greet(7, 30); got.Stdout != "hello 7\n" {
		t.Errorf("once accepted: %+v", got)
	}
	if got := greet("-n", 0); got.Status != api.StatusPending {
		t.Errorf("a value that looks like an option: %+v", got)
	}
	var listed []struct {
		Name     string
		Accepted bool
	}
	_, err := agent.Try(t.Context(), "list_actions", nil, &listed)
	if fmt.Sprint(listed) != "[{greet true} {argv false}]" {
		t.Errorf("list_actions: %v, %v", listed, err)
	}

	app.Trust()
	if got := agent.Call("run_action", apptest.Args{"name": "argv"}); got.Stdout != "a; touch canary\n" || app.Exists("canary") {
		t.Errorf("an array was read as shell: %+v", got)
	}
	app.AddAction(api.Action{Name: "loop", Command: "for n in 1 2; do echo $n; done"})
	if got := agent.Run("for n in 1 2; do echo $n; done"); got.Stdout != "1\n2\n" {
		t.Errorf("an accepted action's own line: %+v", got)
	}
	if got := agent.Ask("for n in 1 2; do echo $n; done; echo more"); got.Status != api.StatusPending {
		t.Errorf("more than an action's line: %+v", got)
	}
	apptest.Do(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Rule: api.Rule{Pattern: "echo", Decision: api.DecisionDeny}})
	if got := agent.Call("run_action", apptest.Args{"name": "loop"}); got.Status != api.StatusDenied {
		t.Errorf("a deny rule lost to an accepted action: %+v", got)
	}
}
