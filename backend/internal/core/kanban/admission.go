package kanban

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
)

// Actor is who changes a card.
type Actor struct {
	Who api.Actor
	// Root is the tree that the actor works in. Its checks count for a card that has no worktree of its own.
	Root string
}

// signature is how a card's history names the actor. That history is committed, so it names no process.
func (a Actor) signature() string { return a.Who.Brief().String() }

// admission is the judgement of a card's entry into a column.
type admission struct {
	api.Move
	column api.Column
	proofs []api.Proof
	// overridden is set for a card that the owner landed without its checks.
	overridden bool
	// id names the entry, if the column has conditions.
	id string
}

func newEntryID() string { return strings.ToLower(rand.Text()[:12]) }

// evidence is the state of some actions' checks for one card in one tree.
type evidence struct {
	key, root string
	actions   []string
	proofs    []api.Proof
	missing   []api.Check
	// column is the one that it was gathered for.
	column string
	// unlanded says why the card is not finished work, and overridden that it landed without its checks.
	unlanded   string
	overridden bool
}

// gather may scan a whole tree, so mu must not be held.
func (b *Board) gather(ctx context.Context, key, root string, actions []string) (evidence, error) {
	gathered := evidence{key: key, root: root, actions: actions}
	checker, err := b.Proof.Now(ctx, b.project)
	if err != nil {
		return evidence{}, err
	}
	for _, action := range actions {
		chip, pass, err := checker.Check(action, key, root)
		if err != nil {
			return evidence{}, err
		}
		if pass != nil {
			gathered.proofs = append(gathered.proofs, *pass)
		} else {
			gathered.missing = append(gathered.missing, chip)
		}
	}
	return gathered, nil
}

// destination is a card, which is nil for one not yet made, and the column that it is to be in.
type destination struct {
	card   *board.Card
	column api.Column
	// anew has a card judged as if it entered, even if it is in the column.
	anew bool
}

func (d destination) entering() bool {
	return d.anew || d.card == nil || d.card.Column != d.column.Name
}

// destinationOf finds a card and a column. An empty name means the card's own column. It needs mu.
func (b *Board) destinationOf(key, name string) (destination, error) {
	card, err := b.find(key)
	if err != nil {
		return destination{}, err
	}
	column, err := board.FindColumn(b.columns(), cmp.Or(name, card.Column))
	return destination{card: card, column: column}, err
}

// judge holds the destination that locate gives to its column's conditions. It
// needs mu, but lets go of it while a tree is scanned, so that the board stays
// usable. Afterwards it locates again, and scans anew if the question has changed.
func (b *Board) judge(ctx context.Context, actor Actor, locate func() (destination, error)) (destination, admission, error) {
	var gathered evidence
	for {
		to, err := locate()
		if err != nil || !to.entering() {
			return to, admission{Move: api.Move{Moved: true}}, err
		}
		var key string
		if to.card != nil {
			key = to.card.Key
		}
		if len(to.column.Requires) == 0 && (!to.column.Done || !b.hasWorktree(key)) {
			return to, b.weigh(to.column, evidence{}), nil
		}
		root := b.rootOf(key, actor)
		if gathered.column == to.column.Name && gathered.key == key && gathered.root == root && slices.Equal(gathered.actions, to.column.Requires) {
			return to, b.weigh(to.column, gathered), nil
		}
		b.mu.Unlock()
		gathered, err = b.gatherFor(ctx, key, root, to.column)
		gathered.column = to.column.Name
		b.mu.Lock()
		if err != nil {
			return to, admission{}, err
		}
	}
}

// weigh needs mu.
func (b *Board) weigh(column api.Column, gathered evidence) admission {
	judged := admission{Move: api.Move{Missing: gathered.missing}, column: column, proofs: gathered.proofs, overridden: gathered.overridden}
	if hasConditions(column) {
		judged.id = newEntryID()
	}
	var reasons []string
	if count := b.occupancy(column); column.Limit > 0 && count >= column.Limit {
		judged.Full = true
		reasons = append(reasons, fmt.Sprintf("%s is full: it holds %d, and its limit is %d.", column.Name, count, column.Limit))
	}
	if gathered.unlanded != "" {
		reasons = append(reasons, gathered.unlanded)
	}
	for _, check := range gathered.missing {
		reasons = append(reasons, fmt.Sprintf("%s requires a fresh pass of “%s”, which %s", column.Name, check.Action, standing(check)))
	}
	judged.Moved, judged.Reason = len(reasons) == 0, strings.Join(reasons, " ")
	return judged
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
	if own := b.RootFor(b.project, key); own != b.project.Root {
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
		Kind: kind, Actor: actor.signature(), Summary: summary,
		Arrival: board.Arrival{To: a.column.Name, Entry: a.id, Proofs: a.proofs, Override: !a.Moved || a.overridden},
	}
}

func (a admission) entry(key string, actor Actor) store.CardEntry {
	now := time.Now().UTC()
	entry := store.CardEntry{Card: key, Column: a.column.Name, ID: a.id, Entry: api.Entry{State: api.EntryProven, By: actor.Who.String(), At: &now, Proofs: a.proofs}}
	if !a.Moved || a.overridden {
		entry.Entry.State = api.EntryOverridden
	}
	return entry
}

// Missing gives the checks that a column requires and that a card has no fresh
// pass of. An empty column means the column of finished work.
func (b *Board) Missing(ctx context.Context, actor Actor, key, column string) ([]api.Check, error) {
	b.mu.Lock()
	card, err := b.find(key)
	columns := b.columns()
	b.mu.Unlock()
	if err != nil {
		return nil, err
	}
	for _, candidate := range columns {
		if column == "" && candidate.Done {
			column = candidate.Name
		}
	}
	target, err := board.FindColumn(columns, column)
	if err != nil {
		return nil, err
	}
	found, err := b.gather(ctx, card.Key, b.rootOf(card.Key, actor), target.Requires)
	return found.missing, err
}
