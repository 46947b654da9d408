package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, sandboxCommand) }

func sandboxCommand(s *session) *cobra.Command {
	status := func(*cobra.Command, []string) error {
		root, err := s.root()
		if err != nil {
			return err
		}
		sandbox, err := call(s, api.GetSandbox, api.ProjectRef{Project: root})
		if err != nil {
			return err
		}
		return s.printSandbox(sandbox)
	}
	var noHosts bool
	turn := func(enabled bool) func(*cobra.Command, []string) error {
		return func(*cobra.Command, []string) error {
			root, err := s.openProject()
			if err != nil {
				return err
			}
			sandbox, err := s.setSandbox(root, enabled, !noHosts)
			if err == nil {
				err = s.printSandbox(sandbox)
			}
			if err == nil && enabled && !sandbox.Available {
				return exitCode(1)
			}
			return err
		}
	}
	on := &cobra.Command{Use: "on", Short: "Run commands unasked, confined to this project; exit 1 if the self-test fails", Args: cobra.NoArgs, RunE: turn(true)}
	on.Flags().BoolVar(&noHosts, "no-hosts", false, "do not allow the hosts of the project's remotes and your package tools")
	command := &cobra.Command{Use: "sandbox", Short: "Turn this project's sandbox on or off", Args: cobra.NoArgs, RunE: status}
	command.AddCommand(
		on,
		&cobra.Command{Use: "off", Short: "Ask about every command that no rule covers, and confine none", Args: cobra.NoArgs, RunE: turn(false)},
		&cobra.Command{Use: "status", Short: "Say whether it is on, whether it works here, and what it allows", Args: cobra.NoArgs, RunE: status},
	)
	return command
}

// initSandbox turns the sandbox on as the last step of init, which has printed its own JSON.
func (s *session) initSandbox(root string) error {
	sandbox, err := s.setSandbox(root, true, true)
	switch {
	case err != nil:
		return err
	case !sandbox.Available:
		return api.Errorf(api.CodeUnavailable, "The sandbox does not work here. %s %s", sandbox.Reason, sandbox.Remedy)
	case s.json:
		return nil
	}
	return s.printSandbox(sandbox)
}

// setSandbox sets the owner's switch. The usual hosts are allowed only in a project
// that has no grants of its own, so that one which the owner has removed does not come back.
func (s *session) setSandbox(root string, enabled, withHosts bool) (api.Sandbox, error) {
	project, input := api.ProjectRef{Project: root}, api.SandboxInput{Project: root, Enabled: enabled}
	if enabled && withHosts {
		before, err := call(s, api.GetSandbox, project)
		if err != nil {
			return before, err
		}
		if !before.Enabled && !slices.ContainsFunc(before.Grants, func(grant api.Grant) bool { return !grant.Everywhere }) {
			offers, err := call(s, api.SuggestHosts, project)
			if err != nil {
				return before, err
			}
			for _, offer := range offers {
				input.Hosts = append(input.Hosts, offer.Host)
			}
		}
	}
	return call(s, api.SetSandbox, input)
}

func (s *session) printSandbox(sandbox api.Sandbox) error {
	if s.json {
		return printJSON(sandbox)
	}
	switch {
	case sandbox.Enabled && sandbox.Available:
		show("The sandbox is on: commands run unasked, confined to this project.")
	case sandbox.Enabled:
		show("The sandbox is on, but does not work here, so commands that no rule covers ask.\n%s\n%s", sandbox.Reason, sandbox.Remedy)
	case sandbox.Available:
		show("The sandbox is off. `runboard sandbox on` turns it on.")
	default:
		show("The sandbox is off, and does not work here.\n%s\n%s", sandbox.Reason, sandbox.Remedy)
	}
	if !sandbox.Enabled || len(sandbox.Grants) == 0 {
		return nil
	}
	var rows [][]string
	for _, grant := range sandbox.Grants {
		scope := map[bool]string{true: "all projects", false: "this project"}[grant.Everywhere]
		rows = append(rows, []string{strings.Join(strings.Fields(grant.Need.Name), " "), string(grant.Need.Kind), scope})
	}
	return printTable([]string{"ALSO ALLOWED", "KIND", "IN"}, rows)
}
