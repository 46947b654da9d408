package handoff

import (
	"fmt"
	"log/slog"
	"slices"

	"runboard/backend/api"
	"runboard/backend/store"
)

// claim notes the hand-off on the card, and assigns it unless a person or an outside agent holds it.
func (c *conversation) claim() {
	board, card, err := c.card(c.project, c.caller.Card)
	if err != nil {
		return
	}
	edit := api.EditCardInput{Card: card.Key, Note: "Handed to " + c.caller.Name}
	earlier, _ := c.Gate.DB.Conversations(c.project.Root, card.Key)
	if card.Assignee == "" || slices.ContainsFunc(earlier, func(e store.Conversation) bool { return e.Agent == card.Assignee }) {
		edit.Assignee = &c.caller.Name
	}
	if _, err := board.Edit(c.startedBy, edit); err != nil {
		slog.Warn("note a hand-off on its card", "error", err)
	}
}

// relayAnswers passes on the answers to the card's questions, which an agent whose turn has ended would never look for.
func (c *conversation) relayAnswers() {
	changes := c.Gate.Bus.Subscribe()
	defer changes.Close()
	open := map[string]bool{}
	for {
		batch, err := changes.Next(c.life)
		if err != nil {
			return
		}
		if !slices.ContainsFunc(batch, func(e api.Event) bool { return e.Type == api.EventReload || e.Topic == api.TopicQuestions }) {
			continue
		}
		questions := c.questions()
		for _, question := range questions {
			if open[question.ID] && !question.Open {
				_, _ = c.enqueue(c.clip(fmt.Sprintf("The card's question %s has an answer: %s", question.ID, question.Answer), maxText))
			}
			open[question.ID] = question.Open
		}
		if asking := slices.ContainsFunc(questions, func(q api.Question) bool { return q.Open }); c.asking.Swap(asking) != asking {
			c.Gate.Bus.Changed(c.project.Root, api.TopicConversations)
		}
	}
}

func (c *conversation) questions() []api.Question {
	board, err := c.Boards.Of(c.project)
	if err != nil {
		return nil
	}
	detail, _ := board.Card(c.caller.Card)
	return detail.Questions
}
