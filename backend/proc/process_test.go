//go:build unix

package proc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"runboard/backend/internal/proctable"
	"runboard/backend/internal/treekill"
)

const patience = 30 * time.Second

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// pid waits for the script's first line.
func (o *output) pid(t *testing.T) int {
	t.Helper()
	eventually(t, "a pid is printed", func() bool { return strings.Contains(o.String(), "\n") })
	pid, err := strconv.Atoi(strings.Fields(o.String())[0])
	if err != nil {
		t.Fatal(o.String())
	}
	return pid
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	if !treekill.WaitUntil(patience, ok) {
		t.Fatalf("never true: %s", what)
	}
}

func supervisorIn(t testing.TB, dir string) *Supervisor {
	t.Helper()
	s, err := NewSupervisor(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func shellSpec(script string) Spec {
	return Spec{Label: "the script", Argv: []string{"sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func shell(t *testing.T, s *Supervisor, script string) (*Process, *output) {
	t.Helper()
	if _, err := exec.LookPath("setsid"); err != nil && strings.Contains(script, "setsid") {
		t.Skip("needs setsid")
	}
	spec, out := shellSpec(script), &output{}
	spec.Stdout, spec.Stderr, spec.Dir = out, out, t.TempDir()
	p, err := s.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	return p, out
}

func await(t *testing.T, p *Process) {
	t.Helper()
	select {
	case <-p.Done():
	case <-time.After(patience):
		t.Fatal("Done never closed")
	}
}

func running(pid int) bool {
	e, ok := proctable.Inspect(pid)
	return ok && !e.Zombie
}

func TestOutputAndExitCode(t *testing.T) {
	s := supervisorIn(t, t.TempDir())
	for _, c := range []struct {
		script, want string
		code         int
	}{
		{"echo out; echo err >&2; exit 3", "out\nerr\n", 3},
		{"kill -9 $$", "", 137},
		{"cat; echo no input", "no input\n", 0},
		{"(: </dev/tty) 2>/dev/null || echo no terminal", "no terminal\n", 0},
		{"head -c 3000000 /dev/zero", strings.Repeat("\x00", 3000000), 0},
	} {
		p, out := shell(t, s, c.script)
		await(t, p)
		if out.String() != c.want || p.ExitCode() != c.code || p.Lingering() {
			t.Errorf("%s: %.40q, code %d, lingering %v", c.script, out, p.ExitCode(), p.Lingering())
		}
	}
	if len(s.open()) != 0 || len(s.ledger.free) != s.ledger.slots {
		t.Errorf("%d trees and %d ledger slots are left", len(s.open()), s.ledger.slots-len(s.ledger.free))
	}
}

func TestStdinPipe(t *testing.T) {
	spec, errs := shellSpec("read line; echo $line; echo apart >&2"), &output{}
	reader, writer := io.Pipe()
	spec.Stdin, spec.Stdout, spec.Stderr = true, writer, errs
	p, err := supervisorIn(t, t.TempDir()).Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(p.Stdin, "hello\n")
	line, _ := bufio.NewReader(reader).ReadString('\n')
	await(t, p)
	if line != "hello\n" || errs.String() != "apart\n" {
		t.Errorf("stdout %q, stderr %q", line, errs)
	}
}

func TestProgramsThatCannotStart(t *testing.T) {
	s, dir := supervisorIn(t, t.TempDir()), t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "text"), []byte("exit 0\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "foreign"), []byte("MZ\x00\x01\n"), 0o700),
		os.WriteFile(filepath.Join(dir, "bare"), []byte("exit $1\n"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{"./missing": 127, "missing": 127, "./text": 126, "./foreign": 126, dir: 126} {
		if _, err := s.Start(Spec{Path: path, Dir: dir}); err == nil || StartFailureCode(err) != want {
			t.Errorf("%s: %v, want code %d", path, err, want)
		}
	}
	if _, err := s.Start(Spec{Path: "/bin/sh", Dir: dir + "/gone"}); err == nil || !strings.Contains(err.Error(), "/gone") {
		t.Errorf("a missing directory gave %v", err)
	}
	p, err := s.Start(Spec{Argv: []string{"./bare", "7"}, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if await(t, p); p.ExitCode() != 7 {
		t.Errorf("a script without #! exited with %d", p.ExitCode())
	}
}

// escapes each print the pid of a descendant that is hard to follow.
var escapes = map[string]string{
	"background":      "sleep 100 & echo $!",
	"silent":          "sleep 100 >/dev/null 2>&1 & echo $!",
	"no environment":  "env -i sh -c 'echo $$; exec /bin/sleep 100 >/dev/null 2>&1' &",
	"own group":       "bash -c 'set -m; sleep 100 >/dev/null 2>&1 & echo $!' 2>/dev/null",
	"own session":     "setsid sleep 100 >/dev/null 2>&1 & echo $!",
	"daemon":          "(setsid sh -c 'sleep 100 >/dev/null 2>&1 & echo $!' &)",
	"suspended":       "sleep 100 >/dev/null 2>&1 & kill -STOP $!; echo $!",
	"daemon unmarked": "setsid sh -c 'env -i sleep 100 >/dev/null 2>&1 & echo $!; exec >/dev/null 2>&1; wait' &",
}

func TestStopEndsLeftovers(t *testing.T) {
	for name, script := range escapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := supervisorIn(t, t.TempDir())
			p, out := shell(t, s, script)
			pid := out.pid(t)
			await(t, p)
			if label, _ := s.Owns(pid); !p.Lingering() || label != "the script" {
				t.Errorf("lingering %v, owner %q", p.Lingering(), label)
			}
			p.Stop()
			p.Stop()
			if running(pid) || p.Lingering() || len(s.open()) > 0 {
				t.Errorf("after Stop: running %v, lingering %v", running(pid), p.Lingering())
			}
		})
	}
}

func TestLingeringSeesAChildThatIsStillStarting(t *testing.T) {
	s := supervisorIn(t, t.TempDir())
	for range 100 {
		p, _ := shell(t, s, "exec >/dev/null 2>&1; setsid env env sleep 100 &")
		if await(t, p); !p.Lingering() {
			t.Fatal("the child was missed")
		}
		if err := syscall.Kill(p.tree.members()[0].PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		p.Stop()
	}
}

func TestStopIsPoliteAndThenForces(t *testing.T) {
	t.Parallel()
	s := supervisorIn(t, t.TempDir())
	polite, said := shell(t, s, "trap 'echo bye; exit 4' TERM; echo $$; while :; do sleep 0.05; done")
	stubborn, out := shell(t, s, `env -i PATH="$PATH" setsid sh -c 'trap "" TERM; echo $$; sleep 100' & wait`)
	said.pid(t)
	pid := out.pid(t)
	s.Close()
	if polite.ExitCode() != 4 || !strings.Contains(said.String(), "bye") {
		t.Errorf("polite: code %d, output %q", polite.ExitCode(), said)
	}
	if stubborn.ExitCode() != 143 || running(pid) {
		t.Errorf("stubborn: code %d, running %v", stubborn.ExitCode(), running(pid))
	}
	if _, err := s.Start(shellSpec(":")); !errors.Is(err, ErrClosed) {
		t.Errorf("Start after Close: %v", err)
	}
}

func TestLeftoverOutputIsDiscarded(t *testing.T) {
	t.Parallel()
	proof := filepath.Join(t.TempDir(), "wrote")
	p, out := shell(t, supervisorIn(t, t.TempDir()), "while echo tick; do : >"+proof+"; sleep 0.01; done &")
	await(t, p)
	before := out.String()
	for range 3 {
		_ = os.Remove(proof)
		eventually(t, "the child writes on", func() bool { _, err := os.Stat(proof); return err == nil })
	}
	if out.String() != before {
		t.Error("output arrived after Done")
	}
}

func stranger(t *testing.T) int {
	t.Helper()
	cmd := exec.Command("sleep", "100")
	cmd.Env, cmd.SysProcAttr = WithoutMarker(os.Environ()), &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	return cmd.Process.Pid
}

func TestOthersAreNeitherClaimedNorStopped(t *testing.T) {
	s := supervisorIn(t, t.TempDir())
	p, _ := shell(t, s, "sleep 100")
	sibling, _ := shell(t, s, "sleep 100")
	foreign, _ := shell(t, supervisorIn(t, t.TempDir()), "sleep 100")
	editor := stranger(t)
	for _, pid := range []int{editor, foreign.PID(), os.Getpid(), os.Getppid(), 0} {
		if label, ok := s.Owns(pid); ok {
			t.Errorf("%d is claimed by %q", pid, label)
		}
	}
	p.Stop()
	if running(p.PID()) || !running(sibling.PID()) || !running(foreign.PID()) || !running(editor) {
		t.Error("Stop did not end exactly its own tree")
	}
}

func BenchmarkUname(b *testing.B) {
	path, _ := exec.LookPath("uname")
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			_, _ = exec.Command(path).Output()
		}
	})
	b.Run("supervised", func(b *testing.B) {
		s, env := supervisorIn(b, b.TempDir()), os.Environ()
		for b.Loop() {
			p, _ := s.Start(Spec{Path: path, Env: env, Stdout: &output{}, Stderr: &output{}})
			<-p.Done()
			p.Lingering()
		}
	})
}
