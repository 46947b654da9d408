package fingerprint

import (
	"os"
	"slices"
	"testing"
	"time"

	"runboard/backend/fingerprint/stamp"
)

// awaitTick returns once the file system's clock has moved on, so that a write gets a later time than any before.
func (f folder) awaitTick() {
	probe := at(f.TB, f.TempDir())
	touch := func() time.Time {
		probe.write("clock", "tick")
		info, err := os.Lstat(probe.abs("clock"))
		f.must(err)
		return info.ModTime()
	}
	for first := touch(); !touch().After(first); {
		time.Sleep(time.Millisecond)
	}
}

func TestObservationSeesWritesThatLeaveNoDifference(t *testing.T) {
	awayAndBack := func(name string) func(folder) {
		return func(f folder) {
			f.must(os.Rename(f.abs(name), f.abs("away")))
			f.must(os.Rename(f.abs("away"), f.abs(name)))
		}
	}
	for name, c := range map[string]struct {
		do   func(folder)
		want []string
	}{
		"edited and undone": {func(f folder) { f.write("src/a", "2"); f.write("src/a", "1") }, []string{"src/a"}},
		"time put back": {func(f folder) {
			info, err := os.Lstat(f.abs("src/a"))
			f.must(err)
			f.write("src/a", "1")
			f.must(os.Chtimes(f.abs("src/a"), info.ModTime(), info.ModTime()))
		}, []string{"src/a"}},
		"file moved":        {awayAndBack("src/a"), []string{"src/a"}},
		"folder moved":      {awayAndBack("src/deep"), []string{"src/deep/"}},
		"outside its paths": {func(f folder) { f.write("readme", "2") }, nil},
		"temporary file":    {func(f folder) { f.write("src/tmp", ""); f.must(os.Remove(f.abs("src/tmp"))) }, nil},
		"read and committed": {func(f folder) {
			_, err := os.ReadFile(f.abs("src/a"))
			f.must(err)
			f.commit()
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepository(t, "src/a", "1", "src/deep/b", "1", "readme", "1")
			f.scan()
			observation := f.Observe([]string{"src"})
			f.awaitTick()
			c.do(f)
			if got := observation.Written(); !slices.Equal(got, c.want) {
				t.Errorf("written %q, want %q", got, c.want)
			}
		})
	}
}

func TestObservationRemembersWhatAScanSawWhereTimesTellNothing(t *testing.T) {
	f := newFolder(t, "a", "1")
	f.scan()
	observation := f.Observe(nil)
	f.write("a", "2")
	f.scan()
	observation.Remember()
	f.write("a", "1")
	f.scan()
	info, err := os.Lstat(f.abs("a"))
	f.must(err)
	observation.files = map[string]hashed{"a": {stamp: stamp.Of(info, time.Now())}}
	if got := observation.Written(); !slices.Equal(got, []string{"a"}) {
		t.Errorf("written %q", got)
	}
}
