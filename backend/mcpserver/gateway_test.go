package mcpserver_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/shirou/gopsutil/v4/process"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/gateway"
	"runboard/backend/core/prefs"
	"runboard/backend/core/workspace"
	"runboard/backend/events"
	"runboard/backend/hub/hubtest"
	"runboard/backend/internal/scratchtest"
	"runboard/backend/mcpserver"
	"runboard/backend/proc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

func TestForwardServesOneServerInOneWorktree(t *testing.T) {
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	root, tree := filepath.Join(dir, "shop"), filepath.Join(dir, "tree")
	scratchtest.SetHome(t, dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("CLAUDE_CONFIG_DIR", dir)
	t.Setenv("SHELL", "/bin/sh")
	check(err, exec.Command("git", "init", root).Run(),
		exec.Command("git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start").Run(),
		exec.Command("git", "-C", root, "worktree", "add", tree).Run(),
		os.WriteFile(filepath.Join(root, ".mcp.json"), fmt.Appendf(nil,
			`{"mcpServers": {"own": {"command": "node", "args": [%q, "${workspaceFolder}"], "allowedTools": ["where", "pid"]}}}`, hubtest.Scripted()), 0o600))

	db, err := store.Open(filepath.Join(dir, "db"))
	check(err)
	defer db.Close()
	supervisor, err := proc.NewSupervisor(filepath.Join(dir, "processes"))
	check(err)
	defer supervisor.Close()
	settings, err := prefs.Load(db)
	check(err)
	logs, bus := runlog.New(filepath.Join(dir, "output"), db, settings.OutputLimits), &events.Bus{}
	defer logs.Close()
	projects := workspace.New(db, bus, true)
	defer projects.Close()
	core := gate.New(gate.Parts{DB: db, Bus: bus, Prefs: settings, Workspace: projects, Logs: logs,
		Supervisor: supervisor, Env: shellenv.NewCache(supervisor), Masker: secrets.NewMasker()})
	door := mcpserver.New(core, nil)
	defer door.Close()
	servers, err := gateway.New(gateway.Parts{Gate: core, Home: dir, DataDir: dir, Listen: door.Address})
	check(err, core.Start(), door.Listen("127.0.0.1:0"))
	defer core.Close()
	project, err := projects.Open(root)
	check(err)

	none, before := servers.Forwardable(project)
	check(project.Accept("owner", []string{project.Review(true).Changes[0].ID}))
	if names, after := servers.Forwardable(project); none != nil || len(names) != 1 || before == after {
		t.Fatalf("forwardable: %v, then %v", none, names)
	}
	url, release, err := door.Forward(servers, mcpserver.Binding{Name: "agent", Card: "7", Dir: tree}, "own")
	check(err)
	defer release()
	agent, err := client.NewStreamableHttpClient(url)
	check(err)
	defer agent.Close()
	_, err = agent.Initialize(t.Context(), mcp.InitializeRequest{})
	check(err)
	if listed, err := agent.ListTools(t.Context(), mcp.ListToolsRequest{}); err != nil || len(listed.Tools) != 2 || listed.Tools[1].Name != "where" {
		t.Fatal(listed, err)
	}

	call := func(tool string) string {
		result, err := agent.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool}})
		if err != nil {
			return err.Error()
		}
		return mcp.GetTextFromContent(result.Content[0])
	}
	approved := func(tool string) string {
		answered := make(chan string)
		go func() { answered <- call(tool) }()
		hubtest.Await(t, "the request", func() bool { return len(core.Pending()) == 1 })
		request := core.Pending()[0]
		if request.Tool != "own__"+tool || request.Card != "7" || request.Client != "agent" {
			t.Errorf("request: %+v", request)
		}
		_, err := core.Answer(t.Context(), "owner", api.AnswerInput{ID: request.ID, Answer: api.AnswerOnce})
		check(err)
		return <-answered
	}
	if where, filtered := approved("where"), call("echo"); where != tree || !strings.Contains(filtered, "filters out") {
		t.Errorf("where: %s\necho: %s", where, filtered)
	}
	pid, err := strconv.Atoi(approved("pid"))
	check(err)
	release()
	hubtest.Await(t, "the worktree's server to end", func() bool { alive, _ := process.PidExists(int32(pid)); return !alive })
	if got := call("where"); got == tree {
		t.Error("the address outlived its release")
	}
}
