//go:build unix

package snapshots

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUndoBringsBackFilesAndGitData(t *testing.T) {
	for name, script := range map[string]string{
		"rm -rf":                  "rm -rf src .git",
		"rm -rf in the sandbox":   "rm -rf src; find .git -mindepth 1 -maxdepth 1 ! -name config ! -name hooks -exec rm -rf {} +",
		"rm -rf and init":         "rm -rf .git; git init -q -b other; git add .; git commit -qm fresh",
		"reset":                   "git reset -q --hard",
		"clean":                   "git clean -qfdx",
		"commit":                  "git add -A; git commit -qm more; git tag v2; git pack-refs --all",
		"prune":                   "git branch -qD topic packed; git tag -d v1; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now",
		"drop an older stash":     "git stash drop -q stash@{1}",
		"overwrite objects":       "find .git/objects -type f | while read f; do chmod u+w $f; echo junk > $f; done",
		"branch becomes a folder": "git branch -qD topic; git branch topic/sub",
		".git becomes a link":     "rm -rf .git; ln -s .. .git",
		"stopped rebase":          "git reset -q --hard; git checkout -q topic; git rebase -q --exec false HEAD~1 || true",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, project)
			state, files := r.sh(gitState), r.files()
			key, _ := r.run(script)
			ruined := r.files()
			r.restart()
			undo := r.revert(key, false)
			r.holds(files)
			r.prints(gitState, state)
			r.prints("ls .git | grep rebase || true", "")

			redo := r.revert(undo, false)
			r.holds(ruined)
			r.revert(redo, false)
			r.holds(files)
			r.prints(gitState, state)
		})
	}
}

func TestARefreshedIndexIsNoChange(t *testing.T) {
	for name, init := range map[string]string{
		"version 2": "git init -q", "version 4": "git init -q; git config index.version 4", "SHA-256": "git init -q --object-format=sha256",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, init+"; mkdir dir; echo a > dir/a; echo b > dir/ab; git add .; git commit -qm one; echo n > new; git add -N new; echo staged > dir/a; git add dir")
			_, changed := r.run("touch -t 202001010000 dir/ab; git status")
			r.equal(changed)

			state := r.sh(gitState)
			key, changed := r.run("git reset -q")
			r.equal(changed, "modified .git/index")
			before, _, err := r.Versions(key, 0, 1<<20)
			must(t, err)
			if !strings.Contains(string(before.Content), "dir/a  100644 "+r.sh("git hash-object dir/a")) {
				t.Errorf("the index reads %q", before.Content)
			}
			r.sh("touch -t 202101010000 dir/ab; git status")
			r.revert(key, false)
			r.prints(gitState, state)
		})
	}
}

func TestABranchComesBackAfterALaterCollection(t *testing.T) {
	t.Parallel()
	r := newRig(t, project)
	key, _ := r.run("git branch -qD topic")
	r.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	must(t, r.Trim())
	r.revert(key, false)
	r.prints("git fsck --no-dangling --no-progress; git show topic:topic", "t")
}

func TestALaterCommitKeepsItsBranch(t *testing.T) {
	t.Parallel()
	r := newRig(t, project)
	key, _ := r.run("git commit -qm first; git branch fresh")
	r.sh("git commit -qm second --allow-empty; git checkout -q fresh")
	r.revert(key, false, "shared .git/refs/heads/fresh", "changed_since .git/refs/heads/main")
	r.prints("git log -1 --format=%s main; git log -1 --format=%s", "second\nfirst")
}

func TestUndoInAWorktreeLeavesOtherCheckoutsWork(t *testing.T) {
	t.Parallel()
	r := newRig(t, project+"; git worktree add -qb mine ../mine; git worktree add -qb theirs ../theirs")
	r.tree = filepath.Join(r.scratch, "mine")
	r.sh("echo staged > new; git add new")
	files, own := r.files(), r.sh("git rev-parse HEAD; git ls-files --stage")
	const others = "for d in ../tree ../theirs ../late; do (cd $d; git log --format=%H; git ls-files --stage; git stash list); done"
	key, changed := r.run(`git commit -qm mine; git branch -qD topic
		(cd ../theirs; echo x > x; git add x; git commit -qm theirs; echo y > x; git stash -q)
		(cd ../tree; git commit -qm owner; git worktree add -qb late ../late; git pack-refs --all)
		rm -rf src .git`)
	if slices.ContainsFunc(changed, func(c string) bool { return strings.Contains(c, "theirs") || strings.Contains(c, "heads/main") }) {
		t.Errorf("others' work is listed: %q", changed)
	}
	theirs := r.sh(others)
	r.revert(key, false, "shared .git/logs/refs/stash", "shared .git/refs/stash")
	r.holds(files)
	r.prints("git rev-parse HEAD; git ls-files --stage", own)
	r.prints("git fsck --no-dangling --no-progress; git show topic:topic", "t")
	r.prints(others, theirs)
}

