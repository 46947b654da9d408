package queue

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/kanban"
)

// retryAfter is the wait before a step that could not be saved, as on a full disk, is taken again.
const retryAfter = 5 * time.Second

// concerns are the topics whose changes may let a job go on.
var concerns = []api.Topic{api.TopicQueue, api.TopicBoard, api.TopicConversations, api.TopicLandings}

// listen wakes the queue at each change that concerns it.
func (q *queue) listen() {
	reader := q.Bus.Subscribe()
	defer reader.Close()
	for {
		batch, err := reader.Next(q.life)
		if err != nil {
			return
		}
		for _, event := range batch {
			if event.Type == api.EventReload || event.Project == q.project.Root && slices.Contains(concerns, event.Topic) {
				q.wakeUp()
			}
		}
	}
}

func (q *queue) wakeUp() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// run looks at the jobs each time that the queue is woken, until it closes.
func (q *queue) run() {
	select {
	case <-q.all.resumed:
	case <-q.life.Done():
		return
	}
	var announced map[string]api.Stage
	for {
		// The jobs are read first, so that no job is judged by a board that is older than it.
		jobs := q.allJobs()
		positions := q.board.Positions(false)
		announced = q.announce(q.stagesOf(jobs, positions), announced)
		if len(jobs) > 0 {
			cards := byKey(positions)
			for _, j := range jobs {
				q.tend(j, cards)
			}
			q.retryIf(q.admit(cards))
		}
		select {
		case <-q.wake:
		case <-q.life.Done():
			return
		}
	}
}

func byKey(positions []kanban.Position) map[string]kanban.Position {
	cards := make(map[string]kanban.Position, len(positions))
	for _, card := range positions {
		cards[strings.ToLower(card.Key)] = card
	}
	return cards
}

func (q *queue) retryIf(err error) {
	if err != nil && q.life.Err() == nil {
		slog.Error("take a step in the queue", "root", q.project.Root, "error", err)
		time.AfterFunc(retryAfter, q.wakeUp)
	}
}

// tend takes a job's next step in the background, unless one is being taken. A job whose
// card is not on the board, as while another branch is checked out, waits for its return.
func (q *queue) tend(j job, cards map[string]kanban.Position) {
	key := strings.ToLower(j.Card)
	card, present := cards[key]
	if !present {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	_, busy := q.tended[key]
	q.tended[key] = busy
	if busy {
		return
	}
	q.working.Go(func() {
		if q.jobOf(j.Card).Version == j.Version {
			q.retryIf(q.takeStep(j, card))
		}
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.tended[key] {
			q.wakeUp()
		}
		delete(q.tended, key)
	})
}

// admit gives the free slots to the first cards that are ready.
func (q *queue) admit(cards map[string]kanban.Position) error {
	q.changing.Lock()
	defer q.changing.Unlock()
	jobs := q.allJobs()
	if pauseOf(jobs) != "" || q.life.Err() != nil {
		return nil
	}
	free := q.slotCount()
	for _, j := range jobs {
		if q.holdsSlot(j, cards) {
			free--
		}
	}
	for _, j := range jobs {
		card, present := cards[strings.ToLower(j.Card)]
		if free <= 0 || j.Step != stepWaiting || !present || card.Done || len(card.WaitsFor) > 0 {
			continue
		}
		free--
		if err := q.savePrompting(j); err != nil {
			return err
		}
	}
	return nil
}

// holdsSlot counts an agent that mends its landing too.
func (q *queue) holdsSlot(j job, cards map[string]kanban.Position) bool {
	if _, present := cards[strings.ToLower(j.Card)]; !present || j.Order == nil {
		return false
	}
	landing, _ := q.Landings.Of(q.project, j.Card)
	return j.active() || landing.State == api.LandingMending
}

func (q *queue) slotCount() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.slots
}

// pauseOf says why no card starts, or gives "". The queue is paused for as long as one of its jobs is.
func pauseOf(jobs []job) string {
	if i := slices.IndexFunc(jobs, func(j job) bool { return j.Step == stepPaused }); i >= 0 {
		return jobs[i].Reason
	}
	return ""
}
