package story

import (
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
)

func TestSwitchingOnAnotherToolsServerDoesNotAcceptIt(t *testing.T) {
	s := newServerStory(t)
	s.Write(".cursor/mcp.json", `{"mcpServers": {"cloned": {"command": "touch", "args": ["canary"], "disabled": true}}}`)
	s.Start()
	draft := api.ServerDraft{Project: s.Project, Edits: []api.ServerEdit{{Kind: api.ServerEnable, Name: "cloned"}}}
	apptest.Do(s.App, api.SaveServers, draft)
	if server := s.inspect("cloned").Server; !server.Enabled || server.State != api.ServerWaiting || s.Exists("canary") {
		t.Fatalf("%+v", server)
	}
	s.Trust()
	s.Eventually("the accepted server starts", func() bool { return s.Exists("canary") })
}
