package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runboard/backend/api"
)

// workshop is a scratch home with a repository in the folder "main".
type workshop struct {
	*testing.T
	Repository
	home string
}

func newWorkshop(t *testing.T, script string) workshop {
	t.Parallel()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	w := workshop{t, Repository{Root: filepath.Join(home, "main"), Env: env}, home}
	w.sh(home, `git config --global user.name t; git config --global user.email t@example.com; git config --global init.defaultBranch main
		git init -q main; cd main; printf '1\n2\n3\n4\n5\n6\n7\n' > code; printf '.env*\n*.log\nnode_modules\nsecrets/\n' > .gitignore; save
		`+script)
	return w
}

// sh runs a script in which "save" commits everything, and gives what it printed.
func (w workshop) sh(dir, script string) string {
	w.Helper()
	command := exec.Command("sh", "-ec", "save() { git add -A; git commit -qm saved; }\n"+script)
	command.Dir, command.Env = dir, w.Env
	output, err := command.CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %s", err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

func (w workshop) prints(dir, script, want string) {
	w.Helper()
	if got := w.sh(dir, script); got != want {
		w.Fatalf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}

func (w workshop) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workshop) furnished(base string) api.Worktree {
	w.Helper()
	tree, err := w.CreateFrom(w.Context(), filepath.Join(w.home, "trees"), "card", "Card", base)
	w.must(err)
	w.must(w.Furnish(w.Context(), tree, tree.Dir, nil))
	return tree
}

const withSubmodules = `cd ..; git init -q deep; (cd deep; echo deep > file; save)
	git init -q lib; (cd lib; echo one > file; echo '*.log' > .gitignore; git -c protocol.file.allow=always submodule -q add "$HOME/deep" deep; save)
	cd main; git -c protocol.file.allow=always submodule -q add "$HOME/lib" 'my lib'
	git -c protocol.file.allow=always submodule -q update --init --recursive; save
`

func TestSubmodulesComeFromTheOwnersCopies(t *testing.T) {
	w := newWorkshop(t, withSubmodules+`(cd 'my lib'; git checkout -q --detach; echo unpushed > file; save); save; mv ../lib ../unreachable`)
	tree := w.furnished("")
	w.must(w.Furnish(t.Context(), tree, tree.Dir, nil))
	w.prints(tree.Dir, `git status --porcelain; cd 'my lib'; cat file deep/file; test -f .git; git remote get-url origin`, "unpushed\ndeep\n"+w.home+"/lib")

	// Another checkout of the card's work finds a commit that only the card has.
	w.sh(tree.Dir, `(cd 'my lib'; echo card > file; save); save; git worktree add -q --detach "$HOME/merged"`)
	w.must(w.Furnish(t.Context(), tree, w.home+"/merged", nil))
	w.prints(w.home, `cat 'merged/my lib/file'`, "card")
}

func TestOnlyASubmoduleThatTheBaseNamesIsDownloaded(t *testing.T) {
	w := newWorkshop(t, withSubmodules+`git submodule -q deinit --force --all; git config --global protocol.file.allow always`)
	tree := w.furnished("")
	w.prints(tree.Dir, `cat 'my lib/deep/file'`, "deep")

	w.sh(tree.Dir, `git submodule -q add "$HOME/deep" added; save; rm -rf added; mkdir added; git worktree add -q --detach "$HOME/merged"`)
	if err := w.Furnish(t.Context(), tree, w.home+"/merged", nil); err == nil || !strings.Contains(err.Error(), "The submodule added is not ready") {
		t.Fatal(err)
	}
	w.prints(w.home, `ls -A merged/added; cat 'merged/my lib/file'`, "one")
}

func TestIncludedFilesAreCopiedOnlyIfIgnored(t *testing.T) {
	w := newWorkshop(t, `mkdir -p secrets 'a[1]' node_modules/x; echo A=1 > .env; chmod 600 .env; echo key > secrets/key; echo no > secrets/old
		echo B=2 > 'a[1]/.env.local'; touch node_modules/x/.env untracked other.log; echo far > ../far; ln -s ../far .env.link
		printf '\357\273\277secrets/ \r\n# note\r\n!secrets/none\r\nuntracked' > .worktreeinclude`)
	offer, err := w.NotIncluded(t.Context())
	if slices.Sort(offer); err != nil || !slices.Equal(offer, []string{".env", ".env.link", "a[1]/.env.local"}) {
		t.Fatalf("%q, %v", offer, err)
	}
	w.must(w.Include(offer))
	if offer, _ = w.NotIncluded(t.Context()); len(offer) > 0 || w.Include([]string{"../far"}) == nil {
		t.Fatalf("%q", offer)
	}
	tree := w.furnished("")
	w.prints(tree.Dir, `cat .env .env.link secrets/key a*/.env.local; ls -l .env | cut -c1-10; LC_ALL=C ls; git status --porcelain`, "A=1\nfar\nkey\nB=2\n-rw-------\na[1]\ncode\nsecrets")

	w.sh(tree.Dir, `echo mine > .env`)
	w.must(w.Furnish(t.Context(), tree, tree.Dir, nil))
	w.prints(tree.Dir, `cat .env`, "mine")
}

func TestUpdateKeepsUncommittedWorkAndAConflictChangesNothing(t *testing.T) {
	w := newWorkshop(t, "")
	tree := w.furnished("")
	edit := func(from, to string) string { return "sed s/" + from + "/" + to + "/ code > next; mv next code; " }
	w.sh(tree.Dir, "echo a > committed; save; "+edit("1", "card")+"echo b > new; echo c > forced.log; git add -f forced.log")
	w.sh(w.Root, edit("7", "base")+"save; echo d > added; save")
	if behind, err := w.Behind(t.Context(), tree); behind != 2 {
		t.Fatal(behind, err)
	}
	if update, _, err := w.Update(t.Context(), tree); !update.Updated || update.Commits != 2 || !slices.Equal(update.Files, []string{"added", "code"}) {
		t.Fatal(update, err)
	}
	const state = "git status --porcelain; cat code added; git rev-list --count HEAD..main"
	const updated = " M code\n A forced.log\n A new\ncard\n2\n3\n4\n5\n6\nbase\nd\n"
	w.prints(tree.Dir, state, updated+"0")

	w.sh(w.Root, edit("1", "clash")+"save")
	if update, _, err := w.Update(t.Context(), tree); update.Updated || !slices.Equal(update.Files, []string{"code"}) {
		t.Fatal(update, err)
	}
	w.prints(tree.Dir, state, updated+"1")

	w.sh(w.Root, "git reset -q --hard HEAD~; echo theirs > .env; git add -f .env; save")
	w.sh(tree.Dir, "echo mine > .env")
	if update, _, err := w.Update(t.Context(), tree); update.Updated || !slices.Equal(update.Files, []string{".env"}) {
		t.Fatal(update, err)
	}
	w.prints(tree.Dir, "cat .env", "mine")
}

func TestUpdateMovesSubmodulesAlong(t *testing.T) {
	w := newWorkshop(t, withSubmodules)
	tree := w.furnished("")
	w.sh(w.Root, `(cd 'my lib'; echo two > file; save); save`)
	update, keep, err := w.Update(t.Context(), tree)
	if !update.Updated {
		t.Fatal(update, err)
	}
	w.must(w.Furnish(t.Context(), tree, tree.Dir, keep))
	w.prints(tree.Dir, `git status --porcelain; cat 'my lib/file'`, "two")
}

func TestWorktreeIsSpentOnlyWhenNothingWouldBeLost(t *testing.T) {
	w := newWorkshop(t, withSubmodules+`echo .env > .worktreeinclude; save; echo A=1 > .env`)
	tree := w.furnished("")
	setup := api.Run{StartedAt: new(time.Date(2020, 1, 1, 0, 0, 0, 0, time.Local)), DurationMS: 120_000}
	for _, step := range []struct {
		script string
		spent  bool
	}{
		{"mkdir -p node_modules/x; touch node_modules/x/y; touch -t 202001010001 setup.log", true},
		{"echo work > new", false},
		{"save", false},
		{"cd " + w.Root + "; git merge -q --squash " + tree.Branch + "; save", true},
		{"echo A=2 > .env", false},
		{"echo A=1 > .env; echo notes > notes.log", false},
		{"mv notes.log 'my lib'", false},
		{"rm 'my lib/notes.log'", true},
	} {
		w.sh(tree.Dir, step.script)
		if spent, err := w.Spent(t.Context(), tree, setup); spent != step.spent || err != nil {
			t.Fatalf("after %s: %v, %v", step.script, spent, err)
		}
	}
}
