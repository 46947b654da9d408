package store

import (
	"database/sql"
	"log/slog"
	"sync"
	"time"
)

// useDelay is how long a count waits in memory, and so how much of the counting a crash can lose.
const useDelay = time.Second

// RuleUse is how often a rule decided a call.
type RuleUse struct {
	ID       string
	Uses     int
	LastUsed time.Time
}

type ruleKey struct{ project, id string }

// useTally holds the uses that are not stored yet. They decide nothing, so no call waits for them.
type useTally struct {
	// saving is held from taking the counts until they are stored, so that a reader misses none.
	saving sync.Mutex

	mu     sync.Mutex
	counts map[ruleKey]RuleUse
	due    *time.Timer
}

// CountRuleUse adds one use.
func (s *Store) CountRuleUse(project, id string) {
	tally, key := &s.uses, ruleKey{project, id}
	tally.mu.Lock()
	defer tally.mu.Unlock()
	if tally.counts == nil {
		tally.counts, tally.due = map[ruleKey]RuleUse{}, time.AfterFunc(useDelay, s.saveRuleUses)
	}
	tally.counts[key] = RuleUse{ID: id, Uses: tally.counts[key].Uses + 1, LastUsed: time.Now()}
}

func (t *useTally) take() (counts map[ruleKey]RuleUse) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if counts, t.counts = t.counts, nil; counts != nil {
		t.due.Stop()
	}
	return counts
}

func (s *Store) saveRuleUses() {
	s.uses.saving.Lock()
	defer s.uses.saving.Unlock()
	counts := s.uses.take()
	if counts == nil {
		return
	}
	err := s.Write(func(tx *Tx) error {
		for key, use := range counts {
			err := tx.run(`INSERT INTO rule_uses (project, id, uses, last_used) VALUES (?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET uses = uses + excluded.uses, last_used = excluded.last_used`,
				key.project, key.id, use.Uses, use.LastUsed.UnixMilli())
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		slog.Warn("store the rules' use counts", "error", err)
	}
}

// RuleUses lists the rules of a project that were ever used.
func (s *Store) RuleUses(project string) ([]RuleUse, error) {
	s.saveRuleUses()
	return selectAll(s, func(rows *sql.Rows) (use RuleUse, err error) {
		err = rows.Scan(&use.ID, &use.Uses, timeColumn{&use.LastUsed})
		return use, err
	}, "SELECT id, uses, last_used FROM rule_uses WHERE project = ?", project)
}
