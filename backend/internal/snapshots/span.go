package snapshots

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// snapshot is a working tree and its git data at one moment. Its entries have no names.
type snapshot struct {
	place
	// Files is the root, without a .git folder directly in it. That folder is DotGit,
	// because the repository's linked worktrees share it.
	Files, DotGit entry
	// Outer is the git folder at place.GitDir.
	Outer entry
}

func (s snapshot) entries() []entry { return []entry{s.Files, s.DotGit, s.Outer} }

// take needs inUse. With whole set, it fails rather than leave out files for lack of room.
func (s *Store) take(ctx context.Context, at place, whole bool) (snapshot, error) {
	taken := snapshot{place: at}
	var err error
	taken.Files, err = s.area(areaKey{path: at.Root}).take(ctx, whole)
	if err == nil && taken.Files.Kind != folder {
		err = errors.New("the folder is gone")
	}
	if err == nil {
		taken.DotGit, err = s.area(areaKey{path: filepath.Join(at.Root, ".git"), git: true}).take(ctx, whole)
	}
	if err == nil && at.GitDir != "" {
		taken.Outer, err = s.area(areaKey{path: at.GitDir, git: true}).take(ctx, whole)
	}
	if err == nil && whole && taken.Files.Size+taken.DotGit.Size+taken.Outer.Size > s.options.Limit() {
		err = tooLarge(s.options.Limit())
	}
	if err != nil {
		return snapshot{}, fmt.Errorf("%s cannot be snapshotted: %w", at.Root, err)
	}
	return taken, nil
}

// Check takes a snapshot of the tree at root, and gives the cause if it cannot.
// The first one of a tree copies it, so calling Check early makes the first Begin quick.
func (s *Store) Check(ctx context.Context, root string) error {
	at, err := locate(root)
	if err != nil {
		return err
	}
	defer s.trimIfDue()
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	_, err = s.take(ctx, at, true)
	return err
}

// Span is the time between a Begin and its End. Spans in one tree may overlap, and then each sees the others' changes.
type Span struct {
	store  *Store
	key    string
	before snapshot
}

// Begin takes the snapshot before a run. The key, which must be new, names the record that End makes.
func (s *Store) Begin(ctx context.Context, key, root string) (*Span, error) {
	at, err := locate(root)
	if err != nil {
		return nil, err
	}
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	before, err := s.take(ctx, at, true)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(before)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.addSpan.Exec(key, encoded); err != nil {
		return nil, fmt.Errorf("saving a snapshot: %w", err)
	}
	s.open[key] = true
	return &Span{store: s, key: key, before: before}, nil
}

// End takes the snapshot after the run, and gives what changed. If nothing did, no record is kept.
// If it fails, Recover can end the span later.
func (span *Span) End(ctx context.Context) ([]Change, error) {
	defer func() {
		span.store.mu.Lock()
		defer span.store.mu.Unlock()
		delete(span.store.open, span.key)
	}()
	return span.end(ctx, false)
}

func (span *Span) end(ctx context.Context, late bool) ([]Change, error) {
	s := span.store
	defer s.trimIfDue()
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	// The place is the one found before the run, which may have deleted or rewritten the .git file.
	after, err := s.take(ctx, span.before.place, false)
	if err != nil {
		return nil, err
	}
	made := record{Root: after.Root}
	if after != span.before {
		made.Steps, err = s.compare(span.before, after)
		if err != nil {
			return nil, err
		}
	}
	for i, step := range made.Steps {
		// Bringing back what is missing overwrites nobody's work, so that needs no force.
		if late && step.After.Kind != absent && step.Hold == "" {
			made.Steps[i].Hold = Unobserved
		}
	}
	changes := made.changes()
	if len(changes) > 0 {
		if err := s.save(span.key, made); err != nil {
			return nil, err
		}
	}
	_, err = s.dropSpan.Exec(span.key)
	return changes, err
}

// Recover ends the spans that a crash or a failed End left open, and gives the changes of each by its key.
// Nobody saw those runs end, so an undo leaves the files that exist now unless it is forced.
func (s *Store) Recover(ctx context.Context) (map[string][]Change, error) {
	s.mu.Lock()
	spans, err := s.spans()
	for key := range s.open {
		delete(spans, key)
	}
	s.mu.Unlock()
	recovered := map[string][]Change{}
	for key, before := range spans {
		_, statErr := os.Lstat(before.Root)
		_, loadErr := s.load(key)
		if errors.Is(statErr, os.ErrNotExist) && loadErr != nil {
			_, dropErr := s.dropSpan.Exec(key)
			err = errors.Join(err, dropErr)
			continue
		}
		var endErr error
		if loadErr == nil {
			// The crash came between saving the record and closing the span.
			_, endErr = s.dropSpan.Exec(key)
			recovered[key], _ = s.Changes(key)
		} else {
			recovered[key], endErr = (&Span{store: s, key: key, before: before}).end(ctx, true)
		}
		if endErr != nil {
			delete(recovered, key)
			err = errors.Join(err, endErr)
		}
	}
	return recovered, err
}

// spans gives the first snapshot of each span that has not ended.
func (s *Store) spans() (map[string]snapshot, error) {
	rows, err := s.db.Query("SELECT key, snapshot FROM spans")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	spans := map[string]snapshot{}
	for rows.Next() {
		var key string
		var encoded []byte
		var before snapshot
		if err := rows.Scan(&key, &encoded); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(encoded, &before); err != nil {
			return nil, err
		}
		spans[key] = before
	}
	return spans, rows.Err()
}
