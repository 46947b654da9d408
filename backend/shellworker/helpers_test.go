//go:build unix

package shellworker_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/policy"
	"runboard/backend/shellworker"
)

func TestMain(m *testing.M) {
	shellworker.MainIfAsked()
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project makes a project in base, beside a folder that is none of its business.
func project(t testing.TB, base, path string) policy.Scope {
	t.Helper()
	root := filepath.Join(base, "project")
	for _, dir := range []string{"project/sub", "project/.git", "project/.agent", "elsewhere"} {
		must(t, os.MkdirAll(filepath.Join(base, dir), 0o755))
	}
	must(t, os.WriteFile(filepath.Join(root, "a.txt"), nil, 0o644))
	must(t, os.Symlink("../elsewhere", filepath.Join(root, "out")))
	must(t, os.Symlink("../.git", filepath.Join(root, "sub/hooks")))
	// Without the last setting, a worker built with -race waits a second before it exits.
	return policy.Scope{Root: root, Env: policy.RunEnv([]string{"PATH=" + path, "HOME=" + base, "GORACE=atexit_sleep_ms=0"})}
}

func allow(patterns ...string) []api.Rule {
	var rules []api.Rule
	for _, pattern := range patterns {
		rules = append(rules, api.Rule{Pattern: pattern, Writes: true})
	}
	return rules
}

// worker is started as the app starts it.
type worker struct {
	*exec.Cmd
	lifeline io.Closer
}

func startWorker(t testing.TB, job shellworker.Job, scope policy.Scope, stdout, stderr io.Writer) worker {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, shellworker.Arg)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = scope.Root, scope.Env, stdout, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := cmd.StdinPipe()
	must(t, err)
	cmd.Cancel = lifeline.Close
	must(t, cmd.Start())
	job.Root = scope.Root
	_, err = lifeline.Write(job.Encode())
	must(t, err)
	return worker{cmd, lifeline}
}

func (w worker) exitCode() int {
	_ = w.Wait()
	return w.ProcessState.ExitCode()
}

func runWorker(t testing.TB, job shellworker.Job, scope policy.Scope) (stdout, stderr string, code int) {
	t.Helper()
	var out, errs strings.Builder
	code = startWorker(t, job, scope, &out, &errs).exitCode()
	return out.String(), errs.String(), code
}
