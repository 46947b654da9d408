package story

import (
	"path/filepath"
	"testing"

	"runboard/app/apptest"
	"runboard/backend/api"
	"runboard/backend/hub/hubtest"
)

func TestWhatWasInForceOutlastsABrokenServerFileAndARestart(t *testing.T) {
	s := newServerStory(t)
	plain := apptest.Args{"command": "node", "args": []string{hubtest.Scripted(), "${workspaceFolder}"}, "disallowedTools": []string{"leak"}}
	s.share(serverEntries{
		"kept": plain, "masked": plain,
		"pasted": {"command": "node", "args": []string{hubtest.Scripted()}, "env": apptest.Args{"API_TOKEN": trackerToken}},
	})
	mask := api.ServerEdit{Kind: api.ServerDisable, Name: "masked", Destination: api.DestinationPrivate}
	apptest.Do(s.App, api.SaveServers, api.ServerDraft{Project: s.Project, Edits: []api.ServerEdit{mask}})
	lists, _ := filepath.Glob(filepath.Join(s.Data, "servers", "lists", "shop-*.json"))

	s.Stop()
	s.Write(lists[0], "{ broken")
	s.Start()
	s.await("kept", api.ServerConnected)
	if masked := s.inspect("masked").Server; masked.State != api.ServerOff {
		t.Errorf("%+v", masked)
	}

	s.Stop()
	s.Write(".mcp.json", "<<<<<<< HEAD\n"+s.Read(".mcp.json"))
	s.Start()
	kept := s.await("kept", api.ServerConnected)
	list := apptest.Do(s.App, api.ListServers, s.Ref())
	if len(list.Servers) != 1 || len(list.Problems) != 2 || len(kept.Spec.DisallowedTools) != 1 {
		t.Errorf("%+v", list)
	}
}
