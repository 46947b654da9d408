package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runboard/backend/api"
	"runboard/backend/connect"
)

func init() { commands = append(commands, connectCommand, disconnectCommand) }

var oneAgent = cobra.MatchAll(cobra.ExactArgs(1), func(_ *cobra.Command, args []string) error {
	if !slices.Contains(connect.Names(), args[0]) {
		return api.Errorf(api.CodeInvalid, "There is no agent %q. Choose one of %s.", args[0], strings.Join(connect.Names(), ", "))
	}
	return nil
})

func connectCommand(s *session) *cobra.Command {
	var yes, atLogin bool
	var options api.ConnectOptions
	command := &cobra.Command{
		Use: "connect " + strings.Join(connect.Names(), "|"), Short: "Set an agent up to use the exec server", Args: oneAgent, ValidArgs: connect.Names(),
		Long: "Shows a diff of the agent's files, and writes it once you agree.\nConnecting again keeps earlier choices; take one back as in --no-shell=false.",
		RunE: func(command *cobra.Command, args []string) error {
			dir, err := s.dir()
			if err != nil {
				return err
			}
			all, err := call(s, api.ListConnections, api.ProjectRef{Project: dir})
			if err != nil {
				return err
			}
			now := all[slices.Index(connect.Names(), args[0])]
			keep := func(flag string, option *bool, inForce bool) {
				if !command.Flags().Changed(flag) {
					*option = inForce
				}
			}
			keep("stdio", &options.Stdio, now.Options.Stdio)
			keep("no-shell", &options.ShellOff, now.Options.ShellOff && !options.GateShell)
			keep("gate-shell", &options.GateShell, now.Options.GateShell && !options.ShellOff)
			keep("agents-md", &options.Instruct, now.Options.Instruct)
			settings, err := call(s, api.GetSettings, api.None{})
			if err != nil {
				return err
			}
			atLogin = atLogin && !settings.StartAtLogin
			if err := s.changeConnection(api.ConnectInput{Project: dir, Agent: args[0], Options: options}, yes, atLogin); err != nil {
				return err
			}
			say("Restart %s if it is running. `runboard doctor` checks the set-up.", now.Title)
			if !options.Stdio && !atLogin && !settings.StartAtLogin {
				say("Runboard must be running when it starts: add --start-at-login on a desktop, or --stdio to start it on demand.")
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "write without asking")
	flags.BoolVar(&options.GateShell, "gate-shell", false, "send the agent's own shell through the gate, by hooks in your personal settings")
	flags.BoolVar(&options.ShellOff, "no-shell", false, "turn the agent's own shell off, in your personal settings")
	flags.BoolVar(&options.Instruct, "agents-md", false, "add a line to AGENTS.md that tells agents to use the exec tools")
	flags.BoolVar(&options.Stdio, "stdio", false, "use the stdio bridge, which starts the app, in place of HTTP")
	flags.BoolVar(&atLogin, "start-at-login", false, "start Runboard when you log in to a desktop")
	return command
}

func disconnectCommand(s *session) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use: "disconnect AGENT", Short: "Undo what connect wrote for an agent", Args: oneAgent, ValidArgs: connect.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := s.dir()
			if err != nil {
				return err
			}
			return s.changeConnection(api.ConnectInput{Project: dir, Agent: args[0], Disconnect: true}, yes, false)
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "write without asking")
	return command
}

func (s *session) changeConnection(input api.ConnectInput, yes, atLogin bool) error {
	preview, err := call(s, api.PreviewConnection, input)
	if err != nil {
		return err
	}
	if atLogin {
		preview.Notes = append(preview.Notes, "Runboard will start when you log in to a desktop. On a host with no desktop session that does nothing: use --stdio, or keep `runboard serve` running.")
	}
	if err := s.printConnectPreview(preview); err != nil {
		return err
	}
	if !yes && (atLogin || len(preview.Files) > 0) {
		s.release()
		if !term.IsTerminal(int(os.Stdin.Fd())) || !confirm(s, "Make these changes?") {
			return api.Errorf(api.CodeRefused, "Nothing was changed. Pass --yes to make these changes.")
		}
	}
	input.Digest = preview.Digest
	if _, err := call(s, api.ApplyConnection, input); err != nil {
		return err
	}
	say("Changed %d file(s).", len(preview.Files))
	if !atLogin {
		return nil
	}
	settings, err := call(s, api.GetSettings, api.None{})
	if settings.StartAtLogin = true; err == nil {
		_, err = call(s, api.SaveSettings, settings)
	}
	return err
}

func (s *session) printConnectPreview(preview api.ConnectPreview) error {
	if s.json {
		return printJSON(preview)
	}
	for _, file := range preview.Files {
		show("%s", strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(file.Diff))
	}
	for _, rule := range preview.Carried {
		if rule.Lost == "" {
			show("+ Carried over: %s %s, from %s", rule.Decision, rule.Rule, rule.File)
		} else {
			show("! Cannot be carried over: %s %s, from %s. %s", rule.Decision, rule.Rule, rule.File, rule.Lost)
		}
	}
	for _, note := range preview.Notes {
		show("Note: %s", note)
	}
	return nil
}
