package store

import "database/sql"

const (
	// logRowCost is roughly what a log's row and index entry take beside its text.
	logRowCost = 128
	pageSize   = 4096
)

// Log is the stored output of a run.
type Log struct {
	RunID string
	// Size counts all that the run printed, kept or not.
	Size int64
	// Spooled is how many bytes were left in segment files; it is 0 once they are chunks.
	Spooled int64
	// Tail is the end of the output, and TailLine the number of line ends before it.
	Tail     []byte
	TailLine int64

	Stdout, Stderr string
	Truncated      bool
	// Pruned is set, with Size alone, once retention has removed the output.
	Pruned bool
}

// Stored is how much the log counts toward the limit on all output.
func (l Log) Stored() int64 {
	row := int64(logRowCost + len(l.Tail) + len(l.Stdout) + len(l.Stderr))
	// Rows share a page only if they fit in it whole.
	if row < pageSize {
		return l.Spooled + pageSize/(pageSize/row)
	}
	return l.Spooled + (row+pageSize-1)/pageSize*pageSize
}

// LogChunk places a part of a log: its first byte, the line ends before it, and its length.
type LogChunk struct{ Start, Line, Size int64 }

// InsertLog records a log, unless the run has one.
func (tx *Tx) InsertLog(l Log) error {
	return tx.run(`INSERT OR IGNORE INTO logs (run_id, size, stored, spooled, truncated, tail_line, stdout, stderr, tail)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		l.RunID, l.Size, l.Stored(), l.Spooled, l.Truncated, l.TailLine, l.Stdout, l.Stderr, l.Tail)
}

// Log finds a run's log, pruned or not.
func (s *Store) Log(runID string) (Log, bool, error) {
	return selectOne(s, func(rows *sql.Rows) (Log, error) {
		l := Log{RunID: runID}
		err := rows.Scan(&l.Size, &l.Spooled, &l.Truncated, &l.TailLine, &l.Stdout, &l.Stderr, &l.Tail, &l.Pruned)
		return l, err
	}, `SELECT size, spooled, truncated, tail_line, stdout, stderr, tail, 0 FROM logs WHERE run_id = ?1
		UNION ALL SELECT size, 0, 0, 0, '', '', NULL, 1 FROM pruned_logs WHERE run_id = ?1`, runID)
}

// LogChunks lists a log's chunks in order.
func (s *Store) LogChunks(runID string) ([]LogChunk, error) {
	return selectAll(s, func(rows *sql.Rows) (c LogChunk, err error) {
		err = rows.Scan(&c.Start, &c.Line, &c.Size)
		return c, err
	}, "SELECT start, line, size FROM log_chunks WHERE run_id = ? ORDER BY start", runID)
}

// LogChunkData reads a chunk, still compressed.
func (s *Store) LogChunkData(runID string, start int64) ([]byte, bool, error) {
	return selectOne(s, scanValue[[]byte], "SELECT data FROM log_chunks WHERE run_id = ? AND start = ?", runID, start)
}

// PutLogChunk stores a compressed chunk, if its log has not been pruned.
func (tx *Tx) PutLogChunk(runID string, c LogChunk, data []byte) error {
	return tx.run(`INSERT OR REPLACE INTO log_chunks (run_id, start, line, size, data)
		SELECT run_id, ?2, ?3, ?4, ?5 FROM logs WHERE run_id = ?1`, runID, c.Start, c.Line, c.Size, data)
}

// UnspoolLog says that all of a log's segment files are chunks now, of this many bytes.
func (tx *Tx) UnspoolLog(runID string, compressed int64) error {
	if err := tx.run(`UPDATE log_usage SET bytes = bytes + coalesce(
		(SELECT ?2 - spooled FROM logs WHERE run_id = ?1 AND spooled AND seq <= counted), 0)`, runID, compressed); err != nil {
		return err
	}
	return tx.run("UPDATE logs SET stored = stored - spooled + ?2, spooled = 0 WHERE run_id = ?1 AND spooled", runID, compressed)
}
