package story

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func worktreeOf(a *apptest.App, card string) api.Worktree {
	a.T.Helper()
	return apptest.Do(a, api.ListWorktrees, a.Ref())[card]
}

func TestNewWorktreeIsReadyAndStartsWhereTheOwnerIs(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	npm := filepath.Join(a.Bin, "npm")
	a.Write(npm, "#!/bin/sh\nmkdir -p node_modules && cat .env package-lock.json > node_modules/installed\n")
	apptest.Must(t, os.Chmod(npm, 0o755))
	for name, text := range map[string]string{
		"package.json": `{"dependencies": {"a": "1"}}`, "package-lock.json": "one", ".gitignore": ".env\nnode_modules\n", ".env": "A=1 ",
		".agent/board/a.md": "# A", ".agent/board/b.md": "# B",
	} {
		a.Write(name, text)
	}
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	linked := filepath.Join(a.Dir, "linked")
	a.Git("worktree", "add", "-qb", "dev", linked)
	a.Start()
	a.MustCLI("serve", "--project", linked)

	options := apptest.Do(a, api.GetWorktreeOptions, api.WorktreeOptionsInput{Project: a.Project})
	if options.Base != "dev" || options.InstallOffer == nil || strings.Join(options.IncludeOffer, ",") != ".env" {
		t.Fatalf("%+v", options)
	}
	apptest.Do(a, api.InitProject, api.InitInput{Project: a.Project, Actions: []api.Action{*options.InstallOffer}})
	apptest.Do(a, api.IncludeInWorktrees, api.IncludeInput{Project: a.Project, Files: options.IncludeOffer})
	a.MustCLI("worktree", "create", "a", "--project", linked)
	tree := worktreeOf(a, "a")
	if tree.Base != "dev" || tree.Setup != "install" || tree.Unprepared || tree.Warning != "" {
		t.Fatalf("%+v", tree)
	}
	installed := func(want string) {
		a.Eventually("the install has run", func() bool { return a.Runs()[0].Passed() && a.Read(tree.Dir+"/node_modules/installed") == want })
	}
	installed("A=1 one")

	a.Write(linked+"/package-lock.json", "two")
	a.Git("-C", linked, "commit", "-qam", "Upgrade")
	expectText(t, a.MustCLI("worktree", "list", "--json"), `"behind":1`)
	expectText(t, a.MustCLI("worktree", "update", "a"), "It was behind by 1")
	installed("A=1 two")

	expectText(t, a.CLI("worktree", "create", "b", "--base", "--force"), "There is no local branch")
	a.MustCLI("worktree", "create", "b", "--base", "main", "--no-setup", "--project", linked)
	if tree := worktreeOf(a, "b"); tree.Base != "main" || tree.SetupRun != "" {
		t.Errorf("%+v", tree)
	}
}

// bareLayout starts the app with a bare repository in holder, and its worktrees main and feature beside it.
func bareLayout(t *testing.T) (a *apptest.App, holder string) {
	t.Parallel()
	a = apptest.New(t)
	a.Write(".agent/board/a.md", "# A")
	a.Git("add", "-A")
	a.Git("commit", "-qm", "Start")
	holder = filepath.Join(a.Dir, "layout")
	a.Git("clone", "-q", "--bare", ".", holder+"/.bare")
	a.Write(holder+"/.git", "gitdir: ./.bare\n")
	a.Git("-C", holder, "worktree", "add", "-q", "main")
	a.Git("-C", holder, "worktree", "add", "-q", "feature")
	a.Project = holder + "/main"
	a.Start()
	return a, holder
}

func TestBareRepositoryWithSiblingsIsOneProject(t *testing.T) {
	a, holder := bareLayout(t)
	a.Allow("pwd")
	for _, dir := range []string{holder + "/feature", holder} {
		if opened := apptest.Do(a, api.OpenProject, api.ProjectRef{Project: dir}); opened.Root != a.Project {
			t.Fatalf("%s opened %s", dir, opened.Root)
		}
	}
	a.MustCLI("worktree", "create", "a", "--project", holder+"/feature")
	tree := worktreeOf(a, "a")
	if diff := apptest.Do(a, api.GetCardDiff, cardRef(a, "a")); tree.Base != "feature" || diff.Total != 0 {
		t.Fatalf("%+v, %+v", tree, diff)
	}
	agent := a.Agent("claude")
	for from, want := range map[string]string{holder + "/feature": holder + "/feature", tree.Dir: tree.Dir, holder: a.Project} {
		if got := agent.Call("run_command", apptest.Args{"command": "pwd", "project": from}); got.Stdout != want+"\n" {
			t.Errorf("from %s: %+v", from, got)
		}
	}
}

