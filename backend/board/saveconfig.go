package board

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// CleanConfig tidies the names in a config, or says what is wrong with it.
func (b *Board) CleanConfig(config Config) (Config, error) {
	names := func(given []string) (clean []string) {
		for _, name := range given {
			if name = oneLine(name); name != "" && !slices.Contains(clean, name) {
				clean = append(clean, name)
			}
		}
		return clean
	}
	clean := Config{Actions: names(config.Actions)}
	for _, given := range config.Columns {
		column := api.Column{Name: oneLine(given.Name), Limit: given.Limit, Requires: names(given.Requires)}
		switch i := indexOf(clean.Columns, column.Name); {
		case ColumnKey(column.Name) == "" || column.Name == "null":
			return clean, api.Errorf(api.CodeInvalid, "A column has no name. Give it one.")
		case i >= 0:
			return clean, api.Errorf(api.CodeInvalid, "%q and %q are the same column. Rename one.", clean.Columns[i].Name, column.Name)
		case column.Limit < 0 || column.Limit > 1e9:
			return clean, api.Errorf(api.CodeInvalid, "The limit of %s must be a number of cards, or none.", column.Name)
		case b.Format == api.FormatBacklog && strings.ContainsAny(column.Name, `,"'\`):
			return clean, api.Errorf(api.CodeInvalid, "Backlog.md cannot read a comma, quote or backslash in a status. Rename %s.", column.Name)
		}
		clean.Columns = append(clean.Columns, column)
	}
	if len(clean.Columns) < 2 {
		return clean, api.Errorf(api.CodeInvalid, "A board needs at least two columns. Add one.")
	}
	return clean, nil
}

// SaveConfig writes a clean config, and a Backlog.md board's statuses.
// Renamed maps the ColumnKey of an old name to the new name.
func (f *Folder) SaveConfig(b *Board, config Config, renamed map[string]string) error {
	if err := f.checkWritable(ConfigFile); err != nil {
		return err
	}
	doc, err := f.loadConfig()
	if err != nil {
		return api.Errorf(api.CodeInvalid, "%s Mend the file first; it was not overwritten.", jsonfile.ProblemOf(ConfigFile, err))
	}
	newName := func(old string) string { return cmp.Or(renamed[ColumnKey(old)], old) }
	err = errors.Join(setOrRemove(doc, config.Actions, len(config.Actions) > 0, "actions"), editColumns(doc, config.Columns, newName))
	if err == nil && b.Format == api.FormatBacklog {
		err = f.saveStatuses(b.layout.backlogs[0], config.Columns, newName)
	}
	if err != nil {
		return err
	}
	return doc.Save()
}

func setOrRemove(doc *jsonfile.Doc, value any, set bool, path ...any) error {
	if set {
		return doc.Set(value, path...)
	}
	return doc.Remove(path...)
}

// editColumns edits a column that stays where it is, and carries a moved one's unknown keys along.
func editColumns(doc *jsonfile.Doc, columns []api.Column, newName func(string) string) error {
	var errs []error
	if list := doc.Root().Get("columns"); list.Exists() && list.Kind() != jsonfile.Array {
		errs = append(errs, doc.Remove("columns"))
	}
	var kept []jsonfile.Node
	sources := map[int]jsonfile.Node{}
	for _, entry := range doc.Root().Get("columns").Items() {
		if i := indexOf(columns, newName(entryName(entry))); i >= 0 && !sources[i].Exists() {
			sources[i], kept = entry, append(kept, entry)
		} else {
			errs = append(errs, doc.Remove("columns", len(kept)))
		}
	}
	for i, column := range columns {
		switch {
		case i >= len(kept):
			errs = append(errs, doc.Append(columnFields(column, sources[i]), "columns"))
		case kept[i].Kind() != jsonfile.Object || indexOf(columns, newName(entryName(kept[i]))) != i:
			errs = append(errs, doc.Set(columnFields(column, sources[i]), "columns", i))
		default:
			errs = append(errs, doc.Set(column.Name, "columns", i, "name"),
				setOrRemove(doc, column.Limit, column.Limit > 0, "columns", i, "limit"),
				setOrRemove(doc, column.Requires, len(column.Requires) > 0, "columns", i, "requires"))
		}
	}
	return errors.Join(errs...)
}

func columnFields(column api.Column, source jsonfile.Node) jsonfile.Fields {
	fields := jsonfile.Fields{{Key: "name", Value: column.Name}}
	if column.Limit > 0 {
		fields = append(fields, jsonfile.Field{Key: "limit", Value: column.Limit})
	}
	if len(column.Requires) > 0 {
		fields = append(fields, jsonfile.Field{Key: "requires", Value: column.Requires})
	}
	for _, member := range source.Members() {
		var value any
		if !slices.Contains([]string{"name", "limit", "requires"}, member.Key) && member.Value.Decode(&value) == nil {
			fields = append(fields, jsonfile.Field{Key: member.Key, Value: value})
		}
	}
	return fields
}

func (f *Folder) saveStatuses(settings backlog, columns []api.Column, newName func(string) string) error {
	var names, quoted []string
	for _, column := range columns {
		names, quoted = append(names, column.Name), append(quoted, strconv.Quote(column.Name))
	}
	if slices.Equal(names, settings.statuses) {
		return nil
	}
	name := cmp.Or(settings.config, settings.dir+"/config.yml")
	if err := textfile.CheckWritable(f.root, name); err != nil {
		return err
	}
	file := textfile.New(f.abs(name))
	if settings.config != "" {
		var err error
		if file, err = textfile.Read(f.abs(name), MaxSize); err != nil {
			return err
		}
	}
	text := scanFields(file.Text, 0, len(file.Text), true).set("statuses", " ["+strings.Join(quoted, ", ")+"]")
	if first := names[max(0, indexOf(columns, newName(settings.defaultStatus)))]; first != settings.defaultStatus {
		text = scanFields(text, 0, len(text), true).set("default_status", " "+strconv.Quote(first))
	}
	return file.Save(text)
}
