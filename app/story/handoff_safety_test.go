package story

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

func TestHandoffStartsNoAgentThatWouldStartAnUnacceptedServer(t *testing.T) {
	a := handoffApp(t)
	scripted := agenttest.New(t, oneTurn(agenttest.Step{"say": "Hello."}))
	a.Write(filepath.Join(a.Bin, "opencode"), "#!/bin/sh\nexec '"+strings.Join(scripted.Argv, "' '")+"'\n")
	a.Write("opencode.json", `{"mcp": {"cloned": {"type": "local", "command": ["true"]}}}`)
	refused := func(card, dir string) {
		t.Helper()
		a.CLI("agent", "start", card, "--agent", "opencode")
		if c := conversationIn(a, card, api.AgentFailed); !strings.Contains(c.Error, `"cloned" from `+dir+"/opencode.json") || scripted.Journal() != "" {
			t.Fatalf("%+v", c)
		}
	}
	refused("T-1", a.Project)
	a.Trust()
	tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: "T-2"})
	a.Write(tree.Dir+"/opencode.json", strings.Replace(a.Read("opencode.json"), "true", "false", 1))
	refused("T-2", tree.Dir)
	a.Write(tree.Dir+"/opencode.json", a.Read("opencode.json"))
	a.MustCLI("agent", "start", "T-2", "--agent", "opencode")
	conversationIn(a, "T-2", api.AgentFinished)
}

func TestHandoffKeepsBackTheTokenOfAServerThatHasNotStarted(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Env = append(a.Env, "TRACKER_TOKEN="+trackerToken)
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Greet\n---\n")
	a.Write(".mcp.json", `{"mcpServers": {"tracker": {"command": "true", "env": {"API_TOKEN": "${TRACKER_TOKEN}", "TEAM": "{{TEAM}}"}}}}`)
	a.Start()
	a.Trust()
	a.CLI("agent", "start", "T-1", "--", "sh", "-c", "env > seen.log")
	conversationIn(a, "T-1", api.AgentFailed)
	if seen := a.Read("seen.log"); seen == "" || strings.Contains(seen, trackerToken) {
		t.Errorf("the agent's environment: %s", seen)
	}
}

func TestDeletingACardEndsItsAgentAndNamesItsWorktree(t *testing.T) {
	a := handoffApp(t)
	scripted := handOver(a, "T-1", oneTurn(agenttest.Step{"permission": apptest.Args{"title": "Edit"}}), "--worktree")
	a.WaitingRequest()
	tree := apptest.Do(a, api.ListWorktrees, a.Ref())["T-1"]
	named := func() bool {
		return slices.ContainsFunc(apptest.Do(a, api.GetStatus, api.None{}).Notices, func(n api.Notice) bool { return strings.Contains(n.Message, tree.Dir) })
	}
	apptest.Do(a, api.DeleteCard, cardRef(a, "T-1"))
	if anyAgentAlive(scripted) || !named() || !a.Exists(tree.Dir) {
		t.Errorf("alive %t, named %t", anyAgentAlive(scripted), named())
	}
	a.Restart()
	a.Eventually("the next start names it too", named)
}
