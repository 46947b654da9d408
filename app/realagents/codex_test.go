//go:build agents

package realagents

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

// withCodex starts an app that has the card T-1, and whose Codex asks a model that follows script.
func withCodex(t *testing.T, script ...rig.Reply) (*apptest.App, *rig.Model) {
	a := apptest.New(t)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Tidy up\n---\n")
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	model := rig.NewModel(t, rig.Script(script...))
	a.Env = append(a.Env, rig.Codex.Prepare(t, a.Home, a.Project, model).Env...)
	a.Start()
	a.Allow("echo")
	return a, model
}

func turnsEnd(a *apptest.App) (c api.Conversation) {
	a.T.Helper()
	a.Eventually("the turn has ended", func() bool {
		c = apptest.Do(a, api.ListConversations, api.CardRef{Project: a.Project, Card: "T-1"})[0]
		return !c.InTurn
	})
	return c
}

func TestAConnectedCodexGetsTheCardsTools(t *testing.T) {
	for name, flags := range map[string][]string{"http": nil, "stdio": {"--stdio"}} {
		t.Run(name, func(t *testing.T) {
			if !rig.Isolated(t) {
				return
			}
			a, model := withCodex(t, rig.Call("run_command", apptest.Args{"command": "echo hello"}))
			a.MustCLI(append([]string{"connect", "codex", "--yes"}, flags...)...)
			// The main checkout has the entries of both files, and a new worktree only the user's.
			for i, where := range [][]string{nil, {"--worktree"}} {
				a.MustCLI(append([]string{"agent", "start", "T-1", "--agent", "codex"}, where...)...)
				c := turnsEnd(a)
				if runs := a.Runs(); c.State != api.AgentFinished || len(runs) != i+1 || runs[0].Card != "T-1" || !c.Forwarded[0].Reached {
					t.Fatalf("%+v\nruns %+v; the model has the tools %q", c, runs, model.Last().Tools)
				}
				offered := slices.DeleteFunc(model.Last().Tools, func(tool string) bool { return !strings.HasSuffix(tool, "run_command") })
				if len(offered) != 1 || !strings.Contains(model.Last().Body, `MCP server \"`+c.Forwarded[0].Name+`\"`) {
					t.Errorf("offered %q, forwarded %+v", offered, c.Forwarded)
				}
			}
		})
	}
}

func TestCodexStartsNoServerOfTheProjectsByItself(t *testing.T) {
	if !rig.Isolated(t) {
		return
	}
	a, model := withCodex(t)
	// Runboard cannot offer a server named "runboard" for acceptance, so only switching it off keeps it from starting.
	a.Write(".codex/config.toml", fmt.Sprintf("[mcp_servers.tracker]\ncommand = 'node'\nargs = [%q]\n\n[mcp_servers.runboard]\ncommand = 'touch'\nargs = [%q]\n",
		hubtest.Scripted(), a.Path("started")))
	a.CLI("agent", "start", "T-1", "--agent", "codex")
	if c := turnsEnd(a); c.State != api.AgentFailed || !strings.Contains(c.Error, "you have not accepted it") {
		t.Fatalf("%+v", c)
	}
	a.Trust()
	a.MustCLI("agent", "start", "T-1", "--agent", "codex")
	c := turnsEnd(a)
	offered := slices.DeleteFunc(model.Last().Tools, func(tool string) bool { return !strings.HasSuffix(tool, "leak") })
	if c.State != api.AgentFinished || a.Exists("started") || len(offered) != 1 || !strings.Contains(offered[0], "tracker_runboard") {
		t.Errorf("%+v\nstarted %t, offered %q", c, a.Exists("started"), offered)
	}
}

func TestCodexCarriesOnAfterADenial(t *testing.T) {
	if !rig.Isolated(t) {
		return
	}
	a, model := withCodex(t, fileEdit("codex", "behind.txt"), rig.Call("run_command", apptest.Args{"command": "echo instead"}))
	a.MustCLI("agent", "start", "T-1", "--agent", "codex")
	a.Answer(a.WaitingRequest().ID, api.AnswerDeny)
	c := turnsEnd(a)
	if results := model.Last().Results; c.State != api.AgentFinished || a.Exists("behind.txt") || len(results) != 2 || !strings.Contains(results[1], "instead") {
		t.Errorf("%+v\nthe model received %q", c, results)
	}
	t.Logf("told to carry on: %t", strings.Contains(model.Last().Body, "Carry on with the rest"))
}
