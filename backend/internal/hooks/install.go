package hooks

import (
	"crypto/sha256"
	_ "embed" // The opencode plugin is kept as a file of its own.
	"fmt"
	"regexp"
	"strings"

	"runboard/backend/api"
)

// Hook is one entry of an agent's hook settings.
type Hook struct {
	Event string
	// Group is what goes in the event's list.
	Group map[string]any
}

// Hooks gives the entries for an agent that has command hooks. The first is the one that gates the shell,
// and the others tell the board what the agent is doing.
func (r Route) Hooks(agent string) []Hook {
	command := join(r.hookWords(agent)...)
	// Codex gives the hooks of an interruption and of a session's end three seconds at most.
	gateTimeout, reportTimeout := 30, 3
	gateEvent, gate := "PreToolUse", object{"type": "command", "command": command + r.standIn()}
	var events []string
	switch agent {
	case Claude:
		events = []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "Notification", "PostToolUse", "PostToolUseFailure", "Stop", "StopFailure", "SessionEnd"}
		// Its hooks belong to one project, so a broken one may simply block.
		gate["command"], gate["onFailure"] = command+" || exit 2", "block"
	case Codex:
		events = []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "Interrupt", "SessionEnd"}
		// onFailure is left out, because a Codex that does not know it computes another digest, and then skips the hook altogether.
		// The stand-in blocks in its place. Codex goes on after a timeout, so that is made long.
		gateTimeout = 600
	case Gemini:
		events = []string{"SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"}
		gateEvent, gateTimeout, reportTimeout = "BeforeTool", gateTimeout*1000, reportTimeout*1000
	}
	gate["timeout"] = gateTimeout
	hooks := []Hook{{gateEvent, object{"matcher": strings.Join(agents[agent].shellTools, "|"), "hooks": []any{gate}}}}
	for _, event := range events {
		// A report that fails must not disturb the agent, least of all in another project.
		report := object{"type": "command", "command": command + " || true", "timeout": reportTimeout}
		hooks = append(hooks, Hook{event, object{"hooks": []any{report}}})
	}
	return hooks
}

// standIn follows a hook that serves all projects, and runs if that hook fails or its program is gone.
// It blocks the line in a known project, and lets it pass in any other. It names no variable, because
// Gemini CLI would replace that, and it runs in sh because the agent may use another shell.
func (r Route) standIn() string {
	script := `{ pwd -P | tr -d "\n"; echo /; } | grep -qsFf ` + quote(knownFile(r.Data)) + ` || exit 0; ` +
		`echo "The hook of Runboard failed, so this line did not run. The owner can see why with runboard doctor." >&2; exit 2`
	return " || sh -c " + quote(script)
}

// CodexTrust gives the key and the value with which Codex's settings record that a hook is trusted. It skips
// any other without a word. source is the file that lists the hook, and position its place in the event's list.
func CodexTrust(source string, hook Hook, position int) (key, hash string) {
	event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(hook.Event, "_$0"))
	handler := object{"async": false}
	for field, value := range hook.Group["hooks"].([]any)[0].(object) {
		handler[field] = value
	}
	identity := object{"event_name": event, "hooks": []any{handler}}
	if matcher, has := hook.Group["matcher"]; has {
		identity["matcher"] = matcher
	}
	// Codex hashes compact JSON with sorted keys, which is what Marshal writes.
	text, _ := api.Marshal(identity)
	return fmt.Sprintf("%s:%s:%d:0", source, event, position), fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// CodexCanAllow reports whether a rule of Codex's can name the rewritten line. It cannot name a program that needs quotes.
func (r Route) CodexCanAllow() bool { return quote(r.Program) == r.Program }

//go:embed opencode.js
var opencodePlugin string

// OpencodePlugin gives the text of the plugin that is opencode's hook.
func (r Route) OpencodePlugin() string {
	route, _ := api.Marshal(object{"hook": r.hookWords(Opencode), "known": knownFile(r.Data), "prefix": r.ExecPrefix()})
	return strings.TrimSpace(strings.Replace(strings.ReplaceAll(opencodePlugin, "\r\n", "\n"), "ROUTE", string(route), 1))
}
