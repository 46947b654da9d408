package board

import (
	"strings"
	"testing"

	"runboard/backend/api"
)

func TestConfigLoadsWhatItCan(t *testing.T) {
	p := newProject(t, ConfigFile, "\ufeff"+`{"actions": "test", "columns": [
		"Ideas", {"limit": 2}, // no name
		{"name": "Doing", "limit": -1},
		{"name": "Done", "requires": ["test", 3]},
		{"name": "done", "requires": ["lint"], "limit": "4"},
	]}`)
	want := []api.Column{{Name: "Ideas"}, {Name: "Doing"}, {Name: "Done", Limit: 4, Requires: []string{"test", "lint"}, Done: true}}
	var lines []int
	for _, problem := range p.Refresh().Problems {
		lines = append(lines, problem.Line)
	}
	equal(t, []any{p.Refresh().Columns, p.Refresh().Config.Actions, lines}, []any{want, []string{"test"}, []int{2, 3, 4, 5}})

	p.write(ConfigFile, "{\n\"columns\": [")
	b := p.Refresh()
	equal(t, []any{b.Columns, b.Config.Broken, len(b.Problems)}, []any{want, true, 1})
	refused(t, p.SaveConfig(b, Config{Columns: want}, nil), api.CodeInvalid)
	equal(t, p.text(ConfigFile), "{\n\"columns\": [")

	p.write(ConfigFile, `{"columns": [{"name": "in-progress", "limit": 1}]}`)
	equal(t, p.Refresh().Columns, []api.Column{{Name: "Backlog"}, {Name: "Doing", Limit: 1}, {Name: "Done", Done: true}})
}

func TestSavingColumnsChangesOnlyWhatWasAsked(t *testing.T) {
	const before = `{
  // Ours.
  "theme": "dark",
  "columns": [
    {"name": "Ideas", "color": "red"},
    {"name": "Old"},
    {"name": "Done", "limit": 9} // Keep it short.
  ]
}
`
	p := newProject(t, ConfigFile, before)
	p.must(p.SaveConfig(p.Refresh(), Config{Columns: []api.Column{{Name: "Later"}, {Name: "Done", Limit: 3}}}, map[string]string{"ideas": "Later"}))
	equal(t, p.text(ConfigFile), strings.NewReplacer("Ideas", "Later", "    {\"name\": \"Old\"},\n", "", "9", "3").Replace(before))

	config := Config{Actions: []string{"test"}, Columns: []api.Column{{Name: "New"}, {Name: "Done", Requires: []string{"test"}}, {Name: "Later"}}}
	p.must(p.SaveConfig(p.Refresh(), config, nil))
	equal(t, []any{p.Refresh().Config, strings.Count(p.text(ConfigFile), `"red"`)}, []any{config, 1})

	_, err := p.Refresh().CleanConfig(Config{Columns: []api.Column{{Name: "Doing"}, {Name: "In progress"}}})
	refused(t, err, api.CodeInvalid)
}
