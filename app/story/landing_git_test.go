package story

import (
	"slices"
	"strings"
	"testing"
	"time"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestLandingRefusesHalfARebaseAndNamesAMissingIdentity(t *testing.T) {
	a := landingApp(t)
	dir := workOn(a, "A", "one", "two")
	for _, file := range []string{"one", "two"} {
		a.Git("-C", dir, "add", file)
		a.Git("-C", dir, "commit", "-qm", file)
	}
	a.Git("-C", dir, "-c", "sequence.editor=perl -pi -e 's/^pick/edit/'", "rebase", "-qi", "main")
	mustNotLand(a, "A", "in the middle of a rebase")
	a.Git("-C", dir, "rebase", "--abort")
	a.Write(a.Home+"/.gitconfig", "[user]\nuseConfigOnly = true\n")
	mustNotLand(a, "A", "does not know your name")
}

func TestLandingInASparseCheckout(t *testing.T) {
	a := landingApp(t, func(a *apptest.App) {
		a.Write("near/file", "old\n")
		a.Write("far/file", "old\n")
		a.Write("check.sh", "test -e far/file\n")
	})
	a.Git("sparse-checkout", "set", "near", ".agent")
	workOn(a, "A", "near/file", "far/added")
	mustLand(a, "A")
	if files := a.Git("ls-tree", "-r", "--name-only", "main", "far"); files != "far/added\nfar/file\n" || a.Exists("far") || a.Read("near/file") != "A\n" {
		t.Errorf("%q", files)
	}
	if status := a.Git("status", "--porcelain", "near", "far"); status != "" {
		t.Error(status)
	}
}

func TestLandingAndRemovalLoseNothingInASubmodule(t *testing.T) {
	a := landingApp(t, func(a *apptest.App) {
		library := a.NewRepository("library")
		a.Write(library+"/code", "old\n")
		a.Git("-C", library, "add", "-A")
		a.Git("-C", library, "commit", "-qm", "Start")
		a.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib")
		a.Write("check.sh", "test -e lib/code && ! grep broken lib/code\n")
	})
	dir := workOn(a, "A", "left")
	keepWorktree(a, dir)
	a.Write(dir+"/lib/code", "broken\n")
	if failure := mustNotLand(a, "A", "uncommitted edits"); !slices.Equal(failure.Files, []string{"lib"}) {
		t.Errorf("%+v", failure)
	}
	a.Git("-C", dir+"/lib", "commit", "-qam", "Break")
	remove := func() api.Removal {
		return apptest.Do(a, api.RemoveWorktree, api.RemoveWorktreeInput{Project: a.Project, Card: "A"})
	}
	if removal := remove(); !slices.Contains(removal.Files, "commits that exist only in the submodule lib") {
		t.Fatalf("%+v", removal)
	}
	mustNotLand(a, "A", "failed on the merged tree")
	a.Write(dir+"/lib/code", "new\n")
	a.Git("-C", dir+"/lib", "commit", "-qam", "Mend")
	mustLand(a, "A")
	if removal := remove(); !slices.Equal(removal.Files, []string{"notes.log"}) || a.Read("lib/code") != "new\n" || a.Git("status", "--porcelain", "lib") != "" {
		t.Errorf("%+v\n%s", removal, a.Git("status"))
	}
}

// standInGH keeps one pull request in files of the home folder.
const standInGH = `#!/bin/sh
case "$2" in
list) if [ -e ~/created ]; then echo '[{"url": "https://example.com/pull/7", "isCrossRepository": false}]'; else echo '[]'; fi ;;
create) { echo "$@"; cat; } >> ~/created; echo https://example.com/pull/7 ;;
view) cat ~/view ;;
esac
`

func TestLandingByPullRequest(t *testing.T) {
	a := landingApp(t)
	a.Write(a.Bin+"/gh", standInGH)
	dir := workOn(a, "A", "left")
	if outcome := a.CLI("land", "A", "--pr"); outcome.Code != 1 || !strings.Contains(outcome.Stderr, "no remote named origin") {
		t.Errorf("%+v", outcome)
	}
	remote := a.NewRepository("remote")
	a.Git("remote", "add", "origin", remote)
	main := a.Git("rev-parse", "main")
	a.MustCLI("land", "A", "--pr", "-m", "Add left\n\nIt was missing.")
	a.Write(dir+"/more", "")
	if printed := a.MustCLI("land", "A", "--pr"); !strings.Contains(printed, "pull/7") || a.Git("-C", remote, "ls-tree", "--name-only", "runboard-a-card-a", "left", "more") != "left\nmore\n" {
		t.Fatal(printed)
	}
	created := a.Read(a.Home + "/created")
	if strings.Count(created, "pr create --title=Add left") != 1 || !strings.Contains(created, "It was missing.") || !strings.Contains(created, "**test** passed") {
		t.Error(created)
	}

	a.Restart()
	refresh := func(view string) api.Landing {
		a.Write(a.Home+"/view", view)
		return apptest.Do(a, api.RefreshLanding, cardRef(a, "A"))
	}
	for want, checks := range map[api.CIState]string{
		api.CIRunning: `{"conclusion": ""}, {"state": "SUCCESS"}`, api.CIFailed: `{"state": "PENDING"}, {"conclusion": "FAILURE"}`, api.CIPassed: `{"conclusion": "SUCCESS"}`,
	} {
		if landing := refresh(`{"state": "OPEN", "mergeCommit": null, "statusCheckRollup": [` + checks + `]}`); landing.PullRequest.CI != want || cardAsShown(a, "A").Column == "Done" {
			t.Errorf("want %s: %+v", want, landing.PullRequest)
		}
	}
	landing := refresh(`{"state": "MERGED", "mergeCommit": {"oid": "abc123"}, "statusCheckRollup": []}`)
	if landing.Commit != "abc123" || cardAsShown(a, "A").Column != "Done" || a.Git("rev-parse", "main") != main {
		t.Errorf("%+v", landing)
	}
}

func TestLandingMendsItsOwnWorktreeAndCanBeCancelled(t *testing.T) {
	a := landingApp(t)
	workOn(a, "A", "left")
	a.Write(workOn(a, "B")+"/check.sh", "sleep 600\n")
	workOn(a, "C", "other")
	mustLand(a, "A")
	stage := a.Runs()[0].Cwd
	a.Write(strings.TrimSpace(a.Git("-C", stage, "rev-parse", "--absolute-git-dir"))+"/HEAD", "")

	apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: "B"})
	a.Eventually("its check runs", func() bool { return a.Runs()[0].Status == api.StatusRunning })
	if outcome := a.CLI("land", "B", "--squash"); outcome.Code != 1 || !strings.Contains(outcome.Stderr, "on other terms") {
		t.Errorf("%+v", outcome)
	}
	a.MustCLI("land", "B", "--cancel")
	mustLand(a, "C")
	if state := apptest.Do(a, api.ListLandings, a.Ref())["B"].State; state != api.LandingCancelled || a.Runs()[1].Status != api.StatusStopped {
		t.Errorf("%s, %+v", state, a.Runs()[1])
	}
}

