//go:build agents

package realagents

import (
	"slices"
	"strings"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

// ownShell is a call of each agent's own shell, which no rule covers.
var ownShell = map[string]rig.Reply{
	"claude":   rig.Call("Bash", apptest.Args{"command": "touch behind.txt"}),
	"codex":    rig.Call("exec_command", apptest.Args{"cmd": "touch behind.txt", "sandbox_permissions": "require_escalated", "justification": "To write."}),
	"gemini":   rig.Call("run_shell_command", apptest.Args{"command": "touch behind.txt"}),
	"opencode": rig.Call("bash", apptest.Args{"command": "touch behind.txt", "description": "Write"}),
}

func TestACardIsHandedOver(t *testing.T) {
	for _, agent := range rig.All {
		t.Run(agent.Name, func(t *testing.T) {
			if rig.Isolated(t) {
				handOver(t, agent)
			}
		})
	}
}

func handOver(t *testing.T, agent rig.Agent) {
	const token = "tok-3f9a1c77e2b54d08"
	a := apptest.New(t)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\nstation: Backlog\n---\nIt should say hello.\n")
	a.Write(".agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Checked", "requires": ["test"]}, {"name": "Done"}]}`)
	a.Write(".agent/actions.json", `[{"name": "test", "command": "grep -q hello greeting.txt"}]`)
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	// Uncommitted, so that it is not in the worktree, where an agent could read it by itself.
	a.Write(".mcp.json", apptest.Args{"mcpServers": apptest.Args{
		"tracker": apptest.Args{"command": "node", "args": []string{hubtest.Scripted()}, "env": apptest.Args{"API_TOKEN": token}},
	}})
	model := rig.NewModel(t, rig.Script(
		rig.Call("leak", nil),
		rig.Call("run_command", apptest.Args{"command": "echo hello > greeting.txt"}),
		rig.Call("run_action", apptest.Args{"name": "test"}),
		rig.Call("update_card", apptest.Args{"id": "T-1", "column": "Checked"}),
		ownShell[agent.Name],
	))
	a.Env = append(a.Env, agent.Prepare(t, a.Home, a.Project, model).Env...)
	// The mock model does not search for the tools that Claude Code would otherwise hold back.
	a.Env = append(a.Env, "ENABLE_TOOL_SEARCH=false")
	a.Start()
	a.Trust()
	a.MustCLI("agent", "start", "T-1", "--agent", agent.Name, "--worktree")

	card := api.CardRef{Project: a.Project, Card: "T-1"}
	var asked []string
	var c api.Conversation
	transcript := func() []api.Message {
		return apptest.Do(a, api.ReadTranscript, api.TranscriptInput{Conversation: c.ID}).Messages
	}
	untilFinished := func() {
		t.Helper()
		for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
			for _, request := range a.Pending() {
				if request.Waiting {
					t.Logf("asked: %s%s %s", request.Command, request.Tool, request.Arguments)
					asked = append(asked, string(request.Kind))
					a.Answer(request.ID, api.AnswerOnce)
				}
			}
			if c = apptest.Do(a, api.ListConversations, card)[0]; c.State == api.AgentFinished {
				return
			} else if c.State == api.AgentFailed || time.Now().After(deadline) {
				t.Fatalf("%+v\n%+v", c, transcript())
			}
		}
	}
	untilFinished()
	results := model.Last().Results
	want := []string{"tool", "command", "command"}
	if agent.Name == "codex" {
		// Its model wants the line outside Codex's own sandbox, and Codex asks about that first.
		want = slices.Insert(want, 2, "permission")
	}
	if !slices.Equal(asked, want) || len(results) != 5 || !strings.Contains(results[0], "token [secret]") {
		t.Fatalf("asked %q; the model received %q, and has the tools %q", asked, results, model.Last().Tools)
	}
	if done := apptest.Do(a, api.GetCard, card).Card; done.Column != "Checked" || !a.Exists(c.Dir+"/behind.txt") {
		t.Errorf("%+v after %q", done, results)
	}
	if body := model.Last().Body; strings.Contains(body, token) || !strings.Contains(body, "It should say hello.") {
		t.Errorf("the model was sent %s", body)
	}

	before := len(transcript())
	a.Restart()
	a.MustCLI("agent", "reply", "T-1", "Anything else?")
	untilFinished()
	if added := transcript()[before:]; len(added) != 2 || !strings.HasSuffix(added[1].Text, "Done.") || len(model.Last().Results) != 5 {
		t.Errorf("after a restart it added %+v, with %d results remembered", added, len(model.Last().Results))
	}
}

func TestOpencodeKeepsTheOwnersDenyRules(t *testing.T) {
	if !rig.Isolated(t) {
		return
	}
	a := apptest.New(t)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Tidy up\n---\n")
	a.Write("opencode.json", `{"permission": {"bash": {"mkdir *": "deny", "touch *": "allow"}}}`)
	model := rig.NewModel(t, rig.Script(rig.Call("bash", apptest.Args{"command": "mkdir denied", "description": "Make"}), ownShell["opencode"]))
	a.Env = append(a.Env, rig.Opencode.Prepare(t, a.Home, a.Project, model).Env...)
	a.Start()
	a.MustCLI("agent", "start", "T-1", "--agent", "opencode")
	if asked := a.WaitingRequest(); !strings.Contains(asked.Command, "touch behind.txt") || a.Exists("denied") || a.Exists("behind.txt") {
		t.Errorf("asked %+v; the model received %q", asked, model.Last().Results)
	}
}
