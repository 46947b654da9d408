package store

// Landings gives the records of a project's landings, in the JSON that PutLanding was given.
func (s *Store) Landings(project string) ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT landing FROM landings WHERE project = ?", project)
}

// PutLanding replaces a card's record.
func (tx *Tx) PutLanding(project, card string, landing any) error {
	return tx.run("INSERT OR REPLACE INTO landings (project, card, landing) VALUES (?, ?, ?)", project, card, jsonText(landing))
}
