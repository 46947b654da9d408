package gitland

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitrun"
)

// Remote names the one to which git would push a branch.
func (r Repository) Remote(ctx context.Context, branch string) (string, error) {
	g := r.git(ctx, r.Root)
	remote := cmp.Or(g.setting("branch."+branch+".pushRemote"), g.setting("remote.pushDefault"), g.setting("branch."+branch+".remote"), "origin")
	if !slices.Contains(strings.Fields(g.Run("remote")), remote) {
		g.Fail(Refuse(api.FaultOther, nil, "The repository has no remote named %s to push to.", remote))
	}
	return remote, g.Err()
}

// Push sends a commit to the remote, under the name of the card's branch. It never forces.
func (r Repository) Push(ctx context.Context, tree api.Worktree, commit string, withHooks bool) error {
	remote, err := r.Remote(ctx, tree.Base)
	g := r.git(ctx, r.Root)
	g.Fail(err)
	g.Git.Env = slices.Concat(r.Env, []string{"GIT_TERMINAL_PROMPT=0"})
	if withHooks {
		g.Git.Allow = gitrun.OwnersHooks
	}
	g.Run("push", "--quiet", "--recurse-submodules=check", "--", remote, commit+":"+heads+tree.Branch)
	return g.Err()
}
