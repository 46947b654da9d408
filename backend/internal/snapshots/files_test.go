//go:build unix

package snapshots

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestChangesAreListedAndUndoneWithoutARepository(t *testing.T) {
	t.Parallel()
	r := newRig(t, `mkdir -p dir/sub empty locked; echo a > dir/sub/a; echo b > b; echo c > c; echo l > locked/l; chmod 555 locked; ln -s b link; : > zero; seq 400000 > long`)
	files := r.files()
	key, changed := r.run(`rm -r dir zero; rmdir empty; echo x > dir; chmod 700 b; ln -sf c link; mkdir -p new/deep; echo n > new/deep/n
		chmod 755 locked; echo changed > locked/l; chmod 555 locked; echo more >> long; touch c; mkfifo pipe`)
	r.equal(changed, "modified b", "modified dir", "deleted dir/sub/a", "deleted empty/", "modified link", "modified locked/l", "modified long", "added new/deep/n", "deleted zero")
	before, after, err := r.Versions(key, 5, 100)
	must(t, err)
	r.equal([]string{string(before.Content), string(after.Content)}, "l\n", "changed\n")
	r.sh("rm pipe")
	r.revert(key, false)
	r.holds(files)
}

func TestAFileChangedSinceIsLeftUnlessForced(t *testing.T) {
	t.Parallel()
	r := newRig(t, "echo 1 > a; echo 1 > b; echo 1 > c")
	key, _ := r.run("echo 2 > a; echo 2 > b; rm c; mkdir new; echo 2 > new/n")
	r.sh("echo 3 > a; echo owner > c; echo owner > new/mine")
	r.revert(key, false, "changed_since a", "changed_since c")
	r.prints("cat a b c new/*", "3\n1\nowner\nowner")
	forced := r.revert(key, true)
	r.prints("cat a b c new/*", "1\n1\n1\nowner")
	r.revert(forced, false)
	r.prints("cat a b c", "3\n1\nowner")
}

func TestUndoNeverWritesThroughALink(t *testing.T) {
	t.Parallel()
	r := newRig(t, "mkdir dir later inside ../outside; echo mine | tee dir/a later/a file hard; echo theirs > ../outside/a")
	files := r.files()
	key, _ := r.run("rm -r dir file hard later/a; ln -s ../outside dir; ln -s ../outside/a file; ln ../outside/a hard; ln -s ../outside/a " + tempPrefix)
	r.sh("rmdir later; ln -s inside later")
	r.revert(key, false, "in_the_way later/a")
	r.prints("ls inside", "")
	r.revert(key, true)
	r.holds(files)
	r.prints("cat ../outside/*", "theirs")

	key, _ = r.run("rm file")
	r.sh("cd ..; mv tree moved; ln -s outside tree")
	if _, err := r.Undo(t.Context(), key, "undo", true); err == nil {
		t.Error("an undo wrote to a tree that had become a link")
	}
}

func TestAnEditDuringTheUndoIsNotLost(t *testing.T) {
	t.Parallel()
	r := newRig(t, "echo 1 > a")
	key, _ := r.run("echo 2 > a")
	outcome, err := r.undo(t.Context(), key, "undo", true, func() { r.sh("echo owner > a") })
	must(t, err)
	r.prints("cat a", "owner")
	if len(outcome.Restored) != 0 || len(outcome.Left) != 1 {
		t.Errorf("got %+v", outcome)
	}
}

func TestACrashHalfwayThroughAnUndoLosesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, "mkdir d; echo 1 | tee a d/b c")
	original := r.files()
	key, _ := r.run("rm -r d; echo 2 | tee a d new")
	r.sh("echo owner > a")
	edited := r.files()
	crashAfter := func(writes int) (undoKey string, crashed bool) {
		undoKey = r.key()
		defer func() {
			crashed = recover() != nil
			r.restart()
		}()
		_, err := r.undo(t.Context(), key, undoKey, true, func() {
			if writes--; writes < 0 {
				panic("crash")
			}
		})
		must(t, err)
		return undoKey, false
	}
	for writes, crashed := 0, true; crashed; writes++ {
		var undoKey string
		undoKey, crashed = crashAfter(writes)
		r.revert(undoKey, true)
		r.holds(edited)
	}
	crashAfter(3)
	r.revert(key, true)
	r.holds(original)
}

func TestARunCutShortByACrashCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newRig(t, "echo 1 | tee a b")
	_, err := r.Begin(t.Context(), "cut", r.tree)
	must(t, err)
	r.sh("rm a; echo 2 > b")
	recovered, err := r.Recover(t.Context())
	if err != nil || len(recovered) != 0 {
		t.Fatalf("an open span was recovered: %v, %v", recovered, err)
	}
	r.restart()
	must(t, r.Trim())
	recovered, err = r.Recover(t.Context())
	if err != nil || len(recovered["cut"]) != 2 {
		t.Fatalf("got %v, %v", recovered, err)
	}
	r.revert("cut", false, "unobserved b")
	r.prints("cat a b", "1\n2")
}

func TestWhatIsNotKeptIsNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t, project+`; mkdir -p node_modules/patched; (cd node_modules; touch $(seq 501)); echo p > node_modules/patched/p; truncate -s 65M huge; truncate -s 9M out/big`)
	must(t, r.Check(t.Context(), r.tree))
	r.sh("git add -f node_modules/patched/p")
	key, changed := r.run("rm -r node_modules huge out")
	r.equal(changed, "deleted huge", "deleted node_modules/", "deleted node_modules/patched/p", "deleted out/big", "deleted out/small")
	r.revert(key, true, "not_kept huge", "not_kept node_modules/", "not_kept out/big")
	r.prints("cat node_modules/*/* out/*", "p\no")

	// What was kept stays kept when its folder grows large, and a large file that the run made can be removed.
	key, _ = r.run("echo changed > out/small; truncate -s 9M node_modules/made; cd out; touch $(seq 501)")
	r.restart()
	r.revert(key, false, "not_kept out/")
	r.prints("cat out/small; ls node_modules", "o\npatched")

	// Files that were not kept are not mistaken for new ones when their folder shrinks.
	key, _ = r.run("cd out; rm $(seq 400)")
	r.revert(key, true, "not_kept out/")
	r.prints("ls out | grep -c .", "102")
}

func TestLockedFilesAreUnlocked(t *testing.T) {
	t.Parallel()
	r := newRig(t, "mkdir d; echo 1 | tee a d/b")
	files := r.files()
	key, _ := r.run("chmod 0 a d")
	r.revert(key, false)
	r.holds(files)
}

func TestOverlappingRunsEachSeeWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	r := newRig(t, "echo 1 | tee a b")
	var inner string
	_, changed := r.during(func() {
		r.sh("echo 2 > a")
		inner, _ = r.run("echo 2 > b")
		must(t, r.Trim())
	})
	r.equal(changed, "modified a", "modified b")
	r.revert(inner, false)
	r.prints("cat a b", "2\n1")
}

func TestNoEditBeforeARunIsMissed(t *testing.T) {
	edits := map[string]func(*rig){
		"same size and time": func(r *rig) { r.sh("cp -p d/a ../time; echo 2 > d/a; touch -r ../time d/a") },
		"swapped folders":    func(r *rig) { r.sh("mv d x; mv e d; mv x e; echo 2 > d/a") },
		"replaced root":      func(r *rig) { r.sh("cd ..; mv tree old; cp -r old tree; echo 2 > tree/d/a") },
		"older hard link":    func(r *rig) { r.sh("echo 2 > ../other-name") },
		"new hard link":      func(r *rig) { r.sh("ln d/a name; echo 2 > name") },
		"lost events": func(r *rig) {
			r.sh("echo 2 > d/a")
			a := r.area(areaKey{path: r.tree})
			a.changes()
			a.hear(fsnotify.Event{}, true)
		},
		"memory map": func(r *rig) {
			opened, err := os.OpenFile(filepath.Join(r.tree, "d/a"), os.O_RDWR, 0)
			must(r, err)
			mapped, err := syscall.Mmap(int(opened.Fd()), 0, 1, syscall.PROT_WRITE, syscall.MAP_SHARED)
			must(r, err)
			mapped[0] = '2'
			must(r, errors.Join(syscall.Munmap(mapped), opened.Close()))
		},
	}
	for name, edit := range edits {
		// These run one at a time, because a process forked meanwhile would briefly hold the mapped file open.
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "mkdir d e; echo 1 | tee d/a e/a e/linked; ln e/linked ../other-name")
			must(t, r.Check(t.Context(), r.tree))
			edit(r)
			files := r.files()
			key, _ := r.run("rm -r d e")
			r.revert(key, false)
			r.holds(files)
		})
	}
}

