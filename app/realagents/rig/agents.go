package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	dummyKey = "dummy-key"
	patience = 4 * time.Minute
)

// Agent is one of the real programs.
type Agent struct {
	// Name is the program, and what `runboard connect` calls it.
	Name string
	// ACP is the command that speaks the Agent Client Protocol.
	ACP []string
	// ShellTools are the names under which it offers a model its own shell.
	ShellTools []string

	oneShot []string
	// setUp gives the variables and the files in the home that lead it to a model.
	setUp func(modelURL string) (env []string, files map[string]string)
}

// The agents.
var (
	Claude = Agent{"claude", []string{"claude-agent-acp"}, []string{"Bash", "PowerShell", "Monitor"}, []string{"-p"},
		func(url string) ([]string, map[string]string) {
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + dummyKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}, nil
		}}
	Codex = Agent{"codex", []string{"codex-acp"}, []string{"shell", "shell_command", "exec_command", "local_shell"}, []string{"exec"},
		func(url string) ([]string, map[string]string) {
			return []string{"MOCK_API_KEY=" + dummyKey}, map[string]string{".codex/config.toml": fmt.Sprintf(`model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "Mock"
base_url = "%s/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`, url)}
		}}
	Gemini = Agent{"gemini", []string{"gemini", "--acp"}, []string{"run_shell_command"}, []string{"-p"},
		func(url string) ([]string, map[string]string) {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + dummyKey, "GEMINI_MODEL=gemini-2.5-flash"},
				map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false}
}
`}
		}}
	Opencode = Agent{"opencode", []string{"opencode", "acp"}, []string{"bash", "shell"}, []string{"run"},
		func(url string) ([]string, map[string]string) {
			return []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"},
				map[string]string{".config/opencode/opencode.json": fmt.Sprintf(`{
  "$schema": "https://opencode.ai/config.json",
  "model": "mock/mock",
  "provider": {
    "mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": %q}, "models": {
      "mock": {"modalities": {"input": ["text", "image"], "output": ["text"]}, "limit": {"context": 200000, "output": 8000}}, "other": {}
    }}
  }
}
`, url, dummyKey)}
		}}

	All = []Agent{Claude, Codex, Gemini, Opencode}
)

// Seat is an agent that is ready to start in a project.
type Seat struct {
	Agent
	// Env is its whole environment; of two values for a name the later counts.
	// Append it to the app's own when the app is to start the agent.
	Env []string

	t       testing.TB
	project string
}

// Prepare writes the agent's settings into home, a scratch folder, so that it asks model.
// It trusts no project: Gemini CLI needs `runboard connect` or GEMINI_CLI_TRUST_WORKSPACE=true.
func (a Agent) Prepare(t testing.TB, home, project string, model *Model) *Seat {
	t.Helper()
	mustBeIsolated(t)
	env, files := a.setUp(model.URL)
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	env = append(env, "HOME="+home, "PATH="+Path(), "SHELL=/bin/bash", "LANG=C.UTF-8")
	return &Seat{Agent: a, Env: env, t: t, project: project}
}

// In gives the same agent, ready to start in another folder.
func (s Seat) In(folder string) *Seat {
	s.project, s.Env = folder, slices.Clone(s.Env)
	return &s
}

// Command prepares an installed program, in the project. It is killed when the test ends.
func (s *Seat) Command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, filepath.Join(Bin(), program), args...)
	command.Dir, command.Env, command.WaitDelay = s.project, s.Env, time.Second
	inOwnGroup(command)
	return command
}

// Run gives the agent one prompt and gives all that it printed. It may be called from any goroutine.
// An agent exits 0 even when its tool call failed, so look at what the Model received.
func (s *Seat) Run(prompt string) string {
	s.t.Helper()
	return s.output(append(s.oneShot, prompt)...)
}

// Version is what the program says of itself.
func (s *Seat) Version() string {
	s.t.Helper()
	lines := strings.Split(strings.TrimSpace(s.output("--version")), "\n")
	return lines[len(lines)-1] // Warnings come first.
}

func (s *Seat) output(args ...string) string {
	s.t.Helper()
	output, err := s.Command(s.Name, args...).CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		s.t.Errorf("%s %q: %v\n%s", s.Name, args, err, output)
	}
	return string(output)
}
