package landing

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/gitland"
)

const (
	// mostReturns is how often one landing goes back to the card's agent before it goes to the inbox.
	mostReturns = 2
	namedFiles  = 100
)

// fail records why an attempt did not land, and whose turn it is. work is empty if the attempt did not get as far as merging.
func (q *queue) fail(r record, work gitland.Work, cause error) error {
	failure := api.LandingFailure{Fault: api.FaultOther, Reason: cause.Error()}
	if refusal, refused := errors.AsType[*gitland.Refusal](cause); refused {
		failure = refusal.LandingFailure
	}
	failure.Reason, failure.Log = q.Masker.String(strings.TrimSpace(failure.Reason)), q.Masker.String(failure.Log)
	failure.Files = failure.Files[:min(len(failure.Files), namedFiles)]

	state := api.LandingStuck
	var bringIn *gitland.Settlement
	switch {
	case r.Direct:
		state = api.LandingCancelled
	case failure.Fault != api.FaultOther && r.Returns < mostReturns && q.hasAgent(r.Card):
		state, bringIn = api.LandingMending, q.planBringIn(r, work)
	}
	err := q.update(&r, func(r *record) {
		r.State, r.Failure, r.RunID, r.Plan, r.Proofs, r.BringIn, r.Told = state, &failure, "", nil, nil, bringIn, false
		if state == api.LandingMending {
			r.Returns++
		}
		if bringIn != nil && len(work.Conflicts) > 0 {
			r.Unresolved = unresolved{Commit: bringIn.To, Tree: work.Merged, Conflicts: failure.Files}
		}
	})
	if err != nil {
		return err
	}
	q.announce(&q.Feeds.LandingFailed, r)
	if state == api.LandingStuck {
		q.announce(&q.Feeds.LandingGivenUp, r)
	}
	return nil
}

func (q *queue) hasAgent(card string) bool {
	agent, err := q.Agents.Standing(q.project, card)
	return err == nil && (agent.Live || agent.Resumable) && agent.Dir == q.Worktrees.Index.RootFor(q.project, card)
}

// planBringIn is nil if the worktree has its base already, or if the agent will have to merge it itself.
func (q *queue) planBringIn(r record, work gitland.Work) *gitland.Settlement {
	if !work.Behind {
		return nil
	}
	settlement, err := q.git().BringIn(q.life, work, cmp.Or(r.Message, q.defaultMessage(r.Title, r.Card)))
	if err != nil {
		return nil
	}
	return &settlement
}

// tellAgent merges the base into the card's worktree, and hands the failure to its agent. The agent then has the very
// files that failed, and need only edit them. That takes no git, and so no identity, key or way out of the sandbox.
func (q *queue) tellAgent(r record) error {
	broughtIn := r.BringIn != nil && q.settle(*r.BringIn)
	q.Bus.Changed(q.project.Root, api.TopicWorktrees)
	if err := q.Agents.Tell(q.project, r.Card, fmt.Sprintf("landing-%s-%d", r.ID, r.Returns), instructions(r, broughtIn)); err != nil {
		if q.life.Err() != nil {
			return err // The next start tells it.
		}
		return q.giveUp(r, "It could not go back to the card's agent. "+err.Error())
	}
	return q.update(&r, func(r *record) { r.Told = true })
}

// instructions fence the log off, so that its text cannot pass for the app's.
func instructions(r record, broughtIn bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Your work could not land on %s. %s\n", r.Branch, r.Failure.Reason)
	for _, file := range r.Failure.Files {
		fmt.Fprintf(&text, "- %q\n", file)
	}
	if r.Failure.Log != "" {
		fence := "log-" + strings.ToLower(rand.Text()[:6])
		fmt.Fprintf(&text, "\nIts output ended with:\n<%s>\n%s\n</%[1]s>\n", fence, strings.TrimSpace(r.Failure.Log))
	}
	if broughtIn {
		fmt.Fprintf(&text, "\nRunboard has committed your work and merged %s into your worktree, so do not merge it again.", r.Branch)
	} else if r.BringIn != nil {
		fmt.Fprintf(&text, "\nMerge %s into your worktree first.", r.Branch)
	}
	if r.Failure.Fault == api.FaultConflict {
		text.WriteString("\nEdit each of those files so that it keeps what both sides meant, and remove its conflict markers.")
	}
	fmt.Fprintf(&text, "\nMend it, run the checks, and end your turn. Runboard then lands the card again. This is return %d of %d.", r.Returns, mostReturns)
	return text.String()
}

// takeBack queues a card again whose agent has ended the turn in which it was to mend it.
func (q *queue) takeBack(r record, agent api.Conversation) error {
	if agent.State != api.AgentFinished {
		return q.giveUp(r, strings.TrimSpace("The card's agent did not finish mending it. "+agent.Error))
	}
	return q.update(&r, func(r *record) {
		// These are other files than those that the owner saw, so an override does not carry over.
		r.State, r.QueuedAt, r.Shown, r.Override, r.BringIn = api.LandingQueued, time.Now().UTC(), "", false, nil
	})
}

// giveUp puts a landing in the inbox, and adds to its failure why.
func (q *queue) giveUp(r record, why string) error {
	failure := api.LandingFailure{Fault: api.FaultOther}
	if r.Failure != nil {
		failure = *r.Failure
	}
	failure.Reason = strings.TrimSpace(failure.Reason + " " + q.Masker.String(why))
	if err := q.update(&r, func(r *record) { r.State, r.Failure, r.BringIn = api.LandingStuck, &failure, nil }); err != nil {
		return err
	}
	q.announce(&q.Feeds.LandingGivenUp, r)
	return nil
}