func TestRandomEditsAreUndoneExactly(t *testing.T) {
	for _, unwatched := range []bool{false, true} {
		t.Run(fmt.Sprint("unwatched ", unwatched), func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "")
			r.unwatched = unwatched
			r.restart()
			random := mathrand.New(mathrand.NewPCG(1, 2))
			somePath := func() string {
				name := r.tree
				for range 1 + random.IntN(3) {
					name = filepath.Join(name, string(rune('a'+random.IntN(3))))
				}
				return name
			}
			// Many edits fail, for example below a file, and that is as good as no edit.
			edit := func() {
				for range random.IntN(12) {
					name := somePath()
					switch random.IntN(9) {
					case 0:
						_ = os.RemoveAll(name)
					case 1, 2:
						_ = os.MkdirAll(name, 0o755)
					case 3:
						_ = os.Rename(name, somePath())
					case 4:
						_ = os.Symlink("/nowhere/at/all", name)
					case 5:
						_ = os.Chmod(name, 0o700|os.FileMode(random.IntN(0o100)))
					default:
						_ = os.WriteFile(name, []byte{byte(random.IntN(256))}, 0o644)
					}
				}
			}
			for range 150 {
				edit()
				before := r.files()
				key, changed := r.during(edit)
				after := r.files()
				if len(changed) == 0 {
					r.holds(before)
					continue
				}
				undo := r.revert(key, false)
				r.holds(before)
				r.revert(undo, false)
				r.holds(after)
			}
		})
	}
}

func TestTheOldestRecordsAreDroppedAtTheLimit(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	r.limit.Store(4 << 20)
	var keys []string
	var previous map[string]string
	for range 20 {
		previous = r.files()
		key, _ := r.during(func() {
			noise := make([]byte, 400<<10)
			_, _ = rand.Read(noise)
			must(t, os.WriteFile(filepath.Join(r.tree, "noise"), noise, 0o644))
		})
		keys = append(keys, key)
	}
	kept := 0
	for _, key := range keys {
		_, err := r.Changes(key)
		if err == nil {
			kept++
		} else if kept > 0 || !errors.Is(err, ErrGone) {
			t.Fatalf("%s: %v, with %d older records kept", key, err, kept)
		}
	}
	r.revert(keys[19], false)
	r.holds(previous)
	r.restart()
	info, err := os.Stat(filepath.Join(r.scratch, "store", "snapshots.db"))
	must(t, err)
	if kept < 5 || kept == 20 || info.Size() > 4<<20 || info.Mode().Perm() != 0o600 {
		t.Errorf("%d records in %d bytes, with mode %v", kept, info.Size(), info.Mode())
	}
}

func TestATreeThatCannotBeSnapshottedSaysWhy(t *testing.T) {
	t.Parallel()
	r := newRig(t, "echo precious > z")
	r.limit.Store(2 << 20)
	// A run that outgrows the limit can still be undone, but the next one is refused.
	key, _ := r.run("rm z; truncate -s 1500K a b")
	if _, err := r.Begin(t.Context(), "refused", r.tree); err == nil || !strings.Contains(err.Error(), "more than the 2 MiB") {
		t.Errorf("got %v", err)
	}
	r.revert(key, false)
	r.prints("cat *", "precious")
	must(t, r.Check(t.Context(), r.tree))
	if err := r.Check(t.Context(), filepath.Join(r.tree, "missing")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestTheStoreIsNoPartOfATreeAroundIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	r.tree = r.scratch
	_, changed := r.run("touch new")
	r.equal(changed, "added new")
}

// BenchmarkRun measures both snapshots of a run, and the records kept of it.
func BenchmarkRun(b *testing.B) {
	for _, files := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			r := newRig(b, "git init -q")
			for i := range files {
				dir := filepath.Join(r.tree, fmt.Sprint(i/1000), fmt.Sprint(i/20))
				must(b, os.MkdirAll(dir, 0o755))
				must(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), fmt.Appendf(nil, "%500d", i), 0o644))
			}
			repeat := func(work func()) func(*testing.B) {
				return func(b *testing.B) {
					must(b, r.Check(b.Context(), r.tree))
					for b.Loop() {
						r.during(work)
					}
				}
			}
			b.Run("first", func(b *testing.B) {
				for b.Loop() {
					must(b, errors.Join(r.Close(), os.RemoveAll(r.options.Dir)))
					r.start()
					must(b, r.Check(b.Context(), r.tree))
				}
			})
			b.Run("unchanged", repeat(func() {}))
			b.Run("one edit", repeat(func() { must(b, os.WriteFile(filepath.Join(r.tree, "0/0/0"), []byte(r.key()), 0o644)) }))
			r.unwatched = true
			r.restart()
			b.Run("unwatched", repeat(func() {}))
		})
	}
}
