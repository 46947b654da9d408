package proctable

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDetailsOfAChild(t *testing.T) {
	const name = "a (long) name with) marks"
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.Symlink("/bin/sh", filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(filepath.Join(dir, name), "-c", "echo; read line")
	command.Dir, command.Env = dir, []string{"LARGE=" + strings.Repeat("x", 100<<10), "WANTED=yes"}
	input, _ := command.StdinPipe()
	ready, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = ready.Read(make([]byte, 1))
	pid := command.Process.Pid
	entry, _ := Inspect(pid)
	if entry.Parent != os.Getpid() || !entry.Running() || Name(pid) != name[:nameLimit] || FullName(pid) != name {
		t.Errorf("got %+v, named %q and %q", entry, Name(pid), FullName(pid))
	}
	if Cwd(pid) != dir || Getenv(pid, "WANTED") != "yes" || Getenv(pid, "WANT") != "" {
		t.Errorf("it is in %q, with WANTED=%q", Cwd(pid), Getenv(pid, "WANTED"))
	}
	_, _ = input.Close(), command.Wait()
	if entry.Running() {
		t.Error("it still runs after its end")
	}
}
