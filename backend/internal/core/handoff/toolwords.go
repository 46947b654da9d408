package handoff

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
)

// Each agent reports a tool call in a way of its own. This file reads what was done, and what came of it, out of
// those reports. It serves the screen alone: nothing here decides whether a call may run.

// serverTool names a tool of a forwarded server.
type serverTool struct{ server, tool string }

// toolSpellings are how Claude Code, Gemini CLI, Codex and opencode put a server's name before a tool's.
var toolSpellings = [][2]string{{"mcp__", "__"}, {"mcp_", "_"}, {"", ": "}, {"", "_"}}

var toolName = lazyregexp.New(`^[\w.-]{1,100}$`)

// toolOf recognises a call of a forwarded server by its title or, for Gemini CLI, by the start of its id.
func toolOf(servers []api.ForwardedServer, title, id string) (found serverTool) {
	idStart, _, _ := strings.Cut(id, "__")
	for _, server := range servers {
		for _, name := range []string{title, idStart} {
			for _, spelling := range toolSpellings {
				tool, matches := strings.CutPrefix(name, spelling[0]+server.Name+spelling[1])
				// Of "exec" and "exec_runboard", the longer name is meant.
				if matches && toolName.MatchString(tool) && len(server.Name) > len(found.server) && (name == title || spelling[0] != "") {
					found = serverTool{server.Name, tool}
				}
			}
		}
	}
	return found
}

// isBuiltIn allows for the name that the server gets when the agent's own settings have taken the usual one.
func (t serverTool) isBuiltIn() bool {
	return t.server == builtIn || strings.HasPrefix(t.server, builtIn+"_runboard")
}

func (t serverTool) answersWithRun() bool {
	return t.isBuiltIn() && slices.Contains([]string{"run_command", "run_action", "read_run", "stop_run"}, t.tool)
}

var builtInWords = map[string]string{
	"run_command": "Run a command", "run_action": "Run action", "list_actions": "List the actions", "read_run": "Wait for a run", "stop_run": "Stop a run",
	"list_cards": "List the cards", "get_card": "Read card", "create_card": "Create card", "update_card": "Update card",
}

// describe gives a call in words, and its command line if it has one.
func (t serverTool) describe(title string, input json.RawMessage) (summary, command string) {
	type arguments struct{ Command, Name, ID, Title string }
	var given struct {
		arguments
		// Codex puts them one level down.
		Arguments *arguments
	}
	_ = json.Unmarshal(input, &given) // Arguments of another shape leave only the tool's name to show.
	args := *cmp.Or(given.Arguments, &given.arguments)
	if !t.isBuiltIn() || builtInWords[t.tool] == "" {
		return t.server + ": " + t.tool, ""
	}
	// Gemini CLI sends no arguments, but has them in its title: a command as it is, and others as in `run_action(name: test)`.
	if len(input) == 0 && !strings.HasSuffix(title, t.tool) {
		args.Command = title
		if first := geminiArgument.FindStringSubmatch(title); first != nil {
			args.Name = first[1]
		}
	}
	if t.tool == "run_command" {
		return builtInWords[t.tool], args.Command
	}
	return strings.TrimSpace(builtInWords[t.tool] + " " + cmp.Or(args.Name, args.ID, args.Title)), ""
}

var geminiArgument = lazyregexp.New(`^\w+\((?:.*, )?(?:name|id): ([^,)]+)`)

// resultText gives the text in a tool's raw output, where that is a string or the blocks of an MCP result.
func resultText(raw json.RawMessage) string {
	var text string
	var blocks []struct{ Text string }
	var codex struct {
		Result struct{ Content json.RawMessage }
	}
	if json.Unmarshal(raw, &codex) == nil && codex.Result.Content != nil {
		raw = codex.Result.Content
	}
	if json.Unmarshal(raw, &text) == nil || json.Unmarshal(raw, &blocks) != nil {
		return text
	}
	for _, block := range blocks {
		text += block.Text
	}
	return text
}

// runResultIn finds the built-in server's answer, which agents wrap in a code fence or in an error of their own.
func runResultIn(text string) (result api.RunResult, found bool) {
	start := strings.Index(text, `{"status":"`)
	return result, start >= 0 && json.NewDecoder(strings.NewReader(text[start:])).Decode(&result) == nil
}

func printedBy(result api.RunResult) string {
	parts := []string{strings.TrimRight(result.Stdout, "\n"), strings.TrimRight(result.Stderr, "\n"), result.Error, result.Blocked}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

var fenced = lazyregexp.New("(?s)\\A```+\\w*\n(.*?)\n?```+\n?\\z")

// unfence takes off the Markdown that Claude Code's adapter puts round a whole result.
func unfence(text string) string {
	if !strings.HasPrefix(text, "```") {
		return text
	}
	return fenced.ReplaceAllString(text, "$1")
}

// waitingNotice starts the line by which `runboard exec` tells an agent that the owner is being asked.
const waitingNotice = "runboard: This has not started: it is waiting"

// terminalText gives the end of a command's output, without colour codes, padding, or a notice of a wait that is over.
func (h *Handoff) terminalText(output string, ended bool) string {
	var lines []string
	for line := range strings.Lines(h.Masker.String(ansi.Strip(output))) {
		if !ended || !strings.HasPrefix(line, waitingNotice) {
			lines = append(lines, strings.TrimRight(line, " \r\n"))
		}
	}
	text := strings.TrimRight(strings.Join(lines, "\n"), "\n")
	if len(text) > maxDetail {
		return "…" + strings.ToValidUTF8(text[len(text)-maxDetail:], "")
	}
	return text
}
