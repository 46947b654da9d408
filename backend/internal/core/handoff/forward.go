package handoff

import (
	"cmp"
	"slices"

	acp "github.com/coder/acp-go-sdk"

	"runboard/backend/api"
	"runboard/backend/store"
)

// builtIn is the name under which an agent gets the app's own server.
const builtIn = "exec"

// forward gives the built-in server and each of the owner's an address of this conversation's own.
// knownAs gives the name under which the agent gets each.
func (c *conversation) forward(names []string, knownAs map[string]string, digest string, overHTTP bool) (servers []acp.McpServer, release func()) {
	var shown []api.ForwardedServer
	var releases []func()
	for _, server := range append([]string{""}, names...) {
		name := knownAs[cmp.Or(server, builtIn)]
		if server == builtIn {
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: "Your server “exec” was not forwarded, because Runboard's own has that name. Rename it."})
			continue
		}
		url, release, err := c.Doors.Open(c.caller, server, func() { c.reached(name) })
		if err != nil {
			c.transcript.add(api.Message{Kind: api.MessageNote, Text: "The server “" + name + "” was not forwarded. " + err.Error()})
			continue
		}
		releases = append(releases, release)
		if overHTTP {
			servers = append(servers, acp.McpServer{Http: &acp.McpServerHttpInline{Type: "http", Name: name, Url: url, Headers: []acp.HttpHeader{}}})
			shown = append(shown, api.ForwardedServer{Name: name, Transport: api.TransportHTTP, URL: url})
		} else {
			servers = append(servers, acp.McpServer{Stdio: &acp.McpServerStdio{Name: name, Command: c.Bridge, Args: []string{"mcp", "--url", url}, Env: []acp.EnvVariable{}}})
			shown = append(shown, api.ForwardedServer{Name: name, Transport: api.TransportStdio, URL: url})
		}
	}
	c.change(func(r *store.Conversation) { r.Forwarded, r.Servers = shown, digest })
	return servers, func() {
		for _, release := range releases {
			release()
		}
	}
}

func (c *conversation) reached(name string) {
	c.change(func(r *store.Conversation) {
		r.Forwarded = slices.Clone(r.Forwarded)
		for i := range r.Forwarded {
			r.Forwarded[i].Reached = r.Forwarded[i].Reached || r.Forwarded[i].Name == name
		}
	})
}
