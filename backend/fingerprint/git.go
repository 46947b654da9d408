package fingerprint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"runboard/backend/internal/gitrun"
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

// runGit runs a command that only reads, and lets the repository start no program. If git fails,
// the error is the first line of its complaint.
func runGit(ctx context.Context, top, dir string, args ...string) (string, error) {
	result, err := gitrun.Git{Dir: dir, WorkTree: top, Env: os.Environ()}.Run(ctx, args...)
	if err != nil {
		return "", err
	}
	if result.Code != 0 {
		complaint, _, _ := strings.Cut(result.Complaint, "\n")
		return "", errors.New(cmp.Or(complaint, fmt.Sprint("exit status ", result.Code)))
	}
	return result.Output, nil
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
