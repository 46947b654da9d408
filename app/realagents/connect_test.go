//go:build agents

package realagents

import (
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/api"
)

// seated gives each agent, in a namespace of its own, an app that allows echo and a model that follows script.
func seated(t *testing.T, script []rig.Reply, test func(*testing.T, *apptest.App, *rig.Seat, *rig.Model)) {
	for _, agent := range rig.All {
		t.Run(agent.Name, func(t *testing.T) {
			if !rig.Isolated(t) {
				return
			}
			app := apptest.Started(t, "echo")
			model := rig.NewModel(t, rig.Script(script...))
			seat := agent.Prepare(t, app.Home, app.Project, model)
			seat.Env = append(seat.Env, "RUNBOARD_HOME="+app.Data, "PATH="+app.Bin+":"+rig.Path())
			if agent.Name == "gemini" {
				// With nobody to ask, it would hide its shell anyway.
				app.Write(".gemini/settings.json", `{"tools": {"allowed": ["run_shell_command"]}}`)
			}
			test(t, app, seat, model)
		})
	}
}

func shellTools(seat *rig.Seat, request rig.Request) []string {
	return slices.DeleteFunc(slices.Clone(request.Tools), func(tool string) bool { return !slices.Contains(seat.ShellTools, tool) })
}

func standing(app *apptest.App, seat *rig.Seat) api.Connection {
	all := apptest.Do(app, api.ListConnections, app.Ref())
	return all[slices.IndexFunc(all, func(c api.Connection) bool { return c.Agent == seat.Name })]
}

func wantResults(t *testing.T, model *rig.Model, printed string, outputs ...string) {
	t.Helper()
	last := model.Last()
	if len(last.Results) != len(outputs) {
		t.Fatalf("the model got %q and was offered %q; the agent printed:\n%s", last.Results, last.Tools, printed)
	}
	for i, output := range outputs {
		if result := last.Results[i]; !strings.Contains(result, `"exit_code":0`) || !strings.Contains(result, `"stdout":"`+output) {
			t.Errorf("result %d is %s, want a pass that printed %s", i, result, output)
		}
	}
}

func TestCoveredAndApprovedCalls(t *testing.T) {
	const uncovered = "expr 6 '*' 7"
	script := []rig.Reply{rig.Call("run_command", apptest.Args{"command": "echo covered"}), rig.Call("run_command", apptest.Args{"command": uncovered})}
	seated(t, script, func(t *testing.T, app *apptest.App, seat *rig.Seat, model *rig.Model) {
		t.Log("version:", seat.Version())
		app.MustCLI("connect", seat.Name, "--yes")
		printed := make(chan string, 1)
		go func() { printed <- seat.Run("Run the commands.") }()
		app.Eventually("the agent asks or ends", func() bool { return len(printed) > 0 || len(app.Pending()) > 0 })
		for _, request := range app.Pending() {
			if got := len(model.Last().Results); request.Command != uncovered || got != 1 {
				t.Errorf("%q is parked after %d results", request.Command, got)
			}
			app.MustCLI("approve", request.ID)
		}
		wantResults(t, model, <-printed, "covered", "42")
		for _, run := range app.Runs() {
			if !strings.Contains(strings.ToLower(run.Client), seat.Name) {
				t.Errorf("the run is credited to %q", run.Client)
			}
		}
		if now := standing(app, seat); !now.Connected || !now.Bypass || len(shellTools(seat, model.Last())) == 0 {
			t.Errorf("it should be connected and keep its shell: %+v, tools %q", now, model.Last().Tools)
		}
	})
}

func TestShellOffOverTheBridge(t *testing.T) {
	script := []rig.Reply{rig.Call("run_command", apptest.Args{"command": "echo bridged"})}
	seated(t, script, func(t *testing.T, app *apptest.App, seat *rig.Seat, model *rig.Model) {
		app.MustCLI("connect", seat.Name, "--yes", "--no-shell", "--stdio")
		wantResults(t, model, seat.Run("Run the command."), "bridged")
		if now, left := standing(app, seat), shellTools(seat, model.Last()); !now.Connected || now.Bypass || len(left) > 0 {
			t.Errorf("it should be connected and have no shell: %+v, tools %q", now, left)
		}
		t.Log("tools left:", model.Last().Tools)

		app.MustCLI("disconnect", seat.Name, "--yes")
		for _, file := range []string{".mcp.json", ".claude/settings.local.json", ".codex/config.toml", "opencode.json"} {
			if app.Exists(file) {
				t.Errorf("%s outlasted the disconnect: %s", file, app.Read(file))
			}
		}
	})
}

// Codex is the one agent whose personal file gets a server entry.
func TestCodexIsUndisturbedInOtherProjects(t *testing.T) {
	if !rig.Isolated(t) {
		return
	}
	app := apptest.Started(t)
	model := rig.NewModel(t, rig.Script())
	seat := rig.Codex.Prepare(t, app.Home, app.NewRepository("other"), model)
	app.MustCLI("connect", "codex", "--yes")
	printed := seat.Run("Say hello.")
	if last := model.Last(); len(shellTools(seat, last)) == 0 || last.Tool("run_command") != "" {
		t.Errorf("it was offered %q and printed:\n%s", last.Tools, printed)
	}
}
