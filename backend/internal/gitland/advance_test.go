package gitland

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// shop is a repository on main, with a commit on the branch "next" that changes files in every way.
type shop struct {
	*testing.T
	Repository
	plan Plan
}

func newShop(t *testing.T) shop {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	s := shop{T: t, Repository: Repository{Root: home, Env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}}
	s.sh(`git config --global user.name t; git config --global user.email t@example.com; git init -q -b main shop; cd shop
		mkdir folder; for f in edited gone folder/inner file mine staged; do echo old > $f; done; echo '*.log' > .gitignore
		git add -A; git commit -qm one; git switch -qc next
		echo new > edited; chmod +x edited; rm -r gone folder file; echo new > folder; mkdir -p file/deep; echo new > file/deep/inner
		ln -s edited link; echo new > added.log; git add -Af; git commit -qm two; git switch -q main
		echo unsaved > mine; echo kept > staged; git add staged; echo draft > untracked`)
	s.Root = filepath.Join(home, "shop")
	s.plan = Plan{Base: s.sh("git rev-parse main"), Result: s.sh("git rev-parse next")}
	return s
}

func (s shop) sh(script string) string {
	s.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = s.Root, s.Env
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// state is all that the owner could notice: the branch, the index, each file and folder, and any leftovers.
func (s shop) state() string {
	return s.sh(`git log -1 --format=%s; git status --porcelain --ignored; ls .git | grep -e lock -e runboard || true
		find . -path ./.git -prune -o -print | sort; grep -r --exclude-dir=.git '' . | sort`)
}

func (s shop) advance() error { return s.Advance(s.Context(), "main", s.plan) }

// crashAt stops an advance dead at its nth step, and reports whether it has that many.
func (s shop) crashAt(n int) (crashed bool) {
	afterStep = func() {
		if n--; n < 0 {
			crashed = true
			runtime.Goexit()
		}
	}
	defer func() { afterStep = func() {} }()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = s.advance()
	}()
	<-ended
	return crashed
}

func TestACrashAtAnyStepLeavesAllOrNothing(t *testing.T) {
	expected := newShop(t)
	before := expected.state()
	expected.sh("git merge -q --ff-only next")
	after := expected.state()

	s := newShop(t)
	outcomes := map[string]int{}
	for step := 0; s.crashAt(step); step++ {
		g := s.git(t.Context(), s.Root)
		root, _ := os.OpenRoot(s.Root)
		if err := errors.Join(checkout{g, root, g.dataDir()}.conclude(), root.Close()); err != nil {
			t.Fatal(err)
		}
		state := s.state()
		if state != before && state != after {
			t.Fatalf("after a crash at step %d:\n%s\n\nwant\n%s\n\nor\n%s", step, state, before, after)
		}
		if outcomes[state]++; state == after {
			s = newShop(t)
		}
	}
	if s.state() != after || outcomes[before] < 10 || outcomes[after] < 2 {
		t.Errorf("%d crashes left nothing and %d all, and in the end:\n%s", outcomes[before], outcomes[after], s.state())
	}
}

func TestASecondAdvanceFinishesTheFirstAndSparesLaterEdits(t *testing.T) {
	s := newShop(t)
	for step := 0; s.crashAt(step) && s.sh("cat edited") != "new"; {
		step++
	}
	s.sh("echo 'typed after the crash' > edited")
	if refusal, _ := errors.AsType[*Refusal](s.advance()); refusal == nil || s.sh("cat edited gone") != "typed after the crash\nold" {
		t.Fatalf("%v\n%s", refusal, s.state())
	}
	s.sh("git checkout edited")
	s.crashAt(8)
	if err := errors.Join(s.advance(), s.advance()); err != nil || s.sh("git reflog main | grep -c Runboard; git status --porcelain") != "1\n M mine\nM  staged\n?? untracked" {
		t.Errorf("%v\n%s", err, s.state())
	}
}

func TestWhatWouldBeLostIsInTheWay(t *testing.T) {
	for script, want := range map[string]string{
		"echo x > edited": "edited",
		"git update-index --assume-unchanged gone; echo x > gone": "gone",
		"echo x > edited; git add edited; echo old > edited":      "edited",
		"echo x > added.log":    "added.log",
		"echo x > folder/notes": "folder/notes",
	} {
		s := newShop(t)
		s.sh(script)
		before := s.state()
		if refusal, _ := errors.AsType[*Refusal](s.advance()); refusal == nil || !slices.Equal(refusal.Files, []string{want}) || s.state() != before {
			t.Errorf("%s: %+v\n%s", script, refusal, s.state())
		}
	}
}

func TestAFileThatCannotBeWrittenChangesNothing(t *testing.T) {
	s := newShop(t)
	// The filter fails as a full disk would: after other files were written.
	s.sh("echo 'folder filter=full' > .git/info/attributes; git config filter.full.clean cat; git config filter.full.smudge false; git config filter.full.required true")
	before := s.state()
	if err := s.advance(); err == nil || s.state() != before {
		t.Errorf("%v\n%s", err, s.state())
	}
}

func TestABranchThatMovesAtTheLastMomentWins(t *testing.T) {
	s := newShop(t)
	other := s.sh("git commit-tree -m one -p main main^{tree}")
	before := s.state()
	afterStep = func() {
		if exists(s.Root, "link") {
			s.sh("git update-ref refs/heads/main " + other)
		}
	}
	defer func() { afterStep = func() {} }()
	if err := s.advance(); !errors.Is(err, ErrMoved) || s.state() != before || s.sh("git rev-parse main") != other {
		t.Errorf("%v\n%s", err, s.state())
	}
}

func TestABranchMovesWhereverItIsCheckedOutUnlessItIsBeingRebased(t *testing.T) {
	s := newShop(t)
	s.sh("git reset -q --hard; GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD")
	if err := s.advance(); err == nil || !strings.Contains(err.Error(), "rebase") {
		t.Errorf("during a rebase: %v", err)
	}
	s.sh("git rebase --abort; git switch -qc elsewhere")
	if err := s.advance(); err != nil || s.sh("git rev-parse main; cat edited") != s.plan.Result+"\nold" {
		t.Errorf("checked out nowhere: %v", err)
	}
	s.sh("git branch -f main elsewhere; git worktree add -q ../linked main")
	if err := s.advance(); err != nil || s.sh("cat edited ../linked/edited; git -C ../linked status --porcelain") != "old\nnew" {
		t.Errorf("in a linked worktree: %v", err)
	}
}
