//go:build unix

package agent

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func routedSpec(t *testing.T, name string, env ...string) Spec {
	preset, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	return Spec{
		Preset: preset, Project: dir, Dir: dir, LoginEnv: append(env, "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH")),
		Route: ShellRoute{Program: "/missing/runboard", Data: t.TempDir(), Card: "T-1"},
	}
}

func TestARouteWritesNothingInTheProjectOrTheHome(t *testing.T) {
	for name, mark := range map[string]string{"claude": " hook claude ", "codex": "trusted_hash", "gemini": "/bin:", "opencode": `"owners-plugin"`} {
		spec := routedSpec(t, name, `OPENCODE_CONFIG_CONTENT={"plugin": ["owners-plugin"]}`)
		env, err := spec.environment()
		added := strings.Join(env[len(spec.LoginEnv):], "\n") + string(spec.sessionMeta()["claudeCode"])
		if err != nil || !strings.Contains(added, mark) || !slices.Contains(env, "RUNBOARD_AGENT_CARD=T-1") {
			t.Errorf("%s gets %s: %v", name, added, err)
		}
		for _, folder := range []string{spec.Dir, spec.home()} {
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("%s left %v", name, left)
			}
		}
	}
}

func TestGeminisStandInRunsNoLineWithoutTheHook(t *testing.T) {
	spec := routedSpec(t, "gemini")
	if _, err := spec.environment(); err != nil {
		t.Fatal(err)
	}
	if printed, _ := exec.Command(spec.routeFile("bin/bash"), "-c", "echo other use").Output(); string(printed) != "other use\n" || spec.ShellWasReached() {
		t.Errorf("another use of bash printed %q", printed)
	}
	line := exec.Command(spec.routeFile("bin/bash"), "-c", "shopt -u extglob; echo ran")
	if printed, _ := line.Output(); len(printed) > 0 || line.ProcessState.ExitCode() != 125 || !spec.ShellWasReached() {
		t.Errorf("the line printed %q and ended with %v", printed, line.ProcessState)
	}
}

func TestNoRouteIsClaimedWhereTheOwnersSettingsDefeatIt(t *testing.T) {
	claude := routedSpec(t, "claude")
	settings := filepath.Join(claude.Dir, ".claude", "settings.json")
	if err := writeRouteFile(settings, `{"disableAllHooks": true}`); err != nil {
		t.Fatal(err)
	}
	if gemini := routedSpec(t, "gemini", "GEMINI_SANDBOX=docker"); claude.GatesShell() || gemini.GatesShell() || gemini.AsksBeforeGatedLines() {
		t.Error("a shell counts as gated")
	}
}
