// Package rig runs the real coding agents, as pinned in build/agents, for tests.
//
// An agent starts only inside a network namespace that has loopback alone, with
// an environment that holds nothing of the machine's but PATH, a scratch home and
// a dummy key. Its model is a mock that records what it receives.
//
//	if !rig.Isolated(t) {
//		return
//	}
//	model := rig.NewModel(t, rig.Script(rig.Call("run_command", args), rig.Say("Done.")))
//	rig.Claude.Prepare(t, home, project, model).Run("Run the tests.")
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

func folder() string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "..", "..", "..", "build", "agents")
}

// Bin is the folder of the installed programs, the ACP adapters included.
func Bin() string { return filepath.Join(folder(), "node_modules", ".bin") }

// Path is this process's PATH, after Bin.
func Path() string { return Bin() + string(os.PathListSeparator) + os.Getenv("PATH") }

// Install runs `npm ci` unless the installed programs are those of the lock file. Isolated calls it.
func Install(t testing.TB) {
	t.Helper()
	must(t, install())
}

var install = sync.OnceValue(func() error {
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("runboard-agents-%d.lock", os.Getuid())))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	wanted, err := os.ReadFile(filepath.Join(folder(), "package-lock.json"))
	stamp := filepath.Join(folder(), "node_modules", ".installed-lock.json")
	if installed, _ := os.ReadFile(stamp); err != nil || bytes.Equal(installed, wanted) {
		return err
	}
	npm := exec.Command("npm", "ci", "--engine-strict", "--no-audit", "--no-fund")
	npm.Dir = folder()
	if output, err := npm.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("npm ci in build/agents needs Node 22 or later first on PATH: %w", err), errors.New(string(output)))
	}
	return os.WriteFile(stamp, wanted, 0o644)
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
