// Package scrutiny does for the owner what a careful reviewer would do first. It reads a card's change for
// deleted and skipped tests and for edits to the required checks, and on request tries its tests on its base.
//
// It holds nothing back: a finding is only shown. A run on the base is no proof, and no failure, of any card.
package scrutiny

import (
	"context"
	"log/slog"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/review"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/rpc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what scrutiny works with.
type Parts struct {
	Gate      *gate.Gate
	Boards    *kanban.Kanban
	Worktrees *worktrees.Worktrees
	Landings  *landing.Landings
	Reviews   *review.Reviews

	DB       *store.Store
	Bus      *events.Bus
	Projects *workspace.Workspace
	Logs     *runlog.Logs
	Masker   *secrets.Masker
}

// Scrutiny is safe for concurrent use.
type Scrutiny struct {
	Parts
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	mu sync.Mutex
	// trials are those under way, by the names of their records.
	trials map[string]*trial
	// stages has, by a project's root, a slot that a trial holds while it uses the project's stage.
	stages map[string]chan struct{}
	// last is the newest reading, which is asked for again at each step of a trial.
	last *reading
}

// New makes the scrutiny of all projects.
func New(parts Parts) *Scrutiny {
	s := &Scrutiny{Parts: parts, trials: map[string]*trial{}, stages: map[string]chan struct{}{}}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Register serves the owner's operations.
func (s *Scrutiny) Register(router *rpc.Router) {
	workspace.Handle(s.Projects, router, api.GetFindings, s.findings)
	workspace.Handle(s.Projects, router, api.RunOnBase, s.runOnBase)
	workspace.Handle(s.Projects, router, api.StopRunOnBase, func(_ context.Context, project *workspace.Project, in api.CardRef) (api.None, error) {
		s.stop(project, in.Card)
		return api.None{}, nil
	})
}

// Close stops the runs on bases, and waits for them. Call it before the gate closes.
func (s *Scrutiny) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.working.Wait()
}

// CardDeleted stops and forgets the card's run on its base.
func (s *Scrutiny) CardDeleted(deleted feed.CardDeleted) {
	s.stop(deleted.Project, deleted.Card)
	if err := s.DB.Write(func(tx *store.Tx) error { return tx.DropSetting(recordName(deleted.Project, deleted.Card)) }); err != nil {
		slog.Warn("forget a deleted card's run on its base", "card", deleted.Card, "error", err)
	}
}

// stop returns once the card has no trial under way.
func (s *Scrutiny) stop(project *workspace.Project, card string) {
	s.mu.Lock()
	t := s.trials[recordName(project, card)]
	s.mu.Unlock()
	if t != nil {
		t.cancel()
		<-t.done
	}
}

// record is a run on the base, with what it speaks of.
type record struct {
	api.BaseRun
	// Change is the stamp of the card's change, and Definition the hash of the check.
	Change     string `json:"change"`
	Definition string `json:"definition"`
}

func recordName(project *workspace.Project, card string) string {
	return "run on the base of " + strings.ToLower(card) + " in " + project.Root
}

// recordOf has no State if the card's tests were never tried. Only the end of a trial is stored, so one that a crash cut off claims nothing.
func (s *Scrutiny) recordOf(project *workspace.Project, card string) (r record, err error) {
	name := recordName(project, card)
	s.mu.Lock()
	t := s.trials[name]
	if t != nil {
		r = t.record
	}
	s.mu.Unlock()
	if t == nil {
		err = s.DB.Setting(name, &r)
	}
	return r, err
}
