package confinement_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/internal/sandbox/sandboxtest"
)

// These are stories, as in app/story: each drives a real server as its owner and an agent do.
// They are here because they must run as an ordinary user, and nothing under app can import sandboxtest.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		apptest.Main(m) // The test binary was started as the app, or as one of its helpers.
	}
	// Runs can write to /tmp, so an owner's files belong elsewhere.
	if unix.Access("/var/tmp", unix.W_OK) == nil {
		_ = os.Setenv("TMPDIR", "/var/tmp")
	}
	os.Exit(sandboxtest.Run(m))
}

// story is a running app whose project has one commit, no rules, and the sandbox on.
type story struct {
	*apptest.App
	agent *apptest.Agent
}

// newStory calls each prepare before the app starts.
func newStory(t *testing.T, prepare ...func(*apptest.App)) story {
	t.Helper()
	t.Parallel()
	if err := exec.Command("bwrap", "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc", "true").Run(); err != nil {
		t.Skip("bubblewrap does not work here:", err)
	}
	app := apptest.New(t)
	t.Cleanup(func() {
		app.Stop()
		_ = exec.Command("chmod", "-R", "u+rwx", app.Dir).Run() // An overlay's work folder is made with no rights.
	})
	app.Write("README", "hello\n")
	app.Git("add", ".")
	app.Git("commit", "-qm", "first")
	for _, step := range prepare {
		step(app)
	}
	app.Start()
	app.MustCLI("sandbox", "on", "--no-hosts")
	return story{app, app.Agent("agent")}
}

// passes runs a line that must succeed inside, unasked, and gives its output.
func (s story) passes(line string) string {
	s.T.Helper()
	result := s.agent.Run(line)
	if result.Code() != 0 || result.Sandbox != api.ConfinedInside {
		s.T.Fatalf("%s: %+v", line, result)
	}
	return result.Stdout
}

func (s story) needing(line string, needs ...string) <-chan apptest.Result {
	return s.agent.Go("run_command", apptest.Args{"command": line, "needs": needs})
}

// asks waits for the owner's next question, which must be about this need.
func (s story) asks(need string) api.Request {
	s.T.Helper()
	request := s.WaitingRequest()
	if request.Need != need {
		s.T.Fatalf("it asks for %q and not %q: %+v", request.Need, need, request)
	}
	return request
}

func (s story) check(line string) api.Verdict {
	return apptest.Do(s.App, api.CheckCommand, api.CheckInput{Project: s.Project, Command: line})
}

func (s story) notice(part string) api.Notice {
	s.T.Helper()
	var found api.Notice
	s.Eventually("the owner is told of "+part, func() bool {
		notices := apptest.Do(s.App, api.GetStatus, api.None{}).Notices
		at := slices.IndexFunc(notices, func(notice api.Notice) bool { return strings.Contains(notice.Message, part) })
		if at >= 0 {
			found = notices[at]
		}
		return at >= 0
	})
	return found
}

// ownersServer answers every request with text, on the owner's localhost.
func ownersServer(t *testing.T, text string) (port int) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

// ownersProxy stands for the internet: it is the owner's own proxy, and answers for any host with that host's name.
func ownersProxy(app *apptest.App) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "from "+r.Host) }))
	app.T.Cleanup(proxy.Close)
	app.Env = append(app.Env, "http_proxy="+proxy.URL)
}

// processesWith lists the living processes whose command line holds a mark.
func processesWith(mark string) (found []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), mark) {
			found = append(found, fmt.Sprintf("%s: %q", path, line))
		}
	}
	return found
}
