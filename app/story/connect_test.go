package story

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func doctorSays(app *apptest.App) (diagnosis api.Diagnosis, health map[string]api.Health, code int) {
	app.T.Helper()
	outcome := app.CLI("doctor", "--json")
	apptest.Must(app.T, json.Unmarshal([]byte(outcome.Stdout), &diagnosis))
	health = map[string]api.Health{}
	for _, check := range diagnosis.Checks {
		health[check.Name] = check.Health
	}
	return diagnosis, health, outcome.Code
}

// stoppedOnItsOwnPort has a free port remembered, so that nothing takes the default one.
func stoppedOnItsOwnPort(t *testing.T) (app *apptest.App, address string) {
	app = apptest.Started(t, "echo", "pwd")
	address = apptest.Do(app, api.Listen, api.Address{Address: "127.0.0.1:0"}).Listen
	app.Stop()
	return app, address
}

func TestConnectShowsADiffThenWritesThenUndoes(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	const original = "\ufeff{\r\n  // ours\r\n  \"mcpServers\": {}\r\n}\r\n"
	app.Write(".mcp.json", original)
	app.Write(filepath.Join(app.Bin, "claude"), "#!/bin/sh\n")

	shown := app.CLI("connect", "claude")
	if shown.Code != 1 || !strings.Contains(shown.Stdout, `"url": "`+app.URL) || !strings.Contains(shown.Stderr, "--yes") || app.Read(".mcp.json") != original {
		t.Fatalf("without --yes: %+v", shown)
	}
	if notes := app.MustCLI("connect", "claude", "--yes", "--no-shell", "--agents-md", "--start-at-login"); !strings.Contains(notes, "no desktop session") {
		t.Errorf("start at login is promised without its limit: %s", notes)
	}
	app.Restart()
	app.MustCLI("connect", "claude") // The choices are kept, so there is nothing to agree to.
	diagnosis, _, code := doctorSays(app)
	if claude := diagnosis.Agents[0]; code != 0 || !claude.Installed || !claude.Connected || claude.Bypass || !claude.Options.Instruct {
		t.Errorf("doctor exits %d with %+v", code, diagnosis)
	}
	if !apptest.Do(app, api.GetSettings, api.None{}).StartAtLogin {
		t.Error("start at login is off")
	}
	app.MustCLI("connect", "claude", "--yes", "--no-shell=false")
	if table := strings.Join(strings.Fields(app.MustCLI("doctor")), " "); !strings.Contains(table, "claude yes yes yes") || !strings.Contains(table, "git /") {
		t.Errorf("doctor prints %s", table)
	}

	app.Stop()
	app.MustCLI("disconnect", "claude", "--yes")
	if app.Read(".mcp.json") != original || app.Exists(".claude") || app.Exists("AGENTS.md") {
		t.Errorf("left behind: %q, %s", app.Read(".mcp.json"), app.Git("status", "--short", "--ignored"))
	}
	if wrong := app.CLI("connect", "emacs"); wrong.Code != 2 || !strings.Contains(wrong.Stderr, "opencode") {
		t.Errorf("an unknown agent: %+v", wrong)
	}
}

func TestConnectWritesOnlyWhatTheOwnerSaw(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t, "runboard")
	input := api.ConnectInput{Project: app.Project, Agent: "cursor"}
	input.Digest = apptest.Do(app, api.PreviewConnection, input).Digest
	app.Write(".cursor/mcp.json", "{}")
	if _, err := apptest.Try(app, api.ApplyConnection, input); !api.IsCode(err, api.CodeConflict) {
		t.Errorf("a stale diff gave %v", err)
	}
	agent := app.Agent("tester")
	result := agent.Ask("runboard connect cursor --yes")
	for _, request := range app.Pending() {
		app.Answer(request.ID, api.AnswerOnce)
	}
	if result.RunID != "" {
		result = agent.Read(result.RunID)
	}
	if !result.IsError || app.Read(".cursor/mcp.json") != "{}" {
		t.Errorf("from inside a run: %+v, and the file is %s", result, app.Read(".cursor/mcp.json"))
	}
}

