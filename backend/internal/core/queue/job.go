package queue

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/store"
)

// step is what a job does next, or waits for.
//
//	waiting ─▶ prompting ─▶ working ─▶ checking ─▶ review or landing
//	               ▲                      │
//	               └───── a failure ──────┘
//
// A job may become stuck or paused at any step, and waits again when the owner resumes it.
// Any turn of the card's agent makes it a working one.
type step string

const (
	stepWaiting step = "waiting"
	// stepPrompting starts the agent, or sends it the job's Note.
	stepPrompting step = "prompting"
	stepWorking   step = "working"
	// stepAsking has an agent that ended its turn on a question for the owner. It holds no slot.
	stepAsking   step = "asking"
	stepChecking step = "checking"
	stepReview   step = "review"
	stepLanding  step = "landing"
	stepStuck    step = "stuck"
	stepPaused   step = "paused"
)

// order is what the owner asked for when they queued a card.
type order struct {
	By api.Actor `json:"by"`
	// Agent is the agent's title, and Start says how to start it.
	Agent string              `json:"agent"`
	Start api.StartAgentInput `json:"start"`
	Land  bool                `json:"land"`
}

// job is the record of one card's progress.
type job struct {
	Card string `json:"card"`
	// Order is nil for a card whose agent was started by hand. The board follows such work, but nothing drives it.
	Order *order    `json:"order,omitzero"`
	Step  step      `json:"step"`
	Since time.Time `json:"since"`
	// Version is new at each save. A step that began on an older one has been overtaken, and saves nothing.
	Version string `json:"version"`

	// Note is for the agent's next turn. It is kept until that turn ends, in case a new conversation must take it over.
	Note string `json:"note,omitzero"`
	// Began is set once this order's agent has been started.
	Began bool `json:"began,omitzero"`
	// EarlierConversation and EarlierLanding are the card's latest ones from before the present
	// attempt. A different one shows that the step which makes one has been taken.
	EarlierConversation string `json:"earlier_conversation,omitzero"`
	EarlierLanding      string `json:"earlier_landing,omitzero"`

	Returns int `json:"returns,omitzero"`
	// Column is where the card was left for review. Moving it elsewhere ends the review.
	Column string `json:"column,omitzero"`
	// Reason says why the job is stuck or paused, and RunID names the check that failed.
	Reason string `json:"reason,omitzero"`
	RunID  string `json:"run_id,omitzero"`
}

// at gives the job as it is at another step.
func (j job) at(next step) job {
	j.Step, j.Reason, j.RunID, j.Column = next, "", "", ""
	return j
}

// stuck gives the job as it is when it has been given up.
func (j job) stuck(reason string) job {
	j = j.at(stepStuck)
	j.Reason = reason
	return j
}

// active reports whether the job's agent or its checks are at work.
func (j job) active() bool {
	return j.Step == stepPrompting || j.Step == stepWorking || j.Step == stepChecking
}

func (q *queue) loadJobs() error {
	stored, err := q.DB.Jobs(q.project.Root)
	q.jobs = make([]job, len(stored))
	for i, text := range stored {
		if err := api.Unmarshal([]byte(text), &q.jobs[i]); err != nil {
			return err
		}
	}
	return err
}

func (q *queue) allJobs() []job {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.jobs)
}

// indexOf needs mu.
func (q *queue) indexOf(card string) int {
	return slices.IndexFunc(q.jobs, func(j job) bool { return strings.EqualFold(j.Card, card) })
}

// jobOf gives a card's job. If the card has none, the answer has no Step.
func (q *queue) jobOf(card string) job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := q.indexOf(card); i >= 0 {
		return q.jobs[i]
	}
	return job{Card: card}
}

// save stores all of the jobs or none. A job with no Step is removed. It needs the changing lock.
func (q *queue) save(jobs ...job) error {
	for i := range jobs {
		jobs[i].Version, jobs[i].Since = rand.Text(), time.Now().UTC()
	}
	err := q.DB.Decide(func(tx *store.Tx) (err error) {
		for _, j := range jobs {
			if j.Step == "" {
				err = tx.DropJob(q.project.Root, j.Card)
			} else {
				err = tx.PutJob(q.project.Root, j.Card, j)
			}
			if err != nil {
				break
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	q.mu.Lock()
	for _, j := range jobs {
		if i := q.indexOf(j.Card); i >= 0 {
			q.jobs[i] = j
		} else {
			q.jobs = append(q.jobs, j)
		}
	}
	q.jobs = slices.DeleteFunc(q.jobs, func(j job) bool { return j.Step == "" })
	q.mu.Unlock()
	q.Bus.Changed(q.project.Root, api.TopicQueue)
	return nil
}

// whileCurrent calls change with the changing lock held, unless the job has been saved since it was read or the queue has halted.
func (q *queue) whileCurrent(j job, change func() error) error {
	q.changing.Lock()
	defer q.changing.Unlock()
	if q.life.Err() != nil || q.jobOf(j.Card).Version != j.Version {
		return nil
	}
	return change()
}

// proceed saves the outcome of a step, unless that step has been overtaken.
func (q *queue) proceed(j job) error {
	return q.whileCurrent(j, func() error { return q.save(j) })
}

// forget removes a card's job.
func (q *queue) forget(card string) error {
	q.changing.Lock()
	defer q.changing.Unlock()
	return q.save(job{Card: card})
}
