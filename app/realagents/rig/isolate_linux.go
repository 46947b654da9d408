package rig

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const insideVariable = "RIG_ISOLATED_TEST"

// Isolated reports whether the test is inside a network namespace with loopback
// alone. If not, it runs this test or subtest again inside a new one, takes over
// its result and gives false: the caller then returns.
func Isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		mustBeIsolated(t)
		must(t, raiseLoopback())
		return true
	}
	Install(t)
	var pattern []string
	for name := range strings.SplitSeq(t.Name(), "/") {
		pattern = append(pattern, "^"+regexp.QuoteMeta(name)+"$")
	}
	self, err := os.Executable()
	must(t, err)
	again := exec.Command(self, "-test.v", "-test.timeout=8m", "-test.run="+strings.Join(pattern, "/"))
	again.Env = []string{insideVariable + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	switch {
	case again.ProcessState == nil:
		t.Fatalf("No network namespace could be made, so no agent was started. Allow unprivileged user namespaces: %v", err)
	case err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" "):
		t.Fatalf("inside the namespace: %v\n%s", err, output)
	}
	t.Logf("inside the namespace:\n%s", output)
	return false
}

func mustBeIsolated(t testing.TB) {
	t.Helper()
	interfaces, err := net.Interfaces()
	must(t, err)
	isolated := os.Getenv(insideVariable) != ""
	for _, device := range interfaces {
		// A new namespace may hold idle tunnel devices, which are down.
		isolated = isolated && (device.Flags&net.FlagLoopback != 0 || device.Flags&net.FlagUp == 0)
	}
	if !isolated {
		t.Fatal("Real agents run only where there is no network. Begin the test with rig.Isolated.")
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// inOwnGroup makes cancelling a command end what it started too.
func inOwnGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
