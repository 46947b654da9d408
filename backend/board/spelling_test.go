package board

import (
	"testing"

	"runboard/backend/api"
)

func TestMisspeltKeysAreNamed(t *testing.T) {
	p := newProject(t,
		ConfigFile, "{\"action\": [], \"theme\": 1,\n\"columns\": [\"Doing\",\n{\"name\": \"Done\", \"require\": [\"test\"], \"colour\": 1}],\n\"limit\": 2}",
		places[0].path, ticket("a", "Doing", "Lables: x\nplan: y\nparent: b\nopen_question: Q1\n"))
	warning := func(line int, message string) api.Problem {
		return api.Problem{File: ConfigFile, Line: line, Message: message, Warning: true}
	}
	equal(t, p.Refresh().Problems, []api.Problem{
		warning(1, `The key "action" is ignored. Did you mean "actions"?`),
		warning(4, `The key "limit" is ignored here. Move it into a column.`),
		warning(3, `The key "require" is ignored. Did you mean "requires"?`),
	})
	equal(t, []any{p.card("a").Warnings, p.card("a").Damaged()}, []any{[]string{`The key "lables" is ignored. Did you mean "labels"?`}, false})
}
