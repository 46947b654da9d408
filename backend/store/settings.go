package store

import (
	"time"

	"runboard/backend/api"
)

// Setting decodes the named setting into value, and leaves value alone if there is none.
func (s *Store) Setting(name string, value any) error {
	text, found, err := selectOne(s, scanValue[string], "SELECT value FROM settings WHERE name = ?", name)
	if !found {
		return err
	}
	return api.Unmarshal([]byte(text), value)
}

// SaveSetting stores value as JSON.
func (s *Store) SaveSetting(name string, value any) error {
	return s.Decide(func(tx *Tx) error {
		return tx.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", name, jsonText(value))
	})
}

// DropSetting removes a setting, if there is one.
func (tx *Tx) DropSetting(name string) error {
	return tx.run("DELETE FROM settings WHERE name = ?", name)
}

// Projects are the open projects' roots, in the order they were opened.
func (s *Store) Projects() ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT root FROM projects ORDER BY position")
}

// AddProject remembers that a project is open.
func (s *Store) AddProject(root string) error {
	return s.Decide(func(tx *Tx) error { return tx.run("INSERT OR IGNORE INTO projects (root) VALUES (?)", root) })
}

// RemoveProject forgets that a project is open. Its runs and acceptances stay.
func (s *Store) RemoveProject(root string) error {
	return s.Decide(func(tx *Tx) error { return tx.run("DELETE FROM projects WHERE root = ?", root) })
}

// BrowserKeys are the hashes of the keys that sign a browser in.
func (s *Store) BrowserKeys() ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT hash FROM browser_keys")
}

// TouchBrowserKey adds a key or marks it used, and drops all but the 100 used last.
func (s *Store) TouchBrowserKey(hash string) error {
	return s.Write(func(tx *Tx) error {
		if err := tx.run("INSERT OR REPLACE INTO browser_keys (hash, used_at) VALUES (?, ?)", hash, time.Now().UnixMilli()); err != nil {
			return err
		}
		return tx.run("DELETE FROM browser_keys WHERE hash NOT IN (SELECT hash FROM browser_keys ORDER BY used_at DESC LIMIT 100)")
	})
}
