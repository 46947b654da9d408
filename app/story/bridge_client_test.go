package story

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"runboard/app/apptest"
)

// stdioClient speaks to `runboard mcp` line by line, so that a test sees all that it writes.
type stdioClient struct {
	app      *apptest.App
	revision string
	process  *exec.Cmd
	in       io.WriteCloser
	ended    chan struct{}

	mu    sync.Mutex
	lines []string
}

// installProgram puts a copy in place of the link to the test binary. The bridge starts
// the program that lies beside it, which under any other name would run these tests again.
func installProgram(app *apptest.App) {
	program := app.Program()
	if self, err := os.Readlink(program); err == nil {
		apptest.Must(app.T, errors.Join(os.Remove(program), exec.Command("cp", self, program).Run()))
	}
}

func startBridge(app *apptest.App, revision string, args ...string) *stdioClient {
	app.T.Helper()
	installProgram(app)
	c := &stdioClient{app: app, revision: revision, process: app.Command(append([]string{"mcp"}, args...)...), ended: make(chan struct{})}
	out, outErr := c.process.StdoutPipe()
	in, inErr := c.process.StdinPipe()
	apptest.Must(app.T, errors.Join(outErr, inErr, c.process.Start()))
	c.in = in
	go func() {
		defer close(c.ended)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			c.mu.Lock()
			c.lines = append(c.lines, lines.Text())
			c.mu.Unlock()
		}
	}()
	app.T.Cleanup(c.close)
	if mcp.IsModernProtocol(revision) {
		c.send(0, "subscriptions/listen", apptest.Args{"notifications": apptest.Args{"toolsListChanged": true}})
		c.await("acknowledged")
		return c
	}
	c.send(0, "initialize", apptest.Args{"protocolVersion": revision, "capabilities": apptest.Args{}, "clientInfo": bridgedClient})
	c.await(`"id":0,`, `"protocolVersion":"`+revision)
	c.send(nil, "notifications/initialized", apptest.Args{})
	return c
}

var bridgedClient = apptest.Args{"name": "piped", "version": "1"}

func (c *stdioClient) send(id any, method string, params apptest.Args) {
	meta := apptest.Args{"progressToken": fmt.Sprint("token-", id)}
	if mcp.IsModernProtocol(c.revision) {
		maps.Copy(meta, apptest.Args{mcp.MetaKeyProtocolVersion: c.revision, mcp.MetaKeyClientInfo: bridgedClient, mcp.MetaKeyClientCapabilities: apptest.Args{}})
	}
	params["_meta"] = meta
	message := apptest.Args{"jsonrpc": "2.0", "id": id, "method": method, "params": params}
	if id == nil {
		delete(message, "id")
	}
	apptest.Must(c.app.T, json.NewEncoder(c.in).Encode(message))
}

func (c *stdioClient) run(id int, command string) {
	c.send(id, "tools/call", apptest.Args{"name": "run_command", "arguments": apptest.Args{"command": command}})
}

// take removes and gives the first line that holds every part, or "".
func (c *stdioClient) take(parts ...string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, line := range c.lines {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
			c.lines = slices.Delete(c.lines, i, i+1)
			return line
		}
	}
	return ""
}

func (c *stdioClient) await(parts ...string) (line string) {
	c.app.T.Helper()
	c.app.Eventually(fmt.Sprintf("the bridge writes %q", parts), func() bool {
		line = c.take(parts...)
		return line != ""
	})
	return line
}

func (c *stdioClient) wantAnswer(id int, want string) {
	c.app.T.Helper()
	if line := c.await(fmt.Sprintf(`"id":%d,`, id)); !strings.Contains(strings.ReplaceAll(line, `\"`, `"`), want) {
		c.app.T.Errorf("the answer is %s, want %s", line, want)
	}
}

func (c *stdioClient) close() {
	if c.process.ProcessState == nil {
		_ = c.in.Close()
		<-c.ended
		apptest.Must(c.app.T, c.process.Wait())
	}
}
