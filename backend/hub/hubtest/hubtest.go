// Package hubtest gives tests MCP servers to talk to: the reference servers from
// the frontend's dev dependencies, a scripted one, and one behind OAuth.
package hubtest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func here(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file)}, elements...)...)
}

// Scripted is the path of a Node script whose arguments switch on bad habits.
// It notes each start, call and cancellation in the file that $JOURNAL names.
func Scripted() string { return here("scripted.mjs") }

// Reference is the path of a reference server's script, such as "everything".
func Reference(t testing.TB, name string) string {
	t.Helper()
	script := here("../../../frontend/node_modules/@modelcontextprotocol", "server-"+name, "dist/index.js")
	if _, err := os.Stat(script); err != nil {
		t.Fatalf("install the frontend's dependencies first: %v", err)
	}
	return script
}

// Everything serves server-everything over "sse" or "streamableHttp", on a loopback port or on a free one for 0.
func Everything(t testing.TB, transport string, port int) (url string, boundPort int, kill func()) {
	t.Helper()
	cmd := exec.Command("node", "--require", here("loopback.cjs"), Reference(t, "everything"), transport)
	cmd.Env = []string{fmt.Sprint("PORT=", port)}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(kill)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, err := fmt.Sscanf(lines.Text(), "port %d", &boundPort); err == nil {
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return fmt.Sprintf("http://127.0.0.1:%d/%s", boundPort, map[string]string{"sse": "sse", "streamableHttp": "mcp"}[transport]), boundPort, kill
		}
	}
	t.Fatal("server-everything did not start")
	return
}

// Journal is what the scripted server noted.
type Journal string

// NewJournal is empty.
func NewJournal(t testing.TB) Journal { return Journal(filepath.Join(t.TempDir(), "journal")) }

func (j Journal) String() string {
	text, _ := os.ReadFile(string(j))
	return string(text)
}

// Count gives how often a line was noted.
func (j Journal) Count(line string) int { return strings.Count(j.String(), line+"\n") }

// Await fails the test unless holds comes true within a minute.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}
