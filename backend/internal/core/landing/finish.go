package landing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/gitland"
)

// carryOut takes the steps that follow from a recorded plan. Each may have been taken before a crash.
func (q *queue) carryOut(r record) error {
	ctx := context.WithoutCancel(q.life)
	switch {
	case r.State == api.LandingLanded:
		return q.follow(ctx, r)
	case r.PullRequest != nil:
		return q.propose(r)
	}
	git := q.git()
	if err := git.Advance(ctx, r.Branch, *r.Plan); err != nil {
		landed, unknown := git.HasLanded(ctx, r.Branch, *r.Plan)
		switch {
		case landed || unknown != nil:
			return errors.Join(err, unknown)
		case errors.Is(err, gitland.ErrMoved):
			return q.update(&r, func(r *record) { r.Plan, r.Proofs = nil, nil })
		}
		return q.fail(r, gitland.Work{}, err)
	}
	q.settle(r.Plan.Card)
	if err := q.update(&r, func(r *record) { r.State, r.Commit, r.Failure = api.LandingLanded, r.Plan.Result, nil }); err != nil {
		return err
	}
	return q.follow(ctx, r)
}

// settle brings a card's worktree along, and reports whether it could. One that has been worked in since stays as it is.
func (q *queue) settle(settlement gitland.Settlement) bool {
	err := q.Worktrees.Check(q.project, settlement.Dir)
	if err == nil {
		err = q.git().Settle(q.life, settlement)
	}
	if err != nil {
		slog.Warn("bring a card's worktree up to date", "folder", settlement.Dir, "error", err)
	}
	return err == nil
}

// follow brings the worktree's record and the board in line with a landing, which then has no step left.
func (q *queue) follow(ctx context.Context, r record) error {
	if err := q.Worktrees.MarkLanded(q.project, r.Card, r.Plan.Card.To); err != nil {
		return err
	}
	if err := q.moveToDone(ctx, r); err != nil {
		// The landing stands even if its card is read-only or gone.
		slog.Warn("note a landing on its card", "card", r.Card, "error", err)
	}
	if err := q.update(&r, func(r *record) { r.Plan = nil }); err != nil {
		return err
	}
	q.announce(&q.Feeds.Landed, r)
	return nil
}

func (q *queue) moveToDone(ctx context.Context, r record) error {
	board, err := q.Boards.Of(q.project)
	if err != nil {
		return err
	}
	detail, err := board.Card(r.Card)
	if err != nil {
		return err
	}
	note := fmt.Sprintf("Landed on %s as %.12s%s", r.Branch, r.Commit, evidence(r))
	if slices.ContainsFunc(detail.Timeline, func(entry api.TimelineEntry) bool { return entry.Summary == note }) {
		if slices.ContainsFunc(board.Get().Columns, func(column api.Column) bool { return column.Done && column.Name == detail.Card.Column }) {
			return nil
		}
		note = "" // A card's history is written before its file, and a crash came between the two.
	}
	return board.Finish(ctx, kanban.Actor{Who: r.By}, r.Card, note)
}

// evidence ends a sentence about a landing with what stands behind it.
func evidence(r record) string {
	var passed []string
	for _, proof := range r.Proofs {
		passed = append(passed, proof.Action)
	}
	switch {
	case r.Override:
		return ", by override, without its checks"
	case len(passed) == 0:
		return ", unchecked, since the project has no check"
	}
	return ", with " + strings.Join(passed, ", ") + " passed"
}
