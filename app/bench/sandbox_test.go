package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
)

// spawning gives work that runs a program in the project as its owner would, and insists on want in its output.
func spawning(b *testing.B, app *apptest.App, want string, argv ...string) func() {
	path, err := exec.LookPath(argv[0])
	apptest.Must(b, err)
	return func() {
		command := exec.Command(path, argv[1:]...)
		command.Dir, command.Env = app.Project, app.Env
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			b.Fatalf("%q: %v: %.500s", argv, err, output)
		}
	}
}

// confine starts the app with its starter rules and the sandbox on. It gives work that runs a line there.
func confine(b *testing.B, app *apptest.App) func(line, want string) func() {
	b.Cleanup(func() {
		app.Stop()
		_ = exec.Command("chmod", "-R", "u+rwx", app.Dir).Run() // The caches' layers hold folders with no rights.
	})
	app.Start()
	app.MustCLI("init")
	app.MustCLI("sandbox", "on", "--no-hosts")
	agent := app.AgentSpeaking("bench", revision).Client
	return func(line, want string) func() {
		args := apptest.Args{"command": line, "project": app.Project, "wait_seconds": 600}
		calling(b, agent, "run_command", args, `"sandbox":"inside"`)()
		return calling(b, agent, "run_command", args, want)
	}
}

// withFiles is an app whose project has committed this many small files, a hundred to a folder.
func withFiles(b *testing.B, count int) *apptest.App {
	app := newApp(b)
	for i := range count {
		app.Write(fmt.Sprintf("src/%d/%d/file%d.txt", i/10_000, i/100%100, i), fmt.Sprintf("This is file %d.\n", i))
	}
	app.Git("-c", "core.bigFileThreshold=0", "add", ".") // That writes one pack, as a clone has.
	app.Git("-c", "gc.auto=0", "commit", "-qm", "files")
	return app
}

func BenchmarkConfinedCommand(b *testing.B) {
	b.Setenv("TMPDIR", "/var/tmp") // Codex refuses a home that lies in /tmp.
	app := withFiles(b, 1000)
	spawn, inside := spawning(b, app, "Linux", "uname"), confine(b, app)
	small := inside("uname", "Linux")
	took := medians(500, spawn, small, inside("env uname $NOTHING", "Linux"))
	report("Confined uname, 1,000 files; a bare spawn", took[1], took[0], peakMemory(b, app.PID()))
	report("  a line that no rule covers, through Bash", took[2], took[0], "")
	for _, peer := range peerSandboxes(b) {
		took := medians(20, spawn, spawning(b, app, "Linux", append(peer.argv, "uname")...))
		report("  uname in "+peer.name, took[1], took[0], "")
	}

	large := withFiles(b, 100_000)
	took = medians(500, small, confine(b, large)("uname", "Linux"))
	report("Confined uname, 100,000 files; 1,000", took[1], took[0], peakMemory(b, large.PID()))
}

type peerSandbox struct {
	name string
	// argv confines the command that follows it.
	argv []string
}

// peerSandboxes are other agents' sandboxes, if RUNBOARD_PEERS names the node_modules that holds them.
// They get a network with loopback alone, and making that is a part of their time.
func peerSandboxes(b *testing.B) []peerSandbox {
	modules := os.Getenv("RUNBOARD_PEERS")
	if modules == "" {
		return nil
	}
	// Codex is started without the Node.js script that its package puts in front of it.
	codex, _ := filepath.Glob(modules + "/@openai/codex-linux-*/vendor/*/*/codex")
	if len(codex) == 0 {
		b.Fatalf("%s has no Codex. Delete that folder, and it is installed again.", modules)
	}
	offline := func(argv ...string) []string {
		return append([]string{"unshare", "-rn", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, argv...)
	}
	return []peerSandbox{
		{"sandbox-runtime", offline(filepath.Join(modules, ".bin/srt"))},
		{"Codex's sandbox", offline(codex[0], "sandbox", "--")},
		{"no sandbox, with only their empty network", offline()},
	}
}

const goTest = `package shop

import "testing"

func TestSum(t *testing.T) {
	if 1+1 != 2 {
		t.Fail()
	}
}
`

func BenchmarkConfinedTests(b *testing.B) {
	app := newApp(b)
	app.Write("go.mod", "module shop\n\ngo 1.22\n")
	app.Write("shop_test.go", goTest)
	app.Write("package.json", `{"scripts": {"test": "node --test"}}`)
	app.Write("shop.test.js", `require("node:test")("sum", () => require("node:assert").equal(1 + 1, 2));`)
	app.Write(app.Home+"/.npmrc", "update-notifier=false\n")
	const goLine, npmLine = "go test -count=1 ./...", "npm test"
	ownersGo, ownersNpm := spawning(b, app, "ok", strings.Fields(goLine)...), spawning(b, app, "pass 1", strings.Fields(npmLine)...)
	ownersGo() // The sandbox's caches start as the owner's.
	inside := confine(b, app)
	took := medians(30, ownersGo, inside(goLine, "ok"))
	report("A warm go test, confined; the owner's own", took[1], took[0], "")
	took = medians(30, ownersNpm, inside(npmLine, "pass 1"))
	report("A warm npm test, confined; the owner's own", took[1], took[0], "")
}
