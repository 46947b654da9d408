package landing

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"runboard/backend/api"
)

const maxMessage = 64 << 10

func (l *Landings) defaultMessage(title, id string) string {
	return l.Masker.String(fmt.Sprintf("%s (%s)", title, id))
}

// errKept means that a card's record stays as it is.
var errKept = errors.New("the record is kept")

// add queues a card, and reports whether that made a new landing. direct is for the callers of worktrees.merge.
func (q *queue) add(ctx context.Context, by api.Actor, in api.LandInput, direct bool) (r record, added bool, err error) {
	defer q.wake()
	_, card, err := q.Boards.Card(q.project, in.Card)
	switch {
	case err != nil:
		return r, false, err
	case in.Override && !by.IsOwner():
		return r, false, api.Errorf(api.CodeRefused, "Only the owner can land a card without its checks.")
	case len(in.Message) > maxMessage:
		return r, false, api.Errorf(api.CodeLimit, "A commit message may have 64 KiB at most.")
	case in.Squash && in.PullRequest:
		return r, false, api.Errorf(api.CodeInvalid, "A pull request is squashed where it is merged. Ask for one or the other.")
	}
	r, _ = q.get(card.Key)
	tree, err := q.Worktrees.Index.Need(q.project, card.Key)
	if r.State == api.LandingLanded && (err != nil || q.Worktrees.Recheck(ctx, q.project, tree).Merged) {
		return r, false, nil
	}
	if err == nil && in.Override && in.Tree == "" {
		// An override is for the files as they are now, and not for what is written while the card waits.
		in.Tree, err = q.Worktrees.Snapshot(ctx, q.project, tree)
	}
	if err != nil {
		return r, false, err
	}

	next := record{Shown: in.Tree, Unresolved: r.Unresolved, Landing: api.Landing{
		ID: strings.ToLower(rand.Text()[:12]), Project: q.project.Root, Card: card.Key, Title: q.Masker.String(card.Title), Branch: tree.Base,
		State: api.LandingQueued, Message: q.Masker.String(strings.TrimSpace(in.Message)), Squash: in.Squash, Override: in.Override,
		Direct: direct, By: by, QueuedAt: time.Now().UTC(),
	}}
	if in.PullRequest {
		next.PullRequest = &api.PullRequest{CI: api.CINone}
	}
	var decision *api.HistoryEntry
	if in.Override {
		decision = &api.HistoryEntry{
			Project: q.project.Root, Ruling: api.RulingOverride, By: by.String(),
			Subject: fmt.Sprintf("Land %s on %s", card.Key, tree.Base), Note: "Its checks were skipped.",
		}
		defer q.Bus.Changed("", api.TopicRequests)
	}
	before := r
	r, err = q.replace(card.Key, decision, func(now record) (record, error) {
		if now.open() && asksOtherwise(next.Landing, now.Landing) {
			return now, api.Errorf(api.CodeConflict, "%s is on its way already, on other terms. Cancel that landing first.", card.Key)
		}
		if now.open() || now.ID != before.ID || now.State != before.State {
			return now, errKept
		}
		return next, nil
	})
	if errors.Is(err, errKept) {
		return r, false, nil
	}
	return r, err == nil, err
}

// asksOtherwise reports a choice in a request that the landing under way would not honour.
func asksOtherwise(asked, underWay api.Landing) bool {
	return asked.Override && !underWay.Override || asked.Squash && !underWay.Squash ||
		asked.PullRequest != nil && underWay.PullRequest == nil || asked.Message != "" && asked.Message != underWay.Message
}

func (q *queue) cancel(card string) error {
	r, err := q.replace(card, nil, func(now record) (record, error) {
		switch {
		case now.Plan != nil:
			return now, api.Errorf(api.CodeConflict, "%s is landing at this moment, which can no longer be stopped.", now.Card)
		case now.ID == "" || now.State == api.LandingLanded || now.State == api.LandingCancelled:
			return now, errKept
		}
		now.State, now.RunID, now.Failure = api.LandingCancelled, "", nil
		return now, nil
	})
	if errors.Is(err, errKept) {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if stop := q.attempts[r.ID]; stop != nil && err == nil {
		stop()
	}
	return err
}
