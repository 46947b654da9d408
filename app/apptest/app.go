// Package apptest runs the real app for tests: `runboard serve` as a process of
// its own, with a scratch home, a scratch git project and free loopback ports.
// The program is the test binary itself, so the race detector watches it too.
package apptest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"runboard/app/cli"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/datadir"
	"runboard/backend/shellworker"
)

// Patience is how long a test waits for anything before it fails.
const Patience = 60 * time.Second

// Main is the TestMain of a package that uses App.
func Main(m *testing.M) {
	shellworker.MainIfAsked()
	// The app starts itself by its real path, and that must not run the tests again.
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "runboard" || len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// App is one data folder with one project.
type App struct {
	T testing.TB
	// Dir holds everything below.
	Dir, Home, Data, Project string
	// Bin is first on PATH, and holds runboard.
	Bin string
	// Env is what every process gets. Append to it before Start.
	Env []string
	// URL is the exec server's, and BrowserURL the page's with its key.
	URL, BrowserURL string

	server *exec.Cmd
	stderr *bytes.Buffer
}

// New lays the folders out and starts nothing.
func New(t testing.TB) *App {
	t.Helper()
	dir, err := os.MkdirTemp("", "rb")
	Must(t, err)
	dir, err = filepath.EvalSymlinks(dir)
	Must(t, err)
	a := &App{T: t, Dir: dir, Home: filepath.Join(dir, "home"), Data: filepath.Join(dir, "data"), Bin: filepath.Join(dir, "bin")}
	t.Cleanup(func() {
		a.Stop()
		_ = os.RemoveAll(dir)
	})
	Must(t, os.Mkdir(a.Bin, 0o755))
	a.installPrograms()
	path := a.Bin + string(os.PathListSeparator) + os.Getenv("PATH")
	a.Env = append(a.systemEnv(),
		"PATH="+path, "HOME="+a.Home, "RUNBOARD_HOME="+a.Data, "LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
	)
	a.Write(filepath.Join(a.Home, ".profile"), "export PATH='"+path+"'\n")
	a.Write(filepath.Join(a.Home, ".gitconfig"), "[core]\nautocrlf = false\n[user]\nname = Test\nemail = test@example.com\n")
	a.Project = a.NewRepository("shop")
	return a
}

// Started is New and Start, with these command patterns allowed.
func Started(t testing.TB, allowed ...string) *App {
	t.Helper()
	a := New(t)
	a.Start()
	a.Allow(allowed...)
	return a
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Start serves the project. A later start takes the same exec port.
func (a *App) Start() {
	a.T.Helper()
	listen := strings.TrimSuffix(strings.TrimPrefix(a.URL, "http://"), "/mcp")
	if listen == "" {
		listen = freeAddress(a.T)
	}
	server := a.Command("serve", "--json", "--listen", listen)
	a.stderr = &bytes.Buffer{}
	server.Stderr = a.stderr
	stdout, err := server.StdoutPipe()
	Must(a.T, errors.Join(err, server.Start()))
	var printed struct {
		URL        string
		BrowserURL string `json:"browser_url"`
	}
	if err := json.NewDecoder(bufio.NewReader(stdout)).Decode(&printed); err != nil {
		a.T.Fatalf("serve did not start: %v: %s", server.Wait(), a.stderr)
	}
	a.server, a.URL, a.BrowserURL = server, printed.URL, printed.BrowserURL
}

// PID is the server's process id.
func (a *App) PID() int { return a.server.Process.Pid }

// Stop quits the server politely, and fails the test unless it exits cleanly.
func (a *App) Stop() {
	if server := a.server; server != nil {
		a.server = nil
		a.askToQuit(server.Process)
		stuck := time.AfterFunc(Patience, func() { abort(server.Process) })
		defer stuck.Stop()
		if err := server.Wait(); err != nil {
			a.T.Errorf("serve ended with %v: %s", err, a.stderr)
		}
	}
}

// Kill is kill -9.
func (a *App) Kill() {
	_ = a.server.Process.Kill()
	_ = a.server.Wait()
	a.server = nil
}

// Restart is Stop and Start.
func (a *App) Restart() {
	a.T.Helper()
	a.Stop()
	a.Start()
}

// Command prepares runboard, in the project.
func (a *App) Command(args ...string) *exec.Cmd {
	command := exec.Command(a.Program(), args...)
	command.Dir, command.Env = a.Project, a.Env
	return command
}

// Outcome is how a command ended.
type Outcome struct {
	Code           int
	Stdout, Stderr string
}

// Run waits for a command.
func (a *App) Run(command *exec.Cmd) Outcome {
	a.T.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		a.T.Fatal(err)
	}
	return Outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// CLI runs runboard in the project.
func (a *App) CLI(args ...string) Outcome {
	a.T.Helper()
	return a.Run(a.Command(args...))
}

// MustCLI is CLI for a command that has to succeed. It gives stdout.
func (a *App) MustCLI(args ...string) string {
	a.T.Helper()
	outcome := a.CLI(args...)
	if outcome.Code != 0 {
		a.T.Fatalf("runboard %q: %+v", args, outcome)
	}
	return outcome.Stdout
}

// Try performs an operation as the owner, on the running app.
func Try[In, Out any](a *App, op api.Op[In, Out], input In) (output Out, err error) {
	owner, err := client.Dial(datadir.Dir(a.Data))
	if err != nil {
		return output, err
	}
	return client.Call(a.T.Context(), owner, op, input)
}

// Do is Try for an operation that has to succeed.
func Do[In, Out any](a *App, op api.Op[In, Out], input In) Out {
	a.T.Helper()
	output, err := Try(a, op, input)
	if err != nil {
		a.T.Fatalf("%s: %v", op.Name, err)
	}
	return output
}

// Eventually asks until done says yes, for state that no call can wait on.
func (a *App) Eventually(what string, done func() bool) {
	a.T.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.T.Fatalf("gave up waiting until %s", what)
		}
	}
}
