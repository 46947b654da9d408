package store

// NewestRunPosition marks this moment among the runs, for FirstRunBy.
func (s *Store) NewestRunPosition() (int64, error) {
	position, _, err := selectOne(s, scanValue[int64], "SELECT coalesce(max(seq), 0) FROM runs")
	return position, err
}

// FirstRunBy finds a project's first command or action after a position, by a client whose name
// holds name in any case. The owner's runs do not count, nor do lines that begin with except.
func (s *Store) FirstRunBy(project, name string, after int64, except string) (Run, bool, error) {
	return selectOne(s, scanRun, selectRuns+` WHERE project = ? AND seq > ? AND kind IN ('command', 'action')
		AND instr(lower(client), lower(?)) AND client NOT LIKE 'owner%' AND instr(command, ?) <> 1 ORDER BY seq LIMIT 1`,
		project, after, name, except)
}
