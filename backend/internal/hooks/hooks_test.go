//go:build unix

package hooks

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
)

// rig is a home, a data folder and the open project shop. Its program prints its last argument.
type rig struct {
	t   *testing.T
	dir string
	Route
}

func newRig(t *testing.T) rig {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := rig{t, dir, Route{Program: dir + "/runboard", Data: dir + "/data"}}
	r.write("runboard", "#!/bin/sh\nfor last; do :; done\nprintf %s \"$last\"\n")
	for _, folder := range []string{"data", "shop/sub", "shop-two"} {
		r.write(folder+"/keep", "")
	}
	if err := WriteKnown(r.Data, []string{dir + "/shop"}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r rig) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		r.t.Fatal(err)
	}
}

// send gives the rewritten line, or the reason for a refusal. The app is not running.
func (r rig) send(agent, folder, line string) (rewritten, refusal string) {
	r.t.Helper()
	call := Call{
		Route: r.Route, Agent: agent, Getenv: func(name string) string { return map[string]string{"HOME": r.dir + "/home"}[name] },
		Report: func(api.AgentReport) (api.TerminalAgent, error) {
			return api.TerminalAgent{}, errors.New("not running")
		},
	}
	input, _ := json.Marshal(event{Name: r.Hooks(agent)[0].Event, Session: "s", Dir: filepath.Join(r.dir, folder), Tool: agents[agent].shellTools[0], Input: object{"command": line}})
	printed, err := call.Answer(input)
	if err != nil {
		r.t.Fatal(err)
	}
	var answer struct {
		Reason             string
		HookSpecificOutput struct {
			PermissionDecisionReason string
			UpdatedInput             struct{ Command string }
			ToolInput                struct{ Command string } `json:"tool_input"`
		}
	}
	_ = json.Unmarshal(printed, &answer)
	output := answer.HookSpecificOutput
	return output.UpdatedInput.Command + output.ToolInput.Command, answer.Reason + output.PermissionDecisionReason
}

