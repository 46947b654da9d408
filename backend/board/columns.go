package board

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"runboard/backend/api"
)

// ColumnKey is the same for every spelling of one column.
func ColumnKey(name string) string {
	key := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
	if key == "inprogress" {
		return "doing"
	}
	return key
}

func indexOf(columns []api.Column, name string) int {
	key := ColumnKey(name)
	return slices.IndexFunc(columns, func(column api.Column) bool { return ColumnKey(column.Name) == key })
}

// FindColumn gives the column that name spells.
func FindColumn(columns []api.Column, name string) (api.Column, error) {
	if i := indexOf(columns, name); i >= 0 {
		return columns[i], nil
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return api.Column{}, api.Errorf(api.CodeNotFound, "There is no column %.80q. Use one of: %s.", name, strings.Join(names, ", "))
}

// Station is how a card's own format spells a column.
func (b *Board) Station(card *Card, column string) string {
	if b.Format == card.Format {
		return column
	}
	for _, own := range b.ownColumns(card.Format) {
		if ColumnKey(own) == ColumnKey(column) {
			return own
		}
	}
	return column
}

// FirstColumn is where a new card goes unless told otherwise, and where one without a station shows.
func (b *Board) FirstColumn() string {
	if b.Format == api.FormatBacklog {
		if i := indexOf(b.Columns, b.layout.backlogs[0].defaultStatus); i >= 0 {
			return b.Columns[i].Name
		}
	}
	return b.Columns[slices.IndexFunc(b.Columns, func(column api.Column) bool { return !column.Unlisted })].Name
}

func (b *Board) ownColumns(format api.BoardFormat) []string {
	if format == api.FormatBacklog {
		return b.layout.backlogs[0].statuses
	}
	return []string{"Backlog", "Doing", "Done"}
}

// columnsFor lists the board's columns, and one for each station that is not among them.
func (b *Board) columnsFor(counts map[api.BoardFormat]int, stations map[string]int) []api.Column {
	var columns []api.Column
	add := func(column api.Column, at int) {
		if ColumnKey(column.Name) != "" && indexOf(columns, column.Name) < 0 {
			columns = slices.Insert(columns, min(at, len(columns)), column)
		}
	}
	// A file that names one column only sets its conditions.
	usual := len(b.Config.Columns) < 2
	if usual || b.Format == api.FormatBacklog {
		for _, name := range b.ownColumns(b.Format) {
			add(api.Column{Name: tidy(name)}, len(columns))
		}
	}
	for _, column := range b.Config.Columns {
		if i := indexOf(columns, column.Name); i >= 0 {
			columns[i].Limit, columns[i].Requires = column.Limit, column.Requires
		}
		add(column, len(columns))
	}
	if columns == nil {
		add(api.Column{Name: "Backlog"}, 0)
	}
	last := columns[len(columns)-1].Name
	for _, station := range slices.Sorted(maps.Keys(stations)) {
		switch key := ColumnKey(station); {
		case key == "next" && usual && counts[api.FormatSpeccify] > 0:
			add(api.Column{Name: "Next"}, indexOf(columns, "Backlog")+1)
		case key == "backlog" || key == "todo":
			add(api.Column{Name: station, Unlisted: true}, 0)
		default:
			add(api.Column{Name: station, Unlisted: true}, len(columns))
		}
	}
	if indexOf(columns, "Done") >= 0 {
		last = "Done"
	}
	columns[indexOf(columns, last)].Done = true
	return columns
}
