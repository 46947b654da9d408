package kanban

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

// Actor is who changes a card.
type Actor struct {
	Name string
	// Root is the tree that the actor works in. Its checks count for a card that has no worktree of its own.
	Root string
}

// admission is the judgement of a card's entry into a column.
type admission struct {
	api.Move
	column api.Column
	proofs []api.Proof
	// id names the entry, if the column has conditions.
	id string
}

// judge holds a card, which may be one not yet made, to a column's conditions. It needs mu.
func (b *Board) judge(ctx context.Context, actor Actor, key string, column api.Column) (admission, error) {
	judged := admission{column: column}
	if hasConditions(column) {
		judged.id = strings.ToLower(rand.Text()[:12])
	}
	var reasons []string
	if count := b.occupancy(column); column.Limit > 0 && count >= column.Limit {
		judged.Full = true
		reasons = append(reasons, fmt.Sprintf("%s is full: it holds %d, and its limit is %d.", column.Name, count, column.Limit))
	}
	checker, root := b.checker(ctx), b.rootOf(key, actor)
	for _, action := range column.Requires {
		found, err := checker.settled(action, key, root)
		if err != nil {
			return judged, err
		}
		if found.proof != nil {
			judged.proofs = append(judged.proofs, *found.proof)
			continue
		}
		check := checker.orRunning(found.Check, key, root)
		judged.Missing = append(judged.Missing, check)
		reasons = append(reasons, fmt.Sprintf("%s requires a fresh pass of “%s”, which %s", column.Name, action, standing(check)))
	}
	judged.Moved, judged.Reason = len(reasons) == 0, strings.Join(reasons, " ")
	return judged, nil
}

func standing(check api.Check) string {
	text := map[api.CheckState]string{
		api.CheckNever: "has never run.", api.CheckFailed: "failed.", api.CheckRunning: "is still running.",
		api.CheckStale: "is stale.", api.CheckPassed: "has one that does not count.",
	}[check.State]
	text = strings.TrimSpace(text + " " + check.Reason)
	if named := check.Changed[:min(len(check.Changed), 5)]; len(named) > 0 {
		text += " Changed: " + strings.Join(named, ", ")
		if more := check.ChangedCount - len(named); more > 0 {
			text += fmt.Sprintf(" and %d more", more)
		}
		text += "."
	}
	return text
}

// rootOf is the tree that a card's checks come from.
func (b *Board) rootOf(key string, actor Actor) string {
	if own := b.gate.RootFor(b.project, key); own != b.project.Root {
		return own
	}
	return cmp.Or(actor.Root, b.project.Root)
}

// event is the line of history for an entry. One that was not admitted is an override.
func (a admission) event(kind api.TimelineKind, actor Actor, summary string) board.Event {
	var passed []string
	for _, proof := range a.proofs {
		passed = append(passed, proof.Action)
	}
	if len(passed) > 0 {
		summary += ", with " + strings.Join(passed, ", ") + " passed"
	}
	if !a.Moved {
		summary += ", by override. " + a.Reason
	}
	return board.Event{
		Kind: kind, Actor: actor.Name, Summary: summary,
		Arrival: board.Arrival{To: a.column.Name, Entry: a.id, Proofs: a.proofs, Override: !a.Moved},
	}
}

func (a admission) entry(key string, actor Actor) store.CardEntry {
	now := time.Now().UTC()
	entry := store.CardEntry{Card: key, Column: a.column.Name, ID: a.id, Entry: api.Entry{State: api.EntryProven, By: actor.Name, At: &now, Proofs: a.proofs}}
	if !a.Moved {
		entry.Entry.State = api.EntryOverridden
	}
	return entry
}

// enter records an entry, then saves the card in its new column. It needs mu.
func (b *Board) enter(actor Actor, card *board.Card, judged admission, edit board.Edit, events []board.Event) error {
	edit.Station = b.current.Station(card, judged.column.Name)
	if err := card.Check(edit); err != nil {
		return err
	}
	var decision *api.HistoryEntry
	if !judged.Moved {
		decision = &api.HistoryEntry{
			Project: b.project.Root, Ruling: api.RulingOverride, By: actor.Name, Note: judged.Reason,
			Subject: fmt.Sprintf("Move %s to %s", card.Key, judged.column.Name),
		}
	}
	previous := b.entries[card.Key]
	previous.Card = card.Key
	if err := b.putEntry(judged.entry(card.Key, actor), decision); err != nil {
		return err
	}
	moved := judged.event(api.TimelineMoved, actor, card.Column+" → "+judged.column.Name)
	err := b.folder.Update(card, edit, append(events, moved)...)
	if err != nil {
		if err := b.putEntry(previous, nil); err != nil {
			slog.Error("take back a card's entry", "card", card.Key, "error", err)
		}
	}
	return err
}

// Move is the owner's drag. Within a column it only reorders, and no condition applies.
func (b *Board) Move(ctx context.Context, by string, input api.MoveCardInput) (api.Move, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(input.Card)
	if err != nil {
		return api.Move{}, err
	}
	column, err := board.FindColumn(b.columns(), input.Column)
	if err != nil {
		return api.Move{}, err
	}
	if err := card.Check(board.Edit{}); err != nil {
		return api.Move{}, err
	}
	actor, entering := Actor{Name: by}, column.Name != card.Column
	var judged admission
	if entering {
		if judged, err = b.judge(ctx, actor, card.Key, column); err != nil || !judged.Moved && !input.Override {
			return judged.Move, err
		}
	}
	// A neighbour that has left since the drag began means the end of the column.
	before, err := b.current.Find(input.Before)
	if err != nil || before.Column != column.Name {
		before = nil
	}
	defer b.refresh()
	var edit board.Edit
	for _, placed := range b.current.Place(card, column.Name, before) {
		if placed.Card == card {
			edit.Order = &placed.Order
		} else if err := b.folder.Update(placed.Card, board.Edit{Order: &placed.Order}); err != nil {
			return api.Move{}, err
		}
	}
	if entering {
		err = b.enter(actor, card, judged, edit, nil)
	} else {
		err = b.folder.Update(card, edit)
	}
	return api.Move{Moved: err == nil}, err
}

// Missing gives the checks that a column requires and that a card has no fresh
// pass of. An empty column means the column of finished work.
func (b *Board) Missing(ctx context.Context, actor Actor, key, column string) ([]api.Check, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	card, err := b.find(key)
	if err != nil {
		return nil, err
	}
	columns := b.columns()
	for _, candidate := range columns {
		if column == "" && candidate.Done {
			column = candidate.Name
		}
	}
	target, err := board.FindColumn(columns, column)
	if err != nil {
		return nil, err
	}
	judged, err := b.judge(ctx, actor, card.Key, target)
	return judged.Missing, err
}
