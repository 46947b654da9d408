package story

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
	"runboard/backend/trust"
)

// edit saves edits, and gives the preview that came before.
func (s serverStory) edit(edits ...api.ServerEdit) api.ServerPreview {
	s.T.Helper()
	draft := api.ServerDraft{Project: s.Project, Edits: edits}
	preview := apptest.Do(s.App, api.PreviewServers, draft)
	apptest.Do(s.App, api.SaveServers, draft)
	return preview
}

func putScripted(name string, destination api.Destination, env map[string]string) api.ServerEdit {
	spec := api.ServerSpec{Transport: api.TransportStdio, Command: "node", Args: []string{hubtest.Scripted()}, Env: env}
	return api.ServerEdit{Kind: api.ServerPut, Name: name, Spec: &spec, Destination: destination}
}

func removal(name string) api.ServerEdit { return api.ServerEdit{Kind: api.ServerRemove, Name: name} }

// choose shares a server, allows its tool echo and denies its tool pid.
func (s serverStory) choose(name string) {
	s.T.Helper()
	apptest.Do(s.App, api.ShareServer, api.ShareServerInput{Project: s.Project, Name: name, Shared: true})
	s.set(name, api.DecisionAllow, "echo")
	s.set(name, api.DecisionDeny, "pid")
}

// expectChoices compares the sharing, and the decisions on echo and pid.
func (s serverStory) expectChoices(name, want string) {
	s.T.Helper()
	s.await(name, api.ServerConnected)
	detail := s.inspect(name)
	if got := fmt.Sprintf("%v %s %s", detail.Server.Shared, detail.Tools[0].Decision, detail.Tools[1].Decision); got != want {
		s.T.Errorf("server %s has %q, want %q", name, got, want)
	}
}

func (s serverStory) expectSecrets(want ...string) {
	s.T.Helper()
	var names []string
	for _, secret := range apptest.Do(s.App, api.ListSecrets, s.Ref()) {
		names = append(names, secret.Name)
	}
	if fmt.Sprint(names) != fmt.Sprint(want) {
		s.T.Errorf("the secrets are %v, want %v", names, want)
	}
}

// second opens another project in the same app.
func (s serverStory) second() serverStory {
	other := *s.App
	other.Project = s.Dir + "/second"
	apptest.Must(s.T, os.Mkdir(other.Project, 0o755))
	other.Git("init", "-q", "-b", "main")
	apptest.Do(s.App, api.OpenProject, other.Ref())
	return serverStory{&other}
}

func TestChoicesAndTokenFollowARenameAndEndWithARemoval(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.setSecret("NOTES_BY_HAND", "by-hand-77a1", "--this-project")
	s.Start()
	s.edit(putScripted("notes", "", map[string]string{"API_TOKEN": "pasted-4f9a1c", "OTHER": "${NOTES_BY_HAND}"}))
	s.choose("notes")

	s.edit(api.ServerEdit{Kind: api.ServerPut, Name: "memos", Replace: "notes", Spec: new(s.inspect("notes").Server.Spec)})
	s.expectChoices("memos", "true allow deny")
	s.expectSecrets("NOTES_API_TOKEN", "NOTES_BY_HAND")

	s.says(s.edit(removal("memos")).Deleted, "[NOTES_API_TOKEN]")
	s.expectSecrets("NOTES_BY_HAND")
	for _, name := range []string{"notes", "memos"} {
		s.edit(putScripted(name, "", nil))
		s.expectChoices(name, "false ask ask")
	}
}

func TestEditsToTheOwnersListReachOtherProjects(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.Start()
	other := s.second()
	s.edit(putScripted("notes", api.DestinationUser, map[string]string{"API_TOKEN": "pasted-4f9a1c"}))
	other.choose("notes")
	s.edit(api.ServerEdit{Kind: api.ServerPut, Name: "memos", Replace: "notes", Spec: new(s.inspect("notes").Server.Spec)})
	other.expectChoices("memos", "true allow deny")

	other.edit(putScripted("own", "", map[string]string{"API_TOKEN": "${NOTES_API_TOKEN}"}))
	s.edit(removal("memos"))
	s.expectSecrets("NOTES_API_TOKEN")
	s.edit(putScripted("memos", api.DestinationUser, nil))
	other.expectChoices("memos", "false ask ask")
	other.edit(removal("own"))
	s.expectSecrets()
}