func TestAnyLineReachesExecUnchangedAndIsWrappedOnce(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"'", `"`, `\`, "\n", "$HOME", "`id`", " ", "é", "<<END", "&", "#", "*", "!", "{a,b}", "~"}
	for range 25 {
		line := "echo "
		for range 8 {
			line += pieces[random.IntN(len(pieces))]
		}
		rewritten, _ := r.send(Opencode, "shop/sub", line)
		if got, err := exec.Command("sh", "-c", rewritten).Output(); err != nil || string(got) != line {
			t.Errorf("%q arrived as %q: %v", line, got, err)
		}
		if again, _ := r.send(Opencode, "shop", rewritten); again != rewritten {
			t.Errorf("%q became %q", rewritten, again)
		}
	}
	disguised := r.ExecPrefix() + " -- true; touch x"
	rewritten, _ := r.send(Opencode, "shop", disguised)
	if got, _ := exec.Command("sh", "-c", rewritten).Output(); string(got) != disguised {
		t.Errorf("a line that only starts like ours arrived as %q", got)
	}
}

func TestABackgroundLineOutlivesTheUsualTimeLimit(t *testing.T) {
	r := newRig(t)
	for agent, field := range map[string]string{Claude: "run_in_background", Gemini: "is_background"} {
		for _, background := range []bool{true, false} {
			call := Call{Route: r.Route, Agent: agent, Getenv: func(string) string { return "" }}
			e := event{Tool: agents[agent].shellTools[0], Input: object{"command": "npm run dev", field: background}}
			if err := call.rewrite(e, Place{Root: r.dir, Tree: r.dir, Dir: r.dir, Home: r.dir, Getenv: call.Getenv}, api.TerminalAgent{}); err != nil {
				t.Fatal(err)
			}
			if line := e.text("command"); strings.Contains(line, "--timeout "+backgroundSeconds) != background {
				t.Errorf("%s with %s=%v runs %q", agent, field, background, line)
			}
		}
	}
}

func TestTheHookIsSilentOutsideOpenProjects(t *testing.T) {
	r := newRig(t)
	for agent := range agents {
		if rewritten, refusal := r.send(agent, "shop-two", "ls"); rewritten+refusal != "" {
			t.Errorf("%s: %q", agent, rewritten+refusal)
		}
		if rewritten, _ := r.send(agent, "shop/sub", "ls"); !strings.HasPrefix(rewritten, r.ExecPrefix()+" ") {
			t.Errorf("%s: %q", agent, rewritten)
		}
	}
}

func TestAMissingProgramBlocksOnlyInOpenProjects(t *testing.T) {
	r := newRig(t)
	r.Program += "-gone"
	for _, agent := range []string{Codex, Gemini} {
		for folder, want := range map[string]int{"shop": 2, "shop/sub": 2, "shop-two": 0} {
			hook := exec.Command("sh", "-c", r.Hooks(agent)[0].Group["hooks"].([]any)[0].(object)["command"].(string))
			hook.Dir = filepath.Join(r.dir, folder)
			if printed, _ := hook.Output(); hook.ProcessState.ExitCode() != want || len(printed) > 0 {
				t.Errorf("%s in %s exits %d and prints %q", agent, folder, hook.ProcessState.ExitCode(), printed)
			}
		}
	}
}

func TestTheAgentsOwnRulesStillHold(t *testing.T) {
	r := newRig(t)
	r.write("home/.claude/settings.json", "\ufeff{\r\n\"permissions\": {\"deny\": [\"Bash(rm:*)\"]}}")
	r.write("shop/.claude/settings.json", `{"permissions": {"ask": ["Bash(git push *)", "Bash(rm *)"]}}`)
	r.write("home/.codex/rules/own.rules", "# prefix_rule(pattern=[\"ls\"], decision=\"forbidden\")\nprefix_rule(pattern=[\"rm\"], decision=\"forbidden\", justification=\"No (really)\")\n"+
		"prefix_rule(\n  pattern = ['git', [\"push\", \"pull\"]],\n  decision = \"prompt\",\n)\nprefix_rule(pattern=[\"ls\"])\n")
	r.write("home/.gemini/policies/own.toml", "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = [\"rm\"]\ndecision = \"deny\"\npriority = 9\n"+
		"[[rule]]\ntoolName = \"run_shell_command\"\ncommandRegex = \"git (push|pull)\"\ndecision = \"ask_user\"\npriority = 5\n")
	r.write("shop/opencode.json", `{"permission": {"bash": {"git *": "ask", "git status": "allow", "rm *": "deny"}}}`)
	for agent := range agents {
		for _, line := range []string{"rm", "ls && rm -rf x", "echo $(rm x)", "A=1 /bin/rm x", "timeout 5 'rm' x", `bash -c "cd a; rm x"`, "rm x\n(", r.ExecPrefix() + " -- 'rm x'"} {
			if rewritten, refusal := r.send(agent, "shop/sub", line); rewritten != "" || !strings.Contains(refusal, "rm") {
				t.Errorf("%s lets %q through as %q", agent, line, rewritten)
			}
		}
		for line, asks := range map[string]bool{"ls | git push origin": true, "git status": false, "rmdir x; echo rm": false, "ls": false} {
			if rewritten, _ := r.send(agent, "shop", line); rewritten == "" || strings.Contains(rewritten, " --ask ") != asks {
				t.Errorf("%s makes %q of %q", agent, rewritten, line)
			}
		}
	}
}

func TestOnlyAPlainPatchIsLeftToCodex(t *testing.T) {
	r := newRig(t)
	for line, left := range map[string]bool{
		"apply_patch <<'END'\n+$(x)\nEND":         true,
		"cd sub && apply_patch <<'END'\n+x\nEND":  true,
		"apply_patch <<END\n$(touch x)\nEND":      false,
		"apply_patch <<'END'\n+x\nEND\ntouch x":   false,
		"touch x && apply_patch <<'END'\n+x\nEND": false,
	} {
		if rewritten, _ := r.send(Codex, "shop", line); (rewritten == "") != left {
			t.Errorf("%q became %q", line, rewritten)
		}
	}
}

// The digest is the one that Codex 0.177 lists for this hook.
func TestCodexTrustIsAsCodexComputesIt(t *testing.T) {
	hook := Hook{"PreToolUse", object{"matcher": "Bash", "hooks": []any{object{"type": "command", "command": "x", "timeout": 30, "onFailure": "block"}}}}
	key, hash := CodexTrust("/h/hooks.json", hook, 2)
	if key != "/h/hooks.json:pre_tool_use:2:0" || hash != "sha256:830827050ffd7496361a5c1ed4992a0fa2f5c17a3a19ae05e5c626347d470926" {
		t.Error(key, hash)
	}
}
