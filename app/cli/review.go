package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

// shownIDLength is how much of a change's id is printed. Any start that fits only one change names it.
const shownIDLength = 8

func trustCommand(s *session) *cobra.Command {
	var yes, decline, declined bool
	command := &cobra.Command{
		Use: "trust [ID...]", Short: "Review, and accept or decline, changes that were made outside the app",
		Example: "  runboard trust\n  runboard trust --decline 3fa85f64\n  runboard trust --declined",
		RunE: func(_ *cobra.Command, ids []string) error {
			root, err := s.openProject()
			if err != nil {
				return err
			}
			review, err := call(s, api.GetReview, api.ReviewInput{Project: root, Reread: true})
			if err != nil {
				return err
			}
			chosen, err := chooseChanges(review, ids, declined)
			if err != nil {
				return err
			}
			if err := s.printReview(review, chosen, declined); err != nil || len(chosen) == 0 {
				return err
			}
			refs := api.ChangeRefs{Project: root}
			for _, change := range chosen {
				refs.IDs = append(refs.IDs, change.ID)
			}
			if decline {
				return s.decline(refs)
			}
			return s.accept(refs, yes, len(ids) == 0 && !declined)
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "accept without asking")
	command.Flags().BoolVar(&decline, "decline", false, "set the changes aside instead; they stay inactive and stop waiting")
	command.Flags().BoolVar(&declined, "declined", false, "review the changes that you declined")
	command.MarkFlagsMutuallyExclusive("decline", "declined")
	return command
}

// chooseChanges gives the changes that ids name, or without ids all that wait or all that are declined.
func chooseChanges(review api.Review, ids []string, declined bool) (chosen []api.Change, err error) {
	switch {
	case len(ids) == 0 && declined:
		return review.Declined, nil
	case len(ids) == 0:
		return review.Changes, nil
	}
	for _, id := range ids {
		named := slices.DeleteFunc(slices.Concat(review.Changes, review.Declined), func(change api.Change) bool {
			return id == "" || !strings.HasPrefix(change.ID, id)
		})
		if len(named) != 1 {
			return nil, api.Errorf(api.CodeNotFound, "%q names %d changes, and must name one. Run `runboard trust` to see their ids.", id, len(named))
		}
		if !slices.Contains(chosen, named[0]) {
			chosen = append(chosen, named[0])
		}
	}
	return chosen, nil
}

func (s *session) decline(refs api.ChangeRefs) error {
	if _, err := call(s, api.DeclineChanges, refs); err != nil {
		return err
	}
	say("Declined %d change(s). To accept one after all, run `runboard trust --declined`.", len(refs.IDs))
	return nil
}

// accept asks first unless told yes. With all set, refs are all that waited, so any that wait afterwards are new.
func (s *session) accept(refs api.ChangeRefs, yes, all bool) error {
	if !yes {
		s.release()
		if !confirm(s, "Accept all of these?") {
			return api.Errorf(api.CodeRefused, "Nothing was accepted. Answer y, or pass --yes. To choose, give ids; to set changes aside, pass --decline.")
		}
	}
	review, err := call(s, api.AcceptChanges, refs)
	if err != nil {
		return err
	}
	say("Accepted %d change(s).", len(refs.IDs))
	if all && len(review.Changes) > 0 {
		return api.Errorf(api.CodeConflict, "%d more arrived meanwhile. Run `runboard trust` again.", len(review.Changes))
	}
	return nil
}

// printReview prints the chosen changes for people, and as JSON the whole review.
func (s *session) printReview(review api.Review, chosen []api.Change, declined bool) error {
	printProblems(review.Problems)
	switch {
	case s.json:
		return printJSON(review)
	case len(chosen) > 0:
	case declined:
		show("No change is declined.")
	case len(review.Declined) > 0:
		show("Nothing waits for acceptance. You declined %d change(s); see `runboard trust --declined`.", len(review.Declined))
	default:
		show("Nothing waits for acceptance.")
	}
	for _, change := range chosen {
		show("%s (%s), id %.*s", visible(change.Summary), change.File, shownIDLength, change.ID)
		printDifference(change)
	}
	return nil
}

func printDifference(change api.Change) {
	before, after := slices.Collect(strings.Lines(change.Before)), slices.Collect(strings.Lines(change.After))
	for _, line := range before {
		if !slices.Contains(after, line) {
			show("  - %s", strings.TrimSuffix(line, "\n"))
		}
	}
	for _, line := range after {
		mark := "+"
		if slices.Contains(before, line) {
			mark = " "
		}
		show("  %s %s", mark, strings.TrimSuffix(line, "\n"))
	}
}
