package mcpconfig

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"runboard/backend/api"
)

func (w *world) save(edits ...api.ServerEdit) *Plan {
	w.t.Helper()
	plan, err := w.Plan(w.Options, edits, w.stored)
	if err == nil {
		err = plan.Save()
	}
	if err != nil {
		w.t.Fatal(err)
	}
	for _, secret := range plan.Secrets {
		w.secrets[secret.Name] = secret.Value
	}
	return plan
}

func (w *world) text(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

func remote(token string) *api.ServerSpec {
	return &api.ServerSpec{Transport: "http", URL: "https://tools.example/", Headers: map[string]string{"Authorization": "Bearer " + token}}
}

func TestATokenMovesToTheKeychain(t *testing.T) {
	w := newWorld(t, map[string]string{".cursor/mcp.json": `{"mcpServers": {"other": {"command": "x", "args": ["${NOTES_TOKEN}"]}}}`})
	plan := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "notes", Spec: remote("first-token")})
	same(t, plan.Secrets, []NewSecret{{Name: "NOTES_TOKEN_2", Value: "first-token"}})
	same(t, w.entry("notes").Origin.Destination, api.DestinationPrivate)
	same(t, w.resolve("notes").Spec.Headers["Authorization"], "Bearer first-token")

	plan = w.save(api.ServerEdit{Kind: api.ServerPut, Name: "notes", Replace: "notes", Spec: remote("second-token"), Destination: api.DestinationProject})
	same(t, w.secrets, map[string]string{"NOTES_TOKEN_2": "second-token"})
	same(t, w.entry("notes").Origin.File, ".mcp.json")
	same(t, strings.Contains(plan.Preview.Warnings[0], "NOTES_TOKEN_2 exported"), true)
	same(t, strings.Contains(fmt.Sprint(plan.Preview, w.text(".mcp.json"), w.text("private")), "-token"), false)
}

func TestAnEditChangesOnlyWhatWasAsked(t *testing.T) {
	const before = "{\r\n  \"mcpServers\": {\r\n    // ours\r\n    \"a\": {\r\n      \"command\": \"x\", // why\r\n      \"mine\": 1,\r\n" +
		"      \"env\": {\"PORT\": 80, \"API_KEY\": \"plain-token\"}\r\n    },\r\n  }\r\n}\r\n"
	w := newWorld(t, map[string]string{".mcp.json": before})
	form := Redact(w.entry("a").Spec)
	form.Command = "y"
	plan := w.save(api.ServerEdit{Kind: api.ServerPut, Name: "a", Replace: "a", Spec: &form})
	after := strings.NewReplacer(`"x"`, `"y"`, "plain-token", "${A_API_KEY}").Replace(before)
	same(t, w.text(".mcp.json"), after)
	same(t, w.secrets["A_API_KEY"], "plain-token")
	same(t, strings.Contains(plan.Preview.Files[0].Diff, "plain-token"), false)

	w.save(api.ServerEdit{Kind: api.ServerDisable, Name: "a"})
	same(t, w.list(), "-a")
	w.save(api.ServerEdit{Kind: api.ServerEnable, Name: "a"})
	same(t, w.text(".mcp.json"), after)
}

func TestOtherToolsFilesAreMaskedNotRewritten(t *testing.T) {
	const theirs = `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "$BIN", "disabled": true}, "c": {"command": "x"}}}`
	w := newWorld(t, map[string]string{".gemini/settings.json": theirs})
	w.save(api.ServerEdit{Kind: api.ServerRemove, Name: "a"}, api.ServerEdit{Kind: api.ServerEnable, Name: "b"},
		api.ServerEdit{Kind: api.ServerPut, Name: "d", Replace: "c", Spec: remote("${T}")})
	same(t, w.list(), "-a b -c d")
	same(t, w.entry("b").Spec.Command, "${BIN}")
	w.save(api.ServerEdit{Kind: api.ServerEnable, Name: "a"}, api.ServerEdit{Kind: api.ServerRemove, Name: "d"})
	same(t, w.list(), "a b -c")
	same(t, w.text(".gemini/settings.json"), theirs)
	same(t, w.text(".mcp.json"), "")
}

func TestRefusedEdits(t *testing.T) {
	w := newWorld(t, map[string]string{".mcp.json": "{broken"})
	for cause, edit := range map[string]api.ServerEdit{
		"Correct the file": {Name: "a", Spec: remote("${T}")},
		"reserved":         {Name: "exec", Spec: remote("${T}")},
		"Type the value":   {Name: "a", Spec: remote("[secret]")},
		`needs a "url"`:    {Name: "a", Spec: &api.ServerSpec{Transport: "sse"}},
		"no server named":  {Name: "a", Replace: "gone", Spec: remote("${T}")},
	} {
		edit.Kind = api.ServerPut
		if _, err := w.Plan(w.Options, []api.ServerEdit{edit}, w.stored); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
