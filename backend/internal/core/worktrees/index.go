package worktrees

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// Index knows which card has which working tree. It is apart from Worktrees because the
// boards need it, and Worktrees needs the boards. It is safe for concurrent use.
type Index struct {
	db  *store.Store
	bus *events.Bus

	mu    sync.Mutex
	trees map[cardID]api.Worktree
}

type cardID struct{ project, card string }

func idOf(project *workspace.Project, card string) cardID {
	return cardID{project.Root, strings.ToLower(card)}
}

// NewIndex makes an empty index. The workspace must call Open for each project.
func NewIndex(db *store.Store, bus *events.Bus) *Index {
	return &Index{db: db, bus: bus, trees: map[cardID]api.Worktree{}}
}

// Open reads a project's worktrees from the database.
func (x *Index) Open(project *workspace.Project) (workspace.Section, error) {
	trees, err := x.db.Worktrees(project.Root)
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, tree := range trees {
		x.trees[idOf(project, tree.Card)] = tree
	}
	return section{}, err
}

type section struct{ workspace.NoFiles }

func (section) Close() {}

// Of gives a card's worktree, which has no Dir if the card has none.
func (x *Index) Of(project *workspace.Project, card string) api.Worktree {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.trees[idOf(project, card)]
}

// RootFor gives where a card's work is done: its own worktree, or else the project's root.
func (x *Index) RootFor(project *workspace.Project, card string) string {
	return cmp.Or(x.Of(project, card).Dir, project.Root)
}

// Need is Of for a card that must have a worktree.
func (x *Index) Need(project *workspace.Project, card string) (api.Worktree, error) {
	if tree := x.Of(project, card); tree.Dir != "" {
		return tree, nil
	}
	return api.Worktree{}, api.Errorf(api.CodeNotFound, "The card %.80q has no worktree.", card)
}

// holds reports whether a folder is some card's worktree.
func (x *Index) holds(dir string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, tree := range x.trees {
		if tree.Dir == dir {
			return true
		}
	}
	return false
}

// hide makes the index answer as if a card had no worktree, until the next put. The database keeps its record.
func (x *Index) hide(project *workspace.Project, card string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.trees, idOf(project, card))
}

// put stores a card's worktree. One with no Dir is forgotten.
func (x *Index) put(project *workspace.Project, tree api.Worktree) error {
	err := x.db.Decide(func(tx *store.Tx) error {
		return errors.Join(tx.PutWorktree(project.Root, tree), tx.DropSetting(begunSetting(project, tree.Card)))
	})
	if err != nil {
		return err
	}
	x.mu.Lock()
	x.trees[idOf(project, tree.Card)] = tree
	x.mu.Unlock()
	x.bus.Changed(project.Root, api.TopicWorktrees, api.TopicBoard, api.TopicChecks, api.TopicConversations)
	return nil
}
