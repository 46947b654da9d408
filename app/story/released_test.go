package story

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// A release's data holds its project's absolute path, so that is the same on every machine.
const releasedRoot = "/tmp/runboard-released"

// appAtFixedRoot works in releasedRoot, once no other test run does.
func appAtFixedRoot(t *testing.T) *apptest.App {
	if runtime.GOOS != "linux" {
		t.Skip("The releases' data names " + releasedRoot + ", which is a folder's real path only on Linux.")
	}
	lock := flock.New("/tmp", flock.SetFlag(os.O_RDONLY))
	apptest.Must(t, lock.Lock())
	apptest.Must(t, os.RemoveAll(releasedRoot))
	t.Cleanup(func() { _, _ = os.RemoveAll(releasedRoot), lock.Close() })
	app := apptest.New(t)
	apptest.Must(t, os.MkdirAll(releasedRoot, 0o755))
	app.Project = releasedRoot
	app.Git("init", "-q", "-b", "main")
	return app
}

// TestWriteReleaseFixture leaves this version's data in testdata/released. build/task release:record
// runs it, once for each release.
func TestWriteReleaseFixture(t *testing.T) {
	if os.Getenv("RUNBOARD_RELEASE") == "" {
		t.Skip("only for a release")
	}
	app := appAtFixedRoot(t)
	app.Write("source.txt", "proven\n")
	app.Write(".mcp.json", `{"mcpServers": {"local": {"command": "true"}}}`)
	app.Start()
	app.Trust()
	app.MustCLI("servers", "share", "local")
	app.Allow("seq", "echo")
	apptest.Do(app, api.SaveRule, api.SaveRuleInput{Project: app.Project, Private: true, Rule: api.Rule{Pattern: "rm", Decision: api.DecisionDeny}})
	app.AddAction(api.Action{Name: "test", Command: "cat source.txt"})
	apptest.Do(app, api.SaveColumns, api.SaveColumnsInput{Project: app.Project, Columns: []api.Column{{Name: "Backlog"}, {Name: "Done", Requires: []string{"test"}}}})
	settings := apptest.Do(app, api.GetSettings, api.None{})
	settings.MaxRuns = 5
	apptest.Do(app, api.SaveSettings, settings)

	apptest.Do(app, api.KeepGrant, api.GrantInput{Project: app.Project, Need: releasedNeed})

	agent := app.Agent("claude")
	card := apptest.Do(app, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: "Ship it", Body: "- [x] Written\n"})
	agent.Call("run_action", apptest.Args{"name": "test", "card": card.ID})
	apptest.Do(app, api.MoveCard, api.MoveCardInput{Project: app.Project, Card: card.ID, Column: "Done"})
	agent.Run("seq 50000")
	remembered := agent.Ask("echo $((1))")
	app.Answer(remembered.RequestID, api.AnswerAlways)
	agent.Read(remembered.RunID)
	apptest.Do(app, api.AnswerRequest, api.AnswerInput{ID: agent.Ask("touch denied").RequestID, Answer: api.AnswerDeny, Note: "not now"})
	agent.Ask("touch parked")
	holdConversation(app)
	app.Eventually("the log is compressed", func() bool {
		spooled, _ := filepath.Glob(app.Data + "/output/*")
		return len(spooled) == 0
	})
	app.Stop()

	fixture := filepath.Join("testdata/released", api.Version)
	apptest.Must(t, os.RemoveAll(app.Path(".git")))
	apptest.Must(t, os.CopyFS(fixture+"/project", os.DirFS(app.Project)))
	apptest.Must(t, os.WriteFile(fixture+"/runboard.db", []byte(app.Read(app.Data+"/runboard.db")), 0o644))
}

var releasedNeed = api.Need{Kind: api.NeedHost, Name: "packages.example"}

// holdConversation starts the agent from a copy in the project's .git, so that the record names no path of this checkout.
func holdConversation(app *apptest.App) {
	card := apptest.Do(app, api.CreateCard, api.CreateCardInput{Project: app.Project, Title: "Talk"})
	scripted := agenttest.New(app.T, oneTurn(agenttest.Step{"say": "Hello."}))
	app.Write(".git/agent.mjs", app.Read(scripted.Argv[1]))
	app.Write(".git/script.json", app.Read(scripted.Argv[2]))
	app.MustCLI("agent", "start", card.ID, "--", "node", ".git/agent.mjs", ".git/script.json")
	conversationIn(app, card.ID, api.AgentFinished)
	apptest.Do(app, api.RequestChanges, api.RequestChangesInput{View: api.WorkView{Project: app.Project, Card: "ship-it"}, Summary: "Once more."})
}

// expectLaterData checks what the fixtures hold from 0.2.0 on.
func expectLaterData(app *apptest.App) {
	talk := conversationIn(app, "talk", api.AgentFinished)
	messages := apptest.Do(app, api.ReadTranscript, api.TranscriptInput{Conversation: talk.ID}).Messages
	if !slices.ContainsFunc(messages, func(message api.Message) bool { return message.Text == "Hello." }) {
		app.T.Errorf("the transcript: %+v", messages)
	}
	expectComments(app, api.WorkView{Project: app.Project, Card: "ship-it"}, "Once more.@0:open")
	if grants := apptest.Do(app, api.GetSandbox, app.Ref()).Grants; len(grants) != 1 || grants[0].Need != releasedNeed {
		app.T.Errorf("the grants: %+v", grants)
	}
}

func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	fixtures, _ := filepath.Glob("testdata/released/*")
	if len(fixtures) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) { expectReleaseOpens(t, fixture) })
	}
}

