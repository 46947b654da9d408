package story

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
	"runboard/backend/secrets/keyringtest"
)

func (s serverStory) withKeychain() []string {
	env := keyringtest.Start(s.T)
	s.Env = append(s.Env, env...)
	return env
}

// nowhere fails if any file of the home, the data folder or the project holds a value.
func (s serverStory) nowhere(values ...string) {
	s.T.Helper()
	apptest.Must(s.T, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			for _, value := range values {
				if bytes.Contains(content, []byte(value)) {
					s.T.Errorf("%s holds a token", path)
				}
			}
		}
		return nil
	}))
}

func (s serverStory) paste(token string, destination api.Destination) api.ServerDraft {
	text := fmt.Sprintf(`{"servers": {"notes": {"command": "node", "args": [%q], "env": {"API_TOKEN": %q}}}}`, hubtest.Scripted(), token)
	parsed := apptest.Do(s.App, api.ParseServers, api.ParseServersInput{Text: text}).Servers[0]
	return api.ServerDraft{Project: s.Project, Edits: []api.ServerEdit{{Kind: api.ServerPut, Name: parsed.Name, Spec: &parsed.Spec, Destination: destination}}}
}

func (s serverStory) setSecret(name, value string, flags ...string) apptest.Outcome {
	command := s.Command(append([]string{"secret", "set", name}, flags...)...)
	command.Stdin = strings.NewReader(value + "\n")
	return s.Run(command)
}

func (s serverStory) try(server, tool string) string {
	s.T.Helper()
	return apptest.Do(s.App, api.TryTool, api.TryToolInput{Project: s.Project, Server: server, Tool: tool}).Content[0].Text
}

func TestServerTokenLivesInTheKeychainAlone(t *testing.T) {
	const token = "pasted-4f9a1c77e2"
	s := newServerStory(t)
	s.withKeychain()
	s.Start()
	s.says(apptest.Do(s.App, api.PreviewServers, s.paste(token, api.DestinationProject)).Warnings, "NOTES_API_TOKEN exported")
	draft := s.paste(token, "")
	preview := apptest.Do(s.App, api.PreviewServers, draft)
	s.says(preview.Files, "private", `"${NOTES_API_TOKEN}"`)
	draft.Digest = "stale"
	_, err := apptest.Try(s.App, api.SaveServers, draft)
	s.says(err, "nothing was saved")
	draft.Digest = preview.Digest
	apptest.Do(s.App, api.SaveServers, draft)
	s.says(s.await("notes", api.ServerConnected).Secrets, "NOTES_API_TOKEN project_keychain")
	s.MustCLI("servers", "share", "notes")
	_, call := s.caller()
	_, reply := s.approving(api.AnswerOnce, func() string { return call("notes__leak", nil) })
	s.says(reply, "token [secret]")

	// After a restart, with no server to use it, it is still known.
	apptest.Do(s.App, api.SaveServers, api.ServerDraft{Project: s.Project, Edits: []api.ServerEdit{{Kind: api.ServerDisable, Name: "notes"}}})
	s.Restart()
	s.Write("halves.sh", "#!/bin/sh\nprintf %s "+token[:9]+"; sleep 0.1; echo "+token[9:])
	s.Allow("./halves.sh")
	s.says(s.Agent("agent").Run("./halves.sh").Stdout, "[secret]")
	s.nowhere(token)
}

func TestServerSecretsFromTheCommandLine(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	s.Env = append(s.Env, "WHO=shell")
	s.Write(".vscode/mcp.json", apptest.Args{"servers": serverEntries{"a": {
		"command": "sh", "args": []string{"-c", `echo "$V" > seen; exec node "$0"`, hubtest.Scripted()}, "env": apptest.Args{"V": "${WHO} ${input:key} ${UNSET}"}}}})
	s.says(s.setSecret("WHO", "for-everyone"), "{0 ")
	s.says(s.MustCLI("servers", "--json"), "UNSET is not set")
	s.Start()
	s.says(s.MustCLI("trust", "--yes"), "receives WHO (from the keychain), key (not set yet)")
	s.says(s.await("a", api.ServerNeedsSecret).Remedy.Secret, "key")
	for _, step := range []struct {
		change func()
		seen   string
	}{
		{func() { s.setSecret("key", "asked-for") }, "for-everyone asked-for ${UNSET}\n"},
		{func() { s.setSecret("WHO", "for-this-one", "--this-project") }, "for-this-one asked-for ${UNSET}\n"},
		{func() { s.MustCLI("secret", "delete", "WHO"); s.MustCLI("secret", "delete", "WHO") }, "shell asked-for ${UNSET}\n"},
	} {
		step.change()
		s.Eventually("the server gets "+step.seen, func() bool { return s.Read("seen") == step.seen })
	}
	s.says(s.MustCLI("secret", "list", "--json"), `[{"name":"key"`, `"used_by":["a"]}]`)
	s.says(s.CLI("secret", "delete", "WHO"), "{1 ")
	s.says(s.CLI("secret", "set", "A=b"), "{2 ")
	s.says(s.setSecret("EMPTY", ""), "{1 ")
}

func TestServersWithALockedKeychain(t *testing.T) {
	const token = "pasted-90b3d1aa5c"
	s := newServerStory(t)
	keychain := s.withKeychain()
	s.setSecret("STORED", "stored-value")
	keyringtest.Lock(t, keychain)
	s.Env = append(s.Env, "EXPORTED=exported-value")
	s.propose(serverEntries{"stored": scriptedEntry("", "${STORED}"), "exported": scriptedEntry("", "${EXPORTED}")})
	s.Start()
	s.Trust()
	s.says(s.try("exported", "where"), "exported-value")
	s.says(s.await("stored", api.ServerFailed).Error, "locked")
	s.says(apptest.Do(s.App, api.CheckKeychain, api.None{}).Error, "locked")
	s.says(s.setSecret("NEW", token), "{1 ", "locked")
	_, err := apptest.Try(s.App, api.SaveServers, s.paste(token, ""))
	s.says(err, "locked")
	s.nowhere(token, "notes")
}

func TestServerSignIn(t *testing.T) {
	s := newServerStory(t)
	s.withKeychain()
	remote := hubtest.Protect(t)
	s.propose(serverEntries{"remote": {"url": remote.URL}})
	s.Start()
	ref := api.ServerRef{Project: s.Project, Name: "remote"}
	_, err := apptest.Try(s.App, api.SignInServer, ref)
	s.says(err, "acceptance")
	s.Trust()
	signIn := func() {
		s.await("remote", api.ServerNeedsSignIn)
		s.says(s.get(apptest.Do(s.App, api.SignInServer, ref).URL), "signed in")
		s.says(s.await("remote", api.ServerConnected).SignedIn, "true")
	}
	signIn()
	s.Restart()
	for range 2 {
		remote.Revoke(false)
		s.says(s.try("remote", "whoami"), "Bearer [secret]")
	}
	s.says(len(remote.Issued()), "6")

	remote.Revoke(true)
	s.says(s.try("remote", "whoami"), "sign in")
	signIn()
	apptest.Do(s.App, api.SignOutServer, ref)
	s.says(s.await("remote", api.ServerNeedsSignIn).SignedIn, "false")
	s.says(s.MustCLI("secret", "list"), "No secrets")
	s.nowhere(remote.Issued()...)
}
