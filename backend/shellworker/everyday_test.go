//go:build unix

package shellworker_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/backend/api"
	"runboard/backend/shellworker"
)

func TestEverydayLinesRunAndAreCheckedAgain(t *testing.T) {
	rules := append(allow("echo", "cat", "ls", "ln", "printenv", "export MODE=fast", "command -v", "cd ../elsewhere"),
		api.Rule{Pattern: "mv PROJECT_FILES", Exact: true})
	for _, c := range []struct {
		line, stdout string
		code         int
	}{
		{line: `for f in *.txt; do echo ${f%.txt}; done`, stdout: "a\n"},
		{line: `x=$(echo ' b'); echo "$x" | while IFS= read -r y; do echo "[$y]"; done; printenv x`, stdout: "[ b]\n", code: 1},
		{line: `set -e; if ls missing 2>/dev/null; then echo no; else echo else; fi; false; echo no`, stdout: "else\n", code: 1},
		{line: `export MODE=fast && cd sub && printenv MODE`, stdout: "fast\n"},
		{line: `sh -lc 'echo one | cat'`, stdout: "one\n"},
		{line: `command -v cd`, stdout: "cd\n"},
		{line: `cd ../elsewhere && ls && echo there`, stdout: "there\n"},
		{line: `echo kept >TEMP/log; cat <TEMP/log`, stdout: "kept\n"},
		{line: `ln -s ../elsewhere/x TEMP/log; echo a >TEMP/log`, code: 126},
		{line: `ln -s ../elsewhere new; mv a.txt new/`, code: 126},
	} {
		t.Run(c.line, func(t *testing.T) {
			base := t.TempDir()
			scope, temp := project(t, base, systemPath), filepath.Join(base, "temp")
			must(t, os.Mkdir(temp, 0o755))
			scope.Env = append(scope.Env, "TMPDIR="+temp)
			// The test's folder is named after the line, so it has to be quoted.
			stdout, stderr, code := runWorker(t, shellworker.Job{Line: strings.ReplaceAll(c.line, "TEMP", "'"+temp+"'"), Rules: rules}, scope)
			if stdout != c.stdout || code != c.code || strings.Contains(stderr, "Nothing was run") {
				t.Errorf("exit %d, stdout %q, stderr %q", code, stdout, stderr)
			}
			if strays, _ := os.ReadDir(filepath.Join(base, "elsewhere")); len(strays) > 0 {
				t.Errorf("wrote outside the project: %v", strays)
			}
		})
	}
}
