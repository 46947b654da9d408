package kanban

import (
	"log/slog"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/board"
)

// dependencyJudge completes what the files say of dependencies with what only the app
// knows: whose work has landed, and which cards were deleted. It serves one reading of the board.
type dependencyJudge struct {
	board   *Board
	deleted func() []api.DeletedCard
}

// judgeDependencies needs mu, for as long as its answer is used.
func (b *Board) judgeDependencies() dependencyJudge {
	return dependencyJudge{board: b, deleted: sync.OnceValue(func() []api.DeletedCard {
		deleted, err := b.DB.DeletedCards(b.project.Root)
		if err != nil {
			slog.Warn("read the deleted cards", "root", b.project.Root, "error", err)
		}
		return deleted
	})}
}

// of gives a card's dependencies, and whether one of them holds it up. Nothing holds up a card that is done.
func (j dependencyJudge) of(card *board.Card) (dependencies []api.Dependency, blocked bool) {
	for _, dependency := range card.Dependencies {
		dependency = j.complete(dependency)
		dependencies = append(dependencies, dependency)
		blocked = blocked || dependency.State != api.DependencyMet
	}
	return dependencies, blocked && !j.board.current.IsDone(card)
}

func (j dependencyJudge) complete(dependency api.Dependency) api.Dependency {
	var tree api.Worktree
	if j.board.WorktreeOf != nil {
		tree = j.board.WorktreeOf(j.board.project, dependency.Card)
	}
	switch {
	case tree.Merged:
		dependency.State = api.DependencyMet
	case dependency.State == api.DependencyMissing:
		i := slices.IndexFunc(j.deleted(), func(card api.DeletedCard) bool { return strings.EqualFold(card.ID, dependency.Card) })
		if i >= 0 {
			dependency.State, dependency.Title = api.DependencyDeleted, j.deleted()[i].Title
		}
	case dependency.State == api.DependencyMet && tree.Dir != "":
		dependency.State = api.DependencyUnlanded
	}
	return dependency
}

// ready reports a card that is not done, and whose dependencies are met. A read-only
// card is never ready: nobody can claim it, and its dependencies may not have been readable.
func (j dependencyJudge) ready(card *board.Card) bool {
	_, blocked := j.of(card)
	return !blocked && !card.ReadOnly && !j.board.current.IsDone(card)
}

// WaitsFor gives the keys of a card's dependencies that are not met.
func WaitsFor(card api.Card) (keys []string) {
	for _, dependency := range card.Dependencies {
		if dependency.State != api.DependencyMet {
			keys = append(keys, dependency.Card)
		}
	}
	return keys
}
