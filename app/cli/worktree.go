package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, worktreeCommand) }

const baseFlagUsage = "the `branch` that the worktree starts from and lands on (default: the one that you are on)"

func worktreeCommand(s *session) *cobra.Command {
	command := &cobra.Command{
		Use: "worktree", Short: "Give cards git worktrees of their own", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usageError{errors.New("say create, list or update")} },
	}
	command.AddCommand(worktreeCreateCommand(s), &cobra.Command{
		Use: "list", Short: "List the cards' worktrees, and how far each is behind its base", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return s.listWorktrees() },
	}, &cobra.Command{
		Use: "update CARD", Short: "Bring the base's new commits into a card's worktree", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return s.updateWorktree(args[0]) },
	})
	return command
}

func worktreeCreateCommand(s *session) *cobra.Command {
	var input api.CreateWorktreeInput
	command := &cobra.Command{
		Use: "create CARD", Short: "Give a card a worktree, ready for work", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			input.Card = args[0]
			input.Project, err = s.openProject()
			if err != nil {
				return err
			}
			input.Base, err = s.chooseBase(input.Project, input.Base)
			if err != nil {
				return err
			}
			tree, err := call(s, api.CreateWorktree, input)
			if err != nil {
				return err
			}
			if tree.Warning != "" {
				say("%s", tree.Warning)
			}
			if s.json {
				return printJSON(tree)
			}
			show("%s has a worktree in %s, which starts from %s.", tree.Card, tree.Dir, tree.Base)
			if tree.SetupRun != "" {
				show("Its set-up has started. See `runboard log %s`.", tree.SetupRun)
			}
			return nil
		},
	}
	command.Flags().StringVar(&input.Base, "base", "", baseFlagUsage)
	command.Flags().StringVar(&input.Setup, "setup", "", "the `action` that prepares it (default: the one that installs dependencies)")
	command.Flags().BoolVar(&input.NoSetup, "no-setup", false, "run no action in it")
	command.MarkFlagsMutuallyExclusive("setup", "no-setup")
	return command
}

// chooseBase gives the base for a new worktree: the chosen one, or else the branch of the
// checkout that the command is run in. It also says what the worktree will lack.
func (s *session) chooseBase(root, chosen string) (string, error) {
	dir, err := s.dir()
	if err != nil {
		return "", err
	}
	options, err := call(s, api.GetWorktreeOptions, api.WorktreeOptionsInput{Project: root, From: dir})
	if err != nil {
		return "", err
	}
	if chosen == "" && options.Base == "" {
		return "", api.Errorf(api.CodeRefused, "This checkout is on no branch, so a worktree would have none to merge into. Switch to one, or pass --base.")
	}
	if len(options.IncludeOffer) > 0 {
		say("A new worktree lacks %s. Name in .worktreeinclude what it should get.", strings.Join(options.IncludeOffer, ", "))
	}
	if options.InstallOffer != nil {
		say("No action installs a new worktree's dependencies. `runboard init` offers one: %s", options.InstallOffer.Command)
	}
	return cmp.Or(chosen, options.Base), nil
}

func (s *session) hasWorktree(root, card string) bool {
	trees, _ := call(s, api.ListWorktrees, api.ProjectRef{Project: root}) // The call that follows reports a failure.
	return slices.ContainsFunc(slices.Collect(maps.Keys(trees)), func(key string) bool { return strings.EqualFold(key, card) })
}

type listedWorktree struct {
	api.Worktree
	// Behind is null if the worktree or its base is gone.
	Behind *int `json:"behind"`
}

func (s *session) listWorktrees() error {
	root, err := s.root()
	if err != nil {
		return err
	}
	trees, err := call(s, api.ListWorktrees, api.ProjectRef{Project: root})
	if err != nil {
		return err
	}
	var listed []listedWorktree
	var rows [][]string
	for _, card := range slices.Sorted(maps.Keys(trees)) {
		tree, count := listedWorktree{Worktree: trees[card]}, "?"
		behind, err := call(s, api.GetWorktreeBehind, api.CardRef{Project: root, Card: card})
		switch {
		case err == nil:
			tree.Behind, count = &behind, strconv.Itoa(behind)
		case !tree.Merged: // A landed worktree may be in the middle of its clean-up, which is no fault.
			say("%s: %v", card, err)
		}
		listed, rows = append(listed, tree), append(rows, []string{card, tree.Base, count, tree.Dir})
	}
	switch {
	case s.json:
		return printJSON(listed)
	case len(rows) == 0:
		show("No card has a worktree.")
		return nil
	}
	return printTable([]string{"CARD", "BASE", "BEHIND", "FOLDER"}, rows)
}

func (s *session) updateWorktree(card string) error {
	root, err := s.root()
	if err != nil {
		return err
	}
	update, err := call(s, api.UpdateWorktree, api.CardRef{Project: root, Card: card})
	if err == nil && s.json {
		err = printJSON(update)
	}
	switch {
	case err != nil:
		return err
	case !update.Updated:
		return errors.New(strings.Join(append([]string{update.Reason}, update.Files...), "\n  "))
	case !s.json:
		show("%s is up to date. It was behind by %d.", card, update.Commits)
	}
	return nil
}
