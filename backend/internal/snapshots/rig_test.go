//go:build unix

package snapshots

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// rig is a store and a working tree in a scratch folder, with a real shell and a real git.
type rig struct {
	testing.TB
	*Store
	scratch, tree string
	limit         atomic.Int64
	unwatched     bool
	keys          int
}

func newRig(t testing.TB, script string) *rig {
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := &rig{TB: t, scratch: scratch, tree: filepath.Join(scratch, "tree")}
	r.limit.Store(1 << 30)
	must(t, os.Mkdir(r.tree, 0o755))
	r.start()
	t.Cleanup(func() {
		must(t, r.Close())
		r.sh("chmod -R u+rwx " + scratch)
	})
	r.sh(script)
	return r
}

func (r *rig) start() {
	var err error
	r.Store, err = Open(Options{Dir: filepath.Join(r.scratch, "store"), Limit: r.limit.Load, Unwatched: r.unwatched})
	must(r, err)
}

func (r *rig) restart() {
	must(r, r.Close())
	r.start()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) sh(script string) string {
	r.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = r.tree
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.scratch, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	out, err := shell.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *rig) key() string {
	r.keys++
	return fmt.Sprint("key", r.keys)
}

func (r *rig) during(work func()) (key string, changed []string) {
	r.Helper()
	key = r.key()
	span, err := r.Begin(r.Context(), key, r.tree)
	must(r, err)
	work()
	changes, err := span.End(r.Context())
	must(r, err)
	for _, change := range changes {
		changed = append(changed, string(change.How)+" "+change.Path)
	}
	return key, changed
}

func (r *rig) run(script string) (key string, changed []string) {
	r.Helper()
	return r.during(func() { r.sh(script) })
}

// revert undoes a record, expects exactly these paths to be left, and gives the undo's key.
func (r *rig) revert(key string, force bool, left ...string) string {
	r.Helper()
	undoKey := r.key()
	outcome, err := r.Undo(r.Context(), key, undoKey, force)
	must(r, err)
	var got []string
	for _, l := range outcome.Left {
		got = append(got, string(l.Reason)+" "+l.Path+l.Cause)
	}
	r.equal(got, left...)
	return undoKey
}

func (r *rig) equal(got []string, want ...string) {
	r.Helper()
	if !slices.Equal(got, want) {
		r.Fatalf("got %q, want %q", got, want)
	}
}

func (r *rig) prints(script, want string) {
	r.Helper()
	r.equal([]string{r.sh(script)}, want)
}

// files describes everything in the tree but git's data.
func (r *rig) files() map[string]string {
	found := map[string]string{}
	must(r, filepath.WalkDir(r.tree, func(name string, e fs.DirEntry, err error) error {
		must(r, err)
		if e.Name() == ".git" && e.IsDir() {
			return fs.SkipDir
		}
		info, err := e.Info()
		must(r, err)
		content, _ := os.Readlink(name)
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(name)
			must(r, err)
			content = string(data)
		}
		found[strings.TrimPrefix(name, r.tree)] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return found
}

func (r *rig) holds(want map[string]string) {
	r.Helper()
	got := r.files()
	if maps.Equal(got, want) {
		return
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[name] != want[name] {
			r.Fatalf("%s is %.80q, want %.80q", name, got[name], want[name])
		}
	}
}

// gitState is all that git can tell of a checkout. It fails if the repository is damaged.
const gitState = `git fsck --no-dangling --no-progress; git for-each-ref; git symbolic-ref -q HEAD || true; git log --all --format=%H
	git stash list; git ls-files --stage; git status --porcelain`

// project has a packed branch, an unpushed commit, two stashes, and staged, unstaged, untracked and ignored files.
const project = `git init -q -b main; mkdir -p src/deep empty; echo a > src/a; echo b > src/deep/b; echo run > tool; chmod 755 tool
	ln -s src/a link; printf '.env\nnode_modules/\nout/\n' > .gitignore; git add .; git commit -qm one; git branch packed; git tag -am v1 v1; git gc -q
	git checkout -qb topic; echo t > topic; git add .; git commit -qm unpushed; git checkout -q main
	echo s1 > src/a; git stash -q; echo s2 > src/a; git stash -q
	echo staged > src/a; git add src/a; echo unstaged >> src/a; echo u > src/untracked; echo SECRET=1 > .env; chmod 600 .env; mkdir out; echo o > out/small`
