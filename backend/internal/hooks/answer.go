package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/trust"
)

// longestWait is the longest that Claude Code lets a line stay in the foreground, in milliseconds.
// opencode has no such limit, and gets opencodeWait.
const (
	longestWait  = 600_000
	opencodeWait = 24 * 3_600_000
)

// backgroundSeconds is the time limit asked for a line that the agent runs in the background. The gate lowers it to the owner's highest.
const backgroundSeconds = "86400"

// event is what a hook is told. The three agents with command hooks agree on these fields, and the opencode plugin follows them.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Subagent is set for a call by one of Claude Code's sub-tasks.
	Subagent string         `json:"agent_id"`
	Dir      string         `json:"cwd"`
	Tool     string         `json:"tool_name"`
	ToolUse  string         `json:"tool_use_id"`
	Input    map[string]any `json:"tool_input"`
	// Mode is Claude Code's permission mode.
	Mode         string `json:"permission_mode"`
	Notification string `json:"notification_type"`
	Message      string `json:"message"`
	Interrupted  bool   `json:"is_interrupt"`
}

func (e event) text(field string) string {
	text, _ := e.Input[field].(string)
	return text
}

// inBackground reports whether the agent goes on without waiting for the line, as it does for a server or a watcher.
func (e event) inBackground() bool {
	return e.Tool == "Monitor" || e.Input["run_in_background"] == true || e.Input["is_background"] == true
}

// Call is one run of an agent's hook.
type Call struct {
	Route
	Agent string
	// Getenv reads the agent's environment.
	Getenv func(string) string
	// Report tells the app what the agent is doing, and gives the agent as the app knows it.
	// It fails while the app is not running, which changes nothing about the gate.
	Report func(api.AgentReport) (api.TerminalAgent, error)
}

// Answer gives what the hook prints for the event in input, which is nothing unless it rewrites or refuses a line.
// An error means that the hook could not tell which project it is in, and must exit as a broken one.
func (c Call) Answer(input []byte) ([]byte, error) {
	var e event
	if err := json.Unmarshal(input, &e); err != nil {
		return nil, fmt.Errorf("the hook's input is not an event of %s: %w", Title(c.Agent), err)
	}
	if !filepath.IsAbs(e.Dir) {
		return nil, errors.New("the hook's input has no absolute folder in cwd")
	}
	place, err := c.placeOf(e)
	if err != nil || place.Root == "" {
		return nil, err
	}
	caller := c.caller(e, place)
	if e.Name != "PreToolUse" && e.Name != "BeforeTool" || !slices.Contains(agents[c.Agent].shellTools, e.Tool) {
		return nil, nil
	}
	// Claude Code's Monitor can also watch a socket, which is no command.
	if _, hasCommand := e.Input["command"]; !hasCommand && e.Tool == "Monitor" {
		return nil, nil
	}
	if c.Agent == Codex && isPatch(e.text("command")) {
		return nil, nil
	}
	if err := c.rewrite(e, place, caller); err != nil {
		return c.refusal(err)
	}
	if c.Agent == Gemini {
		return json.Marshal(object{"hookSpecificOutput": object{"hookEventName": e.Name, "tool_input": e.Input}})
	}
	output := object{"hookEventName": e.Name, "permissionDecision": "allow", "updatedInput": e.Input}
	// While it plans, Claude Code lets nothing but reading pass unasked, and that must stay so.
	if c.Agent == Claude && e.Mode == "plan" {
		delete(output, "permissionDecision")
	}
	return json.Marshal(object{"hookSpecificOutput": output})
}

type object = map[string]any

func (c Call) refusal(reason error) ([]byte, error) {
	if c.Agent == Gemini {
		return json.Marshal(object{"decision": "deny", "reason": reason.Error()})
	}
	return json.Marshal(object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason.Error(),
	}})
}

