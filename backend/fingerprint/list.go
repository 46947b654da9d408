package fingerprint

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// list names the files under dir, and the folders of the repositories inside it.
func (t *Tree) list(ctx context.Context, dir string, excluded []string) []string {
	var names []string
	for name := range strings.SplitSeq(listWithGit(ctx, t.abs(dir)), "\x00") {
		if name != "" {
			names = append(names, path.Join(dir, name))
		}
	}
	if len(names) == 0 {
		// No git, a repository that git refuses, or a folder that an outer repository ignores.
		t.walk(dir, withoutGit, excluded, func(name string, isDir bool, _ *ignores) bool {
			if name != dir && (!isDir || isRepository(t.abs(name))) {
				names = append(names, name)
				return false
			}
			return ctx.Err() == nil
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return within(excluded, name) })
}

// listWithGit only lists, so no filter or hook applies. That leaves two ways for
// a repository's config to start a program: a file system monitor, and the fetch
// of an object that a partial clone lacks.
func listWithGit(ctx context.Context, dir string) string {
	top := dir
	for !isRepository(top) {
		if filepath.Dir(top) == top {
			return ""
		}
		top = filepath.Dir(top)
	}
	git := exec.CommandContext(ctx, "git", "--no-pager", "--work-tree", top,
		"-c", "core.fsmonitor=", "-c", "core.untrackedCache=false", "-c", "core.hooksPath="+os.DevNull,
		"ls-files", "-z", "--cached", "--others", "--exclude-standard")
	git.Dir = dir
	git.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_")
	})
	git.Env = append(git.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	hideWindow(git)
	out, err := git.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// walk visits dir and what is not ignored below it. It enters a folder if visit answers true.
func (t *Tree) walk(dir string, rules *ignores, excluded []string, visit func(name string, isDir bool, rules *ignores) bool) {
	rules = rules.with(dir, t.abs(path.Join(dir, ".git/info/exclude"))).with(dir, t.abs(path.Join(dir, ".gitignore")))
	if !visit(dir, true, rules) {
		return
	}
	// A folder that cannot be read holds nothing that a check could read.
	entries, _ := os.ReadDir(t.abs(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git" || within(excluded, name) || rules.match(name, entry.IsDir()):
		case entry.IsDir():
			t.walk(name, rules, excluded, visit)
		default:
			visit(name, false, rules)
		}
	}
}

func within(folders []string, name string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, ok := strings.CutPrefix(name, folder)
		return ok && (rest == "" || rest[0] == '/')
	})
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// isLinkedWorktree tells another checkout, which is a tree of its own, from a submodule.
func isLinkedWorktree(dir string) bool {
	gitDir, ok := strings.CutPrefix(readSmall(filepath.Join(dir, ".git")), "gitdir:")
	return ok && path.Base(path.Dir(filepath.ToSlash(strings.TrimSpace(gitDir)))) == "worktrees"
}

// readSmall gives the start of a regular file, or nothing.
func readSmall(name string) string {
	var text strings.Builder
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
		_ = copyFile(&text, name, min(info.Size(), 1<<20))
	}
	return text.String()
}
