package landing

import (
	"errors"
	"log/slog"
	"time"

	"runboard/backend/api"
)

const (
	// agentInterval is how often a lane looks at an agent that it waits for. The end of a turn wakes it at once, but an agent can also end with none.
	agentInterval = time.Second
	// retryInterval follows a step that could not be recorded or finished, as on a full disk.
	retryInterval = 5 * time.Second
	// pullRequestLane is a name that no branch can have.
	pullRequestLane = ""
)

// A step gives how long its lane may sleep: not at all, for a time, or until it is woken.
const (
	atOnce     time.Duration = 0
	untilWoken time.Duration = -1
)

// wake has every lane that has work look at it.
func (q *queue) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range q.records {
		if r.open() {
			q.wakeLane(r.Branch, func() (time.Duration, error) { return q.step(r.Branch) })
		}
	}
}

// wakeLane starts a lane's worker if it has none. It needs mu.
func (q *queue) wakeLane(name string, step func() (time.Duration, error)) {
	if q.life.Err() != nil {
		return
	}
	woken, running := q.lanes[name]
	if !running {
		woken = make(chan struct{}, 1)
		q.lanes[name] = woken
		q.working.Go(func() { q.work(woken, step) })
		return
	}
	select {
	case woken <- struct{}{}:
	default:
	}
}

func (q *queue) work(woken <-chan struct{}, step func() (time.Duration, error)) {
	for q.life.Err() == nil {
		sleep, err := step()
		if errors.Is(err, errSuperseded) || q.life.Err() != nil {
			continue
		}
		if err != nil {
			slog.Error("land a card", "project", q.project.Root, "error", err)
			sleep = retryInterval
		}
		var timeUp <-chan time.Time
		if sleep != untilWoken {
			timeUp = time.After(sleep)
		}
		select {
		case <-timeUp:
		case <-woken:
		case <-q.life.Done():
		}
	}
}

// step takes the next step on a branch. It goes by the records alone, so it is also how the work goes on after a restart.
func (q *queue) step(branch string) (time.Duration, error) {
	if open, _ := q.Projects.Get(q.project.Root); open != q.project {
		return agentInterval, nil // The project is still opening.
	}
	var line []record
	for _, r := range q.all() {
		if r.Branch != branch || !r.open() {
			continue
		}
		if r.Plan != nil {
			return atOnce, q.carryOut(r)
		}
		line = append(line, r)
	}
	for _, r := range line {
		if r.State == api.LandingMending && !r.Told {
			return atOnce, q.tellAgent(r)
		}
		agent, err := q.Agents.Standing(q.project, r.Card)
		switch {
		case err != nil:
			return atOnce, err
		case agent.InTurn, r.State == api.LandingMending && agent.State == api.AgentNeedsYou:
			// The card waits for its agent, and the others go on.
		case r.State == api.LandingMending:
			return atOnce, q.takeBack(r, agent)
		default:
			return atOnce, q.attempt(r)
		}
	}
	if len(line) > 0 {
		return agentInterval, nil
	}
	return untilWoken, nil
}
