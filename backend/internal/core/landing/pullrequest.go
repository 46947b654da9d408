package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/gitland"
)

const (
	pullRequestInterval = time.Minute
	// networkPatience bounds a push, or a question to GitHub.
	networkPatience = 5 * time.Minute
)

// propose pushes a card's checked commit, and opens its pull request unless one is open.
func (q *queue) propose(r record) error {
	ctx, stop := context.WithTimeout(q.life, networkPatience)
	defer stop()
	// The worktree gets the commit first, so that whatever is pushed later follows from it.
	q.settle(r.Plan.Card)
	url, err := q.publish(ctx, r)
	if q.life.Err() != nil {
		return nil
	}
	if err != nil {
		return q.fail(r, gitland.Work{}, err)
	}
	defer q.followPullRequests()
	return q.update(&r, func(r *record) {
		r.State, r.Pushed, r.Plan, r.Failure = api.LandingProposed, r.Plan.Result, nil, nil
		r.PullRequest = &api.PullRequest{URL: url, CI: api.CINone}
	})
}

func (q *queue) publish(ctx context.Context, r record) (url string, err error) {
	tree, err := q.Worktrees.Index.Need(q.project, r.Card)
	if err != nil {
		return "", err
	}
	// A pre-push hook would run outside the sandbox, and may be a file that a confined run can write.
	confined, err := q.Worktrees.Confined(q.project)
	if err == nil {
		err = q.git().Push(ctx, tree, r.Plan.Result, !confined)
	}
	if err != nil {
		return "", err
	}
	title, body, _ := strings.Cut(cmp.Or(r.Message, q.defaultMessage(r.Title, r.Card)), "\n")
	return q.git().OpenPullRequest(ctx, tree, title, strings.TrimSpace(body+"\n\n"+q.proofText(r)))
}

func (q *queue) proofText(r record) string {
	var text strings.Builder
	fmt.Fprintf(&text, "### Proof\n\nCard %s, at commit %s%s.\n", r.Card, r.Plan.Result, evidence(r))
	for _, proof := range r.Proofs {
		fmt.Fprintf(&text, "\n- **%s** passed on fingerprint `%.12s`", proof.Action, proof.Tree)
		if run, err := q.Gate.Run(proof.RunID); err == nil {
			fmt.Fprintf(&text, ", in %s, on %s", time.Duration(run.DurationMS)*time.Millisecond, run.CreatedAt.UTC().Format("2 January 2006 at 15:04 UTC"))
		}
	}
	return text.String()
}

// followPullRequests asks after the open ones now, and from then on at intervals.
func (q *queue) followPullRequests() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wakeLane(pullRequestLane, func() (sleep time.Duration, err error) {
		sleep = untilWoken
		for _, r := range q.all() {
			if r.State == api.LandingProposed {
				sleep, err = pullRequestInterval, errors.Join(err, q.askAfter(q.life, r))
			}
		}
		return sleep, err
	})
}

// askAfter records how a card's pull request stands. One that was merged has landed.
func (q *queue) askAfter(ctx context.Context, r record) error {
	limited, stop := context.WithTimeout(ctx, networkPatience)
	defer stop()
	request, err := q.git().ViewPullRequest(limited, r.PullRequest.URL)
	seen := api.PullRequest{URL: r.PullRequest.URL, CI: request.CI()}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		seen.CI, seen.Problem = r.PullRequest.CI, q.Masker.String(err.Error())
	case request.State == "CLOSED":
		return q.giveUp(r, "Its pull request was closed without being merged.")
	case request.State == "MERGED":
		defer q.wake()
		return q.update(&r, func(r *record) {
			r.State, r.Commit, r.PullRequest = api.LandingLanded, request.MergeCommit.ID, &seen
			r.Plan = &gitland.Plan{Result: r.Commit, Card: gitland.Settlement{To: r.Pushed}}
		})
	}
	if seen == *r.PullRequest {
		return nil
	}
	return q.update(&r, func(r *record) { r.PullRequest = &seen })
}
