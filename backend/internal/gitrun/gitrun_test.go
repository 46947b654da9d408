//go:build unix

package gitrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runboard/backend/proc"
)

func TestOnlyTheAllowedProgramsRun(t *testing.T) {
	commands := []string{"ls-files --stage --others", "rev-parse HEAD", "worktree list", "worktree prune", "ls-files --modified", "status", "diff", "add --all", "commit -m second", "show"}
	for allow, c := range map[Programs]struct {
		admitted int
		ran      []string
	}{NoPrograms: {3, nil}, OwnersFilters: {10, []string{"filter"}}, OwnersHooks: {10, []string{"filter", "hook"}}} {
		marks := t.TempDir()
		git := repositoryThatNamesPrograms(t, marks)
		git.Allow = allow
		for i, command := range commands {
			result, err := git.Run(t.Context(), strings.Fields(command)...)
			if (err == nil) != (i < c.admitted) || result.Code != 0 {
				t.Errorf("level %d, git %s: %+v, %v", allow, command, result, err)
			}
		}
		var ran []string
		entries, _ := os.ReadDir(marks)
		for _, entry := range entries {
			ran = append(ran, entry.Name())
		}
		if !slices.Equal(ran, c.ran) {
			t.Errorf("level %d ran %v, want %v", allow, ran, c.ran)
		}
	}
}

func TestInputAndOutputWithAndWithoutASupervisor(t *testing.T) {
	supervisor, err := proc.NewSupervisor(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()
	git := repositoryThatNamesPrograms(t, t.TempDir())
	git.Allow, git.Input, git.MaxOutput = NoPrograms, "HEAD:absent\n", len("HEAD:absent miss")
	for _, starter := range []*proc.Supervisor{nil, supervisor} {
		git.Supervisor = starter
		if result, err := git.Run(t.Context(), "cat-file", "--batch"); err != nil || result != (Result{Output: "HEAD:absent miss"}) {
			t.Errorf("got %+v, %v", result, err)
		}
		if result, err := git.Run(t.Context(), "rev-parse", "--verify", "absent"); err != nil || result.Code != 128 || result.Complaint == "" {
			t.Errorf("a failure gave %+v, %v", result, err)
		}
	}
}

// repositoryThatNamesPrograms has one changed file. Each program that it names leaves a file in marks.
func repositoryThatNamesPrograms(t *testing.T, marks string) Git {
	git := Git{Dir: t.TempDir(), Allow: OwnersFilters, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=" + t.TempDir(),
	}}
	run := func(args ...string) {
		if result, err := git.Run(t.Context(), args...); err != nil || result.Code != 0 {
			t.Fatalf("git %v: %+v, %v", args, result, err)
		}
	}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(git.Dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	run("init")
	run("config", "user.name", "Owner")
	run("config", "user.email", "owner@example.com")
	write(".gitattributes", "*.txt filter=mark diff=mark\n")
	write("a.txt", "one\n")
	run("add", "--all")
	run("commit", "-m", "first")
	write("a.txt", "two\n")
	for key, mark := range map[string]string{"core.fsmonitor": "monitor", "diff.external": "external", "diff.mark.textconv": "textconv", "filter.mark.clean": "filter"} {
		run("config", key, "touch "+filepath.Join(marks, mark)+"; cat")
	}
	write(".git/hooks/pre-commit", "#!/bin/sh\ntouch "+filepath.Join(marks, "hook")+"\n")
	return git
}
