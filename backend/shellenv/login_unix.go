//go:build unix

package shellenv

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/proc"
)

// capturingFlag lets a start-up file skip what only a terminal needs.
const capturingFlag = "RUNBOARD_CAPTURING_ENV"

// reportLimit is more than any system lets an environment hold.
const reportLimit = 8 << 20

func userShell() string {
	if shell := os.Getenv("SHELL"); shell != "" {
		return shell
	}
	if runtime.GOOS == "darwin" {
		return "/bin/zsh"
	}
	accounts, _ := os.ReadFile("/etc/passwd")
	for account := range strings.SplitSeq(string(accounts), "\n") {
		if fields := strings.Split(account, ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
			return cmp.Or(fields[6], "/bin/sh")
		}
	}
	return "/bin/sh"
}

// loginEnvironment leaves what the start-up files started, such as an ssh-agent
// that the environment points to, running until the app quits.
func (c *Cache) loginEnvironment(shell, root string, own []string) ([]string, error) {
	const advice = "Runs get the app's own environment; mend the shell's start-up files and refresh."
	report := &report{fence: []byte(rand.Text()), complete: make(chan struct{})}
	process, err := c.supervisor.Start(proc.Spec{
		Label: "the login shell", Path: shell, Argv: loginArgv(shell, string(report.fence)),
		Dir: root, Env: append(slices.Clone(own), capturingFlag+"=1"), Stdout: report,
	})
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "The login shell did not start (%w). Runs get the app's own environment; check SHELL.", err)
	}
	late := make(chan struct{})
	go func() {
		select {
		case <-process.Done():
		case <-time.After(c.timeLimit):
			close(late)
			process.Stop()
		}
	}()
	select {
	case <-report.complete:
	case <-process.Done():
	case <-late:
	}
	select {
	case <-report.complete:
		return strings.Split(string(report.text), "\x00"), nil
	default:
	}
	select {
	case <-late:
		return nil, api.Errorf(api.CodeUnavailable, "%s did not finish starting within %v. %s", shell, c.timeLimit, advice)
	default:
		return nil, api.Errorf(api.CodeUnavailable, "%s exited with code %d before it gave its environment. %s", shell, process.ExitCode(), advice)
	}
}

// loginArgv uses only syntax that sh, fish, csh and nushell share. The fence is
// printed in two halves, so that a shell that echoes its commands does not show it.
func loginArgv(shell, fence string) []string {
	printFence := fmt.Sprintf("/bin/sh -c 'printf %%s %s %s'", fence[:8], fence[8:])
	script := printFence + "; /usr/bin/env -0; " + printFence
	if name := filepath.Base(shell); name == "csh" || name == "tcsh" {
		return []string{"-" + name, "-i", "-c", script} // they take -l only alone
	}
	return []string{shell, "-l", "-i", "-c", script}
}

// report keeps what a shell prints between two fences, and none of its banners.
type report struct {
	fence        []byte
	text         []byte
	begun, ended bool
	complete     chan struct{}
}

func (r *report) Write(data []byte) (int, error) {
	if r.ended || len(r.text) > reportLimit {
		return len(data), nil
	}
	r.text = append(r.text, data...)
	if !r.begun {
		var after []byte
		if _, after, r.begun = bytes.Cut(r.text, r.fence); !r.begun {
			after = r.text[max(0, len(r.text)-len(r.fence)):]
		}
		r.text = append(r.text[:0], after...)
	}
	if r.begun {
		if r.text, _, r.ended = bytes.Cut(r.text, r.fence); r.ended {
			close(r.complete)
		}
	}
	return len(data), nil
}
