//go:build unix

package story

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// hookEvent plays an agent that calls its hook, and gives the line that it would then run, if any.
func hookEvent(a *apptest.App, agent, session, event, line string, env ...string) string {
	a.T.Helper()
	input, _ := json.Marshal(apptest.Args{
		"hook_event_name": event, "session_id": session, "cwd": a.Project, "tool_name": "Bash", "tool_input": apptest.Args{"command": line},
	})
	hook := a.Command("hook", agent)
	hook.Stdin, hook.Env = strings.NewReader(string(input)), append(env, a.Env...)
	outcome := a.Run(hook)
	var answer struct {
		HookSpecificOutput struct{ UpdatedInput struct{ Command string } }
	}
	if outcome.Code != 0 || outcome.Stdout != "" && json.Unmarshal([]byte(outcome.Stdout), &answer) != nil {
		a.T.Fatalf("%+v", outcome)
	}
	return answer.HookSpecificOutput.UpdatedInput.Command
}

// agentsShell has none of the app's variables, as an agent's shell may not.
func agentsShell(a *apptest.App, line string) *exec.Cmd {
	shell := exec.Command("bash", "-c", line)
	shell.Dir, shell.Env = a.Project, []string{"HOME=" + a.Home}
	return shell
}

func TestAHookedLineKeepsItsFolderAndTheAgentsAskRule(t *testing.T) {
	t.Parallel()
	a := apptest.Started(t, "echo")
	a.Write("my docs/index.md", "")
	a.Write(".claude/settings.json", `{"permissions": {"ask": ["Bash(echo careful *)"]}}`)
	if moved := a.Run(agentsShell(a, hookEvent(a, "claude", "s", "PreToolUse", "cd 'my docs' && echo in")+" && pwd")); moved.Stdout != "in\n"+a.Path("my docs")+"\n" {
		t.Errorf("%+v", moved)
	}
	asking := agentsShell(a, hookEvent(a, "claude", "s", "PreToolUse", "echo careful now"))
	apptest.Must(t, asking.Start())
	request := a.WaitingRequest()
	shown := apptest.Do(a, api.ListTerminalAgents, api.None{})
	if !strings.Contains(request.Verdict.Reason, "echo careful *") || request.Always != "" || len(shown) != 1 || shown[0].Request != request.ID {
		t.Errorf("%+v\n%+v", request, shown)
	}
	a.Answer(request.ID, api.AnswerOnce)
	apptest.Must(t, asking.Wait())
}

func TestTheHookKnowsTheOpenProjectsWithoutTheApp(t *testing.T) {
	t.Parallel()
	a := apptest.Started(t)
	a.Kill()
	if line := hookEvent(a, "codex", "s", "PreToolUse", "ls"); !strings.Contains(line, " exec --home ") {
		t.Errorf("with the app dead: %q", line)
	}
	a.Start()
	apptest.Do(a, api.CloseProject, a.Ref())
	if line := hookEvent(a, "codex", "s", "PreToolUse", "ls"); line != "" {
		t.Errorf("in a closed project: %q", line)
	}
}

func TestTerminalAgentsAreToldApartAndAnInterruptionWithdraws(t *testing.T) {
	t.Parallel()
	a := apptest.Started(t)
	states := func() (all string) {
		for _, agent := range apptest.Do(a, api.ListTerminalAgents, api.None{}) {
			all += agent.Name + " " + string(agent.State) + ". "
		}
		return all
	}
	hookEvent(a, "codex", "one", "UserPromptSubmit", "")
	hookEvent(a, "codex", "one", "PermissionRequest", "")
	second := agentsShell(a, hookEvent(a, "codex", "two", "PreToolUse", "touch x"))
	if got := states(); got != "Codex waiting. Codex 2 working. " {
		t.Error(got)
	}
	apptest.Must(t, second.Start())
	if request := a.WaitingRequest(); request.Client != "Codex 2" {
		t.Errorf("%+v", request)
	}
	hookEvent(a, "codex", "two", "Interrupt", "")
	_ = second.Wait()
	hookEvent(a, "codex", "one", "SessionEnd", "")
	if got := states(); got != "Codex 2 idle. " || second.ProcessState.ExitCode() != 125 || a.Exists("x") {
		t.Error(got, second.ProcessState)
	}
}

func TestTheRelayCarriesStreamsAndCodeAndWithdrawsWithItsReader(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Tidy up\n---\n")
	a.Start()
	a.Allow("echo", "false")
	onCard := func(line string) *exec.Cmd {
		return agentsShell(a, "exec "+hookEvent(a, "codex", "s", "PreToolUse", line, "RUNBOARD_AGENT_CARD=T-1"))
	}
	if got := a.Run(onCard("echo out; echo err >&2; false")); got.Stdout != "out\n" || got.Stderr != "err\n" || got.Code != 1 || a.Runs()[0].Card != "T-1" {
		t.Errorf("%+v", got)
	}
	a.Write("sub/keep", "")
	waiting := onCard("touch x")
	waiting.Dir = a.Path("sub")
	apptest.Must(t, waiting.Start())
	if request := a.WaitingRequest(); request.Command != "cd sub && touch x" {
		t.Errorf("from another folder it asks for %q", request.Command)
	}
	apptest.Must(t, waiting.Process.Kill())
	_ = waiting.Wait()
	a.Eventually("the request is withdrawn", func() bool { return len(a.Pending()) == 0 })
}

func TestDoctorSendsALineThroughEachInstalledHook(t *testing.T) {
	t.Parallel()
	a := apptest.Started(t)
	shells := map[string]string{"claude": "Claude Code's shell", "codex": "Codex's shell", "gemini": "Gemini CLI's shell", "opencode": "opencode's shell"}
	for agent := range shells {
		a.MustCLI("connect", agent, "--gate-shell", "--yes")
	}
	diagnosis, health, code := doctorSays(a)
	for _, check := range shells {
		if health[check] != api.HealthOK || code != 0 || len(a.Runs()) != len(shells) {
			t.Fatalf("doctor exits %d with %+v", code, diagnosis.Checks)
		}
	}

	// The settings still look right, but the hook answers nothing.
	settings, program := ".claude/settings.local.json", a.Program()
	a.Write(settings, strings.ReplaceAll(a.Read(settings), program, "true"))
	if diagnosis, health, code = doctorSays(a); health[shells["claude"]] != api.HealthFailed || code != 1 || !diagnosis.Agents[0].Bypass {
		t.Errorf("doctor exits %d with %+v", code, diagnosis)
	}
}
