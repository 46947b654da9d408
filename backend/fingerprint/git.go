package fingerprint

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// submoduleMode is the file mode that git's index gives a submodule.
const submoduleMode = "160000"

// listWithGit lists dir, which lies in the repository at top. It puts prefix before each name.
func listWithGit(ctx context.Context, top, dir, prefix string) (listing, error) {
	out, err := runGit(ctx, top, dir, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	found := listing{submodules: map[string]string{}}
	for line := range strings.SplitSeq(out, "\x00") {
		if line == "" {
			continue
		}
		// A line is "? name" for an untracked file, and "H mode object stage<tab>name" for a tracked one.
		tag, name, _ := strings.Cut(line, " ")
		var staged string
		if tag != "?" {
			staged, name, _ = strings.Cut(name, "\t")
		}
		name = path.Join(prefix, name)
		found.names = append(found.names, name)
		if rest, isSubmodule := strings.CutPrefix(staged, submoduleMode+" "); isSubmodule {
			commit, _, _ := strings.Cut(rest, " ")
			found.submodules[name] += commit // A conflict lists several.
		}
	}
	return found, err
}

// checkedOut gives the commit that the repository at dir is on, or nothing if there is none.
func checkedOut(ctx context.Context, dir string) string {
	if !isRepository(dir) {
		return ""
	}
	commit, _ := runGit(ctx, dir, dir, "rev-parse", "--verify", "HEAD")
	return strings.TrimSpace(commit)
}

// runGit is for commands that only read, so no filter or hook applies. That leaves two ways
// for a repository's config to start a program, and both are shut: a file system monitor, and
// the fetch of an object that a partial clone lacks. A failure gives the first line of git's complaint.
func runGit(ctx context.Context, top, dir string, args ...string) (string, error) {
	git := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "--work-tree", top,
		"-c", "core.fsmonitor=", "-c", "core.untrackedCache=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	git.Dir = dir
	git.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_")
	})
	git.Env = append(git.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	hideWindow(git)
	out, err := git.Output()
	if err == nil {
		return string(out), nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		complaint, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		err = errors.New(complaint)
	}
	return "", err
}

// repositoryOf gives the nearest folder, from dir upward, that has a .git.
func repositoryOf(dir string) (top string, found bool) {
	for top = dir; !isRepository(top); top = filepath.Dir(top) {
		if filepath.Dir(top) == top {
			return "", false
		}
	}
	return top, true
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// gitDirOf gives the folder that holds a checkout's index: its .git, or the folder that its .git file names.
func gitDirOf(top string) string {
	named, isFile := strings.CutPrefix(readSmall(filepath.Join(top, ".git")), "gitdir:")
	named = strings.TrimSpace(named)
	switch {
	case !isFile:
		return filepath.Join(top, ".git")
	case filepath.IsAbs(named):
		return filepath.Clean(named)
	}
	return filepath.Join(top, named)
}

// isLinkedWorktree tells another checkout, which is a tree of its own, from a submodule.
func isLinkedWorktree(dir string) bool {
	gitDir := gitDirOf(dir)
	// A submodule at the path worktrees/x has a git folder of the same shape, but only it has objects of its own.
	_, err := os.Stat(filepath.Join(gitDir, "objects"))
	return filepath.Base(filepath.Dir(gitDir)) == "worktrees" && err != nil
}
