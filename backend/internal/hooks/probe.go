package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Probe plays an agent's part, to see what its installed hook makes of a line.
type Probe struct {
	Agent string
	// Installed is the command in the agent's settings, or for opencode the path of the plugin.
	Installed string
	// Shell runs commands, and JavaScript is the program that runs a plugin: node, bun or opencode itself.
	Shell, JavaScript string
	Dir               string
	Env               []string
}

// pluginDriver loads the plugin from its text, since Node.js would not take a lone .js file for a module.
const pluginDriver = `
const { readFileSync } = require("node:fs");
const event = JSON.parse(readFileSync(0, "utf8"));
import("data:text/javascript;base64," + readFileSync(process.env.RUNBOARD_PLUGIN, "base64")).then(async ({ Runboard }) => {
  const plugin = await Runboard({ directory: event.cwd });
  await plugin["tool.execute.before"]({ tool: event.tool_name, sessionID: event.session_id }, { args: event.tool_input });
  console.log(JSON.stringify({ hookSpecificOutput: { updatedInput: event.tool_input } }));
}).catch((failure) => { console.error(failure.message); process.exit(1); });`

// Rewrite gives the line that the agent would run in place of line.
func (p Probe) Rewrite(ctx context.Context, line string) (string, error) {
	sent := event{Name: "PreToolUse", Session: ProbeSession, Dir: p.Dir, Tool: agents[p.Agent].shellTools[0], Input: object{"command": line}}
	if p.Agent == Gemini {
		sent.Name = "BeforeTool"
	}
	input, _ := json.Marshal(sent)
	hook := p.command(ctx, p.Shell, "-c", p.Installed)
	if p.Agent == Opencode {
		hook = p.command(ctx, p.JavaScript, "-e", pluginDriver)
		hook.Env = append(hook.Env, "RUNBOARD_PLUGIN="+p.Installed, "BUN_BE_BUN=1")
	}
	hook.Stdin = bytes.NewReader(input)
	printed, err := hook.Output()
	if err != nil {
		return "", fmt.Errorf("its hook failed: %w", withStderr(err))
	}
	var answer struct {
		HookSpecificOutput struct {
			UpdatedInput struct{ Command string }
			ToolInput    struct{ Command string } `json:"tool_input"`
		}
	}
	_ = json.Unmarshal(printed, &answer) // What does not parse rewrites nothing.
	rewritten := cmp.Or(answer.HookSpecificOutput.UpdatedInput.Command, answer.HookSpecificOutput.ToolInput.Command, line)
	if rewritten == line {
		return "", errors.New("its hook left the line as it was, so the line would run without the gate")
	}
	return rewritten, nil
}

// Run runs a rewritten line as the agent's shell would.
func (p Probe) Run(ctx context.Context, rewritten string) error {
	_, err := p.command(ctx, p.Shell, "-c", rewritten).Output()
	return withStderr(err)
}

func (p Probe) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = p.Dir, append([]string{}, p.Env...), time.Second
	return command
}

func withStderr(err error) error {
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && len(exit.Stderr) > 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return fmt.Errorf("%w (%.300s)", err, first)
	}
	return err
}
