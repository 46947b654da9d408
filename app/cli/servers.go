package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
)

func init() { commands = append(commands, serversCommand) }

func serversCommand(s *session) *cobra.Command {
	list := &cobra.Command{
		Use: "servers", Short: "List the MCP servers from every source, without starting any", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return listServers(s) },
	}
	list.AddCommand(shareCommand(s, "share", "Offer a server's tools to agents", true),
		shareCommand(s, "unshare", "Withdraw a server's tools from agents", false))
	return list
}

// listedServer leaves out the entry's own text, whose env and headers may hold a token that was not recognised.
type listedServer struct {
	api.Server
	Spec api.None `json:"spec,omitzero"`
}

func listServers(s *session) error {
	root, err := s.root()
	if err != nil {
		return err
	}
	list, err := call(s, api.ListServers, api.ProjectRef{Project: root})
	if err != nil {
		return err
	}
	if s.json {
		listed := make([]listedServer, len(list.Servers))
		for i, server := range list.Servers {
			listed[i].Server = server
		}
		return printJSON(struct {
			Servers  []listedServer `json:"servers"`
			Problems []api.Problem  `json:"problems"`
		}{listed, list.Problems})
	}
	printProblems(list.Problems)
	if len(list.Servers) == 0 {
		show("No MCP servers yet. Add one in the app under Settings, or to .mcp.json.")
		return nil
	}
	var rows [][]string
	for _, server := range list.Servers {
		state := strings.ReplaceAll(string(server.State), "_", " ")
		switch {
		case server.State == api.ServerOff && server.Enabled:
			state = "accepted"
		case server.State == api.ServerConnected:
			state += ", " + strconv.Itoa(server.ToolCount) + " tool(s)"
		}
		if server.Shared {
			state += ", shared"
		}
		target := mcpconfig.Target(api.ServerSpec{Transport: server.Transport, Command: server.Command, Args: server.Args, URL: server.URL})
		rows = append(rows, []string{server.Name, state, string(server.Transport), server.Source, target})
		if server.Error != "" {
			say("%s: %s %s", server.Name, server.Error, cmp.Or(server.Remedy, &api.Remedy{}).Text)
		}
	}
	return printTable([]string{"NAME", "STATE", "TRANSPORT", "SOURCE", "TARGET"}, rows)
}

func shareCommand(s *session, verb, short string, shared bool) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			name := args[0]
			if _, err := call(s, api.ShareServer, api.ShareServerInput{Project: root, Name: name, Shared: shared}); err != nil {
				return err
			}
			if !shared {
				show("Agents no longer see the tools of %s.", name)
				return nil
			}
			show("%s is shared. Each of its tools asks until you allow it.", name)
			list, err := call(s, api.ListServers, api.ProjectRef{Project: root})
			if slices.ContainsFunc(list.Servers, func(server api.Server) bool { return server.Name == name && server.State == api.ServerWaiting }) {
				say("It starts once you accept it with `runboard trust`.")
			}
			return err
		},
	}
}
