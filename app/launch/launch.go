// Package launch finds the app's two programs, and starts programs that outlive their caller.
package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/datadir"
	"runboard/backend/proc"
)

const startTimeout = 30 * time.Second

func beside(name string) string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	path, _ := exec.LookPath(filepath.Join(filepath.Dir(self), name))
	return path
}

// Desktop is the program with the window, or "" if it is not installed.
func Desktop() string {
	if path := beside("runboard-desktop"); path != "" {
		return path
	}
	if path, err := exec.LookPath("runboard-desktop"); err == nil {
		return path
	}
	return ""
}

// CommandLine is the program without a window, which starts much faster. Failing that, it is this program.
func CommandLine() string {
	if path := beside("runboard"); path != "" {
		return path
	}
	self, _ := os.Executable()
	return self
}

// HasDisplay reports whether a window could be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Detached starts a program in a session of its own. exited closes when it ends.
func Detached(argv, env []string, dir string) (exited <-chan struct{}, err error) {
	command := exec.Command(argv[0], argv[1:]...)
	command.Env, command.Dir, command.SysProcAttr = proc.WithoutMarker(env), dir, ownSession()
	if err := command.Start(); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(done)
	}()
	return done, nil
}

// App starts argv, one of the app's programs, and waits until an app answers for dir.
func App(ctx context.Context, dir datadir.Dir, argv ...string) (client.Client, error) {
	env := os.Environ()
	if os.Getenv("RUNBOARD_HOME") != "" {
		env = append(env, "RUNBOARD_HOME="+string(dir))
	}
	home, _ := os.UserHomeDir()
	exited, err := Detached(argv, env, home)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for gone := false; ; {
		if app, err := client.Dial(dir); err == nil {
			return app, nil
		} else if gone {
			return nil, api.Errorf(api.CodeUnavailable, "Runboard did not start. Run %s in a terminal to see why, or read %s.", argv[0], dir.Path("runboard.log"))
		}
		select {
		case <-exited:
			gone = true
		case <-ctx.Done():
			gone = true
		case <-time.After(20 * time.Millisecond):
		}
	}
}
