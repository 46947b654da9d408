package story

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/shirou/gopsutil/v4/process"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func TestServerRunsOncePerWorktreeAndEndsWithTheApp(t *testing.T) {
	s := newServerStory(t)
	s.Git("commit", "--allow-empty", "-m", "Start")
	tree := filepath.Join(s.Dir, "tree")
	s.Git("worktree", "add", tree)
	common := hubtest.NewJournal(t)
	s.share(serverEntries{"own": scriptedEntry("", "${workspaceFolder}"), "common": scriptedEntry(common)})
	s.set("own", api.DecisionAllow, "where")
	s.set("common", api.DecisionAllow, "where")
	_, call := s.caller()
	s.says(call("own__where", nil), s.Project)
	s.says(call("own__where", apptest.Args{"project": tree}), tree)
	s.says(call("common__where", apptest.Args{"project": tree}), "scripted.mjs")
	s.says(common.Count("start"), "1")

	pid, err := strconv.Atoi(s.try("own", "pid"))
	apptest.Must(t, err)
	s.Stop()
	if alive, _ := process.PidExists(int32(pid)); alive {
		t.Error("the server outlived the app")
	}
}

// BenchmarkServerCall compares an allowed, logged call through the app with one straight to the server.
func BenchmarkServerCall(b *testing.B) {
	s := serverStory{apptest.New(b)}
	s.share(serverEntries{"a": scriptedEntry("")})
	s.set("a", api.DecisionAllow, "echo")
	direct, err := client.NewStdioMCPClient("node", nil, hubtest.Scripted())
	apptest.Must(b, err)
	defer direct.Close()
	_, err = direct.Initialize(b.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: "2025-06-18"}})
	apptest.Must(b, err)
	for tool, through := range map[string]*client.Client{"echo": direct, "a__echo": s.AgentSpeaking("agent", "2025-06-18").Client} {
		b.Run(tool, func(b *testing.B) {
			request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: apptest.Args{"project": s.Project}}}
			for b.Loop() {
				if result, err := through.CallTool(b.Context(), request); err != nil || result.IsError {
					b.Fatal(result, err)
				}
			}
		})
	}
}
