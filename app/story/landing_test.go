package story

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/agent/agenttest"
	"runboard/backend/api"
)

// landingApp has the cards A to D, and a check that fails once the files "left" and "right" are both there.
// prepare may add to the first commit.
func landingApp(t *testing.T, prepare ...func(*apptest.App)) *apptest.App {
	t.Helper()
	t.Parallel()
	a := apptest.New(t)
	for _, id := range []string{"A", "B", "C", "D"} {
		a.Write(".agent/board/"+id+".md", "---\nid: "+id+"\ntitle: Card "+id+"\nstation: Backlog\n---\n")
	}
	a.Write(".agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Done", "requires": ["test"]}]}`)
	a.Write(".agent/actions.json", `[{"name": "test", "command": "sh check.sh"}]`)
	a.Write("check.sh", "if [ -e left ] && [ -e right ]; then echo 'left clashes with right'; exit 1; fi\n")
	a.Write(".gitignore", "*.log\n")
	a.Write("shared.txt", "start\n")
	for _, add := range prepare {
		add(a)
	}
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	a.Start()
	a.Trust()
	return a
}

// workOn gives a card a worktree in which each of the files holds the card's name.
func workOn(a *apptest.App, card string, files ...string) string {
	a.T.Helper()
	tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: card, NoSetup: true})
	for _, file := range files {
		a.Write(filepath.Join(tree.Dir, file), card+"\n")
	}
	return tree.Dir
}

// keepWorktree leaves notes in a worktree, so that it does not clean itself up once it has landed.
func keepWorktree(a *apptest.App, dir string) { a.Write(dir+"/notes.log", "mine") }

func landAndWait(a *apptest.App, in api.LandInput) api.Landing {
	a.T.Helper()
	in.Project, in.Wait = a.Project, true
	return apptest.Do(a, api.LandCard, in)
}

func mustLand(a *apptest.App, card string) api.Landing {
	a.T.Helper()
	landing := landAndWait(a, api.LandInput{Card: card})
	if landing.State != api.LandingLanded {
		a.T.Fatalf("%s is %s: %+v", card, landing.State, landing.Failure)
	}
	return landing
}

func mustNotLand(a *apptest.App, card, reason string) api.LandingFailure {
	a.T.Helper()
	before := a.Git("rev-parse", "main")
	landing := landAndWait(a, api.LandInput{Card: card})
	if landing.State != api.LandingStuck || !strings.Contains(landing.Failure.Reason, reason) || a.Git("rev-parse", "main") != before {
		a.T.Fatalf("%s is %s: %+v", card, landing.State, landing.Failure)
	}
	return *landing.Failure
}

func cardAsShown(a *apptest.App, card string) api.Card {
	return apptest.Do(a, api.GetCard, cardRef(a, card)).Card
}

func runsOf(a *apptest.App, action string) int {
	return len(slices.DeleteFunc(a.Runs(), func(run api.Run) bool { return run.Action != action }))
}

func TestLandingKeepsTheBranchGreenAndOnlyTheOwnerOverrides(t *testing.T) {
	a := landingApp(t)
	workOn(a, "A", "left")
	workOn(a, "B", "right")
	workOn(a, "C", "other")
	a.MustCLI("run", "test", "--card", "A")
	a.MustCLI("run", "test", "--card", "B")
	a.Write("shared.txt", "the owner is typing\n")

	var printed struct {
		Landed bool
		Commit string
	}
	apptest.Must(t, json.Unmarshal([]byte(a.MustCLI("land", "A", "--json")), &printed))
	if !printed.Landed || printed.Commit+"\n" != a.Git("rev-parse", "main") || a.Read("left") != "A\n" || runsOf(a, "test") != 2 {
		t.Fatalf("%+v after %d runs", printed, runsOf(a, "test"))
	}
	if card := cardAsShown(a, "A"); card.Column != "Done" || card.Entry == nil || card.Entry.State != api.EntryProven {
		t.Errorf("%+v", card)
	}
	if merge := mergeCard(a, "B"); merge.Merged || len(merge.Missing) != 1 || len(apptest.Do(a, api.ListStuckLandings, api.None{})) > 0 {
		t.Errorf("worktrees.merge: %+v", merge)
	}
	if outcome := a.CLI("land", "B"); outcome.Code != 1 || !strings.Contains(outcome.Stderr, "left clashes with right") || a.Exists("right") {
		t.Fatalf("%+v", outcome)
	}
	a.Restart()
	mustLand(a, "C")
	if stuck := apptest.Do(a, api.ListStuckLandings, api.None{}); len(stuck) != 1 || stuck[0].Card != "B" {
		t.Errorf("in the inbox: %+v", stuck)
	}

	a.MustCLI("land", "B", "--override")
	history := apptest.Do(a, api.ListHistory, api.HistoryInput{})[0]
	if entry := cardAsShown(a, "B").Entry; entry == nil || entry.State != api.EntryOverridden || history.Ruling != api.RulingOverride || history.Subject != "Land B on main" {
		t.Errorf("%+v, %+v", entry, history)
	}
	if a.Read("shared.txt") != "the owner is typing\n" || !a.Exists("right") {
		t.Error(a.Git("status"))
	}
}

func TestLandingSendsWorkBackTwiceAtMost(t *testing.T) {
	a := landingApp(t)
	write := func(name, text string) agenttest.Turn { return agenttest.Turn{{"write": []string{name, text}}} }
	workOn(a, "A", "left", "shared.txt")
	mender := handOver(a, "B", agenttest.Script{Turns: []agenttest.Turn{write("shared.txt", "B\n"), write("idle", ""), write("shared.txt", "A and B\n")}}, "--worktree")
	hopeless := handOver(a, "C", agenttest.Script{Turns: []agenttest.Turn{write("right", "1"), write("right", "2"), write("right", "3")}}, "--worktree")
	conversationIn(a, "B", api.AgentFinished)
	conversationIn(a, "C", api.AgentFinished)
	mustLand(a, "A")

	apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: "C"})
	if landing := mustLand(a, "B"); landing.Returns != 2 || a.Read("shared.txt") != "A and B\n" || !strings.Contains(mender.Journal(), "still hold conflict markers") {
		t.Errorf("%+v\n%s", landing, mender.Journal())
	}
	if history := a.Git("log", "-p", "main"); strings.Contains(history, "<<<<<<<") {
		t.Error(history)
	}
	a.Eventually("C is in the inbox", func() bool { return len(apptest.Do(a, api.ListStuckLandings, api.None{})) == 1 })
	dir := apptest.Do(a, api.ListWorktrees, a.Ref())["C"].Dir
	if told := strings.Count(hopeless.Journal(), "left clashes with right"); told != 2 || a.Exists("right") || !a.Exists(dir+"/left") {
		t.Errorf("told %d times:\n%s", told, hopeless.Journal())
	}
}

func TestLandingStartsOverWhenTheBranchMovesAndSurvivesAKill(t *testing.T) {
	a := landingApp(t, func(a *apptest.App) {
		a.Write("check.sh", "touch "+a.Dir+"/begun; until [ -e "+a.Dir+"/go ]; do sleep 0.02; done; cat shared.txt >> "+a.Dir+"/seen\n")
	})
	workOn(a, "A", "left")
	apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: "A"})
	a.Eventually("the check has begun", func() bool { return a.Exists(a.Dir + "/begun") })
	a.Kill()
	a.Start()
	a.Eventually("it runs again", func() bool {
		runs := a.Runs()
		return len(runs) == 2 && runs[0].Status == api.StatusRunning
	})
	a.Write("shared.txt", "moved\n")
	a.Git("commit", "-qm", "Move on", "shared.txt")
	a.Write(a.Dir+"/go", "")
	mustLand(a, "A")
	if seen := a.Read(a.Dir + "/seen"); !strings.HasSuffix(seen, "start\nmoved\n") || a.Git("log", "--first-parent", "--format=%s") != "Merge Card A (A)\nMove on\nStart\n" {
		t.Errorf("checked %q:\n%s", seen, a.Git("log"))
	}
}

func TestLandingAppliesHooksAndSigningAndSquashes(t *testing.T) {
	a := landingApp(t)
	dir := workOn(a, "A", "left")
	keepWorktree(a, dir)
	a.Git("-C", dir, "add", "-A")
	a.Git("-C", dir, "commit", "-qm", "First try")
	a.Write(dir+"/secret.txt", "")
	a.Write(".git/hooks/pre-commit", "#!/bin/sh\nif git diff --cached --name-only | grep secret; then exit 1; fi\necho formatted > left; git add left\n")
	a.Write(".git/hooks/commit-msg", "#!/bin/sh\nprintf '\\nReviewed: yes\\n' >> \"$1\"\n")
	a.Write(a.Bin+"/signer", "#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n'\n")
	a.Git("config", "gpg.program", a.Bin+"/signer")
	a.Git("config", "commit.gpgSign", "true")
	if failure := mustNotLand(a, "A", "pre-commit hook"); failure.Log != "secret.txt" {
		t.Errorf("%+v", failure)
	}
	a.Git("-C", dir, "clean", "-fq")
	if preview := apptest.Do(a, api.PreviewLanding, cardRef(a, "A")); !slices.Equal(preview.Commits, []string{"First try"}) || !slices.Equal(preview.Checks, []string{"test"}) {
		t.Errorf("%+v", preview)
	}
	a.MustCLI("land", "A", "--squash", "-m", "--Add left")
	commit := a.Git("cat-file", "commit", "main")
	if strings.Count(commit, "parent ") != 1 || !strings.Contains(commit, "gpgsig") || !strings.HasSuffix(commit, "\n--Add left\n\nReviewed: yes\n") || a.Read("left") != "formatted\n" {
		t.Error(commit)
	}
	if a.Git("-C", dir, "rev-parse", "HEAD") != a.Git("rev-parse", "main") || a.Git("-C", dir, "status", "--porcelain") != "" {
		t.Error(a.Git("-C", dir, "status"))
	}
}

func TestLandingConfinesChecksAndHooksWhereTheSandboxIsOn(t *testing.T) {
	a := landingApp(t)
	a.Confine()
	workOn(a, "A", "left")
	a.Write(".git/hooks/commit-msg", "#!/bin/sh\necho hooked >> \"$1\"\n")
	mustLand(a, "A")
	runs := a.Runs()
	if len(runs) != 2 || runs[0].Sandbox != api.ConfinedInside || runs[1].Sandbox != api.ConfinedInside || !strings.Contains(a.Git("log", "-1"), "hooked") {
		t.Errorf("%+v", runs)
	}
}

func TestLandingKeepsItsDependenciesWarmAndItsIncludedFilesFresh(t *testing.T) {
	a := landingApp(t, func(a *apptest.App) {
		a.Write(".agent/board.json", `{"columns": [{"name": "Backlog"}, {"name": "Done"}]}`)
		a.Write(".agent/actions.json", `[{"name": "test", "command": "cat installed.log env.log"}, {"name": "install", "command": "npm ci"}]`)
		a.Write(a.Bin+"/npm", "#!/bin/sh\ntouch installed.log\n")
		a.Write(".worktreeinclude", "env.log\n")
		a.Write("env.log", "one")
	})
	for card, file := range map[string]string{"A": "a", "B": "b", "C": "package.json"} {
		workOn(a, card, file)
	}
	mustLand(a, "A")
	a.Write("env.log", "two")
	landing := mustLand(a, "B")
	if log := a.MustCLI("log", landing.Proofs[0].RunID); runsOf(a, "install") != 1 || !strings.Contains(log, "two") {
		t.Errorf("%d installs, and the check saw %q", runsOf(a, "install"), log)
	}
	if mustLand(a, "C"); runsOf(a, "install") != 2 {
		t.Errorf("%d installs after a change of the packages", runsOf(a, "install"))
	}
}

func TestDoneAndProvenMeanLanded(t *testing.T) {
	a := landingApp(t)
	dir := workOn(a, "A")
	keepWorktree(a, dir)
	toDone := func() api.Move {
		a.MustCLI("run", "test", "--card", "A")
		return apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: "A", Column: "Done"})
	}
	borrowed := func() bool { return apptest.Do(a, api.GetChecks, a.Ref()).Cards["A"]["test"].Borrowed }
	if move := toDone(); move.Moved || !strings.Contains(move.Reason, "no change of its own") || !borrowed() {
		t.Errorf("untouched: %+v", move)
	}
	mustNotLand(a, "A", "nothing to merge")
	a.Write(dir+"/left", "")
	if move := toDone(); move.Moved || !strings.Contains(move.Reason, "once its work has landed") || borrowed() {
		t.Errorf("not landed: %+v", move)
	}
	first := mustLand(a, "A")
	if again := mustLand(a, "A"); again.ID != first.ID || !apptest.Do(a, api.ListWorktrees, a.Ref())["A"].Merged {
		t.Errorf("%+v, then %+v", first, again)
	}
	a.Write(dir+"/more", "")
	if apptest.Do(a, api.ListWorktrees, a.Ref())["A"].Merged || cardAsShown(a, "A").Entry.State != api.EntryUnproven {
		t.Errorf("with new work: %+v", cardAsShown(a, "A").Entry)
	}
	if second := mustLand(a, "A"); !slices.Equal(cardAsShown(a, "A").Entry.Proofs, second.Proofs) {
		t.Errorf("landed again: %+v", cardAsShown(a, "A").Entry)
	}
}

func TestLandingTakesNoPassFromACheckThatRewritesTheCode(t *testing.T) {
	a := landingApp(t, func(a *apptest.App) { a.Write("check.sh", "echo mended > left\n") })
	workOn(a, "A", "left")
	if failure := mustNotLand(a, "A", "no proof"); !slices.Equal(failure.Files, []string{"left"}) {
		t.Errorf("%+v", failure)
	}
}
