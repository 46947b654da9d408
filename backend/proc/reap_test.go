//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"runboard/backend/internal/proctable"
)

// TestMain also plays the app: it reaps a directory, and then starts a script and waits to be killed.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "app" {
		os.Exit(m.Run())
	}
	s, err := NewSupervisor(os.Args[2])
	if err == nil {
		err = s.ReapLeftovers()
	}
	if err == nil && len(os.Args) > 3 {
		spec := shellSpec(os.Args[3])
		spec.Stdout = os.Stdout
		if _, err = s.Start(spec); err == nil {
			fmt.Println("started")
			time.Sleep(time.Minute)
		}
	}
	fmt.Println("error:", err)
}

// crash kills an app once its script has printed a pid.
func crash(t *testing.T, dir, script string) (pid int) {
	t.Helper()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid")
	}
	app := exec.Command(os.Args[0], "app", dir, script)
	stdout, _ := app.StdoutPipe()
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for n := 0; n < 2 && lines.Scan(); n++ {
		_, _ = fmt.Sscan(lines.Text(), &pid)
	}
	_ = app.Process.Kill()
	_ = app.Wait()
	if !running(pid) {
		t.Fatalf("%d did not outlive the app", pid)
	}
	return pid
}

func reap(t *testing.T, dir string) {
	t.Helper()
	if err := supervisorIn(t, dir).ReapLeftovers(); err != nil {
		t.Fatal(err)
	}
}

func TestNothingOutlivesTheNextStart(t *testing.T) {
	for name, script := range escapes {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if name == "no environment" && proctable.SessionSerial(stranger(t)) == 0 {
				script += " wait"
			}
			pid := crash(t, dir, script)
			reap(t, dir)
			if files, _ := os.ReadDir(dir); running(pid) || len(files) != 1 {
				t.Errorf("running %v, %d ledgers", running(pid), len(files))
			}
		})
	}
}

func TestEitherMarkerOrLedgerIsEnough(t *testing.T) {
	dir := t.TempDir()
	unmarked := crash(t, dir, "exec env -i sh -c 'echo $$; exec /bin/sleep 100'")
	reap(t, dir)
	unlisted := crash(t, dir, "echo $$; exec sleep 100")
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	reap(t, dir)
	if running(unmarked) || running(unlisted) {
		t.Errorf("unmarked runs: %v, unlisted runs: %v", running(unmarked), running(unlisted))
	}
}

func TestReapingSparesStrangers(t *testing.T) {
	dir, otherDir := t.TempDir(), t.TempDir()
	pid := crash(t, otherDir, "echo $$; exec sleep 100")
	defer reap(t, otherDir)
	if err := os.CopyFS(dir, os.DirFS(otherDir)); err != nil {
		t.Fatal(err)
	}
	e, _ := proctable.Inspect(pid)
	home, _ := homeTag(dir)
	for name, text := range map[string]string{
		"reused":   fmt.Sprintf("%s\n%d %d %d\n", proctable.BootID(), pid, e.Start-1, proctable.SessionSerial(pid)+1<<40),
		"rebooted": fmt.Sprintf("another boot\n%d %d %d\n", pid, e.Start, proctable.SessionSerial(pid)),
		"damaged":  proctable.BootID() + "\n\x00\x00 12 x\n0 0 0\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, home+name+".ledger"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := supervisorIn(t, dir)
	own, _ := shell(t, s, "sleep 100")
	if err := s.ReapLeftovers(); err != nil || !running(pid) || !running(own.PID()) {
		t.Errorf("error %v, stranger runs: %v, own child runs: %v", err, running(pid), running(own.PID()))
	}
}

func TestAnAppStartedByALeftoverSparesItselfAndItsAncestors(t *testing.T) {
	dir := t.TempDir()
	home, _ := homeTag(dir)
	agent := exec.Command("sh", "-c", `sleep 100 >/dev/null & "$0" app "$1"; wait $!; echo sibling $?`, os.Args[0], dir)
	agent.Env = append(os.Environ(), Marker+"="+home+"earlier.1")
	agent.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if out, err := agent.Output(); err != nil || !strings.HasSuffix(string(out), "error: <nil>\nsibling 143\n") {
		t.Errorf("%q, %v", out, err)
	}
}

func TestAMarkerInAStrangersSessionEndsOnlyItsBearer(t *testing.T) {
	dir := t.TempDir()
	home, _ := homeTag(dir)
	terminal := exec.Command("sh", "-c", Marker+"="+home+`earlier.1 sh -c 'echo ready; exec sleep 30'; echo $?`)
	terminal.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, _ := terminal.StdoutPipe()
	if err := terminal.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	// Another process reaps, since this one would spare its own descendants.
	if err := exec.Command(os.Args[0], "app", dir).Run(); err != nil {
		t.Error(err)
	}
	lines.Scan()
	if err := terminal.Wait(); err != nil || lines.Text() != "143" {
		t.Errorf("the terminal ended with %v after %q", err, lines.Text())
	}
}
