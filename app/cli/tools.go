package cli

import (
	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, toolsCommand) }

func toolsCommand(s *session) *cobra.Command {
	choose := func(allowed bool) func(*cobra.Command, []string) error {
		return func(*cobra.Command, []string) error {
			root, err := s.openProject()
			if err != nil {
				return err
			}
			if _, err := call(s, api.AllowTools, api.AllowToolsInput{Project: root, Allowed: allowed}); err != nil {
				return err
			}
			return s.printTools()
		}
	}
	command := &cobra.Command{
		Use: "tools", Short: "List the tools that this folder selects, such as its virtualenv", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return s.printTools() },
	}
	command.AddCommand(
		&cobra.Command{Use: "allow", Short: "Put them ahead of the system's in actions and approved lines", Args: cobra.NoArgs, RunE: choose(true)},
		&cobra.Command{Use: "disallow", Short: "Put them behind the system's again, outside the sandbox", Args: cobra.NoArgs, RunE: choose(false)},
	)
	return command
}

func (s *session) printTools() error {
	root, err := s.root()
	if err != nil {
		return err
	}
	dir, err := s.dir()
	if err != nil {
		return err
	}
	tools, err := call(s, api.GetTools, api.ToolsInput{Project: root, Dir: dir})
	if err != nil {
		return err
	}
	if s.json {
		return printJSON(tools)
	}
	for _, folder := range tools.Path {
		show("Programs: %s", folder)
	}
	for _, manager := range tools.Managers {
		show("Through %s: %s", manager.Name, manager.Path)
	}
	if len(tools.Path)+len(tools.Managers) == 0 {
		show("This folder selects no tools of its own.")
	}
	if tools.Allowed {
		show("The project's tools come before the system's in actions, approved lines and confined runs.")
	} else {
		show("Outside the sandbox, the system's programs come first. `runboard tools allow` changes that.")
	}
	return nil
}
