package review

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/workspace"
)

// span is the time in which a card was worked on in the project's own folder.
type span struct {
	Start moment `json:"start"`
	// End is set while the card is done, so that later work does not pass for its own.
	End *moment `json:"end,omitzero"`
}

// moment is the project's folder at one time.
type moment struct {
	Tree string `json:"tree"`
	// Commit stands in for the Tree if git has cleaned that up.
	Commit string    `json:"commit,omitzero"`
	At     time.Time `json:"at"`
}

func (s span) overlaps(other span) bool {
	return (s.End == nil || other.Start.At.Before(s.End.At)) && (other.End == nil || s.Start.At.Before(other.End.At))
}

func (r *Reviews) cardsProgressed(event feed.CardsProgressed) {
	r.inBackground(func() { r.noteProgress(event) })
}

// turnBegan covers an agent that is started from a card which someone else holds, or nobody.
func (r *Reviews) turnBegan(turn feed.TurnBegan) {
	if !r.hasWorktree(turn.Project, turn.Card) {
		r.cardsProgressed(feed.CardsProgressed{Project: turn.Project, Taken: []string{turn.Card}})
		r.Settle()
	}
}

// noteProgress starts and ends spans. However many cards there are, it records the folder at most once.
func (r *Reviews) noteProgress(event feed.CardsProgressed) {
	project := event.Project
	now := sync.OnceValues(func() (moment, error) { return r.momentNow(r.life, project) })
	note := func(card string, finished bool) error {
		kept, err := r.load(project, card)
		if err != nil || r.hasWorktree(project, card) {
			return err
		}
		next := kept.Span
		switch isOpen := next != nil && next.End == nil; {
		case finished != isOpen:
			return nil // It is as it should be already.
		case !finished && next != nil:
			next.End = nil
		default:
			moment, err := now()
			if err != nil {
				return err
			}
			if finished {
				next.End = &moment
			} else {
				next = &span{Start: moment}
			}
		}
		return r.update(project, card, api.TopicWork, func(kept *record) error {
			kept.Span = next
			return nil
		})
	}
	for finished, cards := range map[bool][]string{false: event.Taken, true: event.Finished} {
		for _, card := range cards {
			// A project need not be a git repository, and the card's page says what is missing.
			if err := note(card, finished); err != nil {
				slog.Debug("record the files for a card's review", "card", card, "error", err)
			}
		}
	}
}

func (r *Reviews) momentNow(ctx context.Context, project *workspace.Project) (moment, error) {
	checkout, err := r.checkout(ctx, project, "")
	if err != nil {
		return moment{}, err
	}
	tree, err := checkout.Snapshot(ctx)
	return moment{Tree: tree, Commit: checkout.Head(ctx), At: time.Now()}, err
}

// neighbours gives the other cards that were worked on in the project's folder during a card's span.
func (r *Reviews) neighbours(project *workspace.Project, own record) (others []api.Neighbour, err error) {
	records, err := r.loadAll(project)
	for _, other := range records {
		if other.Card == own.Card || other.Span == nil || !other.Span.overlaps(*own.Span) || r.hasWorktree(project, other.Card) {
			continue
		}
		if _, landed := r.landed(project, other.Card); landed {
			continue
		}
		if _, card, err := r.Boards.Card(project, other.Card); err == nil {
			others = append(others, api.Neighbour{Card: card.Key, Assignee: card.Assignee})
		}
	}
	return others, err
}

func (r *Reviews) landed(project *workspace.Project, card string) (api.Landing, bool) {
	landing, found := r.Landings.Of(project, card)
	return landing, found && landing.State == api.LandingLanded
}
