//go:build unix

package shellenv

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"runboard/backend/internal/scratchtest"
	"runboard/backend/proc"
)

// withProfile gives a cache whose shell reads profile from a scratch home.
func withProfile(t *testing.T, shell, profile string) (cache *Cache, home string) {
	t.Helper()
	home = t.TempDir()
	scratchtest.SetHome(t, home)
	t.Setenv("SHELL", shell)
	if err := os.WriteFile(filepath.Join(home, ".profile"), []byte(profile+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	supervisor, err := proc.NewSupervisor(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(supervisor.Close)
	cache = NewCache(supervisor)
	cache.timeLimit = time.Minute
	return cache, home
}

func TestCapture(t *testing.T) {
	for _, shell := range []string{"/bin/sh", "/bin/bash"} {
		t.Run(shell, func(t *testing.T) {
			cache, _ := withProfile(t, shell, `echo BANNER=welcome; head -c 300000 /dev/zero; read answer; sleep 100 &
case $- in *i*) export INTERACTIVE=yes;; esac
export LINES2='one
two=2' PROJECT="$(cat name)" PATH=/from/profile:/usr/bin:/bin RUNBOARD_TOKEN=x; unset STARTED_WITH; set -x`)
			root := t.TempDir()
			if err := os.WriteFile(filepath.Join(root, "name"), []byte("shop"), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", "/venv/bin:/usr/bin:/bin:/games")
			for _, name := range []string{"STARTED_WITH", "RUNBOARD_HOME", "RUNBOARD_TOKEN", "WEBKIT_INSPECTOR_HTTP_SERVER"} {
				t.Setenv(name, "set")
			}
			snapshot := cache.Get(root)
			if snapshot.Error != "" || snapshot.Shell != shell {
				t.Fatalf("shell %s: %s", snapshot.Shell, snapshot.Error)
			}
			for name, want := range map[string]string{
				"INTERACTIVE": "yes", "LINES2": "one\ntwo=2", "PROJECT": "shop", "STARTED_WITH": "set", "RUNBOARD_HOME": "set",
				"PATH": "/from/profile:/venv/bin:/usr/bin:/bin:/games",
			} {
				if got, _ := snapshot.Lookup(name); got != want {
					t.Errorf("%s = %q, want %q", name, got, want)
				}
			}
			for _, name := range []string{"BANNER", "RUNBOARD_TOKEN", "WEBKIT_INSPECTOR_HTTP_SERVER", proc.Marker, capturingFlag, "SHLVL", "PWD", "_"} {
				if _, ok := snapshot.Lookup(name); ok {
					t.Errorf("%s is passed on", name)
				}
			}
		})
	}
}

func TestCapturedOnceUntilRefreshed(t *testing.T) {
	cache, home := withProfile(t, "/bin/sh", `printf x >>~/count; export COUNT="$(cat ~/count)"`)
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { cache.Get(home) })
	}
	callers.Wait()
	first, _ := cache.Get(home).Lookup("COUNT")
	cache.Refresh(home)
	if second, _ := cache.Get(home).Lookup("COUNT"); first != "x" || second != "xx" {
		t.Errorf("%q, then %q", first, second)
	}
}

func TestFailureLeavesTheAppsOwnEnvironment(t *testing.T) {
	for _, c := range []struct{ shell, profile, want string }{
		{"/bin/sh", "exec sleep 100", "did not finish starting"},
		{"/bin/sh", "exit 3", "exited with code 3"},
		{"/no/such/shell", "", "did not start"},
	} {
		cache, home := withProfile(t, c.shell, c.profile)
		if strings.Contains(c.profile, "sleep") {
			cache.timeLimit = 200 * time.Millisecond
		}
		t.Setenv("RUNBOARD_TOKEN", "secret")
		snapshot := cache.Get(home)
		_, leaked := snapshot.Lookup("RUNBOARD_TOKEN")
		if got, _ := snapshot.Lookup("HOME"); got != home || leaked || !strings.Contains(snapshot.Error, c.want) {
			t.Errorf("%q: HOME %q, leaked %v, error %q", c.profile, got, leaked, snapshot.Error)
		}
	}
}
