package store

import (
	"database/sql"
	"time"

	"runboard/backend/api"
)

// keptDeletions is how many deleted cards of each project can be brought back.
const keptDeletions = 200

// CardEntry is the app's own record of a card's move into a column that has conditions.
type CardEntry struct {
	Card   string `json:"card"`
	Column string `json:"column"`
	// ID is also on the move's line in the card's history.
	ID    string    `json:"id"`
	Entry api.Entry `json:"entry"`
	// Left is set once a file edit took the card out, so that another cannot bring it back proven.
	Left bool `json:"left,omitzero"`
	// LastMove is the time of the last move in the card's history, for an entry that has no line there.
	LastMove time.Time `json:"last_move,omitzero"`
}

// CardEntries lists a project's entries.
func (s *Store) CardEntries(project string) ([]CardEntry, error) {
	return selectAll(s, func(rows *sql.Rows) (entry CardEntry, err error) {
		err = rows.Scan(jsonColumn{&entry})
		return entry, err
	}, "SELECT entry FROM card_entries WHERE project = ?", project)
}

// PutCardEntry replaces a card's entry. One without an ID removes it.
func (tx *Tx) PutCardEntry(project string, entry CardEntry) error {
	if entry.ID == "" {
		return tx.run("DELETE FROM card_entries WHERE project = ? AND card = ?", project, entry.Card)
	}
	return tx.run("INSERT OR REPLACE INTO card_entries (project, card, entry) VALUES (?, ?, ?)", project, entry.Card, jsonText(entry))
}

// AddDeletedCard keeps a card's files under the name undo.
func (tx *Tx) AddDeletedCard(undo, project, card string, files []byte) error {
	if err := tx.run("INSERT INTO deleted_cards (undo, project, card, files) VALUES (?, ?, ?, ?)", undo, project, card, files); err != nil {
		return err
	}
	err := tx.run(`DELETE FROM deleted_cards WHERE seq IN
		(SELECT seq FROM deleted_cards WHERE project = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, project, keptDeletions)
	if err != nil {
		return err
	}
	return tx.run("DELETE FROM deleted_card_summaries WHERE undo NOT IN (SELECT undo FROM deleted_cards)")
}

// SummarizeDeletedCard keeps what DeletedCards says of a card that AddDeletedCard kept.
func (tx *Tx) SummarizeDeletedCard(card api.DeletedCard) error {
	return tx.run("INSERT INTO deleted_card_summaries (undo, title, station, deleted_at) VALUES (?, ?, ?, ?)",
		card.Undo, card.Title, card.Column, unixMilli(card.At))
}

// DeletedCards lists the cards of a project that can be brought back, newest first.
func (s *Store) DeletedCards(project string) ([]api.DeletedCard, error) {
	return selectAll(s, func(rows *sql.Rows) (card api.DeletedCard, err error) {
		err = rows.Scan(&card.Undo, &card.ID, &card.Title, &card.Column, timeColumn{&card.At})
		return card, err
	}, `SELECT undo, card, coalesce(title, ''), coalesce(station, ''), deleted_at
		FROM deleted_cards LEFT JOIN deleted_card_summaries USING (undo) WHERE project = ? ORDER BY seq DESC`, project)
}

// DeletedCard gives what AddDeletedCard kept.
func (s *Store) DeletedCard(undo, project string) ([]byte, bool, error) {
	return selectOne(s, scanValue[[]byte], "SELECT files FROM deleted_cards WHERE undo = ? AND project = ?", undo, project)
}

// RemoveDeletedCard forgets a card that is back.
func (tx *Tx) RemoveDeletedCard(undo string) error {
	return tx.run("DELETE FROM deleted_cards WHERE undo = ?", undo)
}

// CardIDUsed reports an id that runs or a deleted card still answer to.
func (s *Store) CardIDUsed(project, card string) (bool, error) {
	used, _, err := selectOne(s, scanValue[bool], `SELECT
		EXISTS (SELECT 1 FROM deleted_cards WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM run_cards WHERE project = ?1 AND card = ?2 COLLATE NOCASE)`, project, card)
	return used, err
}

// CardHolder is the card that an id last named, as it was last seen.
type CardHolder struct {
	// ID is in lower case.
	ID, Path, Title, Created, Column string
}

// CardHolders lists a project's holders.
func (s *Store) CardHolders(project string) ([]CardHolder, error) {
	return selectAll(s, func(rows *sql.Rows) (holder CardHolder, err error) {
		err = rows.Scan(&holder.ID, &holder.Path, &holder.Title, &holder.Created, &holder.Column)
		return holder, err
	}, "SELECT id, path, title, created, station FROM card_holders WHERE project = ?", project)
}

// PutCardHolder replaces the holder of an id.
func (tx *Tx) PutCardHolder(project string, holder CardHolder) error {
	return tx.run("INSERT OR REPLACE INTO card_holders (project, id, path, title, created, station) VALUES (?, ?, ?, ?, ?, ?)",
		project, holder.ID, holder.Path, holder.Title, holder.Created, holder.Column)
}

// CardHasRecords reports a key that has runs, a worktree, a conversation or an entry.
func (s *Store) CardHasRecords(project, key string) (bool, error) {
	has, _, err := selectOne(s, scanValue[bool], `SELECT
		EXISTS (SELECT 1 FROM run_cards WHERE project = ?1 AND card = ?2 COLLATE NOCASE) OR
		EXISTS (SELECT 1 FROM worktrees WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM landings WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM card_reviews WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM conversations WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM jobs WHERE project = ?1 AND card = ?2) OR
		EXISTS (SELECT 1 FROM card_entries WHERE project = ?1 AND card = ?2 COLLATE NOCASE)`, project, key)
	return has, err
}

// CardRuns are the latest runs that named a card, in any case, newest first.
func (s *Store) CardRuns(project, card string, limit int) ([]Run, error) {
	return selectAll(s, scanRun, selectRuns+` WHERE seq IN
		(SELECT seq FROM run_cards WHERE project = ? AND card = ? COLLATE NOCASE ORDER BY seq DESC LIMIT ?) ORDER BY seq DESC`, project, card, limit)
}
