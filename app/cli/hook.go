package cli

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/connect"
	"runboard/backend/datadir"
)

func init() { commands = append(commands, hookCommand) }

// reportPatience keeps an app that hangs from holding up the agent.
const reportPatience = 2 * time.Second

func hookCommand(s *session) *cobra.Command {
	var hook connect.Hook
	command := &cobra.Command{
		Use: "hook AGENT", Short: "What an agent's hooks call; `connect --gate-shell` installs it", Args: cobra.MinimumNArgs(1),
		Long: "Reads one hook event as JSON, and rewrites a shell line into `runboard exec`.\nOutside the open projects it prints nothing.",
		RunE: func(_ *cobra.Command, args []string) error {
			hook.Agent, hook.Args = args[0], args[1:]
			// The agent's settings allow the program under the path by which they call it, which may be a link.
			hook.Program = os.Args[0]
			if !filepath.IsAbs(hook.Program) {
				hook.Program = launch.CommandLine()
			}
			if hook.Data == "" {
				dir, err := datadir.Find()
				if err != nil {
					return err
				}
				hook.Data = string(dir)
			}
			hook.Report = func(report api.AgentReport) (api.TerminalAgent, error) {
				app, err := client.Dial(datadir.Dir(hook.Data))
				if err != nil {
					return api.TerminalAgent{}, err
				}
				ctx, cancel := context.WithTimeout(s.ctx, reportPatience)
				defer cancel()
				return client.Call(ctx, app, api.ReportAgent, report)
			}
			code, err := hook.Run()
			if code != 0 {
				return exitCode(code)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&hook.Data, "home", "", "the data `folder` (default: RUNBOARD_HOME, or the standard one)")
	flags.StringVar(&hook.Relay, "relay", "", "")
	flags.StringVar(&hook.Collect, "collect", "", "")
	flags.BoolVar(&hook.Shell, "shell", false, "")
	for _, internal := range []string{"relay", "collect", "shell"} {
		_ = flags.MarkHidden(internal)
	}
	return command
}
