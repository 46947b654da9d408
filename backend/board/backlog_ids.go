package board

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"runboard/backend/internal/gitrun"
)

// gitPatience bounds the search of other branches, without which a task can still be made.
const gitPatience = 10 * time.Second

// highestTask is the greatest number that a task has in the project, in another
// of the repository's worktrees, or on a branch that is still active. Backlog.md
// looks in the same places, so that tasks made side by side merge without sharing an id.
func (f *Folder) highestTask(settings backlog, prefix string) int {
	numbered := regexp.QuoteMeta(prefix) + `-(\d{1,9})\b`
	dirs := []string{settings.dir + "/tasks", settings.dir + "/completed"}
	highest := highestIn(f.root, `(?i)^`+numbered, append(dirs, settings.dir+"/archive/tasks")...)
	if settings.withoutGit {
		return highest
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	subfolder := strings.TrimRight(f.git(ctx, "", "rev-parse", "--show-prefix"), "\r\n")
	for line := range strings.Lines(f.git(ctx, "", "worktree", "list", "--porcelain")) {
		if worktree, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "worktree "); ok {
			highest = max(highest, highestIn(filepath.Join(worktree, subfolder), `(?i)^`+numbered, dirs...))
		}
	}
	var trees strings.Builder
	for _, commit := range f.activeBranchTips(ctx, settings) {
		for _, dir := range dirs {
			trees.WriteString(commit + ":" + subfolder + dir + "\n")
		}
	}
	if trees.Len() == 0 {
		return highest
	}
	// One process prints every folder. In git's own form, an entry is a file's mode, a space and its name.
	listing := f.git(ctx, trees.String(), "cat-file", "--batch")
	for _, match := range regexp.MustCompile(`(?i)100(?:644|755) `+numbered).FindAllStringSubmatch(listing, -1) {
		number, _ := strconv.Atoi(match[1])
		highest = max(highest, number)
	}
	return highest
}

// activeBranchTips gives the last commits of the branches that the settings count as active.
func (f *Folder) activeBranchTips(ctx context.Context, settings backlog) (commits []string) {
	if !settings.checkBranches {
		return nil
	}
	args := []string{"for-each-ref", "--format=%(objectname) %(committerdate:unix)", "refs/heads"}
	if settings.checkRemote {
		args = append(args, "refs/remotes/origin")
	}
	since := time.Now().AddDate(0, 0, -settings.activeDays).Unix()
	for line := range strings.Lines(f.git(ctx, "", args...)) {
		commit, date, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		if seconds >= since && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// git gives what a reading command printed, which is nothing outside a repository.
// It never fetches, not even an object that a partial clone lacks.
func (f *Folder) git(ctx context.Context, input string, args ...string) string {
	result, _ := gitrun.Git{Dir: f.root, Env: os.Environ(), Input: input}.Run(ctx, args...)
	return result.Output
}
