package apptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

const onWindows = runtime.GOOS == "windows"

// NeedsUnix skips the test on Windows, and names what is missing there.
func NeedsUnix(t testing.TB, what string) {
	t.Helper()
	if onWindows {
		t.Skip("Windows has no " + what + ".")
	}
}

// HasNoKeychain reports whether an app finds no keychain unless the test starts one. Only on
// Linux can a test hide the machine's own. Elsewhere the scratch data folder has a namespace of its own in it.
const HasNoKeychain = runtime.GOOS == "linux"

// Program is the path of runboard in Bin.
func (a *App) Program() string {
	if onWindows {
		return filepath.Join(a.Bin, "runboard.exe")
	}
	return filepath.Join(a.Bin, "runboard")
}

// installPrograms fills Bin with runboard, and with what the tests' scripts need and this system lacks.
func (a *App) installPrograms() {
	a.T.Helper()
	self, err := os.Executable()
	Must(a.T, err)
	if onWindows {
		// Making a symbolic link needs a privilege there.
		program, err := os.ReadFile(self)
		Must(a.T, err)
		a.Write(a.Program(), string(program))
		return
	}
	Must(a.T, os.Symlink(self, a.Program()))
	if _, err := exec.LookPath("setsid"); err != nil {
		a.Write(filepath.Join(a.Bin, "setsid"), "#!/bin/sh\nexec perl -MPOSIX -e 'setsid(); exec @ARGV' -- \"$@\"\n")
	}
}

// systemEnv is what this system needs beyond PATH and HOME, with each of the user's folders in the scratch home.
func (a *App) systemEnv() []string {
	if !onWindows {
		// A bus that does not exist, so that no test reaches the machine's own keychain.
		return []string{"SHELL=/bin/sh", "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(a.Dir, "no-bus")}
	}
	env := []string{
		"USERPROFILE=" + a.Home,
		"APPDATA=" + filepath.Join(a.Home, "AppData", "Roaming"),
		"LOCALAPPDATA=" + filepath.Join(a.Home, "AppData", "Local"),
	}
	for _, name := range []string{"SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP"} {
		env = append(env, name+"="+os.Getenv(name))
	}
	return env
}

// askToQuit asks the server to end as the system would. Windows has no signal for that.
func (a *App) askToQuit(server *os.Process) {
	if onWindows {
		_ = a.Command("quit", "--force").Run()
	} else {
		_ = server.Signal(syscall.SIGTERM)
	}
}

// abort ends a server that is stuck. Where there are signals, it prints its stacks first.
func abort(server *os.Process) {
	if server.Signal(syscall.SIGQUIT) != nil {
		_ = server.Kill()
	}
}