func TestDoctorFindsATakenPortAndABrokenFile(t *testing.T) {
	t.Parallel()
	app, address := stoppedOnItsOwnPort(t)
	if diagnosis, health, code := doctorSays(app); code != 0 || health["App"] != api.HealthWarning || health["Port"] != api.HealthOK || apptest.HasNoKeychain && health["Keychain"] != api.HealthWarning {
		t.Errorf("with the app stopped, doctor exits %d with %+v", code, diagnosis.Checks)
	}
	stranger, err := net.Listen("tcp", address)
	apptest.Must(t, err)
	defer stranger.Close()
	app.Project = app.NewRepository("never-opened")
	app.Write(".codex/config.toml", "\n[broken")
	diagnosis, health, code := doctorSays(app)
	broken := slices.ContainsFunc(diagnosis.Problems, func(p api.Problem) bool { return p.File == ".codex/config.toml" && p.Line == 2 })
	if code != 1 || health["Port"] != api.HealthFailed || !broken {
		t.Errorf("doctor exits %d with %+v", code, diagnosis)
	}
	if status := app.MustCLI("status"); strings.Contains(status, "never-opened") {
		t.Errorf("doctor opened the project: %s", status)
	}
}

func TestConnectSendsNoAgentToAnotherProgramsPort(t *testing.T) {
	t.Parallel()
	app, address := stoppedOnItsOwnPort(t)
	stranger, err := net.Listen("tcp", address)
	apptest.Must(t, err)
	defer stranger.Close()
	if refused := app.CLI("connect", "claude", "--yes"); refused.Code != 1 || !strings.Contains(refused.Stderr, address) || app.Exists(".mcp.json") {
		t.Fatalf("over HTTP: %+v", refused)
	}
	app.MustCLI("connect", "claude", "--yes", "--stdio")
	app.MustCLI("disconnect", "claude", "--yes")
	if app.Exists(".mcp.json") {
		t.Errorf("left behind: %s", app.Read(".mcp.json"))
	}
}

func TestConnectionOfAMovedProjectCanBeUndone(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	gone, linked, personal := app.NewRepository("gone"), app.NewRepository("linked"), filepath.Join(app.Home, ".codex")
	for _, project := range []string{gone, linked} {
		app.MustCLI("connect", "codex", "--yes", "--no-shell", "--project", project)
		apptest.Must(t, os.Rename(project, project+"-moved"))
	}
	apptest.Must(t, os.Symlink(linked+"-moved", linked))
	if clash := app.CLI("connect", "codex", "--yes", "--stdio"); !strings.Contains(clash.Stderr, "runboard disconnect codex --project") {
		t.Errorf("with the other transport: %+v", clash)
	}
	app.MustCLI("disconnect", "codex", "--yes", "--project", linked)
	if shown := app.MustCLI("disconnect", "codex", "--yes", "--project", "../gone"); !strings.Contains(shown, gone+" is gone") {
		t.Errorf("disconnect prints %s", shown)
	}
	if app.Exists(personal) || app.Exists(gone) || app.Exists(filepath.Join(linked, ".codex")) {
		t.Errorf("a folder is left or made; the personal file is %q", app.Read(filepath.Join(personal, "config.toml")))
	}
	if again := app.CLI("disconnect", "codex", "--yes", "--project", gone); again.Code != 1 || !strings.Contains(again.Stderr, "no folder") {
		t.Errorf("a folder that is neither there nor connected: %+v", again)
	}
}

func TestConnectInAWorktreeNamesTheMainCheckout(t *testing.T) {
	t.Parallel()
	app := apptest.Started(t)
	tree := filepath.Join(app.Dir, "tree")
	app.Git("commit", "--allow-empty", "-m", "Start")
	app.Git("worktree", "add", tree)
	for _, command := range []string{"connect", "disconnect"} {
		shown := app.MustCLI(command, "cursor", "--yes", "--project", tree)
		if !strings.Contains(shown, "main checkout, "+app.Project) || app.Exists(".cursor") != (command == "connect") {
			t.Errorf("%s prints %s", command, shown)
		}
	}
	app.Write("src/main.go", "")
	if shown := app.MustCLI("connect", "cursor", "--yes", "--project", "src"); strings.Contains(shown, "worktree") {
		t.Errorf("in the main checkout, connect prints %s", shown)
	}
}
