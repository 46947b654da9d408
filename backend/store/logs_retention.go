package store

import (
	"database/sql"
	"errors"
)

// LogUsage is the number of bytes that all logs take up. It reads only those added since the last call.
func (tx *Tx) LogUsage() (bytes int64, err error) {
	err = tx.run(`UPDATE log_usage SET
		bytes = bytes + (SELECT sum(stored) FROM logs WHERE seq > counted), counted = (SELECT max(seq) FROM logs)
		WHERE counted < (SELECT max(seq) FROM logs)`)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRow("SELECT bytes FROM log_usage").Scan(&bytes)
	return bytes, err
}

// PruneLogs removes the oldest logs until usage is down to target, but only a
// few at a time, so that it holds up no run. It returns the new usage.
func (tx *Tx) PruneLogs(target int64) (usage int64, err error) {
	const mostLogs, mostBytes = 200, 16 << 20
	if usage, err = tx.LogUsage(); err != nil {
		return 0, err
	}
	target = max(target, usage-mostBytes)
	for n := 0; n < mostLogs && usage > target; n++ {
		var runID string
		var stored int64
		err := tx.QueryRow("SELECT run_id, stored FROM logs ORDER BY seq LIMIT 1").Scan(&runID, &stored)
		if errors.Is(err, sql.ErrNoRows) {
			usage = 0
			break
		} else if err != nil {
			return 0, err
		}
		for _, statement := range []string{
			"INSERT OR REPLACE INTO pruned_logs SELECT run_id, size FROM logs WHERE run_id = ?",
			"DELETE FROM log_chunks WHERE run_id = ?",
			"DELETE FROM logs WHERE run_id = ?",
		} {
			if err := tx.run(statement, runID); err != nil {
				return 0, err
			}
		}
		usage -= stored
	}
	// An emptied table numbers its rows from 1 again.
	return usage, tx.run("UPDATE log_usage SET bytes = ?, counted = (SELECT coalesce(max(seq), 0) FROM logs)", usage)
}

// Shrink gives the database's free pages back to the file system, a few megabytes at a time.
func (s *Store) Shrink() error {
	const pagesAtOnce = 1024
	free, _, err := selectOne(s, scanValue[int], "SELECT freelist_count FROM pragma_freelist_count")
	for ; err == nil && free > 0; free -= pagesAtOnce {
		err = s.Maintain("PRAGMA incremental_vacuum(1024)")
	}
	if err != nil {
		return err
	}
	return s.Maintain("PRAGMA wal_checkpoint(TRUNCATE)")
}
