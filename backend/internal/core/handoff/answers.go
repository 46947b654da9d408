package handoff

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// An agent whose turn has ended would never look for the answer to a card's question, so it is sent as a message.
// The record names the questions that the agent awaits, which lets an answer reach it after its process has ended.

// questionWatch is what one process has seen of its card's questions.
type questionWatch struct {
	mu sync.Mutex
	// seen holds their ids, and is nil before the first look.
	seen   map[string]bool
	closed bool
}

// relayAnswers follows the card's questions for as long as the process lives.
func (c *conversation) relayAnswers() {
	changed := make(chan struct{}, 1)
	defer c.Feeds.QuestionsChanged.Subscribe(func(project string) {
		if project != c.project.Root {
			return
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	for {
		c.collectAnswers()
		select {
		case <-changed:
		case <-c.life.Done():
			return
		}
	}
}

// collectAnswers queues the answers that have come, and saves which questions are still awaited.
func (c *conversation) collectAnswers() { c.lookAtQuestions(c.change) }

// lookAtQuestions does the work of collectAnswers, and edits the record through change.
// A process that is ending takes no answer, and leaves it awaited for the next one.
func (c *conversation) lookAtQuestions(change func(edit func(*store.Conversation))) {
	watch := &c.questions
	watch.mu.Lock()
	defer watch.mu.Unlock()
	questions, err := c.questionsOn(c.project, c.caller.Card)
	if err != nil || watch.closed {
		return
	}
	before := c.snapshot().Awaited
	awaited := slices.Clone(before)
	for _, question := range questions {
		// One that is new since the last look counts even if it was answered at once.
		isNew := watch.seen != nil && !watch.seen[question.ID]
		if (question.Open || isNew) && !slices.Contains(awaited, question.ID) {
			awaited = append(awaited, question.ID)
		}
	}
	if watch.seen == nil {
		watch.seen = map[string]bool{}
	}
	var answered []api.Question
	for _, question := range questions {
		watch.seen[question.ID] = true
		if !question.Open && slices.Contains(awaited, question.ID) {
			answered = append(answered, question)
		}
	}
	asking := slices.ContainsFunc(questions, func(q api.Question) bool { return q.Open })
	if len(answered) > 0 || len(awaited) > len(before) {
		change(func(r *store.Conversation) {
			for _, question := range answered {
				if c.life.Err() == nil {
					c.queue(r, c.clip(fmt.Sprintf("The card's question %s has an answer: %s", question.ID, question.Answer), maxText))
					awaited = slices.DeleteFunc(awaited, func(id string) bool { return id == question.ID })
				}
			}
			r.Awaited = awaited
		})
	}
	if asking != c.asking.Load() {
		c.asking.Store(asking)
		c.Bus.Changed(c.project.Root, api.TopicConversations)
	}
}

// stopWatching takes a last look, for a question that the agent asked just before its end.
// No look saves the record after that, since the next process may have taken it over.
func (c *conversation) stopWatching() {
	c.collectAnswers()
	c.questions.mu.Lock()
	defer c.questions.mu.Unlock()
	c.questions.closed = true
}

func (h *Handoff) questionsOn(project *workspace.Project, card string) ([]api.Question, error) {
	board, err := h.Boards.Of(project)
	if err != nil {
		return nil, err
	}
	detail, err := board.Card(card)
	return detail.Questions, err
}

// waitsForAnswer reports whether a conversation with no process ended its turn on a question that is still open.
func (h *Handoff) waitsForAnswer(project *workspace.Project, record store.Conversation) bool {
	if record.State != api.AgentFinished || len(record.Awaited) == 0 {
		return false
	}
	questions, _ := h.questionsOn(project, record.Card)
	return slices.ContainsFunc(questions, func(q api.Question) bool { return q.Open && slices.Contains(record.Awaited, q.ID) })
}

// QuestionAnswered resumes an agent that awaits the owner's answer, as a reply would. An answer that
// only appears in the card's file, perhaps by a pull, starts no process: it goes with the next reply.
func (h *Handoff) QuestionAnswered(answered feed.QuestionAnswered) {
	project, question := answered.Project, strings.ToUpper(answered.Question)
	_, found, err := h.Boards.Card(project, answered.Card)
	if err != nil {
		return
	}
	defer h.lock(project, found.Key)()
	if c := h.liveOn(project, found.Key); c != nil {
		c.collectAnswers()
		if c.life.Err() == nil {
			return
		}
		<-c.ended
	}
	record, err := h.latest(project, found.Key)
	if err != nil {
		return
	}
	if record.Awaited == nil {
		record.Awaited = []string{question}
	}
	if !slices.Contains(record.Awaited, question) {
		return
	}
	if err := h.resume(project, record, api.Message{}); err != nil {
		h.Bus.Changed(project.Root, api.TopicConversations)
		h.Projects.Notify(api.Notice{Message: fmt.Sprintf("Your answer is on card %s, but has not reached %s. %v", found.Key, record.Agent, err)})
	}
}
