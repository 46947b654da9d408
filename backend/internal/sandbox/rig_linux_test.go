package sandbox

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/sandboxtest"
	"runboard/backend/internal/sandbox/wayout"
	"runboard/backend/proc"
)

func TestMain(m *testing.M) {
	MainIfAsked()
	// This tries the tests with another version of bubblewrap.
	if dir := os.Getenv("RUNBOARD_TEST_BWRAP_DIR"); dir != "" {
		systemPath = systemPath.With("PATH=" + dir + ":" + systemPath.Get("PATH"))
	}
	if len(os.Args) > 2 && os.Args[1] == crashingAppArg {
		crashingApp(os.Args[2])
	}
	os.Exit(sandboxtest.Run(m, lendRust, lendGoCache))
}

const patience = 5 * time.Minute

// nested is set if these tests are themselves a confined run.
var nested = os.Getenv(wayout.TokenVariable) != ""

// ownersPath leaves out an outer sandbox's scripts, whose calls would reach the rig.
func ownersPath() string {
	if git, _ := exec.LookPath("git"); nested {
		return strings.Replace(os.Getenv("PATH"), filepath.Dir(git)+":", "", 1)
	}
	return os.Getenv("PATH")
}

// rig is an owner with a home, a data folder and a project with one commit.
type rig struct {
	testing.TB
	*Sandbox
	home, data, project string
	env                 layout.Env
}

var canConfine = sync.OnceValue(func() error {
	return exec.Command("bwrap", "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc", "true").Run()
})

func newRig(t testing.TB, options Options) *rig {
	t.Helper()
	if err := canConfine(); err != nil {
		t.Skip("bubblewrap does not work here:", err)
	}
	// Runs can write to /tmp, so an owner's home belongs elsewhere, if there is such a place.
	home, err := os.MkdirTemp("/var/tmp", "runboard-owner-")
	if err != nil {
		home, err = os.MkdirTemp("", "runboard-owner-")
	}
	must(t, err)
	t.Cleanup(func() { _ = exec.Command("sh", "-c", `chmod -R u+rwx "$0"; rm -rf "$0"`, home).Run() })
	r := rigIn(t, home, options)
	r.outside(`mkdir -p bin; git config --global user.name Owner; git config --global user.email owner@example.com
		git init -q -b main project; cd project; echo hello > README; git add .; git commit -qm first`)
	t.Cleanup(func() { r.Close(); r.options.Supervisor.Close() })
	return r
}

func rigIn(t testing.TB, home string, options Options) *rig {
	r := &rig{TB: t, home: home, data: home + "/.local/share/data", project: home + "/project"}
	r.env = layout.Env{"HOME=" + home, "PATH=" + home + "/bin:" + ownersPath(), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	options.DataDir = r.data
	options.Supervisor, _ = proc.NewSupervisor(r.data + "/processes")
	r.Sandbox = New(options)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outside runs a script as the owner, in their home.
func (r *rig) outside(script string) string {
	r.Helper()
	command := exec.Command("bash", "-ec", script)
	command.Dir, command.Env = r.home, r.env
	output, err := command.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// started is a confined script, and what it has printed.
type started struct {
	*Run
	mu     sync.Mutex
	output bytes.Buffer
}

func (s *started) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(data)
}

func (s *started) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.TrimSpace(s.output.String())
}

func (r *rig) begin(request Request, script string) *started {
	r.Helper()
	if request.Tree == "" {
		request.Tree = r.project
	}
	s := &started{}
	var err error
	s.Run, err = r.Start(request, proc.Spec{Label: "run " + request.RunID, Argv: []string{"bash", "-ec", script}, Dir: request.Tree, Env: r.env, Stdout: s, Stderr: s, Stdin: true})
	must(r, err)
	return s
}

func (r *rig) try(request Request, script string) *started {
	r.Helper()
	s := r.begin(request, script)
	_ = s.Stdin.Close()
	r.await(s.Done(), script)
	return s
}

// with runs a confined script that must succeed.
func (r *rig) with(request Request, script string) string {
	r.Helper()
	s := r.try(request, script)
	if s.ExitCode() != 0 {
		r.Fatalf("%s: exit code %d\n%s", script, s.ExitCode(), s.text())
	}
	return s.text()
}

func (r *rig) inside(script string) string {
	r.Helper()
	return r.with(Request{}, script)
}

// allFail checks that each line fails when it is confined.
func (r *rig) allFail(request Request, lines ...string) {
	r.Helper()
	for _, line := range lines {
		if s := r.try(request, line); s.ExitCode() == 0 {
			r.Errorf("%s: succeeded\n%s", line, s.text())
		}
	}
}

func (r *rig) equal(got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (r *rig) await(done <-chan struct{}, what string) {
	r.Helper()
	select {
	case <-done:
	case <-time.After(patience):
		r.Fatal("still waiting for", what)
	}
}

func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("still waiting for", what)
		}
	}
}

func (r *rig) untilPrinted(s *started, text string) {
	r.Helper()
	r.until(text, func() bool { return strings.Contains(s.text(), text) || s.ExitCode() >= 0 })
	if !strings.Contains(s.text(), text) {
		r.Fatalf("no %q in:\n%s", text, s.text())
	}
}

func (r *rig) needs(programs ...string) {
	r.Helper()
	for _, program := range programs {
		if r.env.Find(program) == "" {
			r.Skip(program, "is not installed")
		}
	}
}

func (r *rig) worktree(name string) string {
	r.Helper()
	path := r.data + "/worktrees/" + name
	r.outside("git -C project worktree add -q -b " + name + " " + path)
	return path
}

// server starts one of the owner's on a free loopback port.
func (r *rig) server(handler http.HandlerFunc) (port int) {
	server := httptest.NewServer(handler)
	r.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

// processesWith counts the living processes that have a word among their arguments.
func processesWith(word string) (count int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		arguments, _ := os.ReadFile(path)
		if slices.Contains(strings.Split(string(arguments), "\x00"), word) {
			count++
		}
	}
	return count
}
