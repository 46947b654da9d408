package gitreview

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
)

// rig is a repository whose first commit has the given files.
type rig struct {
	*testing.T
	Checkout
	start string
}

func newRig(t *testing.T, files map[string]string) rig {
	t.Parallel()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	dir := t.TempDir()
	r := rig{T: t, Checkout: Checkout{runner: gitrun.Git{Dir: dir, Env: env, Allow: gitrun.OwnersFilters}}}
	r.git("init", "-q", "-b", "main")
	r.git("config", "user.name", "Test")
	r.git("config", "user.email", "test@example.com")
	r.Checkout = must(Open(t.Context(), dir, env, nil))
	for name, text := range files {
		r.write(name, text)
	}
	r.git("add", "-A")
	r.git("commit", "-qm", "Start", "--allow-empty")
	r.start = r.now()
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r rig) git(args ...string) string { return must(r.line(r.Context(), args...)) }
func (r rig) now() string               { return must(r.Snapshot(r.Context())) }
func (r rig) path(name string) string   { return filepath.Join(r.Top, name) }
func (r rig) read(name string) string   { return string(must(os.ReadFile(r.path(name)))) }

func (r rig) write(name, text string) {
	must(0, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	must(0, os.WriteFile(r.path(name), []byte(text), 0o644))
}

func numbered(count int) (text string) {
	for n := 1; n <= count; n++ {
		text += fmt.Sprintf("line %d\n", n)
	}
	return text
}

const oddName = ":a \"b\"\té*.txt"

// everyKind makes one change of each kind.
func everyKind(t *testing.T) rig {
	r := newRig(t, map[string]string{
		"edited": "one\n", "gone": "bye\n", "moved": numbered(20), "picture": "\x00a", "script": "run\n", "to-link": "text\n", oddName: "x",
	})
	r.write("edited", "one\ndiff --git a/x b/x\n")
	must(0, os.Remove(r.path("gone")))
	must(0, os.Remove(r.path("moved")))
	r.write("sub/arrived", numbered(21))
	r.write("new", "hello\n")
	r.write("go.sum", "sum\n")
	r.write("picture", "\x00b")
	must(0, os.Chmod(r.path("script"), 0o755))
	must(0, os.Remove(r.path("to-link")))
	must(0, os.Symlink("edited", r.path("to-link")))
	r.write(oddName, "y")
	return r
}

func TestCompareKeepsEachFileWithItsOwnHunks(t *testing.T) {
	r := everyKind(t)
	var got []string
	for _, f := range must(r.Compare(t.Context(), r.start, r.now())) {
		lines := strings.Split(strings.TrimSpace(f.Hunks), "\n")
		got = append(got, fmt.Sprintf("%s %s<%s +%d -%d %v %v %s", f.Status, f.Path, f.OldPath, f.Added, f.Removed, f.Binary, f.Generated, lines[len(lines)-1]))
	}
	want := []string{
		"modified " + oddName + "< +1 -1 false false \\ No newline at end of file",
		"modified edited< +1 -0 false false +diff --git a/x b/x",
		"added go.sum< +1 -0 false true +sum",
		"deleted gone< +0 -1 false false -bye",
		"added new< +1 -0 false false +hello",
		"modified picture< +0 -0 true false ",
		"modified script< +0 -0 false false ",
		"renamed sub/arrived<moved +1 -0 false false +line 21",
		"modified to-link< +1 -1 false false \\ No newline at end of file",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if staged := r.git("diff", "--cached", "--name-only"); staged != "" {
		t.Errorf("looking staged %s", staged)
	}
}

func TestEveryKindOfChangeIsRevertedAndUndone(t *testing.T) {
	r := everyKind(t)
	shown := r.now()
	var reverts []Reverted
	for _, file := range must(r.List(t.Context(), r.start, shown)) {
		reverts = append(reverts, must(r.Revert(t.Context(), r.start, shown, file.Path, 0)))
	}
	if r.now() != r.start {
		t.Fatalf("left: %s", r.git("status", "--short"))
	}
	for _, done := range slices.Backward(reverts) {
		must(0, r.Undo(t.Context(), done))
	}
	if r.now() != shown {
		t.Errorf("not put back: %s", r.git("status", "--short"))
	}
}

func TestAHunkIsRevertedInItsOwnPlace(t *testing.T) {
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n", "converted": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			// The second hunk's lines also stand where that hunk started before the first one pushed it down.
			block := func(middle string) string { return "a\nb\nc\n" + middle + "\nd\ne\nf\n" }
			spell := func(text string) string { return strings.ReplaceAll(text, "\n", ending) }
			files := map[string]string{oddName: spell(numbered(10) + block("old") + "end\n")}
			if name == "converted" {
				files[".gitattributes"] = "*.txt text eol=crlf\n"
			}
			r := newRig(t, files)
			top := strings.Repeat("pad\n", 10) + block("new") + numbered(10)
			r.write(oddName, spell(top+block("new")+"end\n"))
			must(r.Revert(t.Context(), r.start, r.now(), oddName, 2))
			if got := r.read(oddName); got != spell(top+block("old")+"end\n") {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestNothingThatChangedSinceIsOverwritten(t *testing.T) {
	r := newRig(t, map[string]string{"a": numbered(30), "b": "b\n"})
	r.write("a", "first\n"+numbered(30))
	shown := r.now()
	later := "first\n" + numbered(31)
	r.write("a", later)
	_, whole := r.Revert(t.Context(), r.start, shown, "a", 0)
	_, hunk := r.Revert(t.Context(), r.start, shown, "a", 1)
	_, commit := r.Commit(t.Context(), shown, nil, "Unseen")
	if !api.IsCode(whole, api.CodeConflict) || !api.IsCode(hunk, api.CodeConflict) || !api.IsCode(commit, api.CodeConflict) || r.read("a") != later {
		t.Fatal(whole, hunk, commit)
	}

	shown = r.now()
	r.write("b", "another file does not matter\n")
	done := must(r.Revert(t.Context(), r.start, shown, "a", 1))
	r.write("a", "mine\n")
	if err := r.Undo(t.Context(), done); !api.IsCode(err, api.CodeConflict) || r.read("a") != "mine\n" {
		t.Fatal(err)
	}
	if _, err := r.Revert(t.Context(), "--output=x", shown, "a", 0); !api.IsCode(err, api.CodeInvalid) {
		t.Error(err)
	}
}

func TestCommitTakesOnlyItsPathsAndRunsNoHook(t *testing.T) {
	r := newRig(t, map[string]string{"mine": "1\n", "staged": "1\n", "gone": "1\n"})
	r.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	must(0, os.Chmod(r.path(".git/hooks/pre-commit"), 0o755))
	r.write("staged", "2\n")
	r.git("add", "staged")
	r.write("mine", "2\n")
	r.write("new", "2\n")
	must(0, os.Remove(r.path("gone")))
	must(r.Commit(t.Context(), r.now(), map[string]bool{"mine": true, "new": true, "gone": true}, "# 1: mine"))
	if got := r.git("show", "--no-renames", "--name-status", "--format=%s"); got != "# 1: mine\n\nD\tgone\nM\tmine\nA\tnew" {
		t.Errorf("committed %q", got)
	}
	if got := r.git("status", "--short"); got != "M  staged" {
		t.Errorf("left %q", got)
	}
}

func TestTheStampFollowsEditsToAFileThatIsAlreadyChanged(t *testing.T) {
	r := newRig(t, map[string]string{"a": "1\n"})
	r.write("a", "22\n")
	first := must(r.Stamp(t.Context()))
	same := must(r.Stamp(t.Context()))
	r.write("a", "333\n")
	if first != same || first == must(r.Stamp(t.Context())) {
		t.Error("the stamp does not follow the files")
	}
}

func TestGeneratedFiles(t *testing.T) {
	r := newRig(t, map[string]string{".gitattributes": "dist/* linguist-generated\nyarn.lock -linguist-generated\n"})
	want := map[string]bool{"dist/a.js": true, "yarn.lock": false, "x/package-lock.json": true, "wire.go": true, "main.go": false}
	for name := range want {
		r.write(name, name+"\n")
	}
	r.write("wire.go", "// Code generated by a tool. DO NOT EDIT.\n")
	for _, file := range must(r.Compare(t.Context(), r.start, r.now())) {
		if file.Generated != want[file.Path] {
			t.Errorf("%s: %v", file.Path, file.Generated)
		}
	}
}

// Lines count as unchanged exactly if they are still there, side by side, and then Follow must find them.
func TestFollowFindsLinesAfterRandomEdits(t *testing.T) {
	before := slices.Collect(strings.Lines(numbered(20)))
	r := newRig(t, nil)
	blob := func(lines []string) string {
		return must(r.withInput(strings.Join(lines, "")).line(t.Context(), "hash-object", "-w", "--stdin"))
	}
	random, old := rand.New(rand.NewPCG(1, 2)), blob(before)
	for round := range 25 {
		after := slices.Clone(before)
		for edit := range 3 {
			at := random.IntN(len(after) - 2)
			after = slices.Replace(after, at, at+random.IntN(3), []string{fmt.Sprintln("x", edit), fmt.Sprintln("y", edit)}[:random.IntN(3)]...)
		}
		edits := must(r.Edits(t.Context(), old, blob(after)))
		for first := 1; first <= 18; first++ {
			for last := first; last <= first+2; last++ {
				text := strings.Join(before[first-1:last], "")
				from, to, changed := Follow(edits, first, last)
				if changed == strings.Contains(strings.Join(after, ""), text) || to > len(after) || !changed && strings.Join(after[from-1:to], "") != text {
					t.Fatalf("round %d: %d-%d went to %d-%d, changed %v, in %q", round, first, last, from, to, changed, after)
				}
			}
		}
	}
}
