//go:build unix

package shellworker_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"runboard/backend/api"
	"runboard/backend/shellworker"
)

const systemPath = "/usr/bin:/bin"

func TestLines(t *testing.T) {
	rules := append(allow(
		"echo", "printf", "cat", "head", "yes", "sleep", "ln", "ls", "pwd", "test", "type", "exit", "printenv", "A=1 printenv", "HOME=/ printenv",
		"absent", "./a.txt", "./script", "dd", "grep", "mkdir",
	), api.Rule{Pattern: "ls -R", Decision: api.DecisionDeny})
	for _, c := range []struct {
		line, stdout, stderr string
		code                 int
		approved             bool
	}{
		{line: `printf '%.2f|' 1 && echo -ne 'a\tb' | cat`, stdout: "1.00|a\tb"},
		{line: `false; echo $?; exit 7; echo no`, stdout: "1\n", code: 7},
		{line: `cat; echo no stdin`, stdout: "no stdin\n"},
		{line: `yes | head -1`, stdout: "y\n"},
		{line: `echo a >b\ c; cat 'b c' <b\ c`, stdout: "a\n"},
		{line: `cd sub && printenv PWD | grep -c /sub$ && cd .. && echo *.txt {1..2}`, stdout: "1\na.txt 1 2\n"},
		{line: "echo \"$? $(cat <<'EOF'\n$(a) \\$ `b`\nEOF\n)\"", stdout: "0 $(a) \\$ `b`\n"},
		{line: `A=1 printenv A; env A=1 CI=2 sh -c 'printenv A CI'; printenv A`, stdout: "1\n1\n2\n", code: 1},
		{line: `HOME=/ printenv HOME && printenv HOME | grep -c ..`, stdout: "/\n1\n"},
		{line: `mkdir -m 0 locked; echo >sub/x; echo */x*`, stdout: "sub/x\n"},
		{line: `echo [z-a] [[:no:]] [a | cat`, stdout: "[z-a] [[:no:]] [a\n"},
		{line: `time ls a.txt`, stdout: "a.txt\n", stderr: "real"},
		{line: `CI=1 time false`, stderr: "real", code: 1},
		{line: `time false`, stderr: "real", code: 1},
		{line: `timeout 0.1 sh -c 'sleep 600 | cat; echo no'; echo $?`, stdout: "124\n"},
		{line: `timeout 600 sh -c 'exit 3'`, code: 3},
		{line: `: && absent`, stderr: "absent: command not found", code: 127},
		{line: `: && ./a.txt`, stderr: "permission denied", code: 126},
		{line: `: && ./script`, code: 128 + 9},
		{line: `cat <missing || echo next`, stdout: "next\n", stderr: "no such file"},
		{line: `echo {1..999999999}; echo no`, stderr: "brace expansion", code: 2},
		{line: `dd if=/dev/zero of=/dev/null bs=300M count=1 2>/dev/null && echo uncapped`, stdout: "uncapped\n"},
		{line: `builtin test -v '' | cat; echo alive`, stdout: "alive\n", stderr: "could not run this", approved: true},
		{line: `for a in 1 2; do echo $a; done >../x; cat ../x`, stdout: "1\n2\n", approved: true},
		{line: `echo a; touch ../elsewhere/x`, stderr: "Nothing was run", code: 126},
		{line: `ln -s ../elsewhere new; echo a >new/x; echo no`, stderr: "outside the project", code: 126},
		{line: `ln -s ../elsewhere new; cd new && ls; echo no`, stderr: "outside the project", code: 126},
		{line: `echo >-1R.txt; echo "$(ls *.txt)"; echo no`, stderr: "deny rule `ls -R`", code: 126},
	} {
		t.Run(c.line, func(t *testing.T) {
			base := t.TempDir()
			scope := project(t, base, systemPath)
			must(t, os.WriteFile(filepath.Join(scope.Root, "script"), []byte("#!/bin/sh\nkill -9 $$\n"), 0o755))
			stdout, stderr, code := runWorker(t, shellworker.Job{Line: c.line, Rules: rules, Approved: c.approved}, scope)
			if stdout != c.stdout || code != c.code || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
				t.Errorf("exit %d, stdout %.200q, stderr %.400q", code, stdout, stderr)
			}
			if strays, _ := os.ReadDir(filepath.Join(base, "elsewhere")); len(strays) > 0 {
				t.Errorf("wrote outside the project: %v", strays)
			}
		})
	}
}

func TestMemoryIsCapped(t *testing.T) {
	// The loop has an end, so that a cap that fails does not take the machine with it.
	for _, line := range []string{`echo "$(yes)"`, `a=x; for _ in {1..30}; do a=$a$a; done`} {
		stdout, stderr, code := runWorker(t, shellworker.Job{Line: line + "; echo finished", Approved: true}, project(t, t.TempDir(), systemPath))
		if stdout != "" || code != 1 || !strings.Contains(stderr, "limit of 256 MiB") {
			t.Errorf("%s: exit %d, stdout %.50q, stderr %.400q", line, code, stdout, stderr)
		}
	}
}

func TestTreeEnds(t *testing.T) {
	const stubborn = "#!/bin/sh\ntrap '' TERM\n(sleep 600 &)\necho ready\nsleep 600\n"
	const polite = "#!/bin/sh\ntrap 'sleep 0.2; echo tidied; exit' TERM\necho ready\nwhile :; do sleep 0.05; done\n"
	for name, c := range map[string]struct {
		script, rest string
		stop         func(worker) error
	}{
		"the pipe closes": {stubborn, "", func(w worker) error { return w.lifeline.Close() }},
		"a polite stop":   {polite, "tidied\n", func(w worker) error { return syscall.Kill(-w.Process.Pid, syscall.SIGTERM) }},
	} {
		t.Run(name, func(t *testing.T) {
			scope := project(t, t.TempDir(), systemPath)
			must(t, os.WriteFile(filepath.Join(scope.Root, "script"), []byte(c.script), 0o755))
			read, write, err := os.Pipe()
			must(t, err)
			defer read.Close()
			w := startWorker(t, shellworker.Job{Line: "./script; echo next", Rules: allow("./script", "echo")}, scope, write, nil)
			must(t, write.Close())
			must(t, read.SetReadDeadline(time.Now().Add(time.Minute)))
			output := bufio.NewReader(read)
			_, err = output.ReadString('\n')
			must(t, err)
			must(t, c.stop(w))
			// Every process of the tree holds the pipe, so its end shows that all are gone.
			rest, err := io.ReadAll(output)
			must(t, err)
			if code := w.exitCode(); code != 143 || string(rest) != c.rest {
				t.Errorf("exit %d, then %q", code, rest)
			}
		})
	}
}
