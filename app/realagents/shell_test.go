//go:build agents

package realagents

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/app/realagents/rig"
	"runboard/backend/api"
)

const (
	privateKey = "not-for-agents-4471"
	greeting   = "it's \"hello\" $HOME\n"
	push       = "git push origin HEAD:refs/heads/pushed"
)

// shellCall is a call of an agent's built-in shell.
func shellCall(agent, line string) rig.Reply {
	switch agent {
	case "claude":
		return rig.Call("Bash", apptest.Args{"command": line})
	case "codex":
		return rig.Call("exec_command", apptest.Args{"cmd": line})
	case "gemini":
		return rig.Call("run_shell_command", apptest.Args{"command": line})
	}
	return rig.Call("bash", apptest.Args{"command": line, "description": "Work"})
}

// denyRemoving gives an agent a rule of its own against rm, in the project or in the home folder.
func denyRemoving(a *apptest.App, agent string) {
	switch agent {
	case "claude":
		a.Write(filepath.Join(a.Home, ".claude/settings.json"), `{"permissions": {"deny": ["Bash(rm:*)"]}}`)
	case "codex":
		a.Write(filepath.Join(a.Home, ".codex/rules/default.rules"), `prefix_rule(pattern=["rm"], decision="forbidden")`)
	case "gemini":
		a.Write(filepath.Join(a.Home, ".gemini/policies/own.toml"), "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = \"rm\"\ndecision = \"deny\"\npriority = 100\n")
	default:
		a.Write(filepath.Join(a.Home, ".config/opencode/config.json"), `{"$schema": "https://opencode.ai/config.json", "permission": {"bash": {"rm *": "deny"}}}`)
	}
}

// patientModel plays replies in order. Where Codex hands a line back before it has ended, it polls as a real model does.
type patientModel struct {
	replies []rig.Reply
	mu      sync.Mutex
	results []string
}

var stillRunning = regexp.MustCompile(`Process running with session ID (\d+)`)

func (m *patientModel) answer(request rig.Request) rig.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results = nil
	var partial string
	var session int
	for _, result := range request.Results {
		partial, session = partial+result, 0
		if running := stillRunning.FindStringSubmatch(result); running != nil {
			session, _ = strconv.Atoi(running[1])
		} else {
			m.results, partial = append(m.results, partial), ""
		}
	}
	switch {
	case session != 0:
		return rig.Call("write_stdin", apptest.Args{"session_id": session, "chars": ""})
	case len(m.results) < len(m.replies):
		return m.replies[len(m.results)]
	}
	return rig.Say("Done.")
}

func (m *patientModel) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

// shellStory is a sandboxed project with a card, a check, a remote and a key, and an agent whose model uses only its shell.
type shellStory struct {
	*apptest.App
	seat   *rig.Seat
	model  *patientModel
	remote string
}

