package store

import (
	"database/sql"

	"runboard/backend/api"
)

// Worktrees are those of a project's cards.
func (s *Store) Worktrees(project string) ([]api.Worktree, error) {
	return selectAll(s, func(rows *sql.Rows) (tree api.Worktree, err error) {
		err = rows.Scan(jsonColumn{&tree})
		return tree, err
	}, "SELECT worktree FROM worktrees WHERE project = ?", project)
}

// PutWorktree replaces a card's record. One without a Dir removes it.
func (tx *Tx) PutWorktree(project string, tree api.Worktree) error {
	if tree.Dir == "" {
		return tx.run("DELETE FROM worktrees WHERE project = ? AND card = ?", project, tree.Card)
	}
	return tx.run("INSERT OR REPLACE INTO worktrees (project, card, worktree) VALUES (?, ?, ?)", project, tree.Card, jsonText(tree))
}
