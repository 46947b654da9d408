package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/hooks"
	"runboard/backend/jsonfile"
	"runboard/backend/policy"
	"runboard/backend/textfile"
	"runboard/backend/trust"
)

// ShellRoute sends the own shell of a known agent through the gate. It is set up through the agent's environment
// and session and with files in the data folder, so the owner's settings and the repository stay as they are.
// Where it does not take hold, the agent runs its lines as one without a route does.
type ShellRoute struct {
	// Program is the command-line program, and Data the data folder.
	Program, Data string
	// Card is the key of the card that the lines are credited to.
	Card string
	// AskEdits makes an agent ask before each edit even if it would not by itself, so that the edit can be recorded.
	AskEdits bool
}

func (s Spec) route() hooks.Route {
	return hooks.Route{Program: filepath.ToSlash(s.Route.Program), Data: filepath.ToSlash(s.Route.Data)}
}

// GatesShell reports whether the agent is started with its route.
func (s Spec) GatesShell() bool {
	if s.Route.Program == "" || s.Route.Data == "" || !hooks.Supported(s.Name) {
		return false
	}
	if s.Name == hooks.Claude {
		return hooks.ClaudeRunsHooks(hooks.Place{Root: s.Dir, Tree: s.Dir, Dir: s.Dir, Home: s.home(), Getenv: s.getenv})
	}
	return s.Name != hooks.Gemini || !s.geminiHasSandbox()
}

// routeFile names a file of this card's in the data folder.
func (s Spec) routeFile(name string) string {
	return filepath.Join(s.Route.Data, "agents", trust.Hash(s.Project, s.Route.Card)[:12], name)
}

func writeRouteFile(path, text string) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), textfile.WriteAtomic(path, []byte(text), 0o700)); err != nil {
		return api.Errorf(api.CodeUnavailable, "The agent was not started, because its shell could not be sent through the gate: %w.", err)
	}
	return nil
}

// routeVariables prepares the route, and gives the variables that it needs. Codex's hook is in codexConfig, and Claude Code's in sessionMeta.
func (s Spec) routeVariables() ([]string, error) {
	if !s.GatesShell() {
		return nil, nil
	}
	variables := []string{hooks.CardVariable + "=" + s.Route.Card}
	switch s.Name {
	case hooks.Gemini:
		bash, reached := cmp.Or(policy.LookPath("bash", policy.Scope{Root: s.Project, Env: s.LoginEnv}), "/bin/bash"), s.routeFile("reached")
		_ = os.Remove(reached) // It is usually not there.
		standIn := s.routeFile("bin/bash")
		path := "PATH=" + filepath.Dir(standIn) + string(os.PathListSeparator) + s.getenv("PATH")
		return append(variables, path), writeRouteFile(standIn, s.route().GeminiShell(bash, reached, s.Route.Card))
	case hooks.Opencode:
		plugin := s.routeFile("runboard.js")
		content, err := jsonfile.Parse(cmp.Or(s.getenv("OPENCODE_CONFIG_CONTENT"), "{}"))
		if err == nil {
			err = content.Append((&url.URL{Scheme: "file", Path: plugin}).String(), "plugin")
		}
		if err != nil {
			return nil, api.Errorf(api.CodeInvalid, "OPENCODE_CONFIG_CONTENT in your environment is not a JSON object. Mend or unset it, then try again.")
		}
		owners := hooks.OwnersOpencodePermission + "=" + cmp.Or(s.getenv("OPENCODE_PERMISSION"), "{}")
		return append(variables, "OPENCODE_CONFIG_CONTENT="+content.Text(), owners), writeRouteFile(plugin, s.route().OpencodePlugin())
	}
	return variables, nil
}

// sessionMeta gives Claude Code's adapter settings for this session alone.
func (s Spec) sessionMeta() map[string]json.RawMessage {
	if s.Name != hooks.Claude || !s.GatesShell() {
		return nil
	}
	type object = map[string]any
	gate := s.route().Hooks(hooks.Claude)[0]
	options, _ := json.Marshal(object{"options": object{"settings": object{
		"hooks":   object{gate.Event: []any{gate.Group}},
		"sandbox": object{"excludedCommands": []string{s.route().ExecPrefix() + " *"}},
	}}})
	return map[string]json.RawMessage{"claudeCode": options}
}

// addCodexHook puts the hook, and the record that Codex trusts it, among the settings that its adapter passes as flags.
func (s Spec) addCodexHook(overrides map[string]any) {
	if !s.GatesShell() {
		return
	}
	gate, table := s.route().Hooks(hooks.Codex)[0], tableIn(overrides, "hooks")
	groups, _ := table[gate.Event].([]any)
	key, hash := hooks.CodexTrust("/<session-flags>/config.toml", gate, len(groups))
	state := tableIn(table, "state")
	state[key] = map[string]any{"trusted_hash": hash}
	table[gate.Event], table["state"] = append(groups, gate.Group), state
	overrides["hooks"] = table
}

// ShellIsGated is GatesShell for an agent that has started. Codex skips a hook that it does not trust without a word, so it is asked.
func (a *Agent) ShellIsGated() bool {
	if a.spec.Name != hooks.Codex || !a.spec.GatesShell() {
		return a.spec.GatesShell()
	}
	type hook struct {
		Command, TrustStatus string
		Enabled              bool
	}
	listed, err := prepare[struct{ Hooks []hook }](a, "_codex/hooks/list", map[string]string{"cwd": a.spec.Dir})
	return err == nil && slices.ContainsFunc(listed.Hooks, func(h hook) bool {
		return hooks.IsHookCommand(hooks.Codex, h.Command) && h.Enabled && h.TrustStatus == "trusted"
	})
}

// geminiHasSandbox reports whether Gemini CLI would start itself in a sandbox, where its stand-in for bash is out of reach.
func (s Spec) geminiHasSandbox() bool {
	if chosen := s.getenv("GEMINI_SANDBOX"); chosen != "" {
		return chosen != "0" && chosen != "false"
	}
	return slices.ContainsFunc([]string{cmp.Or(s.getenv("GEMINI_CLI_HOME"), s.home()), s.Dir}, func(folder string) bool {
		doc, err := jsonfile.Load(filepath.Join(folder, ".gemini", "settings.json"))
		if err != nil {
			return false
		}
		sandbox := doc.Root().Get("tools").Get("sandbox")
		return sandbox.Exists() && sandbox.Raw() != "false" && sandbox.Get("enabled").Raw() != "false"
	})
}

// AsksBeforeGatedLines is true of an agent that asks for leave to run each line although the gate will judge it.
// Such a request can be granted unasked, for as long as ShellWasReached follows.
func (s Spec) AsksBeforeGatedLines() bool { return s.Name == hooks.Gemini && s.GatesShell() }

// ShellWasReached reports whether a line of such an agent has come to the gate since it was started.
func (s Spec) ShellWasReached() bool {
	_, err := os.Stat(s.routeFile("reached"))
	return err == nil
}
