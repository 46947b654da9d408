package queue

import (
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
)

// Register serves the operations on the queue and on stages.
func (all *Queues) Register(r *rpc.Router) {
	handle(all, r, api.GetQueue, func(*queue, context.Context, api.ProjectRef) error { return nil })
	handle(all, r, api.QueueCards, (*queue).add)
	handle(all, r, api.UnqueueCards, (*queue).remove)
	handle(all, r, api.ResumeQueue, (*queue).resume)
	handle(all, r, api.SetQueueSlots, (*queue).setSlots)
	workspace.Handle(all.Projects, r, api.ListStages, func(_ context.Context, project *workspace.Project, _ api.ProjectRef) (map[string]api.CardStage, error) {
		return all.Stages(project)
	})
	rpc.Handle(r, api.ListWaitingWork, func(context.Context, api.None) ([]api.CardStage, error) { return all.waitingWork(), nil })
}

// handle serves an operation that answers with the queue as it leaves it.
func handle[In any](all *Queues, r *rpc.Router, op api.Op[In, api.Queue], do func(*queue, context.Context, In) error) {
	workspace.Handle(all.Projects, r, op, func(ctx context.Context, project *workspace.Project, in In) (api.Queue, error) {
		q, err := all.of(project)
		if err == nil {
			err = do(q, ctx, in)
		}
		if err != nil {
			return api.Queue{}, err
		}
		jobs := q.allJobs()
		cards := slices.DeleteFunc(q.stagesOf(jobs, q.board.Positions(true)), func(stage api.CardStage) bool { return !stage.Queued })
		return api.Queue{Cards: cards, Slots: q.slotCount(), Paused: pauseOf(jobs)}, nil
	})
}

func (q *queue) add(ctx context.Context, in api.QueueInput) error {
	if len(in.Cards) == 0 {
		return api.Errorf(api.CodeInvalid, "Name the cards to queue.")
	}
	start := api.StartAgentInput{
		Project: q.project.Root, Agent: in.Agent, Argv: in.Argv, Command: in.Command, Message: q.Masker.String(in.Message),
		Worktree: true, Setup: in.Setup, NoSetup: in.NoSetup,
	}
	agent, err := q.Agents.Installed(q.project, start)
	if err != nil {
		return err
	}
	// The owner may have switched to another branch by the time that a card starts.
	start.Base, err = q.Worktrees.Settle(ctx, q.project, in.Base, in.Setup)
	if err != nil {
		return err
	}
	cards := byKey(q.board.Positions(true))

	q.changing.Lock()
	defer q.changing.Unlock()
	var jobs []job
	for _, name := range in.Cards {
		detail, err := q.board.Card(name)
		if err != nil {
			return err
		}
		start.Card = detail.Card.Key
		landing, _ := q.Landings.Of(q.project, start.Card)
		switch earlier := q.jobOf(start.Card); {
		case cards[strings.ToLower(start.Card)].Done:
			return api.Errorf(api.CodeRefused, "%s is done. Move it to another column first. No card was queued.", start.Card)
		case earlier.active():
			return api.Errorf(api.CodeConflict, "An agent is already at work on %s. No card was queued.", start.Card)
		case landing.State.UnderWay() || landing.State == api.LandingProposed:
			return api.Errorf(api.CodeConflict, "%s is landing. No card was queued.", start.Card)
		}
		jobs = append(jobs, job{
			Card: start.Card, Step: stepWaiting, EarlierLanding: landing.ID,
			Order: &order{By: rpc.Who(ctx).Brief(), Agent: agent.Title, Start: start, Land: in.Land},
		})
	}
	return q.save(jobs...)
}

// queued gives the jobs of cards that must be in the queue. It needs the changing lock.
func (q *queue) queued(cards []string) (jobs []job, err error) {
	for _, card := range cards {
		j := q.jobOf(card)
		if j.Order == nil {
			return nil, api.Errorf(api.CodeNotFound, "%.80q is not in the queue. Nothing was changed.", card)
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

func (q *queue) remove(_ context.Context, in api.QueueCardsRef) error {
	q.changing.Lock()
	jobs, err := q.queued(in.Cards)
	for i, j := range jobs {
		// The board goes on following an agent that is at work, and finished work still waits for review.
		j.Order = nil
		switch j.Step {
		case stepPrompting, stepChecking, stepLanding:
			j = j.at(stepWorking)
		case stepWaiting, stepStuck, stepPaused:
			j = j.at("")
		case stepWorking, stepAsking, stepReview:
		}
		jobs[i] = j
	}
	if err == nil {
		err = q.save(jobs...)
	}
	q.changing.Unlock()
	for _, j := range jobs {
		if err == nil {
			err = q.Landings.Cancel(q.project, j.Card)
		}
	}
	return err
}

func (q *queue) resume(_ context.Context, in api.QueueCardsRef) error {
	q.changing.Lock()
	defer q.changing.Unlock()
	jobs, err := q.queued(in.Cards)
	if err != nil {
		return err
	}
	if len(in.Cards) == 0 {
		jobs = slices.DeleteFunc(q.allJobs(), func(j job) bool { return j.Step != stepPaused })
	}
	for i, j := range jobs {
		switch j.Step {
		case stepStuck:
			j.Returns = 0
		case stepPaused:
		case stepLanding:
			return api.Errorf(api.CodeConflict, "%s has passed its own checks. If its landing is stuck, land it again. Nothing was changed.", j.Card)
		default:
			return api.Errorf(api.CodeConflict, "The queue has not given %s up, so there is nothing to resume. Nothing was changed.", j.Card)
		}
		jobs[i] = j.at(stepWaiting)
	}
	q.noteFailure(false)
	return q.save(jobs...)
}

func (q *queue) setSlots(_ context.Context, in api.QueueSlotsInput) error {
	if in.Slots < 1 || in.Slots > maxSlots {
		return api.Errorf(api.CodeInvalid, "The number of cards at once must be from 1 to %d.", maxSlots)
	}
	q.changing.Lock()
	defer q.changing.Unlock()
	if err := q.DB.SaveSetting(slotsSetting(q.project), in.Slots); err != nil {
		return err
	}
	q.mu.Lock()
	q.slots = in.Slots
	q.mu.Unlock()
	q.Bus.Changed(q.project.Root, api.TopicQueue)
	return nil
}
