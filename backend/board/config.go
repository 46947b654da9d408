package board

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/spelling"
	"runboard/backend/jsonfile"
	"runboard/backend/textfile"
)

// ConfigFile holds the columns with their conditions, and the actions of every card.
const ConfigFile = ".agent/board.json"

// Config is what ConfigFile says.
type Config struct {
	Actions []string
	Columns []api.Column
	// Broken is set while the file does not parse. The rest is then as last read.
	Broken bool
}

func (f *Folder) loadConfig() (*jsonfile.Doc, error) {
	if !textfile.Inside(f.root, f.abs(ConfigFile)) {
		return nil, api.Errorf(api.CodeRefused, "It leads out of the project through a link. Replace the link with a real file or folder.")
	}
	doc, err := jsonfile.Load(f.abs(ConfigFile))
	if err == nil && doc.Root().Exists() && doc.Root().Kind() != jsonfile.Object {
		return nil, &jsonfile.SyntaxError{Line: doc.Root().Line(), Message: `It must hold an object, such as {"columns": […]}.`}
	}
	return doc, err
}

func (f *Folder) readConfig(last Config) (Config, []api.Problem) {
	doc, err := f.loadConfig()
	if err != nil {
		last.Broken = true
		return last, []api.Problem{jsonfile.ProblemOf(ConfigFile, err)}
	}
	var r configReader
	config := Config{Actions: r.names(doc.Root(), "actions")}
	r.checkKeys(doc.Root(), "actions", "columns")
	for _, key := range []string{"requires", "limit"} {
		if misplaced := doc.Root().Get(key); isSet(misplaced) {
			r.warn(misplaced, fmt.Sprintf("The key %q is ignored here. Move it into a column.", key))
		}
	}
	columns := doc.Root().Get("columns")
	if isSet(columns) && columns.Kind() != jsonfile.Array {
		r.report(columns, `"columns" must be a list, not %s.`, columns.Kind())
	}
	for _, entry := range columns.Items() {
		r.checkKeys(entry, "name", "limit", "requires")
		column := api.Column{Name: entryName(entry), Requires: r.names(entry, "requires"), Limit: r.limit(entry.Get("limit"))}
		if ColumnKey(column.Name) == "" {
			r.report(entry, `This column has no name. Add "name".`)
		} else if i := indexOf(config.Columns, column.Name); i >= 0 {
			r.report(entry, "%q is the same column as %q, so their conditions add up. Remove one.", column.Name, config.Columns[i].Name)
			config.Columns[i] = Stricter(config.Columns[i], column)
		} else {
			config.Columns = append(config.Columns, column)
		}
	}
	return config, r.problems
}

// Stricter gives a column that also has another's conditions.
func Stricter(column, other api.Column) api.Column {
	if other.Limit > 0 && (column.Limit == 0 || other.Limit < column.Limit) {
		column.Limit = other.Limit
	}
	for _, action := range other.Requires {
		if !slices.Contains(column.Requires, action) {
			column.Requires = append(slices.Clip(column.Requires), action)
		}
	}
	return column
}

func isSet(node jsonfile.Node) bool { return node.Exists() && node.Kind() != jsonfile.Null }

func entryName(entry jsonfile.Node) string { return oneLine(entry.Text() + entry.Get("name").Text()) }

type configReader struct{ problems []api.Problem }

func (r *configReader) report(at jsonfile.Node, format string, args ...any) {
	r.problems = append(r.problems, api.Problem{File: ConfigFile, Line: at.Line(), Message: fmt.Sprintf(format, args...)})
}

func (r *configReader) warn(at jsonfile.Node, message string) {
	r.problems = append(r.problems, api.Problem{File: ConfigFile, Line: at.Line(), Message: message, Warning: true})
}

// checkKeys warns of each key of an object that looks like a misspelling of a known one.
func (r *configReader) checkKeys(object jsonfile.Node, known ...string) {
	for _, member := range object.Members() {
		if warning := spelling.Warning(member.Key, known...); warning != "" {
			r.warn(member.Value, warning)
		}
	}
}

func (r *configReader) names(owner jsonfile.Node, key string) (names []string) {
	list := owner.Get(key)
	items := list.Items()
	if isSet(list) && list.Kind() != jsonfile.Array {
		items = []jsonfile.Node{list}
	}
	for _, item := range items {
		if name := oneLine(item.Text()); name == "" {
			r.report(item, `%q must list the names of actions, such as ["test"].`, key)
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *configReader) limit(node jsonfile.Node) int {
	if !isSet(node) {
		return 0
	}
	limit, err := strconv.ParseFloat(strings.Trim(node.Raw(), `" `), 64)
	if err != nil || limit < 0 || limit > 1e9 || limit != float64(int(limit)) {
		r.report(node, `"limit" must be a whole number of cards, such as 3.`)
		return 0
	}
	return int(limit)
}
