package host

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestTheLogStaysSmallWhileTheAppRuns(t *testing.T) {
	log := &logFile{path: filepath.Join(t.TempDir(), "log"), limit: 4}
	if err := log.open(); err != nil {
		t.Fatal(err)
	}
	defer log.close()
	for line := range 5 {
		if _, err := fmt.Fprintln(log, line); err != nil {
			t.Fatal(err)
		}
	}
	older, _ := os.ReadFile(log.path + ".old")
	newer, _ := os.ReadFile(log.path)
	if string(older) != "2\n3\n" || string(newer) != "4\n" {
		t.Errorf("the files hold %q and %q", older, newer)
	}
}
