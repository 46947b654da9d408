// Package gitreview compares the files of a checkout at two moments, takes single changes back, and commits.
//
// A moment is a git tree that holds every file that is not ignored, committed or not. Making one adds
// objects to the repository, but touches neither its index nor its refs, so git's own clean-up may drop
// it after two weeks. Git runs with the owner's filters and without hooks.
package gitreview

import (
	"context"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/proc"
)

// maxOutput is how much of one command's output is kept.
const maxOutput = 32 << 20

// Checkout is one working tree.
type Checkout struct {
	// Top is the top folder of the working tree. All paths start there.
	Top string
	// Prefix, which is empty or ends in a slash, is the one folder whose edits count.
	Prefix string
	runner gitrun.Git
}

// Open finds the checkout that holds dir. env is the owner's login environment.
func Open(ctx context.Context, dir string, env []string, supervisor *proc.Supervisor) (Checkout, error) {
	c := Checkout{runner: gitrun.Git{Dir: dir, Env: env, Allow: gitrun.OwnersFilters, Supervisor: supervisor, MaxOutput: maxOutput}}
	output, err := c.run(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	c.Top, c.Prefix, _ = strings.Cut(strings.TrimSuffix(output, "\n"), "\n")
	c.runner.Dir = c.Top
	return c, err
}

// run gives what a command prints, or an error unless it exits with 0.
func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	result, err := c.runner.Expect(ctx, 0, args...)
	if err != nil {
		return "", err
	}
	return result.Output, nil
}

func (c Checkout) line(ctx context.Context, args ...string) (string, error) {
	output, err := c.run(ctx, args...)
	return strings.TrimSuffix(output, "\n"), err
}

func (c Checkout) withInput(text string) Checkout {
	c.runner.Input = text
	return c
}

func (c Checkout) withIndex(file string) Checkout {
	c.runner.Index = file
	return c
}

// literal makes a path a pathspec that names only that path.
func literal(path string) string { return ":(literal)" + path }

var objectID = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// checkIDs keeps a caller's text from being read as an option or a revision.
func checkIDs(ids ...string) error {
	for _, id := range ids {
		if !objectID.MatchString(id) {
			return api.Errorf(api.CodeInvalid, "%.80q is not the id of a git object.", id)
		}
	}
	return nil
}

// Has reports whether the repository still holds an object.
func (c Checkout) Has(ctx context.Context, id string) bool {
	if checkIDs(id) != nil {
		return false
	}
	_, err := c.run(ctx, "cat-file", "-e", id)
	return err == nil
}

// Head gives the commit that is checked out, which is empty before the first one.
func (c Checkout) Head(ctx context.Context) string {
	head, _ := c.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	return head
}

// TreeOf gives a commit's tree. For no commit it gives the empty tree.
func (c Checkout) TreeOf(ctx context.Context, commit string) (string, error) {
	if commit == "" {
		return c.line(ctx, "mktree")
	}
	return c.line(ctx, "rev-parse", "--verify", commit+"^{tree}")
}

// Fork gives the commit at which the checkout left a branch.
func (c Checkout) Fork(ctx context.Context, branch string) (string, error) {
	fork, err := c.line(ctx, "merge-base", "refs/heads/"+branch, "HEAD")
	if err != nil && ctx.Err() == nil {
		return "", api.Errorf(api.CodeConflict, "The branch %s is gone, or shares no history with this worktree, so there is nothing to compare with.", branch)
	}
	return fork, err
}

// Content gives a blob's bytes, unless there are more than limit.
func (c Checkout) Content(ctx context.Context, object string, limit int) (string, error) {
	if err := checkIDs(object); err != nil {
		return "", err
	}
	c.runner.MaxOutput = limit + 1
	content, err := c.run(ctx, "cat-file", "blob", object)
	if len(content) > limit {
		return "", api.Errorf(api.CodeLimit, "This file has more than %d MiB, which is too much to show. Open it in your editor.", limit>>20)
	}
	return content, err
}

// ObjectAt gives the blob that a tree has at a path, or "" if it has none.
func (c Checkout) ObjectAt(ctx context.Context, tree, path string) (string, error) {
	if err := checkIDs(tree); err != nil {
		return "", err
	}
	entry, err := c.run(ctx, "ls-tree", "-z", tree, "--", literal(path))
	// An entry reads "MODE TYPE OBJECT\tPATH".
	if words := strings.Fields(entry); len(words) > 2 && words[1] == "blob" {
		return words[2], err
	}
	return "", err
}
