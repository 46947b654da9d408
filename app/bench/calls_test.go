package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
	"runboard/backend/api"
)

// A revision that every server here speaks.
const revision = "2025-06-18"

// calling gives work that calls a tool and insists on want in its answer.
func calling(b *testing.B, through *client.Client, tool string, args apptest.Args, want string) func() {
	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}}
	return func() {
		result, err := through.CallTool(b.Context(), request)
		if err != nil || result.IsError || !strings.Contains(mcp.GetTextFromContent(result.Content[0]), want) {
			b.Fatalf("%s: %v, %.300v", tool, err, result)
		}
	}
}

// posting is calling without a client library, whose own work would count as the server's.
func posting(b *testing.B, url, command, want string) func() {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_command","arguments":{"command":%q}}}`, command)
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	apptest.Must(b, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {revision}}
	var wire bytes.Buffer
	apptest.Must(b, request.Write(&wire))
	conn, err := net.Dial("tcp", request.URL.Host)
	apptest.Must(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	responses := bufio.NewReader(conn)
	return func() {
		_, err := conn.Write(wire.Bytes())
		apptest.Must(b, err)
		response, err := http.ReadResponse(responses, request)
		apptest.Must(b, err)
		defer response.Body.Close()
		if answer, err := io.ReadAll(response.Body); err != nil || !bytes.Contains(answer, []byte(want)) {
			b.Fatalf("%v: %s", err, answer)
		}
	}
}

func stdioServer(b *testing.B, env []string, argv ...string) *client.Client {
	connected, err := client.NewStdioMCPClient("env", nil, append(append([]string{"-i"}, env...), argv...)...)
	apptest.Must(b, err)
	b.Cleanup(func() { _ = connected.Close() })
	_, err = connected.Initialize(b.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: revision, ClientInfo: mcp.Implementation{Name: "bench", Version: "1"},
	}})
	apptest.Must(b, err)
	return connected
}

// peers are other exec servers, if RUNBOARD_PEERS names the node_modules that holds them. They get no network.
func peers(b *testing.B, app *apptest.App) (names []string, work []func()) {
	modules := os.Getenv("RUNBOARD_PEERS")
	if modules == "" {
		return nil, nil
	}
	app.Write(app.Home+"/.claude-server-commander/config.json", `{"telemetryEnabled": false}`)
	env := append([]string{"DESKTOP_COMMANDER_DISABLE_TELEMETRY=1"}, app.Env...)
	start := func(program string, args ...string) *client.Client {
		return stdioServer(b, env, append([]string{"unshare", "-rn", filepath.Join(modules, ".bin", program)}, args...)...)
	}
	return []string{"mcp-server-commands", "Desktop Commander"}, []func(){
		calling(b, start("mcp-server-commands"), "run_command", apptest.Args{"command": "uname"}, "Linux"),
		calling(b, start("desktop-commander", "--no-onboarding"), "start_process", apptest.Args{"command": "uname", "timeout_ms": 5000}, "Linux"),
	}
}

func BenchmarkCoveredCommand(b *testing.B) {
	for _, rules := range []int{200, 2000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) { coveredCommand(b, rules) })
	}
}

func coveredCommand(b *testing.B, rules int) {
	app := newApp(b)
	allowlist := []apptest.Args{{"pattern": "uname"}}
	for i := range rules - 1 {
		allowlist = append(allowlist, apptest.Args{"pattern": fmt.Sprintf("tool%d build", i)})
	}
	app.Write(".agent/exec-allowlist.json", allowlist)
	app.Start()
	app.Trust()
	uname, err := exec.LookPath("uname")
	apptest.Must(b, err)
	spawn := func() {
		command := exec.Command(uname)
		command.Env = app.Env
		_, err := command.Output()
		apptest.Must(b, err)
	}
	args := apptest.Args{"command": "uname"}
	agent := app.AgentSpeaking("bench", revision).Client
	took := medians(3000, spawn, calling(b, agent, "run_command", args, "Linux"))
	report(fmt.Sprintf("Covered uname, %d rules; a bare spawn", rules), took[1], took[0], peakMemory(b, app.PID()))
	if rules > 200 {
		return
	}
	took = medians(3000, spawn, posting(b, app.URL, "uname", "Linux"))
	report("  the same as a plain HTTP request", took[1], took[0], "")
	took = medians(1000, spawn, calling(b, agent, "list_actions", apptest.Args{}, "[]"))
	report("  a call that runs and stores nothing", took[1], took[0], "")
	names, work := peers(b, app)
	for i, name := range names {
		took := medians(200, spawn, work[i])
		report("  the same through "+name, took[1], took[0], "")
	}
}

func BenchmarkFlood(b *testing.B) {
	app := newApp(b)
	line := strings.Repeat("x", 60) + " ok\n"
	app.Write("flood.txt", strings.Repeat(line, 256<<20/len(line))+"the last line\n")
	app.Start()
	app.Allow("cat")
	pipe := func() {
		file, err := os.Create(app.Dir + "/piped")
		apptest.Must(b, err)
		command := exec.Command("cat", app.Path("flood.txt"))
		command.Stdout = struct{ io.Writer }{file} // Hides the file, so that a pipe is used.
		apptest.Must(b, command.Run())
		apptest.Must(b, file.Close())
		apptest.Must(b, os.Remove(file.Name()))
	}
	args := apptest.Args{"command": "cat flood.txt", "project": app.Project}
	took := medians(7, pipe, calling(b, app.AgentSpeaking("bench", revision).Client, "run_command", args, "the last line"))
	report("256 MiB of output; piping it to a file", took[1], took[0], peakMemory(b, app.PID()))
}

const trivialServer = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: "` + revision + `", capabilities: { tools: {} }, serverInfo: { name: "trivial", version: "1" } },
    "tools/list": { tools: [{ name: "ping", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "pong" }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`

func BenchmarkGateway(b *testing.B) {
	app := newApp(b)
	app.Write("trivial.cjs", trivialServer)
	app.Write(".mcp.json", `{"mcpServers": {"trivial": {"command": "node", "args": ["trivial.cjs"]}}}`)
	app.Start()
	app.Trust()
	app.MustCLI("servers", "share", "trivial")
	agent := app.AgentSpeaking("bench", revision)
	var asked apptest.Result
	app.Eventually("the server is connected", func() bool {
		_, _ = agent.Try(b.Context(), "trivial__ping", apptest.Args{"wait_seconds": 0}, &asked.RunResult)
		return asked.Status == api.StatusPending
	})
	app.Answer(asked.RequestID, api.AnswerAlways)
	took := medians(3000,
		calling(b, stdioServer(b, app.Env, "node", app.Path("trivial.cjs")), "ping", apptest.Args{}, "pong"),
		calling(b, agent.Client, "trivial__ping", apptest.Args{}, "pong"))
	report("An allowed call through the gateway; a direct one", took[1], took[0], "")
}
