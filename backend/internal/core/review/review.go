// Package review shows the owner what a card has changed, and carries the owner's comments to its agent.
//
// A card with a worktree is compared with the point where it left its base. Any other card is compared
// with the project's folder as it was when the card was claimed. Every command names the trees that the
// owner had on screen, so nothing is reverted or committed unseen. Known secrets are masked in all text.
package review

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/gitreview"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what reviews work with.
type Parts struct {
	Boards    *kanban.Kanban
	Worktrees *worktrees.Worktrees
	Agents    *handoff.Handoff
	Landings  *landing.Landings

	DB       *store.Store
	Bus      *events.Bus
	Projects *workspace.Workspace
	Masker   *secrets.Masker
}

// Reviews is safe for concurrent use.
type Reviews struct {
	Parts
	life context.Context
	end  context.CancelFunc

	// storing is held from reading a record to saving it.
	storing sync.Mutex
	// writing orders reverts and commits, and sending orders messages to agents.
	writing, sending sync.Mutex

	mu sync.Mutex
	// settled closes once all background work that was begun so far has ended.
	settled chan struct{}
}

// New makes the reviews of all projects.
func New(parts Parts, feeds *feed.Feeds) *Reviews {
	r := &Reviews{Parts: parts, settled: make(chan struct{})}
	close(r.settled)
	r.life, r.end = context.WithCancel(context.Background())
	feeds.CardsProgressed.Subscribe(r.cardsProgressed)
	feeds.TurnBegan.Subscribe(r.turnBegan)
	return r
}

// inBackground does work after all that was begun before it.
func (r *Reviews) inBackground(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier, done := r.settled, make(chan struct{})
	r.settled = done
	go func() {
		defer close(done)
		<-earlier
		if r.life.Err() == nil {
			work()
		}
	}()
}

// Settle waits until the files are recorded for every claim so far. An agent that hears of its claim only after that cannot get an edit in first.
func (r *Reviews) Settle() {
	r.mu.Lock()
	settled := r.settled
	r.mu.Unlock()
	<-settled
}

// Close stops the background work, and waits for it.
func (r *Reviews) Close() {
	r.end()
	r.Settle()
}

// record is all that is kept of a card's review.
type record struct {
	Card string `json:"card"`
	// Span is set once the card was claimed without a worktree.
	Span     *span                `json:"span,omitzero"`
	Look     *look                `json:"look,omitzero"`
	Viewed   map[string]string    `json:"viewed,omitzero"`
	Comments []comment            `json:"comments,omitzero"`
	Reverts  []gitreview.Reverted `json:"reverts,omitzero"`
	// Unsent is a request for changes that the card's agent may not have been given yet.
	Unsent *message `json:"unsent,omitzero"`
}

// look is what the owner last saw.
type look struct {
	// From is where the whole change started then, and To where it stood.
	From string    `json:"from"`
	To   string    `json:"to"`
	At   time.Time `json:"at"`
}

// load gives a card's record, which is blank if it has none.
func (r *Reviews) load(project *workspace.Project, card string) (record, error) {
	kept := record{Card: card}
	text, found, err := r.DB.CardReview(project.Root, card)
	if err == nil && found {
		err = json.Unmarshal([]byte(text), &kept)
	}
	return kept, err
}

func (r *Reviews) loadAll(project *workspace.Project) ([]record, error) {
	texts, err := r.DB.CardReviews(project.Root)
	records := make([]record, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal([]byte(text), &records[i]); err != nil {
			return nil, err
		}
	}
	return records, err
}

// update saves a card's record as change leaves it, unless change fails, and tells the screens.
func (r *Reviews) update(project *workspace.Project, card string, topic api.Topic, change func(*record) error) error {
	r.storing.Lock()
	defer r.storing.Unlock()
	kept, err := r.load(project, card)
	if err != nil {
		return err
	}
	if err := change(&kept); err != nil {
		return err
	}
	if err := r.DB.Decide(func(tx *store.Tx) error { return tx.PutCardReview(project.Root, card, kept) }); err != nil {
		return err
	}
	r.Bus.Changed(project.Root, topic)
	return nil
}

// checkout opens the working tree in which a card's work is done. Git will run the owner's filters
// there, so this first disarms what confined runs have planted. Do not keep the result across a run.
func (r *Reviews) checkout(ctx context.Context, project *workspace.Project, card string) (gitreview.Checkout, error) {
	git, dir := r.Worktrees.Git(project), r.Worktrees.Index.RootFor(project, card)
	if dir != project.Root {
		if err := r.Worktrees.Check(project, dir); err != nil {
			return gitreview.Checkout{}, err
		}
	}
	return gitreview.Open(ctx, dir, git.Env, git.Supervisor)
}

func (r *Reviews) hasWorktree(project *workspace.Project, card string) bool {
	return r.Worktrees.Index.Of(project, card).Dir != ""
}
