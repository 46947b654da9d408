// Package worktrees gives a card a working tree and a branch of its own, prepares that
// tree, and lands its work in the project.
//
// It knows nothing of agents. Its callers keep two changes of one card's tree
// apart, and keep them away from an agent that is working there.
package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
	"runboard/backend/rpc"
	"runboard/backend/secrets"
	"runboard/backend/store"
	"runboard/backend/worktree"
)

// Parts are what worktrees work with.
type Parts struct {
	Index  *Index
	Boards *kanban.Kanban
	Gate   *gate.Gate
	// Sandbox may be nil where no run is confined.
	Sandbox *confinement.Confinement

	DB         *store.Store
	Bus        *events.Bus
	Projects   *workspace.Workspace
	Scopes     *scopes.Scopes
	Supervisor *proc.Supervisor
	Masker     *secrets.Masker
	// Dir holds the worktrees of all projects.
	Dir string
}

// Worktrees is safe for concurrent use.
type Worktrees struct {
	Parts
	repositories sync.Map // project root → *sync.Mutex
}

// New makes the worktrees of all projects.
func New(parts Parts) *Worktrees { return &Worktrees{Parts: parts} }

// Register serves the operations that change no card's worktree.
func (w *Worktrees) Register(r *rpc.Router) {
	workspace.Handle(w.Projects, r, api.ListWorktrees, w.listWorktrees)
	workspace.Handle(w.Projects, r, api.GetCardDiff, w.diff)
	w.registerOptions(r)
}

// TurnEnded tells the screens that a card's diff may have changed.
func (w *Worktrees) TurnEnded(turn feed.TurnEnded) {
	if w.Index.Of(turn.Project, turn.Card).Dir != "" {
		w.Bus.Changed(turn.Project.Root, api.TopicWorktrees)
	}
}

// lockRepository orders the changes to a project's branches and main checkout.
func (w *Worktrees) lockRepository(project *workspace.Project) (unlock func()) {
	lock, _ := w.repositories.LoadOrStore(project.Root, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	return lock.(*sync.Mutex).Unlock
}

// Unavailable says why a project can have no worktrees, or gives nil.
func (w *Worktrees) Unavailable(ctx context.Context, project *workspace.Project) error {
	_, _, err := w.repository(project).Branches(ctx, project.Root)
	return err
}

// repository gives the means to run git with the owner's filters, so it first disarms what confined runs have planted.
func (w *Worktrees) repository(project *workspace.Project) worktree.Repository {
	if w.Sandbox != nil {
		w.Sandbox.Sweep(project.Root)
	}
	return worktree.Repository{Root: project.Root, Supervisor: w.Supervisor, Env: w.Scopes.Of(project.Root, project.Root).Env}
}

func (w *Worktrees) listWorktrees(ctx context.Context, project *workspace.Project, _ api.ProjectRef) (map[string]api.Worktree, error) {
	trees, err := w.DB.Worktrees(project.Root)
	byCard := map[string]api.Worktree{}
	for _, tree := range trees {
		byCard[tree.Card] = w.Recheck(ctx, project, tree)
	}
	return byCard, err
}

// Remove deletes a card's worktree, unless something runs in it, or it holds work that has not landed and that discard does not name.
// It works for a card that was deleted, too.
func (w *Worktrees) Remove(ctx context.Context, project *workspace.Project, tree api.Worktree, discard string) (api.Removal, error) {
	if err := w.refuseBusy(tree); err != nil {
		return api.Removal{}, err
	}
	realDir := layout.Real(tree.Dir)
	removal, err := w.repository(project).Remove(context.WithoutCancel(ctx), tree, discard)
	if !removal.Removed {
		return removal, err
	}
	if w.Sandbox != nil {
		w.Sandbox.Forget(cmp.Or(realDir, tree.Dir))
	}
	return removal, w.Index.put(project, api.Worktree{Card: tree.Card})
}

func (w *Worktrees) refuseBusy(tree api.Worktree) error {
	for _, run := range w.Gate.OpenRuns() {
		if run.Cwd == tree.Dir {
			return api.Errorf(api.CodeConflict, "“%s” is still running in this worktree. Stop it first.", run.Command)
		}
	}
	return nil
}

// ReportStrays names the worktrees whose cards are gone. They stay, since they may hold the only copy of some work.
func (w *Worktrees) ReportStrays(project *workspace.Project) {
	trees, _ := w.DB.Worktrees(project.Root)
	for _, tree := range trees {
		if _, err := os.Stat(tree.Dir); err != nil {
			continue
		}
		if _, _, err := w.Boards.Card(project, tree.Card); api.IsCode(err, api.CodeNotFound) {
			w.Projects.Notify(api.Notice{Message: fmt.Sprintf(
				"Card %s is gone, but its worktree remains in %s, on the branch %s. Bring the card back to merge it, or delete it with `git worktree remove`.",
				tree.Card, tree.Dir, tree.Branch)})
		}
	}
}
