package landing

import (
	"context"
	"errors"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitland"
)

// Merge is worktrees.merge: a landing that its caller waits for. It keeps that operation's terms. The checks must have
// passed in the card's worktree first, the base must be checked out, and a failure goes to the caller and to nobody else.
func (l *Landings) Merge(ctx context.Context, by api.Actor, project *workspace.Project, in api.MergeInput) (merge api.Merge, err error) {
	q, err := l.queueOf(project)
	if err != nil {
		return merge, err
	}
	_, card, err := l.Boards.Card(project, in.Card)
	if err != nil {
		return merge, err
	}
	tree, err := l.Agents.IdleTree(project, card.Key)
	if err != nil {
		return merge, err
	}
	merge.Missing, err = l.Worktrees.Missing(ctx, project, card.Key)
	if err != nil || len(merge.Missing) > 0 {
		var names []string
		for _, check := range merge.Missing {
			names = append(names, check.Action)
		}
		merge.Reason = "Merging needs a fresh pass of " + strings.Join(names, ", ") + " in the card's worktree."
		return merge, err
	}
	if err := q.git().CheckCheckedOut(ctx, tree.Base); err != nil {
		return refusedMerge(err)
	}
	r, added, err := q.add(ctx, by, api.LandInput{Card: card.Key, Tree: in.Tree}, true)
	if err == nil && !added && !r.open() {
		return refusedMerge(nothingToLand(tree.Base))
	}
	if err == nil {
		r, err = q.await(ctx, card.Key)
	}
	switch {
	case err != nil:
		return merge, err
	case r.State == api.LandingLanded:
		return api.Merge{Merged: true}, nil
	case r.Failure == nil:
		return api.Merge{Reason: "The landing was " + string(r.State) + ". Nothing was merged."}, nil
	}
	merge, err = refusedMerge(&gitland.Refusal{LandingFailure: *r.Failure})
	if r.Failure.Fault == api.FaultCheck {
		merge.Missing = []api.Check{{Action: r.Failure.Action, State: api.CheckFailed, RunID: r.Failure.RunID}}
	}
	return merge, err
}

func refusedMerge(err error) (api.Merge, error) {
	if refusal, refused := errors.AsType[*gitland.Refusal](err); refused {
		return refusal.AsMerge(), nil
	}
	return api.Merge{}, err
}