func TestMovingAnotherCheckoutsBranchNeedsForce(t *testing.T) {
	t.Parallel()
	r := newRig(t, project+"; git worktree add -qb mine ../mine")
	r.tree = filepath.Join(r.scratch, "mine")
	main := r.sh("git rev-parse main")
	key, _ := r.run("git update-ref refs/heads/main topic")
	r.revert(key, false, "shared .git/refs/heads/main")
	r.revert(key, true)
	r.prints("git rev-parse main", main)
}

func TestWipedGitDataComesBackForEveryCheckout(t *testing.T) {
	for _, from := range []string{"tree", "card"} {
		t.Run(from, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, project+"; git worktree add -qb card ../card; cd ../card; git commit -qm card --allow-empty")
			r.tree = filepath.Join(r.scratch, from)
			both := "cd ../tree; " + gitState + "; cd ../card; " + gitState
			state := r.sh(both)
			key, _ := r.run("find ../tree/.git -mindepth 1 -maxdepth 1 ! -name config -exec rm -rf {} +")
			r.revert(key, false)
			r.prints(both, state)
		})
	}
}

func TestSubmodulesAndNestedRepositories(t *testing.T) {
	t.Parallel()
	r := newRig(t, `git init -q ../lib; (cd ../lib; echo l > l; git add .; git commit -qm lib)
		git init -q; git submodule -q add ../lib sub; echo nested > .gitignore; git add .; git commit -qm one
		(cd sub; git checkout -qb work; echo w > w; git add .; git commit -qm unpushed)
		git init -q nested; cd nested; for i in $(seq 510); do echo $i > f$i; done; git add f1; git commit -qm nested`)
	all := "for d in . sub nested; do (cd $d; " + gitState + "); done"
	state, files := r.sh(all), r.files()
	for _, script := range []string{"rm -rf sub nested .git", "(cd sub; git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now); git clean -qffdx"} {
		key, _ := r.run(script)
		r.revert(key, false)
		r.holds(files)
		r.prints(all, state)
	}

	key, _ := r.run("git clone -q ../lib cloned")
	r.sh("cd cloned; git commit -qm precious --allow-empty")
	r.revert(key, false, "changed_since cloned/.git/")
	r.prints("cd cloned; git log -1 --format=%s", "precious")
	r.revert(key, true)
	r.holds(files)

	// A submodule, and a subfolder, can each be a tree whose git data lies outside it.
	r.sh("mkdir part")
	for _, tree := range []string{"sub", "part"} {
		r.tree = filepath.Join(r.scratch, "tree", tree)
		state = r.sh(gitState)
		key, _ = r.run("git commit -qm more --allow-empty")
		r.revert(key, false)
		r.prints(gitState, state)
	}
}

func TestSnapshotsLeaveTheRepositoryAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, project+"; git config core.fsmonitor 'touch ../ran'; git config filter.x.clean 'touch ../ran'; echo '* filter=x' > .gitattributes")
	const listing = "ls ..; find .git -exec ls -ldi {} +; find .git -type f -exec cksum {} +"
	before := r.sh(listing)
	key, _ := r.run("rm src/a")
	r.revert(key, false)
	r.prints(listing, before)
}

func TestAGitFileCannotNameSomeoneElsesRepository(t *testing.T) {
	t.Parallel()
	r := newRig(t, "git init -q ../other; echo 'gitdir: ../other/.git' > .git")
	_, changed := r.run("cd ../other; git commit -qm x --allow-empty")
	r.equal(changed)
}

func TestAPackedRefCannotLeadOutOfTheRepository(t *testing.T) {
	t.Parallel()
	r := newRig(t, project+"; echo 'text refs/../../made' >> .git/packed-refs")
	key, _ := r.run("rm .git/packed-refs")
	r.revert(key, false)
	r.prints("test ! -e made; git rev-parse -q --verify packed > /dev/null", "")
}

func TestUndoRespectsGitsLock(t *testing.T) {
	t.Parallel()
	r := newRig(t, project)
	key, _ := r.run("git branch -f topic main")
	r.sh("touch .git/refs/heads/topic.lock")
	outcome, err := r.Undo(t.Context(), key, "undo", false)
	must(t, err)
	if len(outcome.Left) != 1 || !strings.Contains(outcome.Left[0].Cause, "topic.lock") {
		t.Errorf("left %+v", outcome.Left)
	}
	r.sh("rm .git/refs/heads/topic.lock")
	r.revert(key, false)
	r.prints("git show topic:topic", "t")
}