func TestLandedWorktreeCleansItselfUpUnlessSomethingWouldBeLost(t *testing.T) {
	a := handoffApp(t)
	a.Write(".worktreeinclude", "local.log\n")
	a.Write("local.log", "settings\n")
	land := func(card string, squash bool, files ...string) api.Worktree {
		t.Helper()
		tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: card, Setup: "setup"})
		a.Eventually("the set-up has passed", func() bool { return apptest.Do(a, api.GetRun, api.RunRef{RunID: tree.SetupRun}).Passed() })
		for _, name := range files {
			a.Write(filepath.Join(tree.Dir, name), "hello\n")
		}
		if landing := apptest.Do(a, api.LandCard, api.LandInput{Project: a.Project, Card: card, Squash: squash, Wait: true}); landing.State != api.LandingLanded {
			t.Fatalf("%+v: %+v", landing, landing.Failure)
		}
		return tree
	}
	kept := land("T-1", false, "greeting.txt", "notes.log")
	spent := land("T-2", true, "other.txt")
	a.Eventually("the second worktree is gone", func() bool { return worktreeOf(a, "T-2").Dir == "" })
	if a.Exists(spent.Dir) || a.Read("other.txt") != "hello\n" || a.Read(kept.Dir+"/notes.log") != "hello\n" || !worktreeOf(a, "T-1").Merged {
		t.Errorf("%+v", apptest.Do(a, api.ListWorktrees, a.Ref()))
	}
}

func TestLandedCardStaysLandedWhileItsWorktreeIsDeleted(t *testing.T) {
	a := handoffApp(t)
	git, err := exec.LookPath("git")
	apptest.Must(t, err)
	// This git stops halfway through deleting a worktree, until the test lets it go on.
	a.Write(a.Bin+"/git", fmt.Sprintf(`#!/bin/sh
case "$*" in *"worktree remove"*)
	for tree; do :; done
	rm "$tree/greeting.txt" && touch %[1]s/halfway
	while test -e %[1]s/halfway; do sleep 0.02; done
esac
exec %[2]s "$@"
`, a.Dir, git))
	tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: "T-1", NoSetup: true})
	a.Write(filepath.Join(tree.Dir, "greeting.txt"), "hello\n")
	a.MustCLI("land", "T-1")
	a.Eventually("a file is deleted", func() bool { return a.Exists(a.Dir + "/halfway") })
	if now := worktreeOf(a, "T-1"); !now.Merged {
		t.Errorf("the deleted file was taken for new work: %+v", now)
	}
	if cards := a.MustCLI("cards", "--json"); !strings.Contains(cards, `"stage":"landed"`) {
		t.Errorf("the cards: %s", cards)
	}
	if listed := a.CLI("worktree", "list"); listed.Code != 0 || listed.Stderr != "" {
		t.Errorf("the list: %+v", listed)
	}
	apptest.Must(t, os.Remove(a.Dir+"/halfway"))
	a.Eventually("the worktree is gone", func() bool { return worktreeOf(a, "T-1").Dir == "" })
}

func TestCardInABareLayoutIsCheckedInItsOwnTreeAndLandsOnASibling(t *testing.T) {
	a, holder := bareLayout(t)
	a.AddAction(api.Action{Name: "test", Command: "cat work.txt"})
	a.MustCLI("worktree", "create", "a", "--project", holder+"/feature")
	a.Write(worktreeOf(a, "a").Dir+"/work.txt", "done\n")
	a.MustCLI("run", "test", "--card", "a", "--project", holder+"/feature")
	a.MustCLI("land", "a", "--project", holder+"/feature")
	if a.Read(holder+"/feature/work.txt") != "done\n" || a.Exists("work.txt") {
		t.Error("the work did not land on feature alone")
	}
}
