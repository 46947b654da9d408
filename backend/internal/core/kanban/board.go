package kanban

import (
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
	"runboard/backend/trust"
	"runboard/backend/watch"
)

// Board is one project's board. Every method looks at the files as they are then.
type Board struct {
	Parts
	kanban  *Kanban
	project *workspace.Project
	ledger  *trust.Ledger

	editions editions

	// mu makes looking at the board and changing it one step.
	mu      sync.Mutex
	folder  maskingFolder
	current *board.Board
	entries map[string]store.CardEntry
	// holders are by id, in lower case.
	holders map[string]store.CardHolder
	// claimers keeps who claimed each card as it was read, which saves reading its history again.
	claimers map[*board.Card]string
	// conditioned holds the conditions that were last seen in force, by the column's key.
	conditioned map[string]api.Column
	// waiting holds each card's move that waits for runs, by the card's key.
	waiting map[string]*waitingMove
	watched []string
	closed  bool

	// watching guards watcher. Take it before mu.
	watching sync.Mutex
	watcher  *watch.Watcher
	working  sync.WaitGroup
}

func openBoard(k *Kanban, project *workspace.Project) (*Board, error) {
	ledger, err := trust.Open(k.DB, project.Root, api.EntryColumn, conditionNarrows)
	if err != nil {
		return nil, err
	}
	entries, err := k.DB.CardEntries(project.Root)
	if err != nil {
		return nil, err
	}
	holders, err := k.DB.CardHolders(project.Root)
	if err != nil {
		return nil, err
	}
	b := &Board{
		kanban: k, Parts: k.Parts, project: project, ledger: ledger,
		folder: maskingFolder{board.Open(project.Root), k.Masker}, entries: map[string]store.CardEntry{},
		holders: make(map[string]store.CardHolder, len(holders)), conditioned: map[string]api.Column{}, waiting: map[string]*waitingMove{},
	}
	b.folder.PickHolder = b.pickHolder
	for _, holder := range holders {
		b.holders[holder.ID] = holder
	}
	for _, entry := range ledger.InForce() {
		condition := conditionOf(entry)
		key := board.ColumnKey(condition.Name)
		b.conditioned[key] = board.Stricter(condition, b.conditioned[key])
	}
	for _, entry := range entries {
		b.entries[entry.Card] = entry
	}
	if k.Projects.Live {
		b.working.Go(b.reload)
	}
	return b, nil
}

func (b *Board) reload() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refresh()
}

func (b *Board) filesChanged(paths []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.adopt(b.folder.RefreshAt(paths))
}

// refresh needs mu.
func (b *Board) refresh() *board.Board { return b.adopt(b.folder.Refresh()) }

// adopt makes a board the current one, and tells the screens what changed.
func (b *Board) adopt(now *board.Board) *board.Board {
	before := b.current
	if now == before {
		return now
	}
	b.current = now
	configChanged := before == nil || !reflect.DeepEqual(before.Config, now.Config)
	if configChanged && !now.Config.Broken {
		if err := b.ledger.Sync(conditions(now.Config.Columns)); err != nil {
			slog.Error("save the columns in force", "root", b.project.Root, "error", err)
		}
	}
	b.noteDepartures()
	b.noteEarlierCards()
	b.rememberHolders()
	b.dropOvertakenMoves()
	b.endGrants()
	if flat, deep := now.Watched(); b.Projects.Live && !b.closed && !slices.Equal(flat, b.watched) {
		b.watched = flat
		b.working.Go(func() { b.watch(flat, deep) })
	}
	if before == nil {
		return now
	}
	b.changed(api.TopicBoard)
	b.tellProgress(before, now)
	if configChanged || !slices.Equal(before.Problems, now.Problems) {
		b.project.ReviewChanged()
	}
	if !reflect.DeepEqual(b.questions(before), b.questions(now)) {
		b.Bus.Changed("", api.TopicQuestions)
		b.Feeds.QuestionsChanged.Publish(b.project.Root)
	}
	return now
}

func (b *Board) changed(topics ...api.Topic) { b.Bus.Changed(b.project.Root, topics...) }

// watch replaces the watcher, then looks for what changed while there was none.
func (b *Board) watch(flat []string, specs string) {
	specs = filepath.Join(b.project.Root, specs)
	targets := []watch.Target{{Path: specs, Recursive: true, Skip: func(dir string) bool {
		parent := filepath.Dir(dir)
		return parent != specs && parent != filepath.Join(specs, "archive") || filepath.Base(dir) == ".git"
	}}}
	for _, name := range flat {
		targets = append(targets, watch.Target{Path: filepath.Join(b.project.Root, name)})
	}
	b.watching.Lock()
	defer b.watching.Unlock()
	b.stopWatching()
	var err error
	if b.watcher, err = watch.New(targets, b.filesChanged); err != nil {
		b.Projects.Notify(api.Notice{Message: "Outside edits of the cards in " + b.project.Root + " will show late: " + err.Error()})
	}
	b.reload()
}

func (b *Board) stopWatching() {
	if b.watcher != nil {
		b.watcher.Close()
	}
}

// look is refresh for callers that must not take a missing project for an empty board. It needs mu.
func (b *Board) look() (*board.Board, error) { return b.refresh(), b.folder.CheckRoot() }

// find needs mu.
func (b *Board) find(key string) (*board.Card, error) {
	current, err := b.look()
	if err != nil {
		return nil, err
	}
	return current.Find(key)
}

func (b *Board) values(key string) (actions.CardValues, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(key)
	if err != nil {
		return actions.CardValues{}, err
	}
	// The file is in the main checkout, which a run in a worktree reaches only by its whole path.
	path := card.Path
	if b.RootFor(b.project, card.Key) != b.project.Root {
		path = filepath.Join(b.project.Root, path)
	}
	return actions.CardValues{ID: card.ID, Title: card.Title, Path: path}, nil
}

// section is a board as the workspace sees it.
type section struct{ *Board }

func (s section) Reload() { s.reload() }

func (s section) Review() api.Review {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		s.refresh()
	}
	return api.Review{Changes: s.ledger.Changes(), Problems: s.current.Problems}
}

func (s section) Accept(by string, ids []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed(api.TopicBoard)
	return s.ledger.Accept(by, ids)
}

func (s section) Close() {
	s.kanban.boards.CompareAndDelete(s.project.Root, s.Board)
	s.mu.Lock()
	s.closed = true
	for key := range s.waiting {
		s.dropWaiting(key)
	}
	s.mu.Unlock()
	s.working.Wait()
	s.watching.Lock()
	s.stopWatching()
	s.watching.Unlock()
}
