package store

// Jobs gives the records of a project's queue, oldest first, in the JSON that PutJob was given.
func (s *Store) Jobs(project string) ([]string, error) {
	return selectAll(s, scanValue[string], "SELECT job FROM jobs WHERE project = ? ORDER BY seq", project)
}

// PutJob adds a card's record at the end, or replaces it in its place.
func (tx *Tx) PutJob(project, card string, job any) error {
	return tx.run(`INSERT INTO jobs (project, card, job) VALUES (?, ?, ?)
		ON CONFLICT (project, card) DO UPDATE SET job = excluded.job`, project, card, jsonText(job))
}

// DropJob removes a card's record, if it has one.
func (tx *Tx) DropJob(project, card string) error {
	return tx.run("DELETE FROM jobs WHERE project = ? AND card = ?", project, card)
}
