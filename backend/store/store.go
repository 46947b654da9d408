// Package store keeps the app's state in SQLite. Writes happen one at a time, and each is stored whole
// or not at all. What Write stores survives a crash of the app. What Decide stores also survives a
// power cut, at the price of waiting for the disk.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"runboard/backend/api"
)

// Store is an open database.
type Store struct {
	path    string
	readers *sql.DB
	reads   sync.Map // query text → *sql.Stmt

	mu     sync.Mutex
	writer *sql.DB
	tx     Tx
	// lockedAt and lockedErr record the last write that gave up because another program had locked the
	// database. Writes that were already queued behind it fail at once, instead of each waiting as long.
	lockedAt  time.Time
	lockedErr error

	uses useTally

	// SetAside is the folder to which Open moved a damaged database, if it did.
	SetAside string
}

// Tx is a write transaction. It is valid only inside the function it was passed to.
type Tx struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

// Write runs change in one transaction, which is undone if change returns an error or panics.
// change must not start another write, since that would wait for this one for ever.
func (s *Store) Write(change func(*Tx) error) error { return s.transact(false, change) }

// Decide is like Write, but returns only once the change is synced to the disk. Use it for the
// owner's decisions, which a power cut must not undo.
func (s *Store) Decide(change func(*Tx) error) error { return s.transact(true, change) }

func (s *Store) transact(durable bool, change func(*Tx) error) error {
	asked := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lockedAt.After(asked) {
		return s.lockedErr
	}
	if durable {
		// A pragma takes effect when it is compiled, so these two are never prepared.
		if _, err := s.tx.conn.ExecContext(context.Background(), "PRAGMA synchronous = FULL"); err != nil {
			return s.explain(err)
		}
		defer func() { _, _ = s.tx.conn.ExecContext(context.Background(), "PRAGMA synchronous = NORMAL") }()
	}
	if _, err := s.tx.Exec("BEGIN IMMEDIATE"); err != nil {
		if isLocked(err) {
			s.lockedAt, s.lockedErr = time.Now(), s.explain(err)
		}
		return s.explain(err)
	}
	committed := false
	defer func() {
		if !committed {
			_, _ = s.tx.Exec("ROLLBACK") // Fails only if SQLite has rolled back already.
		}
	}()
	if err := change(&s.tx); err != nil {
		return s.explain(err)
	}
	_, err := s.tx.Exec("COMMIT")
	committed = err == nil
	return s.explain(err)
}

// PrepareStack does nothing. A write needs no preparation, and this remains only so that programs
// written for 0.1.0 still compile.
func PrepareStack() {}

// Maintain runs a statement that cannot be part of a transaction, such as a checkpoint.
func (s *Store) Maintain(statement string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.tx.conn.ExecContext(context.Background(), statement)
	return s.explain(err)
}

// Exec runs one statement. The compiled statement is kept for next time, so pass values in args
// and never as part of query.
func (tx *Tx) Exec(query string, args ...any) (sql.Result, error) {
	statement, ok := tx.statements[query]
	if !ok {
		var err error
		if statement, err = tx.conn.PrepareContext(context.Background(), query); err != nil {
			return nil, err
		}
		tx.statements[query] = statement
	}
	return statement.Exec(args...)
}

// Query reads inside the transaction.
func (tx *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	return tx.conn.QueryContext(context.Background(), query, args...)
}

// QueryRow reads one row inside the transaction.
func (tx *Tx) QueryRow(query string, args ...any) *sql.Row {
	return tx.conn.QueryRowContext(context.Background(), query, args...)
}

func (tx *Tx) run(query string, args ...any) error {
	_, err := tx.Exec(query, args...)
	return err
}

// selectAll runs a query and turns each row into a T with scan. It never waits for a write in
// progress, and does not see that write's changes.
func selectAll[T any](s *Store, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	statement, ok := s.reads.Load(query)
	if !ok {
		prepared, err := s.readers.Prepare(query)
		if err != nil {
			return nil, s.explain(err)
		}
		if statement, ok = s.reads.LoadOrStore(query, prepared); ok {
			_ = prepared.Close()
		}
	}
	rows, err := statement.(*sql.Stmt).Query(args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, s.explain(err)
		}
		all = append(all, row)
	}
	return all, s.explain(rows.Err())
}

// selectOne is selectAll for a query that finds one row or none.
func selectOne[T any](s *Store, scan func(*sql.Rows) (T, error), query string, args ...any) (row T, found bool, err error) {
	all, err := selectAll(s, scan, query, args...)
	if len(all) == 0 {
		return row, false, err
	}
	return all[0], true, nil
}

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// jsonColumn stores the value that it points to as JSON text.
type jsonColumn struct{ value any }

func (c jsonColumn) Scan(text any) error {
	if text, _ := text.(string); text != "" {
		return api.Unmarshal([]byte(text), c.value)
	}
	return nil
}

func jsonText(value any) string {
	text, err := api.Marshal(value)
	if err != nil {
		panic(err) // Only the app's own plain types are stored.
	}
	return string(text)
}

// timeColumn reads Unix milliseconds; 0 is the zero time.
type timeColumn struct{ value *time.Time }

func (c timeColumn) Scan(millis any) error {
	if millis, _ := millis.(int64); millis != 0 {
		*c.value = time.UnixMilli(millis).UTC()
	}
	return nil
}

func unixMilli(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return at.UnixMilli()
}

// Close stores the pending counts of rule uses, waits for a write in progress, and closes the database.
func (s *Store) Close() error {
	s.saveRuleUses()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, statement := range s.tx.statements {
		_ = statement.Close()
	}
	return errors.Join(s.readers.Close(), s.tx.conn.Close(), s.writer.Close())
}
