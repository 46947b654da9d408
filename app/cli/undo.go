package cli

import (
	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, undoCommand) }

func undoCommand(s *session) *cobra.Command {
	var input api.UndoInput
	command := &cobra.Command{
		Use: "undo RUN_ID", Short: "Put back what changed while a confined run ran", Args: cobra.ExactArgs(1),
		Long: "Put back what changed while a confined run ran. A file that has changed since is listed and left, unless forced.\n" +
			"An undo has an id of its own: give that in place of the run's to take the undo back.",
		RunE: func(_ *cobra.Command, args []string) error {
			input.RunID = args[0]
			undone, err := call(s, api.Undo, input)
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(undone)
			}
			printUndone(input.RunID, undone)
			return nil
		},
	}
	command.Flags().BoolVar(&input.Force, "force", false, "also replace what has changed since")
	return command
}

func printUndone(id string, undone api.Undone) {
	for _, path := range undone.Restored {
		show("restored  %s", visible(path))
	}
	forcible := false
	for _, path := range undone.Left {
		show("left      %s  %s", visible(path), undone.Reasons[path].Message)
		forcible = forcible || undone.Reasons[path].Forcible
	}
	if len(undone.Restored)+len(undone.Left) == 0 {
		show("Everything is already as it was before.")
	}
	if forcible {
		say("To replace what has changed since: runboard undo %s --force", id)
	}
	if undone.UndoID != "" {
		say("To take this back: runboard undo %s", undone.UndoID)
	}
}