// placeOf has no Root if neither the agent nor the line is in a known project. An agent that was started in one
// stays gated when it names another folder for a line, and one from elsewhere is gated when it names a known one.
func (c Call) placeOf(e event) (Place, error) {
	named := cmp.Or(e.text("dir_path"), e.text("workdir"))
	if named != "" && !filepath.IsAbs(named) {
		named = filepath.Join(e.Dir, named)
	}
	dirs := []string{named, e.Dir}
	if c.Agent == Claude {
		dirs = append(dirs, c.Getenv("CLAUDE_PROJECT_DIR"))
	}
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		root, tree, err := knownProject(c.Data, dir)
		if err != nil || root != "" {
			return Place{Root: root, Tree: tree, Dir: e.Dir, Home: cmp.Or(c.Getenv("HOME"), c.Getenv("USERPROFILE")), Getenv: c.Getenv}, err
		}
	}
	return Place{}, nil
}

// caller reports the event, and gives the name and the card under which the agent's lines are recorded.
func (c Call) caller(e event, place Place) api.TerminalAgent {
	caller := api.TerminalAgent{Name: Title(c.Agent), Card: c.Getenv(CardVariable)}
	report, worthTelling := reportOf(c.Agent, e)
	if caller.Card != "" || e.Session == ProbeSession || !worthTelling {
		return caller
	}
	report.Project, report.Dir = place.Root, place.Tree
	if known, err := c.Report(report); err == nil {
		return known
	}
	return caller
}

// execWords give the call of `runboard exec` for a line, up to its last flags. The error is the refusal of one of the agent's own rules.
func (c Call) execWords(line string, place Place, caller api.TerminalAgent, session string) ([]string, error) {
	words := append(c.ExecWords(), "--agent", caller.Name)
	if caller.Card != "" {
		words = append(words, "--card", caller.Card)
	}
	if session != "" {
		words = append(words, "--session", trust.Hash(session)[:8])
	}
	if session == ProbeSession {
		return words, nil
	}
	// Gemini CLI kills a command that has printed nothing for five minutes.
	if c.Agent == Gemini {
		words = append(words, "--keep-alive", "120")
	}
	switch rule := Rules(c.Agent, place).Decide(line); rule.Decision {
	case api.DecisionDeny:
		return nil, fmt.Errorf("The owner's rule %s in %s denies this, so it did not run.", rule.Text, rule.File)
	case api.DecisionAsk:
		words = append(words, "--ask", fmt.Sprintf("Your rule %s in %s asks every time.", rule.Text, Title(c.Agent)))
	default:
	}
	return words, nil
}

// rewrite changes the event's Input into the call that goes through the gate.
func (c Call) rewrite(e event, place Place, caller api.TerminalAgent) error {
	line := c.unwrap(e.text("command"))
	if strings.TrimSpace(line) == "" {
		return errors.New("Runboard found no command in this call, so it did not run.")
	}
	words, err := c.execWords(line, place, caller, e.Session)
	if err != nil {
		return err
	}
	if e.inBackground() {
		words = append(words, "--timeout", backgroundSeconds)
	} else if wait := map[string]int{Claude: longestWait, Opencode: opencodeWait}[c.Agent]; wait > 0 {
		// The agent's own clock would count the wait for the owner, so the limit that the model asked for moves to the run.
		if asked, _ := e.Input["timeout"].(float64); asked > 0 {
			words = append(words, "--timeout", strconv.FormatFloat(asked/1000, 'f', -1, 64))
		}
		e.Input["timeout"] = wait
	}
	var afterwards string
	if c.Agent == Claude && !e.inBackground() && mayChangeFolder(line) {
		file, err := c.lastFolderFile(e)
		if err != nil {
			return fmt.Errorf("Runboard could not prepare this line, so it did not run: %w", err)
		}
		words, afterwards = append(words, "--last-dir", file), ` && cd -- "$(<`+quote(file)+`)"`
	}
	words = append(words, "--", line)
	if c.Agent == Codex && e.Session != ProbeSession && (c.Getenv(CardVariable) != "" || !c.CodexCanAllow()) {
		e.Input["command"], err = c.startRelay(e, words)
		return err
	}
	e.Input["command"] = join(words...) + afterwards
	return nil
}

// lastFolderFile is where `runboard exec` leaves the folder in which a line ended. Claude Code keeps its
// shell's folder from one call to the next, so the rewritten line goes there. It starts as the present one.
func (c Call) lastFolderFile(e event) (string, error) {
	dir, err := c.scratch()
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, trust.Hash(e.Session, e.Subagent)[:16]+".dir")
	return filepath.ToSlash(file), os.WriteFile(file, []byte(e.Dir), 0o600)
}
