package cli

import (
	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, statusCommand, tokenCommand) }

func statusCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say whether the app is running, and what it is doing", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			status, err := call(s, api.GetStatus, api.None{})
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(status)
			}
			switch {
			case !status.Running:
				show("Runboard %s is not running. Start it with `runboard open` or `runboard serve`.", status.Version)
			case status.ListenError != "":
				show("Runboard %s is running (pid %d), but agents cannot reach it. %s", status.Version, status.PID, status.ListenError)
			default:
				show("Runboard %s is running (pid %d).\nExec server: %s\nOther servers: %s", status.Version, status.PID, status.URL, status.MCP)
			}
			show("Data: %s\nWaiting for you: %d\nOpen runs: %d", status.DataDir, status.Pending, len(status.OpenRuns))
			for _, agent := range status.Clients {
				show("Agent: %s", agent.Name)
			}
			for _, notice := range status.Notices {
				show("Notice: %s", notice.Message)
			}
			projects, err := call(s, api.ListProjects, api.None{})
			for _, project := range projects {
				show("Project: %s", project.Root)
				if project.Changes > 0 {
					show("  %d change(s) wait for `runboard trust`", project.Changes)
				}
				for _, problem := range project.Problems {
					show("  %s", problem)
				}
			}
			return err
		},
	}
}

func tokenCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "token", Short: "Print the bearer token that other users' callers need", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			token, err := call(s, api.GetToken, api.None{})
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(token)
			}
			show("%s", token.Token)
			return nil
		},
	}
}