// restore puts a fixture's project and database in place, for an app that has not started.
func restore(t *testing.T, app *apptest.App, fixture string) {
	apptest.Must(t, os.CopyFS(app.Project, os.DirFS(fixture+"/project")))
	database, err := os.ReadFile(fixture + "/runboard.db")
	apptest.Must(t, err)
	app.Write(app.Data+"/runboard.db", string(database))
	// Requests expire, so the parked one is made as young as it was.
	db := openDatabase(app)
	execSQL(t, db, "UPDATE requests SET shown = json_set(shown, '$.created_at', strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))")
	apptest.Must(t, db.Close())
}

func expectReleaseOpens(t *testing.T, fixture string) {
	app := appAtFixedRoot(t)
	restore(t, app, fixture)
	app.Start()

	if status := apptest.Do(app, api.GetStatus, api.None{}); len(status.Notices) > 0 || len(changesOf(app)) > 0 {
		t.Fatalf("notices %v, and changes %v", status.Notices, changesOf(app))
	}
	for command, want := range map[string]api.Outcome{"seq 3": "run", "rm x": "deny", "cat source.txt": "run", "for n in 1; do echo $n; done": "run"} {
		if got := verdictOn(app, command); got != want {
			t.Errorf("%s should %s, got %s", command, want, got)
		}
	}
	isRememberedLine := func(entry api.RuleEntry) bool { return entry.Scope == api.ScopeLine }
	if rules := apptest.Do(app, api.ListRules, app.Ref()).Rules; !slices.ContainsFunc(rules, isRememberedLine) {
		t.Errorf("the remembered line is not among %+v", rules)
	}
	runs := app.Runs()
	if len(runs) != 3 || app.MustCLI("log", runs[2].RunID) != "proven\n" || strings.Count(app.MustCLI("log", runs[1].RunID), "\n") != 50000 {
		t.Errorf("the runs: %+v", runs)
	}
	if latest := apptest.Do(app, api.ListHistory, api.HistoryInput{})[0]; latest.Subject != "touch denied" || latest.Note != "not now" {
		t.Errorf("the history: %+v", latest)
	}
	card := apptest.Do(app, api.GetCard, cardRef(app, "ship-it")).Card
	if card.Title != "Ship it" || card.Column != "Done" || card.Entry == nil || card.Entry.State != api.EntryProven {
		t.Errorf("the card: %+v", card)
	}
	if check := apptest.Do(app, api.GetChecks, app.Ref()).Shared["test"]; check.State != api.CheckPassed {
		t.Errorf("the proof: %+v", check)
	}
	if server := apptest.Do(app, api.InspectServer, api.ServerRef{Project: app.Project, Name: "local"}).Server; !server.Shared {
		t.Errorf("the server: %+v", server)
	}
	if settings := apptest.Do(app, api.GetSettings, api.None{}); settings.MaxRuns != 5 {
		t.Errorf("the settings: %+v", settings)
	}
	if filepath.Base(fixture) != "0.1.0" {
		expectLaterData(app)
	}
	parked := app.Pending()[0]
	app.Answer(parked.ID, api.AnswerOnce)
	if got := app.Agent("claude").Read(parked.RunID); got.Code() != 0 || !app.Exists("parked") {
		t.Errorf("the parked request: %+v", got)
	}
}

// The fixture is what 0.1.0 left when it quit with a request parked, and with an agent idle in a card's worktree
// after writing greeting.txt. Git's own files cannot be committed, so the worktree is made again where it was.
func TestWorkThatTheFirstReleaseLeftUnfinishedLands(t *testing.T) {
	t.Parallel()
	app := appAtFixedRoot(t)
	app.Data = releasedRoot + "-data"
	app.Env = append(app.Env, "RUNBOARD_HOME="+app.Data)
	apptest.Must(t, os.RemoveAll(app.Data))
	t.Cleanup(func() {
		app.Stop()
		_ = os.RemoveAll(app.Data)
	})
	restore(t, app, "testdata/unfinished-0.1.0")
	app.Git("add", "-A")
	app.Git("commit", "-qm", "Start")
	tree := app.Data + "/worktrees/runboard-released-60e5a2/t-1-greet"
	app.Git("worktree", "add", "-qb", "runboard-t-1-greet", tree)
	app.Write(tree+"/greeting.txt", "hello\n")
	scripted := agenttest.New(t, agenttest.Script{Resumes: true, Otherwise: agenttest.Turn{{"say": "Second."}}})
	app.Write(".git/agent.mjs", app.Read(scripted.Argv[1]))
	app.Write(".git/script.json", app.Read(scripted.Argv[2]))
	app.Start()

	parked := app.Pending()[0]
	app.Answer(parked.ID, api.AnswerOnce)
	if got := app.Agent("curl").Read(parked.RunID); got.Code() != 0 || !app.Exists("parked") {
		t.Errorf("the parked request: %+v", got)
	}

	talk := conversationIn(app, "T-1", api.AgentFinished)
	app.MustCLI("agent", "reply", "T-1", "Go on.")
	app.Eventually("the agent has answered", func() bool { return slices.Contains(transcriptOf(app, talk), "agent: Second.") })
	if lines := transcriptOf(app, talk); !slices.Contains(lines, "tool: Edit greeting.txt") || !slices.Contains(lines, "agent: First.") {
		t.Errorf("the transcript: %q", lines)
	}

	conversationIn(app, "T-1", api.AgentFinished)
	app.MustCLI("land", "T-1")
	if card := apptest.Do(app, api.GetCard, cardRef(app, "T-1")).Card; card.Column != "Done" || app.Git("show", "main:greeting.txt") != "hello\n" {
		t.Errorf("the card: %+v", card)
	}
}
