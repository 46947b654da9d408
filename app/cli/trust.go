package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/actions"
	"runboard/backend/allowlist"
	"runboard/backend/api"
)

func init() { commands = append(commands, initCommand, trustCommand, checkCommand) }

func initCommand(s *session) *cobra.Command {
	var withSandbox bool
	command := &cobra.Command{
		Use: "init", Short: "Create .agent/ with the actions found here and starter rules", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, err := s.openProject()
			if err != nil {
				return err
			}
			setup, err := call(s, api.SuggestSetup, api.ProjectRef{Project: root})
			if err != nil {
				return err
			}
			absent := func(file string) bool {
				_, err := os.Lstat(filepath.Join(root, file))
				if err == nil {
					say("Kept %s, which is already there.", file)
				}
				return errors.Is(err, fs.ErrNotExist)
			}
			chosen := api.InitInput{Project: root}
			if absent(actions.File) {
				chosen.Actions = initialActions(setup.Actions)
			}
			if absent(allowlist.File) {
				chosen.Rules = setup.Rules
			}
			result, err := call(s, api.InitProject, chosen)
			if err != nil {
				return err
			}
			review, err := call(s, api.GetReview, api.ReviewInput{Project: root})
			if err != nil {
				return err
			}
			printProblems(append(setup.Problems, review.Problems...))
			if s.json {
				err = printJSON(result)
			} else {
				printSetup(chosen, len(setup.Actions))
			}
			if err != nil || !withSandbox {
				return err
			}
			return s.initSandbox(root)
		},
	}
	command.Flags().BoolVar(&withSandbox, "sandbox", false, "also turn the sandbox on; exit 1 if its self-test fails")
	return command
}

// initialActions leaves out what a person should pick knowingly, such as deploy: an accepted action runs unasked.
func initialActions(found []api.FoundAction) (chosen []api.Action) {
	for _, offer := range found {
		if offer.Recommended {
			chosen = append(chosen, offer.Action)
		}
	}
	return chosen
}

func printSetup(chosen api.InitInput, found int) {
	if len(chosen.Actions) > 0 {
		show("Wrote %s:", actions.File)
	}
	width := 0
	for _, action := range chosen.Actions {
		width = max(width, len(action.Name))
	}
	for _, action := range chosen.Actions {
		show("  %-*s  %s", width, action.Name, action.Command)
	}
	if others := found - len(chosen.Actions); others > 0 {
		show("Found %d more action(s); add them on the Actions screen.", others)
	}
	if len(chosen.Rules) > 0 {
		show("Wrote %s with %d starter rules.", allowlist.File, len(chosen.Rules))
	}
}

func checkCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "check COMMAND", Short: "Say whether a command line would run unasked; runs nothing", Args: cobra.MinimumNArgs(1),
		Example: "  runboard check 'git status | head'",
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			verdict, err := call(s, api.CheckCommand, api.CheckInput{Project: root, Command: strings.Join(args, " ")})
			if err != nil {
				return err
			}
			printProblems(verdict.Problems)
			if s.json {
				return printJSON(verdict)
			}
			show("%s: %s", verdict.Verdict, verdict.Reason)
			return nil
		},
	}
}