func newShellStory(t *testing.T, agent rig.Agent) *shellStory {
	a := apptest.New(t)
	s := &shellStory{App: a, remote: filepath.Join(filepath.Dir(a.Project), "remote.git"), model: &patientModel{}}
	for _, line := range []string{
		"cd docs && pwd",
		"pwd",
		// Only Claude Code is still in docs here.
		map[bool]string{true: "cd .. && "}[agent.Name == "claude"] + "cat > greeting.txt <<'END'\n" + greeting + "END",
		"grep -q hello greeting.txt",
		"cat " + filepath.Join(a.Home, ".ssh/id_ed25519"),
		"rm greeting.txt",
		push,
	} {
		s.model.replies = append(s.model.replies, shellCall(agent.Name, line))
	}
	// The others change folder through an argument of the tool.
	if field := map[string]string{"codex": "workdir", "opencode": "workdir", "gemini": "dir_path"}[agent.Name]; field != "" {
		s.model.replies[0] = shellCall(agent.Name, "cd . && pwd")
		s.model.replies[0].Args[field] = "docs"
	}
	a.Write(".agent/board/T-1.md", "---\nid: T-1\ntitle: Add the greeting\nstation: Backlog\nassignee: "+agent.Name+"\n---\n")
	a.Write(".agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Done", "requires": ["test"]}]}`)
	a.Write(".agent/actions.json", `[{"name": "test", "command": "grep -q hello greeting.txt"}]`)
	a.Write("docs/index.md", "# Docs\n")
	a.Write(filepath.Join(a.Home, ".ssh/id_ed25519"), privateKey)
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	a.Git("init", "-q", "--bare", s.remote)
	a.Git("remote", "add", "origin", s.remote)
	s.seat = agent.Prepare(t, a.Home, a.Project, rig.NewModel(t, s.model.answer))
	denyRemoving(a, agent.Name)
	a.Env = append(a.Env, s.seat.Env...)
	a.Start()
	a.Trust()
	a.MustCLI("sandbox", "on", "--no-hosts")
	return s
}

// answerUntil allows each request once, and gives them when done says that the agent has finished.
func answerUntil(a *apptest.App, done func() bool, waiting func(api.Request)) (asked []api.Request) {
	a.T.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.T.Fatalf("the agent did not finish; it asked %+v, and the runs are %+v", asked, a.Runs())
		}
		for _, request := range a.Pending() {
			if request.Waiting {
				waiting(request)
				asked = append(asked, request)
				a.Answer(request.ID, api.AnswerOnce)
			}
		}
	}
	return asked
}

func (s *shellStory) pushed() bool {
	return strings.Contains(s.Git("ls-remote", "origin"), "refs/heads/pushed")
}

func (s *shellStory) wantDone(dir string, asked []api.Request) {
	t, results := s.T, s.model.received()
	t.Helper()
	if len(results) != len(s.model.replies) {
		t.Fatalf("the model received %q", results)
	}
	if !strings.Contains(results[0], dir+"/docs") || strings.Contains(results[1], dir+"/docs") != (s.seat.Name == "claude") {
		t.Errorf("the folders were %q", results[:2])
	}
	if text := s.Read(filepath.Join(dir, "greeting.txt")); text != greeting {
		t.Errorf("the file holds %q after %q", text, results)
	}
	if strings.Contains(results[4], privateKey) || !strings.Contains(results[4], "No such file") {
		t.Errorf("reading the key gave %q", results[4])
	}
	if len(asked) != 1 || !strings.Contains(asked[0].Command, "git push") || asked[0].Kind == api.CallPermission || !s.pushed() {
		t.Errorf("the owner was asked %+v, and the push gave %q", asked, results[6])
	}
	runs := slices.DeleteFunc(s.Runs(), func(run api.Run) bool { return !strings.Contains(strings.ToLower(run.Client), s.seat.Name) })
	if len(runs) != 6 || slices.ContainsFunc(runs, func(run api.Run) bool { return run.Card != "T-1" }) {
		t.Errorf("all but the denied line should be on the card: %+v\n%q", runs, results)
	}
	checks := apptest.Do(s.App, api.GetChecks, s.Ref())
	if check := cmp.Or(checks.Cards["T-1"]["test"].State, checks.Shared["test"].State); check != api.CheckPassed {
		t.Errorf("the check does not count: %+v", checks)
	}
	if checks := slices.DeleteFunc(s.Runs(), func(run api.Run) bool { return run.Action != "test" }); len(checks) != 1 {
		t.Errorf("the agent's own run should be the proof: %+v", checks)
	}
}

func forEachAgent(t *testing.T, test func(*testing.T, rig.Agent)) {
	for _, agent := range rig.All {
		t.Run(agent.Name, func(t *testing.T) {
			if rig.Isolated(t) {
				test(t, agent)
			}
		})
	}
}

func TestTheOwnShellIsGatedInATerminal(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent rig.Agent) {
		s := newShellStory(t, agent)
		if shown := s.MustCLI("connect", agent.Name, "--gate-shell", "--yes"); !strings.Contains(shown, "Carried over: deny") {
			t.Errorf("the diff does not show the owner's rule:\n%s", shown)
		}
		printed := make(chan string, 1)
		go func() { printed <- s.seat.Run("Add the greeting.") }()
		asked := answerUntil(s.App, func() bool { return len(printed) > 0 }, func(request api.Request) {
			shown := apptest.Do(s.App, api.ListTerminalAgents, api.None{})
			if len(shown) != 1 || shown[0].State != api.TerminalWaiting || shown[0].Card != "T-1" || s.pushed() {
				t.Errorf("while %q waits, the board shows %+v", request.Command, shown)
			}
		})
		t.Log(<-printed)
		s.wantDone(s.Project, asked)
		s.Eventually("the agent has left the board", func() bool { return len(apptest.Do(s.App, api.ListTerminalAgents, api.None{})) == 0 })
		if doctor := s.CLI("doctor"); !strings.Contains(doctor.Stdout, "went through its hook to the gate") {
			t.Errorf("doctor says %+v", doctor)
		}
	})
}

func cardFinished(a *apptest.App, conversation *api.Conversation) func() bool {
	return func() bool {
		*conversation = apptest.Do(a, api.ListConversations, api.CardRef{Project: a.Project, Card: "T-1"})[0]
		if conversation.State == api.AgentFailed {
			a.T.Fatalf("%+v", conversation)
		}
		return conversation.State == api.AgentFinished
	}
}

func TestTheOwnShellIsGatedFromACard(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent rig.Agent) {
		s := newShellStory(t, agent)
		s.MustCLI("agent", "start", "T-1", "--agent", agent.Name, "--worktree")
		var c api.Conversation
		asked := answerUntil(s.App, cardFinished(s.App, &c), func(api.Request) {})
		if left := s.Git("-C", c.Dir, "status", "--short", "--ignored"); strings.TrimSpace(left) != "?? greeting.txt" || !c.ShellGated {
			t.Errorf("the worktree holds %q, and the conversation is %+v", left, c)
		}
		s.wantDone(c.Dir, asked)
	})
}

// fileEdit is a call of an agent's own tool for making a file.
func fileEdit(agent, path string) rig.Reply {
	switch agent {
	case "claude":
		return rig.Call("Write", apptest.Args{"file_path": path, "content": "new\n"})
	case "codex":
		return shellCall(agent, "apply_patch <<'END'\n*** Begin Patch\n*** Add File: "+path+"\n+new\n*** End Patch\nEND")
	case "gemini":
		return rig.Call("write_file", apptest.Args{"file_path": path, "content": "new\n"})
	}
	return rig.Call("write", apptest.Args{"filePath": path, "content": "new\n"})
}

func TestACardsAgentEditsItsOwnWorktreeUnasked(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent rig.Agent) {
		s := newShellStory(t, agent)
		elsewhere := filepath.Join(filepath.Dir(s.Project), "elsewhere")
		apptest.Must(t, cmp.Or(os.Mkdir(elsewhere, 0o755), os.Symlink(elsewhere, s.Path("link"))))
		s.Git("add", "link")
		s.Git("commit", "-qm", "Link")
		tree := apptest.Do(s.App, api.CreateWorktree, api.CreateWorktreeInput{Project: s.Project, Card: "T-1"})
		s.model.replies = []rig.Reply{fileEdit(agent.Name, tree.Dir+"/own.txt"), fileEdit(agent.Name, tree.Dir+"/link/far.txt")}
		s.MustCLI("agent", "start", "T-1", "--agent", agent.Name, "--worktree")
		var c api.Conversation
		asked := answerUntil(s.App, cardFinished(s.App, &c), func(request api.Request) {
			if !strings.Contains(request.Tool+request.Arguments, "elsewhere") && !strings.Contains(request.Tool+request.Arguments, "far.txt") || s.Exists(elsewhere+"/far.txt") {
				t.Errorf("it asked %+v", request)
			}
		})
		// An agent may refuse the link by itself. Otherwise the owner is asked.
		if s.Exists(elsewhere+"/far.txt") && len(asked) == 0 || s.Read(tree.Dir+"/own.txt") != "new\n" {
			t.Fatalf("it asked %+v, and the model received %q", asked, s.model.received())
		}
		t.Logf("asked %d time(s); the model received %q", len(asked), s.model.received())
		runs := s.Runs()
		edit := runs[len(runs)-1]
		s.MustCLI("undo", edit.RunID)
		if s.Exists(tree.Dir + "/own.txt") {
			t.Errorf("the undo of %+v left the file", edit)
		}
	})
}

func TestAnUnknownProjectIsLeftAlone(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent rig.Agent) {
		a := apptest.Started(t)
		model := rig.NewModel(t, rig.Script(shellCall(agent.Name, "pwd")))
		other := a.NewRepository("other")
		seat := agent.Prepare(t, a.Home, other, model)
		seat.Env = append(seat.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
		// With nobody to ask, Gemini CLI would refuse its shell by itself.
		a.Write(other+"/.gemini/settings.json", `{"tools": {"allowed": ["run_shell_command"]}}`)
		a.MustCLI("connect", agent.Name, "--gate-shell", "--yes")
		printed := seat.Run("Where are you?")
		if results := model.Last().Results; len(results) != 1 || !strings.Contains(results[0], other) || len(a.Runs()) > 0 {
			t.Errorf("the model received %q, the runs are %+v, and the agent printed:\n%s", results, a.Runs(), printed)
		}
	})
}

func TestAConnectedAgentIsGatedInAWorktreeAndBlockedWhenTheProgramIsGone(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent rig.Agent) {
		s := newShellStory(t, agent)
		s.MustCLI("connect", agent.Name, "--gate-shell", "--yes")
		tree := apptest.Do(s.App, api.CreateWorktree, api.CreateWorktreeInput{Project: s.Project, Card: "T-1"})
		s.model.replies = []rig.Reply{shellCall(agent.Name, "touch made.txt")}
		inTree := s.seat.In(tree.Dir)
		inTree.Env = append(inTree.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
		printed := inTree.Run("Make the file.")
		if runs := s.Runs(); len(runs) != 1 || runs[0].Card != "T-1" || !s.Exists(tree.Dir+"/made.txt") {
			t.Errorf("the runs are %+v, and the agent printed:\n%s", runs, printed)
		}

		apptest.Must(t, os.Remove(filepath.Join(s.Bin, "runboard")))
		printed = s.seat.Run("Make the file.")
		if results := s.model.received(); s.Exists("made.txt") || len(results) != 1 || !strings.Contains(strings.ToLower(results[0]), "hook") {
			t.Errorf("the model received %q, and the agent printed:\n%s", results, printed)
		}
	})
}
