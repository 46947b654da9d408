package mcpserver

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/backend/api"
	"runboard/backend/internal/checkline"
	"runboard/backend/internal/core/runner"
)

func (s *Server) addRunTools() {
	const waiting = ` If status is pending, queued or running, call read_run with the run_id.`
	card := mcp.WithString("card", mcp.Description("Id of the card this is for"))
	wait := mcp.WithNumber("wait_seconds", mcp.Description("How long to block; 0 returns at once"))
	runID := mcp.WithString("run_id", mcp.Required())
	s.MCP.AddTool(newTool("run_command",
		"Run a bash command line. No stdin. Allowlisted lines, and all lines if the sandbox is on, run at once; others wait for the owner."+waiting, false,
		mcp.WithString("command", mcp.Required()),
		mcp.WithString("cwd", mcp.Description("A folder in the project; default its root")),
		mcp.WithString("reason", mcp.Description("Why, in a sentence; shown to the owner")), card,
		mcp.WithArray("needs", mcp.WithStringItems(), mcp.Description("Only if the sandbox blocked it: a host, localhost:PORT, an absolute folder to write, or outside. Asks the owner")),
		mcp.WithNumber("timeout_seconds", mcp.Description("When to kill it; default 600")), wait), handle(s.runCommand))
	s.MCP.AddTool(newTool("run_action",
		"Run one of the project's actions (see list_actions). A pass is proof for cards. A service keeps running and is shared."+waiting, false,
		mcp.WithString("name", mcp.Required()),
		mcp.WithObject("inputs", mcp.Description("Values by input name")), card, wait), handle(s.runAction))
	s.MCP.AddTool(newTool("list_actions", "List the project's named commands, such as test, lint and dev.", true), handle(s.listActions))
	s.MCP.AddTool(newTool("read_run",
		"Keep waiting for a pending, queued or running run and get its result, or read more of its output.", true, runID, wait,
		mcp.WithNumber("from_line", mcp.Description("Page the full output from this line (1-based)")),
		mcp.WithString("grep", mcp.Description("Only lines that match this regular expression"))), handle(s.readRun))
	s.MCP.AddTool(newTool("stop_run", "Stop a run with everything it started, or withdraw a pending one.", false, runID), handle(s.stopRun))
}

type commandArgs struct {
	Project, Command, Reason, Card, Cwd string
	Needs                               []string
	TimeoutSeconds                      float64  `json:"timeout_seconds"`
	WaitSeconds                         *float64 `json:"wait_seconds"`
}

func (s *Server) runCommand(ctx context.Context, request mcp.CallToolRequest, args commandArgs) (*mcp.CallToolResult, error) {
	// Other shell tools take these. Ignoring one would run something else than was meant.
	for _, name := range []string{"workdir", "directory", "env", "args"} {
		if request.GetArguments()[name] != nil {
			return nil, api.Errorf(api.CodeInvalid, "run_command has no %q. Pass the folder as cwd, and put the rest in the command, as in `NAME=value program argument`.", name)
		}
	}
	// A number may stand for an id or a title, but it is no command to ask the owner about.
	if _, isNumber := request.GetArguments()["command"].(float64); isNumber {
		return nil, mistyped("command", reflect.TypeOf(args.Command))
	}
	call, err := s.newCall(ctx, args.Project, args.Card)
	if err != nil {
		return nil, err
	}
	call.Kind, call.Command, call.Reason, call.TimeoutSeconds = api.CallCommand, args.Command, args.Reason, args.TimeoutSeconds
	call.Needs = args.Needs
	if args.Cwd != "" {
		dir, err := folderIn(call.Root, args.Cwd)
		if err != nil {
			return nil, err
		}
		call.Command = checkline.From(call.Root, dir, call.Command)
	}
	defer keepAlive(ctx, request)()
	return runResult(s.gate.Submit(ctx, call, waitOf(request, args.WaitSeconds))), nil
}

type actionArgs struct {
	Project, Name, Card string
	Inputs              map[string]json.RawMessage
	WaitSeconds         *float64 `json:"wait_seconds"`
}

func (s *Server) runAction(ctx context.Context, request mcp.CallToolRequest, args actionArgs) (*mcp.CallToolResult, error) {
	call, err := s.newCall(ctx, args.Project, args.Card)
	if err != nil {
		return nil, err
	}
	call.Kind, call.Action, call.Inputs = api.CallAction, args.Name, map[string]string{}
	if call.Caller.IsOwner() && request.Params.Meta != nil {
		call.Replaces, _ = request.Params.Meta.AdditionalFields[replacesKey].(string)
	}
	for name, raw := range args.Inputs {
		var text string
		switch {
		case string(raw) == "null":
		case json.Unmarshal(raw, &text) == nil:
			call.Inputs[name] = text
		case strings.ContainsAny(string(raw), "[{"):
			return nil, api.Errorf(api.CodeInvalid, "The input %q must be a string or a number.", name)
		default:
			call.Inputs[name] = string(raw)
		}
	}
	defer keepAlive(ctx, request)()
	return runResult(s.gate.Submit(ctx, call, waitOf(request, args.WaitSeconds))), nil
}

func (s *Server) listActions(ctx context.Context, _ mcp.CallToolRequest, args struct{ Project string }) (*mcp.CallToolResult, error) {
	type listed struct {
		Name        string      `json:"name"`
		Command     string      `json:"command"`
		Description string      `json:"description"`
		Inputs      []api.Input `json:"inputs"`
		Accepted    bool        `json:"accepted"`
		Service     bool        `json:"service,omitzero"`
		Unsupported string      `json:"unsupported,omitzero"`
	}
	call, err := s.newCall(ctx, args.Project, "")
	if err != nil {
		return nil, err
	}
	project, err := s.projects.Get(call.Project)
	if err != nil {
		return nil, err
	}
	inForce := project.Policy()
	if problems := inForce.ActionProblems(); len(inForce.Actions) == 0 && len(problems) > 0 {
		return nil, api.Errorf(api.CodeInvalid, "No action could be loaded. %s", problems[0])
	}
	var list []listed
	for _, entry := range inForce.Actions {
		a := entry.Action
		list = append(list, listed{a.Name, a.Command, a.Description, a.Inputs, entry.Accepted, a.Service, a.Unsupported})
	}
	return jsonResult(list, false), nil
}

type readArgs struct {
	RunID       string   `json:"run_id"`
	WaitSeconds *float64 `json:"wait_seconds"`
	FromLine    *float64 `json:"from_line"`
	Grep        string
}

func (s *Server) readRun(ctx context.Context, request mcp.CallToolRequest, args readArgs) (*mcp.CallToolResult, error) {
	wait := waitOf(request, args.WaitSeconds)
	// A service never ends, so waiting for that by default would only waste the caller's time.
	if run, err := s.gate.Run(args.RunID); err == nil && run.Service && args.WaitSeconds == nil {
		wait = 0
	}
	defer keepAlive(ctx, request)()
	var result runner.Result
	switch {
	case args.FromLine != nil:
		result = s.gate.Lines(ctx, args.RunID, wait, int64(*args.FromLine), args.Grep)
	case args.Grep != "":
		result = s.gate.Lines(ctx, args.RunID, wait, 1, args.Grep)
	default:
		result = s.gate.Await(ctx, args.RunID, wait)
	}
	return runResult(result), nil
}

type stopArgs struct {
	RunID string `json:"run_id"`
}

func (s *Server) stopRun(ctx context.Context, _ mcp.CallToolRequest, args stopArgs) (*mcp.CallToolResult, error) {
	return runResult(s.gate.Stop(ctx, args.RunID, s.caller(ctx))), nil
}
