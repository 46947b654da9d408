package story

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"runboard/app/apptest"
)

func TestAFullDiskRefusesRunsAndLosesNoDecision(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	apptest.Must(t, os.Mkdir(app.Data, 0o700))
	if err := syscall.Mount("tmpfs", app.Data, "tmpfs", 0, "size=4m"); err != nil {
		t.Skipf("a small disk cannot be mounted here: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(app.Data, syscall.MNT_DETACH) })
	filler := filepath.Join(app.Data, "filler")
	expectNoRunsUntilMended(t, app, "is full", func() {
		if os.WriteFile(filler, make([]byte, 8<<20), 0o600) == nil {
			t.Fatal("the disk did not fill")
		}
	}, func() { apptest.Must(t, os.Remove(filler)) })
}
