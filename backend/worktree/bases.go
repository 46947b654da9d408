package worktree

import (
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/gitdir"
	"runboard/backend/textfile"
)

// Branches lists the branches that a worktree can start from, the latest first, and gives the one
// that checkout is on. An error says why the project can have no worktrees.
func (r Repository) Branches(ctx context.Context, checkout string) (branches []string, current string, err error) {
	if _, bare := gitdir.BareRepository(r.Root); !bare && !textfile.IsFolder(r.Root+"/.git") {
		return nil, "", api.Errorf(api.CodeRefused, "A worktree needs a project that is the main checkout of a git repository.")
	}
	g := r.git(ctx)
	branches = strings.Fields(g.Run("for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", heads))
	if len(branches) == 0 {
		g.Fail(api.Errorf(api.CodeRefused, "A worktree starts from a commit, and this repository has none yet. Commit first."))
	}
	// A branch that has no commit yet is not one to start from.
	if current = g.in(checkout).branch(); !slices.Contains(branches, current) {
		current = ""
	}
	return branches, current, g.Err()
}

// ChosenBase checks the owner's choice of a base. No choice means the branch of the project's root.
func (r Repository) ChosenBase(ctx context.Context, base string) (string, error) {
	branches, current, err := r.Branches(ctx, r.Root)
	switch {
	case err != nil:
		return "", err
	case base == "" && current == "":
		return "", api.Errorf(api.CodeRefused, "The project is on no branch, so a worktree would have none to merge into. Switch to one first, or choose a base.")
	case base == "":
		return current, nil
	case !slices.Contains(branches, base):
		return "", api.Errorf(api.CodeNotFound, "There is no local branch %.80q to start from. The latest are: %s.", base, strings.Join(branches[:min(len(branches), 5)], ", "))
	}
	return base, nil
}

// ownersCheckouts gives the checkouts that have the owner's local files: the one that is on base, if any, and the project's root.
func (r Repository) ownersCheckouts(g git, base string) []string {
	dir := ""
	for _, line := range g.List("worktree", "list", "--porcelain", "-z") {
		if path, found := strings.CutPrefix(line, "worktree "); found {
			dir = path
		}
		if line == "branch "+heads+base && dir != r.Root && gitdir.IsWorktreeOf(dir, r.Root) {
			return []string{dir, r.Root}
		}
	}
	return []string{r.Root}
}
