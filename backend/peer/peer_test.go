//go:build unix

package peer

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func listen(t testing.TB, network, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func accept(t testing.TB, listener net.Listener) net.Conn {
	conn := must(listener.Accept())
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// caller is a bash that connects, and runs each line that it is sent.
func caller(t *testing.T, listener net.Listener, host string, user *syscall.Credential) (*exec.Cmd, net.Conn) {
	t.Helper()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	cmd := exec.Command("bash", "-c", `exec 3<>"/dev/tcp/$0/$1"; while read -r line <&3; do eval "$line"; echo >&3; done`, host, port)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Credential: user}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	_ = listener.(*net.TCPListener).SetDeadline(time.Now().Add(30 * time.Second))
	return cmd, accept(t, listener)
}

func TestTCPCaller(t *testing.T) {
	for host, address := range map[string]string{"127.0.0.1": "127.0.0.1:0", "::1": "[::1]:0", "::ffff:127.0.0.1": "127.0.0.1:0"} {
		t.Run(host, func(t *testing.T) {
			cmd, conn := caller(t, listen(t, "tcp", address), host, nil)
			p := OfTCP(conn)
			if !p.SameUser() || p.PID() != cmd.Process.Pid || p.Name() != "bash" || p.Cwd() != "/" || !Alive(p.PID()) {
				t.Fatalf("same user %v, pid %d, name %q, cwd %q", p.SameUser(), p.PID(), p.Name(), p.Cwd())
			}
			dir := must(filepath.EvalSymlinks(t.TempDir()))
			must(io.WriteString(conn, "cd '"+dir+"'\n"))
			must(conn.Read(make([]byte, 1)))
			if p.Cwd() != dir {
				t.Errorf("after cd: %q", p.Cwd())
			}
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			if Alive(p.PID()) || p.Cwd() != "" {
				t.Error("a dead caller is still seen")
			}
		})
	}
}

func TestAnotherUserIsNotTheSame(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	cmd, conn := caller(t, listen(t, "tcp", "127.0.0.1:0"), "127.0.0.1", &syscall.Credential{Uid: 65534, Gid: 65534})
	if p := OfTCP(conn); p.SameUser() || p.PID() != cmd.Process.Pid {
		t.Errorf("same user %v, pid %d", p.SameUser(), p.PID())
	}
	// Once closed, the socket reads as root's.
	_ = cmd.Process.Kill()
	must(io.ReadAll(conn))
	if p := OfTCP(conn); p.SameUser() || p.PID() != 0 {
		t.Errorf("closed: same user %v, pid %d", p.SameUser(), p.PID())
	}
}

func TestAListenerOnTheCallersPortDoesNotVouchForIt(t *testing.T) {
	listener := listen(t, "tcp", "127.0.0.1:0")
	client := must(net.Dial("tcp", listener.Addr().String())).(*net.TCPConn)
	conn := accept(t, listener)
	_ = client.SetLinger(0)
	_ = client.Close()
	listen(t, "tcp", client.LocalAddr().String())
	if OfTCP(conn).SameUser() {
		t.Error("a caller that is gone counts as the same user")
	}
}

func TestUnixCaller(t *testing.T) {
	t.Chdir(t.TempDir())
	listener := listen(t, "unix", "socket")
	defer must(net.Dial("unix", "socket")).Close()
	if p := OfUnix(accept(t, listener)); !p.SameUser() || p.PID() != os.Getpid() {
		t.Errorf("same user %v, pid %d", p.SameUser(), p.PID())
	}
}

func TestUnknownCallers(t *testing.T) {
	pipe, _ := net.Pipe()
	for _, p := range []*Peer{OfTCP(pipe), OfUnix(pipe), nil} {
		if p.SameUser() || p.PID() != 0 || p.Cwd() != "" || p.Name() != "" || Alive(p.PID()) {
			t.Errorf("%+v is not unknown", p)
		}
	}
}

func BenchmarkOfTCP(b *testing.B) {
	listener := listen(b, "tcp", "127.0.0.1:0")
	defer must(net.Dial("tcp", listener.Addr().String())).Close()
	conn := accept(b, listener)
	for b.Loop() {
		OfTCP(conn).PID()
	}
}
