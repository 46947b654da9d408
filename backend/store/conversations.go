package store

import (
	"database/sql"

	"runboard/backend/api"
)

// What is kept of a card's conversations, and of each one's transcript.
const (
	keptConversations = 10
	keptMessages      = 2000
	keptMessageBytes  = 4 << 20
)

// Conversation is the record of one, with what it takes to resume it.
type Conversation struct {
	api.Conversation
	// Session is the agent's own name for it.
	Session string `json:"session"`
	// Servers is the digest of the list that was forwarded.
	Servers string `json:"servers"`
	// Awaited are the ids of the card's questions that were open in the agent's time, and whose answers
	// it has not been given. It is nil in a record of version 0.1.0, which did not keep them.
	Awaited []string `json:"awaited"`
	// Note is a message of the app's that waits for the next turn, and NoteID names the last one that was accepted.
	Note   string `json:"note,omitzero"`
	NoteID string `json:"note_id,omitzero"`
	// Unheard is a prompt to which the agent has not yet reacted in any way, so that it may never have arrived.
	Unheard string `json:"unheard,omitzero"`
	// Chosen holds the owner's values by option. Each process of the agent is given them when it starts.
	Chosen map[string]string `json:"chosen,omitzero"`
}

func scanConversation(rows *sql.Rows) (c Conversation, err error) {
	err = rows.Scan(jsonColumn{&c})
	return c, err
}

// PutConversation adds or replaces a record.
func (tx *Tx) PutConversation(c Conversation) error {
	return tx.run(`INSERT INTO conversations (id, project, card, agent, state, live, record) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET state = excluded.state, live = excluded.live, record = excluded.record`,
		c.ID, c.Project, c.Card, c.Agent, string(c.State), c.Live, jsonText(c))
}

// DropOldConversations keeps a card's latest.
func (tx *Tx) DropOldConversations(project, card string) error {
	const old = "(SELECT id FROM conversations WHERE project = ? AND card = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)"
	if err := tx.run("DELETE FROM messages WHERE conversation IN "+old, project, card, keptConversations); err != nil {
		return err
	}
	return tx.run("DELETE FROM conversations WHERE id IN "+old, project, card, keptConversations)
}

// Conversations are a card's, newest first.
func (s *Store) Conversations(project, card string) ([]Conversation, error) {
	return selectAll(s, scanConversation, "SELECT record FROM conversations WHERE project = ? AND card = ? ORDER BY seq DESC", project, card)
}

// LiveConversations are those whose end is not recorded.
func (s *Store) LiveConversations() ([]Conversation, error) {
	return selectAll(s, scanConversation, "SELECT record FROM conversations WHERE live")
}

// LatestConversations gives the card, agent and state of each card's latest.
func (s *Store) LatestConversations(project string) ([]api.Conversation, error) {
	return selectAll(s, func(rows *sql.Rows) (c api.Conversation, err error) {
		var seq int64
		err = rows.Scan(&seq, &c.Card, &c.Agent, &c.State)
		return c, err
	}, "SELECT max(seq), card, agent, state FROM conversations WHERE project = ? GROUP BY card", project)
}

// AwaitingConversations gives each card's latest, if that awaits the answer to a question.
func (s *Store) AwaitingConversations(project string) ([]Conversation, error) {
	return selectAll(s, scanConversation, `SELECT record FROM conversations
		WHERE seq IN (SELECT max(seq) FROM conversations WHERE project = ? GROUP BY card)
		AND json_array_length(record, '$.awaited') > 0`, project)
}

// PutMessage adds or replaces a message, and gives its stored size.
func (tx *Tx) PutMessage(conversation string, revision int64, message api.Message) (int, error) {
	text := jsonText(message)
	return len(text), tx.run("INSERT OR REPLACE INTO messages (conversation, seq, revision, size, message) VALUES (?, ?, ?, ?, ?)",
		conversation, message.Seq, revision, len(text), text)
}

// TrimTranscript keeps the first message and the latest ones.
func (tx *Tx) TrimTranscript(conversation string) error {
	return tx.run(`DELETE FROM messages WHERE conversation = ?1 AND seq > 1 AND seq <= (
		SELECT max(seq) FROM (SELECT seq, sum(size) OVER latest AS bytes, count(*) OVER latest AS number
			FROM messages WHERE conversation = ?1 WINDOW latest AS (ORDER BY seq DESC))
		WHERE bytes > ?2 OR number > ?3)`, conversation, keptMessageBytes, keptMessages)
}

// TranscriptEnd gives the highest Seq and revision.
func (s *Store) TranscriptEnd(conversation string) (seq, revision int64, err error) {
	_, _, err = selectOne(s, func(rows *sql.Rows) (bool, error) { return true, rows.Scan(&seq, &revision) },
		"SELECT ifnull(max(seq), 0), ifnull(max(revision), 0) FROM messages WHERE conversation = ?", conversation)
	return seq, revision, err
}

// Transcript reads the messages written after a revision.
func (s *Store) Transcript(page api.TranscriptInput) (api.Transcript, error) {
	latest := page.After
	messages, err := selectAll(s, func(rows *sql.Rows) (message api.Message, err error) {
		var revision int64
		err = rows.Scan(&revision, jsonColumn{&message})
		latest = max(latest, revision)
		return message, err
	}, "SELECT revision, message FROM messages WHERE conversation = ? AND revision > ? ORDER BY +seq", page.Conversation, page.After)
	return api.Transcript{Messages: messages, Revision: latest}, err
}
