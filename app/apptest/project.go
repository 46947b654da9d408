package apptest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"runboard/backend/api"
)

// NewRepository makes an empty git repository beside the project.
func (a *App) NewRepository(name string) string {
	a.T.Helper()
	root := filepath.Join(a.Dir, name)
	Must(a.T, os.MkdirAll(root, 0o755))
	a.Git("-C", root, "init", "-q", "-b", "main")
	return root
}

// Git runs git in the project, and gives its output.
func (a *App) Git(args ...string) string {
	a.T.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = a.Project, a.Env
	outcome := a.Run(command)
	if outcome.Code != 0 {
		a.T.Fatalf("git %q: %+v", args, outcome)
	}
	return outcome.Stdout
}

// Path resolves a path against the project.
func (a *App) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.Project, path)
}

// Write makes a file, executable. Content that is no string is written as JSON.
// A test that writes a script with a #! line is skipped on Windows.
func (a *App) Write(path string, content any) {
	a.T.Helper()
	text, ok := content.(string)
	if !ok {
		encoded, err := json.MarshalIndent(content, "", "  ")
		Must(a.T, err)
		text = string(encoded) + "\n"
	}
	if strings.HasPrefix(text, "#!") {
		NeedsUnix(a.T, "way to start a script by its #! line")
	}
	path = a.Path(path)
	Must(a.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)))
}

// Read gives a file's text, or "" if there is none.
func (a *App) Read(path string) string {
	text, _ := os.ReadFile(a.Path(path))
	return string(text)
}

// Exists reports whether a file does.
func (a *App) Exists(path string) bool {
	_, err := os.Lstat(a.Path(path))
	return err == nil
}

// Ref names the project.
func (a *App) Ref() api.ProjectRef { return api.ProjectRef{Project: a.Project} }

// Allow adds allow rules as the owner would in the app.
func (a *App) Allow(patterns ...string) {
	a.T.Helper()
	chosen := api.InitInput{Project: a.Project}
	for _, pattern := range patterns {
		chosen.Rules = append(chosen.Rules, api.Rule{Pattern: pattern})
	}
	Do(a, api.InitProject, chosen)
}

// AddAction adds an action as the owner would in the app.
func (a *App) AddAction(action api.Action) {
	a.T.Helper()
	Do(a, api.SaveAction, api.SaveActionInput{Project: a.Project, Action: action})
}

// Trust accepts all that waits in the project.
func (a *App) Trust() {
	a.T.Helper()
	accept := api.ChangeRefs{Project: a.Project}
	for _, change := range Do(a, api.GetReview, api.ReviewInput{Project: a.Project, Reread: true}).Changes {
		accept.IDs = append(accept.IDs, change.ID)
	}
	Do(a, api.AcceptChanges, accept)
}

// Confine turns the project's sandbox on, with no hosts. It skips the test on a machine that has no sandbox.
func (a *App) Confine() {
	a.T.Helper()
	if outcome := a.CLI("sandbox", "on", "--no-hosts"); outcome.Code != 0 {
		a.T.Skip("There is no sandbox here: " + outcome.Stderr)
	}
}

// Pending lists the parked requests.
func (a *App) Pending() []api.Request {
	a.T.Helper()
	return Do(a, api.ListPending, api.None{})
}

// WaitingRequest waits until a call is blocked on a request, and gives that request.
func (a *App) WaitingRequest() (found api.Request) {
	a.T.Helper()
	a.Eventually("a call waits for the owner", func() bool {
		for _, found = range a.Pending() {
			if found.Waiting {
				return true
			}
		}
		return false
	})
	return found
}

// Answer answers a request as the owner.
func (a *App) Answer(id string, answer api.Answer) api.Answered {
	a.T.Helper()
	return Do(a, api.AnswerRequest, api.AnswerInput{ID: id, Answer: answer})
}

// Runs lists the runs of all projects, newest first.
func (a *App) Runs() []api.Run {
	a.T.Helper()
	return Do(a, api.ListRuns, api.RunsInput{Limit: 100_000})
}
