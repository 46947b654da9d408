package handoff

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/secrets"
)

// The updates have the shapes that the real agents send, which the tests in app/realagents check too.
func TestAToolCallIsReadAsItsCommandAndResult(t *testing.T) {
	const result = `{"status":"finished","exit_code":3,"run_id":"r1","stdout":"out\n","stderr":"err\n"}`
	quoted := func(text string) string { encoded, _ := json.Marshal(text); return string(encoded) }
	content := func(text string) string {
		return `"content":[{"type":"content","content":{"type":"text","text":` + quoted(text) + `}}]`
	}
	const ran = `Run a command|make|r1|3|out` + "\nerr"
	for name, c := range map[string]struct {
		id      string
		updates []string
		want    string
	}{
		"Claude Code's call": {"1", []string{
			`"title":"mcp__exec__run_command","kind":"other","rawInput":{}`, `"rawInput":{"command":"make"}`, `"status":"failed",` + content("```\n"+result+"\n```"),
		}, ran},
		"Codex's call": {"1", []string{
			`"title":"exec_runboard: run_command","kind":"execute","_meta":{"is_mcp_tool_call":true},"rawInput":{"arguments":{"command":"make"}}`,
			`"status":"failed","rawOutput":{"result":{"content":[{"text":` + quoted(result) + `}]}}`,
		}, ran},
		"Gemini CLI's call": {"mcp_exec_run_command__mcp_exec_run_command_1", []string{
			`"title":"make","kind":"other"`, `"status":"failed",` + content(`MCP tool reported {"text":`+quoted(result)+`,"structuredContent":`+result+`}`),
		}, ran},
		"Gemini CLI's action": {"mcp_exec_run_action__1", []string{`"title":"run_action(name: test)","kind":"other"`}, "Run action test||||"},
		"opencode's call":     {"1", []string{`"title":"exec_run_command","kind":"other","rawInput":{"command":"make"}`, `"status":"failed",` + content(result)}, ran},
		"another server's":    {"1", []string{`"title":"mcp__tracker__find","kind":"other"`, `"status":"completed",` + content(result)}, "tracker: find||||" + result},
		"Codex's shell": {"1", []string{
			`"kind":"execute","status":"in_progress","rawInput":{"command":"/bin/runboard hook codex --collect /x -- 'echo a; ls'"}`,
			`"_meta":{"terminal_output_delta":{"data":"runboard: This has not started: it is waiting for the owner's answer.\nkey hunter2-"}}`,
			`"_meta":{"terminal_output_delta":{"data":"hunter2\n"}}`, `"status":"completed","_meta":{"terminal_exit":{"exit_code":0}}`,
		}, "|echo a; ls||0|key [secret]"},
		"opencode's shell": {"1", []string{
			`"title":"bash","kind":"execute","rawInput":{"command":"/bin/runboard exec --card T-1 -- ls"}`,
			`"status":"completed","rawOutput":{"metadata":{"exit":2}},` + content("\x1b[31mred\x1b[0m   \n"),
		}, "|ls||2|red"},
		"a line that only looks wrapped": {"1", []string{`"title":"exec_run_action","kind":"execute","rawInput":{"command":"./runboard exec -- ls"}`}, "|./runboard exec -- ls|||"},
	} {
		t.Run(name, func(t *testing.T) {
			h := New(Parts{Masker: secrets.NewMasker(), Bridge: "/bin/runboard"})
			h.Masker.Add("hunter2-hunter2")
			unsaved := &transcript{handoff: h, closed: true, tools: map[string]*toolCall{}}
			var step api.ToolStep
			for _, fields := range c.updates {
				var update acp.ToolCallUpdate
				if err := json.Unmarshal([]byte(`{"toolCallId":"`+c.id+`",`+fields+`}`), &update); err != nil {
					t.Fatal(err)
				}
				_, step, _ = unsaved.tool(update, []api.ForwardedServer{{Name: "exec"}, {Name: "exec_runboard"}, {Name: "tracker"}})
			}
			var code string
			if step.ExitCode != nil {
				code = fmt.Sprint(*step.ExitCode)
			}
			if got := strings.Join([]string{step.Summary, step.Command, step.RunID, code, step.Output}, "|"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
