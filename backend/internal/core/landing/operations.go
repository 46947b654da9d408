package landing

import (
	"context"
	"errors"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitland"
	"runboard/backend/policy"
	"runboard/backend/rpc"
)

// Register serves the operations on landings, and worktrees.merge.
func (l *Landings) Register(r *rpc.Router) {
	handle(l, r, api.ListLandings, (*queue).list)
	handle(l, r, api.PreviewLanding, (*queue).preview)
	handle(l, r, api.LandCard, (*queue).land)
	handle(l, r, api.RefreshLanding, (*queue).refresh)
	workspace.Handle(l.Projects, r, api.CancelLanding, func(_ context.Context, project *workspace.Project, in api.CardRef) (api.None, error) {
		return api.None{}, l.Cancel(project, in.Card)
	})
	workspace.Handle(l.Projects, r, api.MergeWorktree, func(ctx context.Context, project *workspace.Project, in api.MergeInput) (api.Merge, error) {
		return l.Merge(ctx, rpc.Who(ctx), project, in)
	})
	rpc.Handle(r, api.ListStuckLandings, func(context.Context, api.None) ([]api.Landing, error) { return l.stuck(), nil })
}

func handle[In, Out any](l *Landings, r *rpc.Router, op api.Op[In, Out], do func(*queue, context.Context, In) (Out, error)) {
	workspace.Handle(l.Projects, r, op, func(ctx context.Context, project *workspace.Project, in In) (out Out, err error) {
		q, err := l.queueOf(project)
		if err != nil {
			return out, err
		}
		return do(q, ctx, in)
	})
}

func (q *queue) list(context.Context, api.ProjectRef) (map[string]api.Landing, error) {
	byCard := map[string]api.Landing{}
	for _, r := range q.all() {
		byCard[r.Card] = r.Landing
	}
	return byCard, nil
}

// stuck leaves out a card whose worktree the owner has removed, since nothing of it is left to land.
func (l *Landings) stuck() (stuck []api.Landing) {
	l.eachQueue(func(q *queue) {
		for _, r := range q.all() {
			if r.State == api.LandingStuck && l.Worktrees.Index.Of(q.project, r.Card).Dir != "" {
				stuck = append(stuck, r.Landing)
			}
		}
	})
	slices.SortFunc(stuck, func(a, b api.Landing) int { return a.QueuedAt.Compare(b.QueuedAt) })
	return stuck
}

func (q *queue) land(ctx context.Context, in api.LandInput) (api.Landing, error) {
	r, _, err := q.add(ctx, rpc.Who(ctx), in, false)
	if err == nil && in.Wait {
		r, err = q.await(ctx, r.Card)
	}
	return r.Landing, err
}

func (q *queue) refresh(ctx context.Context, in api.CardRef) (api.Landing, error) {
	r, found := q.get(in.Card)
	if !found || r.PullRequest == nil {
		return api.Landing{}, api.Errorf(api.CodeNotFound, "The card %.80q has no pull request.", in.Card)
	}
	if r.State == api.LandingProposed {
		if err := q.askAfter(ctx, r); err != nil && !errors.Is(err, errSuperseded) {
			return r.Landing, err
		}
	}
	r, err := q.await(ctx, r.Card)
	return r.Landing, err
}

func (q *queue) preview(ctx context.Context, in api.CardRef) (preview api.LandingPreview, err error) {
	_, card, err := q.Boards.Card(q.project, in.Card)
	if err != nil {
		return preview, err
	}
	tree, err := q.Worktrees.Index.Need(q.project, card.Key)
	if err != nil {
		return preview, err
	}
	files, err := q.Worktrees.Snapshot(ctx, q.project, tree)
	if err != nil {
		return preview, err
	}
	git := q.git()
	work, err := git.Read(ctx, gitland.Reading{Tree: tree, Files: files})
	if errors.Is(err, gitland.ErrNothingToLand) {
		err = nothingToLand(tree.Base)
	}
	if err == nil {
		err = git.CheckIdentity(ctx)
	}
	if refusal, refused := errors.AsType[*gitland.Refusal](err); refused {
		preview.Obstacle = refusal.Error()
	} else if err != nil {
		return preview, err
	}
	if _, err := git.Remote(ctx, tree.Base); err != nil {
		preview.NoPullRequest = err.Error()
	} else if policy.LookPath("gh", policy.Scope{Root: q.project.Root, Env: git.Env}) == "" {
		preview.NoPullRequest = "A pull request needs GitHub's gh, which is not installed."
	}
	preview.Message, preview.Conflicts = q.defaultMessage(card.Title, card.ID), work.Conflicts
	subjects, _ := git.Subjects(ctx, tree) // If the base is gone, the obstacle says so.
	for _, subject := range subjects {
		preview.Commits = append(preview.Commits, q.Masker.String(subject))
	}
	preview.Checks, err = q.RequiredChecks(q.project)
	return preview, err
}
