package runlog

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, perRun, total int64) *Logs {
	dir := t.TempDir()
	db := must(store.Open(filepath.Join(dir, "db")))
	t.Cleanup(func() { _ = db.Close() })
	l := New(filepath.Join(dir, "spool"), db, func() (int64, int64) { return perRun, total })
	t.Cleanup(l.Close)
	return l
}

func restart(t *testing.T, l *Logs) *Logs {
	next := New(l.dir, l.db, l.limits)
	t.Cleanup(next.Close)
	if err := next.Recover(); err != nil {
		t.Fatal(err)
	}
	return next
}

func write(to io.Writer, text string) { must(io.WriteString(to, text)) }

func record(l *Logs, runID, stdout, stderr string) Excerpt {
	w := l.Begin(runID, nil)
	write(w.Stdout(), stdout)
	write(w.Stderr(), stderr)
	return must(w.Finish(nil))
}

func numbered(n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "line %d é\n", i)
	}
	return text.String()
}

func readAll(l *Logs, runID string) string {
	var text strings.Builder
	for page := must(l.Page(runID, 0)); page.Next > page.Offset; page = must(l.Page(runID, page.Next)) {
		text.WriteString(page.Text)
	}
	return text.String()
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

func awaitCompression(t *testing.T, l *Logs) {
	t.Helper()
	eventually(t, "the segment files are gone", func() bool {
		entries, _ := os.ReadDir(l.dir)
		return len(entries) == 0
	})
}

func TestASmallLogGoesStraightIntoItsRow(t *testing.T) {
	l := open(t, 1<<20, 1<<30)
	want := Excerpt{Stdout: "ok\n", Stderr: "oops\n"}
	if got := record(l, "r", "\x1b[32mok\x1b[0m\n", "oops\n"); got != want || must(l.Excerpt("r")) != want {
		t.Errorf("%+v", got)
	}
	if got := readAll(l, "r"); got != "\x1b[32mok\x1b[0m\noops\n" || l.StoredSize("r") != int64(len(got)) {
		t.Errorf("%q", got)
	}
	if _, err := os.Stat(l.dir); err == nil {
		t.Error("a file was touched")
	}
}

func TestARefusedFinishLosesNothing(t *testing.T) {
	l, refusal := open(t, 1<<20, 1<<30), errors.New("refused")
	w := l.Begin("r", nil)
	write(w.Stdout(), "kept\n")
	excerpt, err := w.Finish(func(tx *store.Tx) error {
		if must(tx.LogUsage()) == 0 {
			t.Error("the log's row is not in this transaction")
		}
		return refusal
	})
	if !errors.Is(err, refusal) || excerpt.Stdout != "kept\n" || readAll(l, "r") != "kept\n" {
		t.Errorf("%+v, %v", excerpt, err)
	}
	eventually(t, "the row is written later", func() bool { return l.writer("r") == nil })
	if awaitCompression(t, l); readAll(l, "r") != "kept\n" {
		t.Errorf("%q", readAll(l, "r"))
	}
}

func TestWithoutADiskTheEndIsStillKept(t *testing.T) {
	l := open(t, 1<<20, 1<<30)
	if err := os.WriteFile(l.dir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	record(l, "r", numbered(50_000), "")
	if text, _, _ := l.Lines("r", 50_000, ""); text != "line 50000 é\n" || !strings.Contains(readAll(l, "r"), "were not kept") {
		t.Errorf("%q", text)
	}
}

func TestRecoverAdoptsInterruptedRuns(t *testing.T) {
	l := open(t, 512<<10, 1<<30)
	small, large := l.Begin("small", nil), l.Begin("large", nil)
	write(large.Stdout(), numbered(100_000))
	large.persist()
	write(small.Stdout(), "out\n")
	write(small.Stderr(), "err\n")
	eventually(t, "the output is on disk", func() bool {
		_, err := os.Stat(filepath.Join(l.spoolDir("small"), excerptName))
		return err == nil
	})
	l.Close()
	before := readAll(l, "large")

	next := restart(t, l)
	if got := must(next.Excerpt("small")); got != (Excerpt{Stdout: "out\n", Stderr: "err\n"}) || readAll(next, "small") != "out\nerr\n" {
		t.Errorf("%+v", got)
	}
	if must(next.Excerpt("large")) != must(l.Excerpt("large")) || next.StoredSize("large") != large.Size() || readAll(next, "large") != before {
		t.Error("the large log changed")
	}
	if awaitCompression(t, next); readAll(next, "large") != before {
		t.Error("compression changed the large log")
	}
}

func TestRecoverFinishesCompression(t *testing.T) {
	l, text := open(t, 1<<20, 1<<30), numbered(30_000)
	l.Close()
	record(l, "r", text, "")
	next := restart(t, l)
	if awaitCompression(t, next); readAll(next, "r") != text {
		t.Error("the log changed")
	}
}

func TestALoweredLimitPrunesAtOnce(t *testing.T) {
	var total atomic.Int64
	total.Store(1 << 30)
	l := open(t, 0, 0)
	l.limits = func() (int64, int64) { return 1 << 20, total.Load() }
	l = restart(t, l)
	for i := range 20 {
		record(l, fmt.Sprint(i), strings.Repeat("x", 1<<10), "")
	}
	total.Store(8 << 10)
	l.LimitsChanged()
	eventually(t, "the oldest log is pruned", func() bool { return readAll(l, "0") == prunedNote })
}

func TestRetentionFreesTheDiskOldestFirst(t *testing.T) {
	for name, size := range map[string]int{"small logs": 1 << 10, "large logs": 300 << 10} {
		t.Run(name, func(t *testing.T) {
			const limit = 512 << 10
			l, runs := open(t, 1<<20, 1<<30), 2<<20/size
			noise := make([]byte, size)
			must(rand.Read(noise))
			for i := range runs {
				record(l, fmt.Sprint(i), string(noise), "")
			}
			awaitCompression(t, l)
			l.Close()
			empty := open(t, 0, 0)
			if err := errors.Join(l.db.Shrink(), empty.db.Shrink()); err != nil {
				t.Fatal(err)
			}
			onDisk := func(l *Logs) int64 {
				db := filepath.Join(l.dir, "..", "db")
				return must(os.Stat(db)).Size() + must(os.Stat(db+"-wal")).Size()
			}
			l.limits = func() (int64, int64) { return 1 << 20, limit }
			l = restart(t, l)
			eventually(t, "the database shrinks", func() bool { return onDisk(l)-onDisk(empty) < limit*5/4 })
			text, _, _ := l.Lines("0", 1, "")
			if readAll(l, "0") != prunedNote || text != prunedNote || !must(l.Excerpt("0")).Truncated || l.StoredSize("0") != int64(size) {
				t.Error("the oldest log does not say that it was pruned")
			}
			newest := fmt.Sprint(runs - 1)
			if len(readAll(l, newest)) < size {
				t.Error("the newest log was pruned")
			}
			for i := range runs / 2 {
				record(l, fmt.Sprint("more", i), string(noise), "")
			}
			eventually(t, "new logs push out the old", func() bool { return readAll(l, newest) == prunedNote })
		})
	}
}

func TestFollowersGetEveryCharacterInOrder(t *testing.T) {
	l := open(t, 8<<20, 1<<30)
	var mu sync.Mutex
	var seen string
	w := l.Begin("r", func(output api.Output) {
		mu.Lock()
		defer mu.Unlock()
		if len(output.Text) > publishLimit {
			t.Errorf("%d bytes in one event", len(output.Text))
		}
		if output.Offset == int64(len(seen)) {
			seen += output.Text
		}
		for int64(len(seen)) < output.Next {
			seen += must(l.Page("r", int64(len(seen)))).Text
		}
	})
	write(w.Stdout(), "caf\xc3")
	eventually(t, "the first output is published", func() bool { mu.Lock(); defer mu.Unlock(); return seen == "caf" })
	grown := l.Grown("r", 3)
	select {
	case <-grown:
		t.Error("half a character counts as growth")
	default:
	}
	rest := "\xa9\n" + numbered(50_000)
	write(w.Stdout(), rest)
	<-grown
	finished := l.Grown("r", w.Size())
	must(w.Finish(nil))
	<-finished
	if seen != "caf\xc3"+rest {
		t.Errorf("the follower has %d bytes of %d", len(seen), w.Size())
	}
}

func BenchmarkFlood(b *testing.B) {
	l := open(b, 64<<20, 2<<30)
	block := []byte(numbered(10_000))[:64<<10]
	b.SetBytes(256 << 20)
	for b.Loop() {
		w := l.Begin(rand.Text(), func(api.Output) {})
		for range 4096 {
			must(w.Stdout().Write(block))
		}
		must(w.Finish(nil))
	}
}

func BenchmarkSmallLog(b *testing.B) {
	l, n := open(b, 64<<20, 2<<30), 0
	for b.Loop() {
		n++
		record(l, fmt.Sprintf("%09d", n), "Linux\n", "")
	}
}
