package worktree

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/gitland"
)

// Proposal is what to merge.
type Proposal struct {
	// Files is the Snapshot that was checked. Whatever of it is uncommitted gets a commit with Message.
	Files, Message string
	// Board has no effect: uncommitted changes are an obstacle only in the files that the merge writes.
	Board []string
}

// Merge brings a worktree's work into its base, which must be checked out. It runs no check and no hook.
func (r Repository) Merge(ctx context.Context, tree api.Worktree, proposal Proposal) (api.Merge, error) {
	lander := gitland.Repository(r)
	plan, err := r.planMerge(ctx, tree, proposal)
	if err == nil {
		err = lander.Advance(ctx, tree.Base, plan)
	}
	refusal, refused := errors.AsType[*gitland.Refusal](err)
	switch {
	case refused:
		return refusal.AsMerge(), nil
	case errors.Is(err, gitland.ErrNothingToLand):
		return api.Merge{Reason: "There is nothing to merge: " + tree.Base + " has all of this. Nothing was changed."}, nil
	case err != nil:
		return api.Merge{}, err
	}
	if err := lander.Settle(ctx, plan.Card); err != nil {
		return api.Merge{Merged: true, Reason: "The worktree could not be brought up to date: " + err.Error()}, nil
	}
	return api.Merge{Merged: true}, nil
}

func (r Repository) planMerge(ctx context.Context, tree api.Worktree, proposal Proposal) (gitland.Plan, error) {
	lander := gitland.Repository(r)
	if err := cmp.Or(r.Check(tree), lander.CheckCheckedOut(ctx, tree.Base), lander.CheckIdentity(ctx)); err != nil {
		return gitland.Plan{}, err
	}
	work, err := lander.Read(ctx, gitland.Reading{Tree: tree, Files: proposal.Files})
	if err := cmp.Or(err, work.Conflict()); err != nil {
		return gitland.Plan{}, err
	}
	shape := gitland.Shape{Tree: work.Merged, Message: proposal.Message, WorkMessage: proposal.Message}
	if work.NeedsMergeCommit() {
		shape.Message = "Merge " + proposal.Message
	}
	plan, err := lander.Commit(ctx, work, shape)
	if err != nil {
		return plan, err
	}
	return plan, lander.KeepSubmoduleCommits(ctx, plan)
}

func (g git) unfinished() bool {
	return g.Run("ls-files", "--unmerged") != "" || slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}, func(name string) bool {
		_, exists := g.commitOf(name)
		return exists
	})
}

// commit makes one that is on no branch yet.
func (g git) commit(files, message string, parents ...string) string {
	args := []string{"commit-tree", "-m", strings.ReplaceAll(message, "\x00", "")}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	if signs, _ := g.Ask("config", "--type=bool", "commit.gpgSign"); signs == "true" {
		args = append(args, "-S")
	}
	return g.Run(append(args, files)...)
}
