package queue

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/kanban"
)

// takeStep does what a job's step calls for, if anything. It may take as long as a check does.
func (q *queue) takeStep(j job, card kanban.Position) error {
	if landing, found := q.Landings.Of(q.project, j.Card); found && landing.ID != j.EarlierLanding {
		return q.followLanding(j, landing)
	}
	switch j.Step {
	case stepPrompting:
		return q.prompt(j)
	case stepWorking, stepAsking:
		return q.followAgent(j, card)
	case stepChecking:
		return q.check(j)
	case stepLanding:
		return q.land(j)
	case stepReview:
		if card.Column != j.Column {
			return q.proceed(j.at(""))
		}
	case stepWaiting, stepStuck, stepPaused:
		if card.Done {
			return q.proceed(j.at(""))
		}
	}
	return nil
}

// turnBegan makes a card's job a working one, whoever prompted its agent, and moves the card to Doing.
func (q *queue) turnBegan(card string) error {
	q.changing.Lock()
	defer q.changing.Unlock()
	j := q.jobOf(card)
	landing, _ := q.Landings.Of(q.project, card)
	if landing.State.UnderWay() {
		return nil // The agent mends its landing, which looks after that turn.
	}
	if !j.active() && j.Step != stepAsking {
		j.Returns = 0 // The owner has stepped in, so the agent gets its tries anew.
	}
	if q.Worktrees.Index.Of(q.project, card).Dir == "" {
		j.Order = nil // It was started by hand in the owner's checkout, which the queue never works in.
	}
	j.Began, j.EarlierLanding = true, landing.ID
	if err := q.save(j.at(stepWorking)); err != nil {
		return err
	}
	return q.board.WorkBegan(q.life, kanban.Actor{Who: actor.App}, card)
}

// savePrompting gives a job its next prompt. It needs the changing lock.
func (q *queue) savePrompting(j job) error {
	conversations, err := q.DB.Conversations(q.project.Root, j.Card)
	if err != nil {
		return err
	}
	if len(conversations) > 0 {
		j.EarlierConversation = conversations[0].ID
	}
	return q.save(j.at(stepPrompting))
}

// prompt sends the job's note to its agent. Where there is none that could take it, it starts one.
func (q *queue) prompt(j job) error {
	latest, err := q.Agents.Standing(q.project, j.Card)
	if err != nil {
		return err
	}
	if latest.ID == j.EarlierConversation {
		err = handoff.ErrCannotResume
		if j.Began {
			err = q.Agents.Tell(q.project, j.Card, j.Version, cmp.Or(j.Note, carryOn))
		}
	}
	if errors.Is(err, handoff.ErrCannotResume) {
		err = q.start(j)
	}
	if err != nil {
		return q.agentFailed(j, "", err.Error())
	}
	j.Began = true
	return q.proceed(j.at(stepWorking))
}

// start begins a new conversation on a job's card.
func (q *queue) start(j job) error {
	start := j.Order.Start
	if j.Began {
		start.Message = strings.TrimSpace(start.Message + "\n\n" + takeOver + "\n\n" + j.Note)
	} else if q.Worktrees.Index.Of(q.project, j.Card).Dir != "" {
		// A worktree from before the card was queued lacks the work of its dependencies.
		// If it cannot be updated, the agent is sent that conflict when the card lands.
		if _, err := q.Agents.UpdateWorktree(q.life, j.Order.By, q.project, api.CardRef{Card: j.Card}); err != nil {
			slog.Warn("update a queued card's worktree", "card", j.Card, "error", err)
		}
	}
	_, err := q.Agents.StartUnattended(q.life, j.Order.By, q.project, start)
	return err
}

const (
	carryOn  = "Your last turn was cut short. Carry on with the card where you left off."
	takeOver = "An earlier conversation on this card was cut off. What it did is in the worktree, so look there first."
)

// followAgent moves a job on once its agent's turn has ended.
func (q *queue) followAgent(j job, card kanban.Position) error {
	c, err := q.Agents.Standing(q.project, j.Card)
	switch {
	case err != nil || c.InTurn:
		return err
	case c.State == api.AgentNeedsYou && c.Error == "":
		if j.Step == stepAsking {
			return nil
		}
		return q.proceed(j.at(stepAsking))
	case j.Order == nil && c.State == api.AgentFinished && !card.Done:
		return q.leaveForReview(j)
	case j.Order == nil:
		return q.proceed(j.at(""))
	case c.State == api.AgentFinished:
		q.noteFailure(false)
		j.Note = ""
		return q.proceed(j.at(stepChecking))
	case c.Cause == api.CauseCutOff:
		return q.whileCurrent(j, func() error { return q.savePrompting(j) })
	case c.State == api.AgentFailed:
		return q.agentFailed(j, c.Cause, c.Error)
	}
	return q.proceed(j.stuck(cmp.Or(c.Error, c.Agent+" was stopped before it finished.")))
}

// agentFailed gives a card up, or pauses the queue if the next card would fare no better. Some agents
// give a usage limit no cause that a program can read, so two failures in a row pause it too.
func (q *queue) agentFailed(j job, cause api.AgentCause, reason string) error {
	return q.whileCurrent(j, func() error {
		j = j.stuck(reason)
		if cause == api.CauseUsageLimit || cause == api.CauseSignedOut {
			j.Step = stepPaused
		} else if again := q.noteFailure(true); again {
			j.Step, j.Reason = stepPaused, "The agent failed twice in a row. "+reason
		}
		return q.save(j)
	})
}

func (q *queue) noteFailure(failed bool) (failedBefore bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	failedBefore, q.failedLast = q.failedLast, failed
	return failedBefore
}

// leaveForReview moves the card before it saves the job, so that a crash between the two only repeats a move that is then no change.
func (q *queue) leaveForReview(j job) error {
	return q.whileCurrent(j, func() error {
		column, err := q.board.WorkFinished(q.life, kanban.Actor{Who: actor.App}, j.Card)
		if column == "" || q.life.Err() != nil {
			return err
		}
		if err != nil {
			slog.Warn("move a card to review", "card", j.Card, "error", err)
		}
		j = j.at(stepReview)
		j.Column = column
		return q.save(j)
	})
}

// land hands a card to the landing queue.
func (q *queue) land(j job) error {
	if _, err := q.Landings.Add(q.life, j.Order.By, q.project, api.LandInput{Project: q.project.Root, Card: j.Card}); err != nil {
		return q.proceed(j.stuck(err.Error()))
	}
	if now := q.jobOf(j.Card); now.Order == nil {
		return q.Landings.Cancel(q.project, j.Card) // The owner took the card out of the queue meanwhile.
	}
	// The answer may be the earlier landing, if the card has had no new work since.
	j.EarlierLanding = ""
	return q.proceed(j)
}

// followLanding keeps a job in step with its card's landing, whether the queue or the owner asked for that.
func (q *queue) followLanding(j job, landing api.Landing) error {
	switch {
	case landing.State == api.LandingLanded:
		q.Agents.Rest(q.project, j.Card)
		return q.proceed(j.at(""))
	case landing.State == api.LandingCancelled:
		j.EarlierLanding = landing.ID
		if j.Order != nil {
			withReview := *j.Order
			withReview.Land = false
			j.Order = &withReview
		}
		return q.leaveForReview(j)
	case j.Step != stepLanding:
		return q.proceed(j.at(stepLanding))
	}
	return nil
}
