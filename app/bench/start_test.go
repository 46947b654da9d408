package bench

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"runboard/backend/api"
)

// BenchmarkShell measures what an agent's own shell pays for going through the gate.
// RUNBOARD_RELEASED_BIN may name the program of an earlier release, whose start is then compared too.
func BenchmarkShell(b *testing.B) {
	app := newApp(b)
	app.Start()
	app.MustCLI("sandbox", "on", "--no-hosts")
	unknown := app.NewRepository("unknown")
	running := func(path, dir, input, want string, args ...string) func() {
		return func() {
			command := exec.Command(path, args...)
			command.Dir, command.Env = dir, app.Env
			if input != "" {
				command.Stdin = strings.NewReader(input)
			}
			if got := app.Run(command); got.Code != 0 || !strings.Contains(got.Stdout, want) {
				b.Fatalf("%q: %+v", args, got)
			}
		}
	}
	hook := func(dir, want string) func() {
		event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","session_id":"bench","cwd":"` + dir + `","tool_input":{"command":"uname"}}`
		return running(program, dir, event, want, "hook", "claude")
	}
	version := running(program, app.Project, "", "runboard", "--version")
	line := running(program, app.Project, "", "\n", "exec", "--agent", "claude", "--session", "bench", "--last-dir", app.Dir+"/last", "--", "uname")

	took := medians(200, running("uname", app.Project, "", "\n"), version, line)
	report("runboard --version", took[1], took[0], "beside a bare spawn")
	report("runboard exec uname, confined and logged", took[2], took[1], "beside --version")
	if released := os.Getenv("RUNBOARD_RELEASED_BIN"); released != "" {
		took = medians(200, running(released, app.Project, "", "runboard", "--version"), version)
		report("runboard --version", took[1], took[0], "beside the release's")
	}
	known := hook(app.Project, "updatedInput")
	took = medians(200, version, func() { known(); line() }, hook(unknown, ""))
	report("The hook and exec uname, confined and logged", took[1], took[0], "beside --version")
	report("The hook in an unknown project", took[2], took[0], "beside --version")
	if run := app.Runs()[0]; run.Sandbox != api.ConfinedInside {
		b.Fatalf("the line was not confined: %+v", run)
	}
}
