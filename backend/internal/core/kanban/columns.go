package kanban

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/store"
	"runboard/backend/trust"
)

// conditions gives each limit and each requirement an entry of its own, so that
// an edit which adds one and drops another is tightened at once, and loosened only when accepted.
func conditions(columns []api.Column) (entries []trust.Entry) {
	for _, column := range columns {
		add := func(key, content, label string, only api.Column) {
			only.Name = column.Name
			data, _ := api.Marshal(only)
			entries = append(entries, trust.Entry{
				Key: board.ColumnKey(column.Name) + "\x00" + key, Content: column.Name + ": " + content,
				Data: string(data), Label: label, File: board.ConfigFile, Holds: true,
			})
		}
		if column.Limit > 0 {
			add("limit", fmt.Sprint("limit ", column.Limit),
				fmt.Sprintf("the limit of %d on column “%s”", column.Limit, column.Name), api.Column{Limit: column.Limit})
		}
		for _, action := range column.Requires {
			add("requires "+action, fmt.Sprintf("requires %q", action),
				fmt.Sprintf("the check “%s” that column “%s” requires", action, column.Name), api.Column{Requires: []string{action}})
		}
	}
	return entries
}

func conditionOf(entry trust.Entry) (column api.Column) {
	_ = api.Unmarshal([]byte(entry.Data), &column) // Written by conditions.
	return column
}

func conditionNarrows(before, after trust.Entry) bool {
	return conditionOf(after).Limit <= conditionOf(before).Limit
}

// columns are the board's, with the conditions in force. One that has any stays
// until its removal is accepted. It needs mu.
func (b *Board) columns() []api.Column {
	columns := slices.Clone(b.current.Columns)
	if b.isNew() {
		columns = slices.Clone(newColumns)
	}
	for _, entry := range b.ledger.InForce() {
		condition := conditionOf(entry)
		i := slices.IndexFunc(columns, func(column api.Column) bool { return sameColumn(column.Name, condition.Name) })
		if i < 0 {
			columns = append(columns, condition)
			continue
		}
		columns[i] = board.Stricter(columns[i], condition)
		columns[i].Unlisted = false
	}
	return columns
}

func sameColumn(a, b string) bool { return board.ColumnKey(a) == board.ColumnKey(b) }

func hasConditions(column api.Column) bool { return column.Limit > 0 || len(column.Requires) > 0 }

// SaveColumns is the owner's edit, which needs no acceptance. A renamed column's cards follow it.
func (b *Board) SaveColumns(by api.Actor, input api.SaveColumnsInput) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	before, err := b.look()
	if err != nil {
		return err
	}
	config, err := before.CleanConfig(board.Config{Actions: input.Actions, Columns: input.Columns})
	if err != nil {
		return err
	}
	renamed := map[string]string{}
	for old, name := range input.Renamed {
		column, err := board.FindColumn(config.Columns, name)
		if err != nil {
			return err
		}
		renamed[board.ColumnKey(old)] = column.Name
	}
	defer b.project.ReviewChanged()
	defer b.changed(api.TopicBoard)
	defer b.refresh()
	if err := b.folder.SaveConfig(before, config, renamed); err != nil {
		return err
	}
	inForce, wanted := b.ledger.InForce(), conditions(config.Columns)
	if remove, add := without(inForce, wanted), without(wanted, inForce); len(remove)+len(add) > 0 {
		if err := b.ledger.Record(by.String(), remove, add); err != nil {
			return api.Errorf(api.CodeUnavailable, "%s was saved, but a condition that you dropped holds until you accept that change. %w", board.ConfigFile, err)
		}
	}
	conditioned := maps.Clone(b.conditioned)
	for old, name := range renamed {
		b.conditioned[board.ColumnKey(name)] = conditioned[old]
	}
	for _, card := range before.Cards {
		if name := renamed[board.ColumnKey(card.Column)]; name != "" && !sameColumn(name, card.Column) && !card.ReadOnly {
			if err := b.follow(by, card, name); err != nil {
				return api.Errorf(api.CodeUnavailable, "The columns were saved, but not every card has moved from %s to %s. %w", card.Column, name, err)
			}
		}
	}
	return nil
}

func without(entries, others []trust.Entry) []trust.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry trust.Entry) bool {
		return slices.ContainsFunc(others, func(other trust.Entry) bool { return other.Content == entry.Content })
	})
}

// follow takes a card, with the proof it has, to its column's new name.
func (b *Board) follow(by api.Actor, card *board.Card, name string) error {
	var events []board.Event
	if last := b.folder.LastMove(card); last.Entry != "" && sameColumn(last.To, card.Column) {
		last.To = name
		events = append(events, board.Event{
			Kind: api.TimelineMoved, Actor: Actor{Who: by}.signature(), Summary: fmt.Sprintf("%s was renamed %s", card.Column, name), Arrival: last.Arrival,
		})
	}
	if err := b.folder.Update(card, board.Edit{Station: name}, events...); err != nil {
		return err
	}
	if holder, ok := b.holders[strings.ToLower(card.Key)]; ok {
		// For noteEarlierCards, the card has stayed where it was.
		holder.Column = name
		b.holders[holder.ID] = holder
		if err := b.DB.Write(func(tx *store.Tx) error { return tx.PutCardHolder(b.project.Root, holder) }); err != nil {
			return err
		}
	}
	if entry, ok := b.entries[card.Key]; ok && sameColumn(entry.Column, card.Column) {
		entry.Column = name
		return b.putEntry(entry, nil)
	}
	return nil
}
