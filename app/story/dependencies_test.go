package story

import (
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestAgentPlansLinkedCardsAndListsTheReadyOnes(t *testing.T) {
	a := handoffApp(t)
	agent := a.Agent("claude")
	type card struct {
		ID        string
		DependsOn []string         `json:"depends_on"`
		BlockedBy []api.Dependency `json:"blocked_by"`
		Error     string
		Cards     []struct{ ID string }
	}
	call := func(tool string, args apptest.Args) (answer card) {
		t.Helper()
		_, err := agent.Try(t.Context(), tool, args, &answer)
		apptest.Must(t, err)
		return answer
	}
	ready := func(want string) {
		t.Helper()
		var ids []string
		for _, listed := range call("list_cards", apptest.Args{"ready": true, "labels": "plan"}).Cards {
			ids = append(ids, listed.ID)
		}
		if strings.Join(ids, " ") != want {
			t.Fatalf("ready are %q, want %s", ids, want)
		}
	}
	blockedAs := func(id string, want api.DependencyState) {
		t.Helper()
		if got := call("get_card", apptest.Args{"id": id}); len(got.BlockedBy) != 1 || got.BlockedBy[0].State != want {
			t.Fatalf("%+v, want %s", got, want)
		}
	}
	call("create_card", apptest.Args{"title": "Schema", "labels": "plan"})
	call("create_card", apptest.Args{"title": "Server", "labels": "plan", "depends_on": []string{"Schema"}})
	call("create_card", apptest.Args{"title": "Page", "labels": "plan", "depends_on": "server"})
	a.Write(".agent/board/torn.md", "---\nlabels: plan\n")
	ready("schema")
	expectText(t, call("update_card", apptest.Args{"id": "schema", "depends_on": []string{"page"}}).Error, "schema → page → server → schema")
	expectText(t, a.MustCLI("cards", "--json"), `"depends_on":["server"]`)

	finish := func(id string) {
		apptest.Do(a, api.MoveCard, api.MoveCardInput{Project: a.Project, Card: id, Column: "Done", Override: true})
	}
	finish("schema")
	ready("server")
	deleted := apptest.Do(a, api.DeleteCard, cardRef(a, "schema"))
	blockedAs("server", api.DependencyDeleted)
	apptest.Do(a, api.RestoreCard, api.RestoreInput{Project: a.Project, Undo: deleted.Undo})

	tree := apptest.Do(a, api.CreateWorktree, api.CreateWorktreeInput{Project: a.Project, Card: "server"})
	a.Write(tree.Dir+"/greeting.txt", "hello\n")
	finish("server")
	blockedAs("page", api.DependencyUnlanded)
	ready("")
	a.MustCLI("run", "test", "--card", "server")
	if merge := mergeCard(a, "server"); !merge.Merged {
		t.Fatalf("%+v", merge)
	}
	ready("page")
}
