package snapshots

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"slices"
)

const (
	// rowOverhead estimates what a row and its index entry take beside their data.
	rowOverhead = 128
	// slack is how much the store may grow, beyond doubling, before what nothing needs is deleted.
	slack = 64 << 20
)

// Size gives about how many bytes the store takes.
func (s *Store) Size() int64 { return s.size.Load() }

func (s *Store) measure() error {
	var size int64
	err := s.db.QueryRow("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size)
	s.size.Store(size)
	s.trimmedSize.Store(size)
	return err
}

func (s *Store) trimIfDue() {
	size, trimmed, limit := s.size.Load(), s.trimmedSize.Load(), s.options.Limit()
	// If open runs alone need more than the limit, trimming again helps only once the store has grown.
	overLimit := size > limit && (trimmed <= limit || size > trimmed+limit/20)
	if !overLimit && size <= 2*trimmed+slack {
		return
	}
	if err := s.Trim(); err != nil {
		slog.Warn("Old snapshots could not be dropped", "error", err)
	}
}

// claim is something that keeps objects alive: a record, or the latest snapshot of an area.
type claim struct {
	// at is when it was made or last used, in nanoseconds.
	at      int64
	size    int64
	entries func() ([]entry, error)
	drop    func() error
	// needed claims are kept whatever their size.
	needed bool
}

// Trim drops the oldest records until the store fits its limit, and deletes what nothing needs.
// The snapshots of open spans, and the newest record, are kept even if they do not fit.
// It runs by itself as the store grows, so call it only after lowering the limit.
func (s *Store) Trim() error {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	sizes, err := s.objectSizes()
	if err != nil {
		return err
	}
	claims, err := s.claims()
	if err != nil {
		return err
	}
	// Stopping short of the limit leaves room, so that the next run does not trim again.
	room := s.options.Limit() / 10 * 8
	live := marks{}
	for _, c := range claims {
		if room < 0 && !c.needed {
			err = errors.Join(err, c.drop())
			continue
		}
		entries, loadErr := c.entries()
		read, more := &reader{store: s}, marks{}
		for _, e := range entries {
			read.mark(e, live, more)
		}
		if cmp.Or(loadErr, read.err) != nil {
			// What cannot be read cannot be undone either, and must not stop the store from shrinking.
			err = errors.Join(err, c.drop())
			continue
		}
		room -= c.size
		for m := range more {
			room -= sizes[m.name]
		}
		if room < 0 && !c.needed {
			err = errors.Join(err, c.drop())
			continue
		}
		maps.Copy(live, more)
	}
	if err != nil {
		return err
	}
	for m := range live {
		delete(sizes, m.name)
	}
	return s.deleteObjects(slices.Collect(maps.Keys(sizes)))
}

// claims needs mu. It gives the needed claims first, and then the others from the newest to the oldest.
func (s *Store) claims() ([]claim, error) {
	spans, err := s.spans()
	if err != nil {
		return nil, err
	}
	var needed, others []claim
	for key, before := range spans {
		needed = append(needed, claim{
			needed:  true,
			entries: func() ([]entry, error) { return before.entries(), nil },
			drop:    func() error { _, err := s.dropSpan.Exec(key); return err },
		})
	}
	for key, a := range s.areas {
		others = append(others, claim{
			at:      a.used.UnixNano(),
			entries: func() ([]entry, error) { return []entry{a.latest()}, nil },
			drop:    func() error { s.forget(key); return nil },
		})
	}
	rows, err := s.db.Query("SELECT key, made, length(body) FROM records ORDER BY made DESC")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for newest := true; rows.Next(); newest = false {
		var key string
		c := claim{needed: newest, drop: func() error { return s.drop(key) }, entries: func() (entries []entry, err error) {
			r, err := s.load(key)
			for _, step := range r.Steps {
				entries = append(entries, step.Before.stored(), step.After.stored())
			}
			return entries, err
		}}
		if err := rows.Scan(&key, &c.at, &c.size); err != nil {
			return nil, err
		}
		if newest {
			needed = append(needed, c)
		} else {
			others = append(others, c)
		}
	}
	slices.SortStableFunc(others, func(a, b claim) int { return cmp.Compare(b.at, a.at) })
	return append(needed, others...), rows.Err()
}

// stored gives the part of a step's entry that needs objects. A folder's step is only about its mode.
func (e entry) stored() entry {
	if e.Kind == folder {
		return entry{}
	}
	return e
}

// marks is a set of objects. One that has been opened has had the objects that it names marked too.
// The two are told apart because a small file could hold the very bytes of a listing.
type marks map[mark]bool

type mark struct {
	name   sum
	opened bool
}

// mark adds to more the objects that an entry needs, and that are not in live.
func (r *reader) mark(e entry, live, more marks) {
	add := func(m mark) (isNew bool) {
		isNew = !live[m] && !more[m]
		if isNew {
			more[m] = true
		}
		return isNew
	}
	switch e.Kind {
	case file:
		if add(mark{e.Sum, e.Size > chunkSize}) && e.Size > chunkSize {
			for _, chunk := range r.chunks(e) {
				add(mark{name: chunk})
			}
		}
	case folder, repository, objects:
		if add(mark{e.Sum, true}) {
			for _, child := range r.list(e) {
				r.mark(child, live, more)
			}
		}
	}
}

func (s *Store) objectSizes() (map[sum]int64, error) {
	rows, err := s.db.Query("SELECT sum, length(data) FROM objects")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sizes := map[sum]int64{}
	for rows.Next() {
		var name []byte
		var size int64
		if err := rows.Scan(&name, &size); err != nil {
			return nil, err
		}
		sizes[sum(name)] = size + rowOverhead
	}
	return sizes, rows.Err()
}

func (s *Store) deleteObjects(names []sum) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.
	remove, err := tx.Prepare("DELETE FROM objects WHERE sum = ?")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := remove.Exec(name[:]); err != nil {
			return err
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	// The vacuum frees one page for each row that is read from it.
	rows, err := s.db.Query("PRAGMA incremental_vacuum")
	if err != nil {
		return err
	}
	for rows.Next() {
	}
	return errors.Join(rows.Err(), rows.Close(), s.sync(), s.measure())
}

// sync makes all that has been committed survive a power cut.
func (s *Store) sync() error {
	_, err := s.db.Exec("PRAGMA wal_checkpoint(truncate)")
	return err
}
