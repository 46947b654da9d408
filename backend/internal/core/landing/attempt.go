package landing

import (
	"cmp"
	"context"
	"errors"

	"runboard/backend/api"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/gitland"
)

// attempt is one try at a landing, from reading the card's work to having its commit checked.
type attempt struct {
	*queue
	ctx    context.Context
	record record
	tree   api.Worktree
	// work is set once the card's work has been merged with its base.
	work gitland.Work
	// stage is the working tree in which the merged tree is checked.
	stage   *worktrees.Stage
	lastRun string
}

// git must be called anew after anything has run, since it disarms what a confined run may have planted.
func (q *queue) git() gitland.Repository { return q.Worktrees.Git(q.project) }

// attempt changes nothing that anybody works in. It ends with a plan in the record, or with a failure.
func (q *queue) attempt(r record) error {
	ctx, stop := context.WithCancel(q.life)
	defer stop()
	q.mu.Lock()
	q.attempts[r.ID] = stop
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.attempts, r.ID)
	}()

	a := &attempt{queue: q, ctx: ctx, record: r, tree: q.Worktrees.Index.Of(q.project, r.Card)}
	if a.tree.Dir == "" {
		return q.cancel(r.Card)
	}
	a.stage = q.Worktrees.LandingStage(q.project, r.Branch, a.tree)
	if err := q.update(&a.record, func(r *record) { r.State, r.RunID = api.LandingChecking, "" }); err != nil {
		return err
	}
	plan, proofs, err := a.plan()
	switch {
	case ctx.Err() != nil:
		return errSuperseded
	case err == nil:
		return q.update(&a.record, func(r *record) { r.Plan, r.Proofs, r.RunID = &plan, proofs, "" })
	case a.baseHasMoved():
		return nil // What failed is no longer what would land, so the next step starts over.
	}
	return q.fail(a.record, a.work, err)
}

func (a *attempt) baseHasMoved() bool {
	if a.work.Base == "" || a.record.PullRequest != nil {
		return false
	}
	tip, err := a.git().Tip(a.ctx, a.record.Branch)
	return err == nil && tip != a.work.Base
}

func (a *attempt) plan() (plan gitland.Plan, proofs []api.Proof, err error) {
	if err := a.read(); err != nil {
		return plan, nil, err
	}
	if err := a.stage.Load(a.ctx, a.work.Base, a.work.Merged); err != nil {
		return plan, nil, err
	}
	shape, err := a.shape()
	if err == nil {
		err = a.runHooks(&shape)
	}
	if err != nil {
		return plan, nil, err
	}
	commit := a.git().Commit
	if a.record.PullRequest != nil {
		commit = a.git().CommitForPullRequest
	}
	plan, err = commit(a.ctx, a.work, shape)
	if err == nil {
		err = a.git().KeepSubmoduleCommits(a.ctx, plan)
	}
	if err == nil && !a.record.Override {
		proofs, err = a.check(plan.Result, shape.Tree)
	}
	return plan, proofs, err
}

// read takes the card's files, and merges them with the base as it is now.
func (a *attempt) read() error {
	r := a.record
	files, err := a.Worktrees.Snapshot(a.ctx, a.project, a.tree)
	switch {
	case err != nil:
		return err
	case r.Shown != "" && r.Shown != files:
		return gitland.Refuse(api.FaultOther, nil, "The card's files have changed since this diff. Look at it again, then land it.")
	case r.Returns > 0 && files == r.Unresolved.Tree:
		// A conflict in a binary or a deleted file has no markers, so only a change shows that somebody has decided it.
		return gitland.Refuse(api.FaultConflict, r.Unresolved.Conflicts, "The conflicts in these files are not resolved.")
	}
	git := a.git()
	if err := git.CheckIdentity(a.ctx); err != nil {
		return err
	}
	work, err := git.Read(a.ctx, gitland.Reading{Tree: a.tree, Files: files, Unresolved: r.Unresolved.Commit, AtFork: r.PullRequest != nil})
	if errors.Is(err, gitland.ErrNothingToLand) {
		return nothingToLand(r.Branch)
	}
	if err != nil {
		return err
	}
	a.work = work
	return work.Conflict()
}

func nothingToLand(branch string) error {
	return gitland.Refuse(api.FaultOther, nil, "There is nothing to merge: %s has all of this.", branch)
}

func (a *attempt) shape() (gitland.Shape, error) {
	_, card, err := a.Boards.Card(a.project, a.record.Card)
	message := cmp.Or(a.record.Message, a.defaultMessage(card.Title, card.ID))
	shape := gitland.Shape{Tree: a.work.Merged, Message: message, WorkMessage: message, Squash: a.record.Squash}
	if a.record.Message == "" && a.makesMergeCommit() {
		shape.Message = "Merge " + message
	}
	return shape, err
}

func (a *attempt) makesMergeCommit() bool {
	return a.work.NeedsMergeCommit() && !a.record.Squash && a.record.PullRequest == nil
}