func TestLandingThroughKillsLandsEachCardOnce(t *testing.T) {
	a := landingApp(t)
	cards := []string{"A", "B", "C", "D"}
	for _, card := range cards {
		keepWorktree(a, workOn(a, card, card+"/one", card+"/two"))
	}
	for _, card := range cards {
		apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: card})
	}
	// Each life is a little longer than the last, so the kills fall all through a landing on a machine of any speed.
	for life := time.Duration(0); cardAsShown(a, "D").Column != "Done" && life < apptest.Patience/4; life += 5*time.Millisecond + life/10 {
		time.Sleep(life)
		a.Kill()
		a.Start()
	}
	for _, card := range cards {
		if landing := apptest.Do(a, api.ListLandings, a.Ref())[card]; landing.State != api.LandingLanded {
			t.Fatalf("%s is %s: %+v", card, landing.State, landing.Failure)
		}
		timeline := apptest.Do(a, api.GetCard, cardRef(a, card)).Timeline
		notes := slices.DeleteFunc(timeline, func(entry api.TimelineEntry) bool { return !strings.HasPrefix(entry.Summary, "Landed on") })
		if len(notes) != 1 || a.Read(card+"/two") != card+"\n" || !apptest.Do(a, api.ListWorktrees, a.Ref())[card].Merged {
			t.Errorf("%s: %+v", card, notes)
		}
	}
	status := a.Git("status", "--porcelain", "--ignored", ".", ":!.agent")
	if moves := strings.Count(a.Git("reflog", "main"), "Runboard"); moves != len(cards) || status != "" || a.Exists(".git/index.lock") {
		t.Errorf("%d moves of the branch\n%s", moves, status)
	}
}
