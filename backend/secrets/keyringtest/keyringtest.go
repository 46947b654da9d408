// Package keyringtest gives a test a real GNOME Keyring on a private D-Bus, so
// that it never touches the keychain of whoever runs it.
package keyringtest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// This bus can start no service by itself: no second keyring and no dialog.
const busConfig = `<busconfig><type>session</type><listen>unix:path=%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// Start runs an unlocked, empty keychain until the test ends, and returns the
// variables that lead a process to it.
func Start(t testing.TB) (env []string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a private keychain needs Linux")
	}
	// Socket paths are short, and t.TempDir's are not.
	dir, err := os.MkdirTemp("", "keyring")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config := filepath.Join(dir, "bus.conf")
	must(t, os.WriteFile(config, fmt.Appendf(nil, busConfig, filepath.Join(dir, "bus")), 0o600))

	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	printed, err := bus.StdoutPipe()
	must(t, err)
	run(t, bus)
	address, err := bufio.NewReader(printed).ReadString('\n')
	must(t, err)
	env = []string{"DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(address)}

	keyring := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Env = append([]string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}, env...)
	keyring.Stdin = strings.NewReader("test")
	run(t, keyring)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		answer, _ := send(env, "/org/freedesktop/secrets/collection/login", "org.freedesktop.DBus.Properties.Get",
			"string:org.freedesktop.Secret.Collection", "string:Locked")
		if strings.Contains(answer, "boolean false") {
			return env
		}
		if time.Now().After(deadline) {
			t.Fatalf("the keyring did not start: %s", answer)
		}
	}
}

// Use starts a keychain and points this process at it.
func Use(t testing.TB) (env []string) {
	t.Helper()
	env = Start(t)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return env
}

// Unreachable gives variables that lead to no keychain, until reveal makes them
// lead to the one that env leads to. It stands for a keychain that starts late.
func Unreachable(t testing.TB, env []string) (late []string, reveal func()) {
	t.Helper()
	_, address, _ := strings.Cut(env[0], "unix:path=")
	socket, _, _ := strings.Cut(address, ",")
	link := socket + "-late"
	return []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + link}, func() { must(t, os.Symlink(socket, link)) }
}

// Lock locks the keychain that env leads to.
func Lock(t testing.TB, env []string) {
	t.Helper()
	if answer, err := send(env, "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock",
		"array:objpath:/org/freedesktop/secrets/collection/login"); err != nil {
		t.Fatalf("locking the keyring: %v: %s", err, answer)
	}
}

func send(env []string, call ...string) (string, error) {
	cmd := exec.Command("dbus-send", append([]string{"--session", "--print-reply", "--dest=org.freedesktop.secrets"}, call...)...)
	cmd.Env = env
	answer, err := cmd.CombinedOutput()
	return string(answer), err
}

func run(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatalf("this test needs the packages dbus and gnome-keyring: %v", err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