func TestAnotherServerOfTheSameNameInheritsNoGrant(t *testing.T) {
	s := newServerStory(t)
	s.share(serverEntries{"notes": scriptedEntry("")})
	s.choose("notes")
	replace := func(entries serverEntries) {
		s.propose(entries)
		apptest.Do(s.App, api.ListServers, s.Ref())
		s.Trust()
	}
	// Neither an edit, nor a visit to a branch that lacks it, makes it another server.
	replace(serverEntries{"notes": scriptedEntry("", "newer")})
	replace(serverEntries{})
	replace(serverEntries{"notes": scriptedEntry("", "newer")})
	s.expectChoices("notes", "true allow deny")

	replace(serverEntries{})
	s.Restart()
	replace(serverEntries{"notes": scriptedEntry("", "another")})
	s.expectChoices("notes", "false ask deny")
}

func TestASignInEndsWithItsLastServer(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.Start()
	spec := &api.ServerSpec{Transport: api.TransportHTTP, URL: hubtest.Protect(t).URL}
	first, twin := api.ServerEdit{Kind: api.ServerPut, Name: "first", Spec: spec}, api.ServerEdit{Kind: api.ServerPut, Name: "twin", Spec: spec}
	s.edit(first, twin)
	s.await("first", api.ServerNeedsSignIn)
	s.get(apptest.Do(s.App, api.SignInServer, api.ServerRef{Project: s.Project, Name: "first"}).URL)
	s.await("first", api.ServerConnected)

	s.says(s.edit(removal("first")).SignedOut, "[]")
	s.says(s.await("twin", api.ServerConnected).SignedIn, "true")
	s.says(s.edit(removal("twin")).SignedOut, "[twin]")
	s.edit(first)
	s.says(s.await("first", api.ServerNeedsSignIn).SignedIn, "false")
}

func TestServersAsTheFirstReleaseStoredThem(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.Start()
	s.edit(putScripted("notes", api.DestinationUser, map[string]string{"API_TOKEN": "pasted-4f9a1c", "MYSQL_PWD": "${PLAIN}"}))
	list := s.Data + "/servers/lists/all-projects.json"
	s.Write(list, replaceOnce(t, s.Read(list), "${PLAIN}", "plain-90b3d1"))
	s.Trust()
	s.await("notes", api.ServerConnected)
	s.Stop()

	// It knew no origins, and did not take MYSQL_PWD for a password. Its owner's entries needed no acceptance.
	db := openDatabase(s.App)
	var stored string
	var entry trust.Entry
	apptest.Must(t, db.QueryRow("SELECT entry FROM trust WHERE kind = 'server' AND position > 0").Scan(&stored))
	apptest.Must(t, api.Unmarshal([]byte(stored), &entry))
	entry.Content, entry.Widens = replaceOnce(t, entry.Content, "[secret]", "plain-90b3d1"), false
	text, _ := api.Marshal(entry)
	execSQL(t, db, "UPDATE secret_names SET origin = ''; DELETE FROM server_identities; DELETE FROM trust WHERE kind = 'server'")
	_, err := db.Exec("INSERT INTO trust (project, kind, hash, entry, accepted_at, position) VALUES (?, 'server', ?, ?, 0, 1)", s.Project, trust.Hash(entry.Content), string(text))
	apptest.Must(t, err)
	execSQL(t, db, fmt.Sprintf(`UPDATE settings SET value = json_set(value, '$.written', json_array('%s')) WHERE name = 'servers'`, trust.Hash(entry.Content)))
	apptest.Must(t, db.Close())

	s.Start()
	s.says(s.try("notes", "leak"), "token [secret]")
	s.says(s.second().await("notes", api.ServerConnected).Accepted, "true")
	s.edit(removal("notes"))
	s.expectSecrets()
}

func replaceOnce(t *testing.T, text, old, fresh string) string {
	t.Helper()
	if strings.Count(text, old) != 1 {
		t.Fatalf("%s does not hold %s once", text, old)
	}
	return strings.Replace(text, old, fresh, 1)
}
