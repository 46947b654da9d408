package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, landCommand) }

// landed is what `land --json` prints.
type landed struct {
	Landed      bool     `json:"landed"`
	Commit      string   `json:"commit"`
	Reason      string   `json:"reason"`
	Files       []string `json:"files,omitzero"`
	RunID       string   `json:"run_id,omitzero"`
	PullRequest string   `json:"pull_request,omitzero"`
}

func landCommand(s *session) *cobra.Command {
	input := api.LandInput{Wait: true}
	var cancel bool
	command := &cobra.Command{
		Use: "land CARD", Short: "Check a card's work merged with its branch, and then move the branch", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			input.Card = args[0]
			input.Project, err = s.openProject()
			if err != nil {
				return err
			}
			if cancel {
				_, err = call(s, api.CancelLanding, api.CardRef{Project: input.Project, Card: input.Card})
				return err
			}
			landing, err := call(s, api.LandCard, input)
			if err != nil {
				return err
			}
			return s.reportLanding(landing)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&input.Squash, "squash", false, "land one commit in place of the card's own")
	flags.StringVarP(&input.Message, "message", "m", "", "the commit's `message` (default: the card's title and id)")
	flags.BoolVar(&input.PullRequest, "pr", false, "open a pull request through gh instead")
	flags.BoolVar(&input.Override, "override", false, "skip the checks, which is recorded")
	flags.BoolVar(&cancel, "cancel", false, "take the card out of the queue or the inbox")
	command.MarkFlagsMutuallyExclusive("squash", "pr", "cancel")
	return command
}

func (s *session) reportLanding(landing api.Landing) error {
	outcome := landed{Landed: landing.State == api.LandingLanded, Commit: landing.Commit}
	if landing.PullRequest != nil {
		outcome.PullRequest = landing.PullRequest.URL
	}
	var log string
	switch failure := landing.Failure; {
	case outcome.Landed:
	case landing.State == api.LandingProposed:
		outcome.Reason = "It lands when its pull request is merged."
	case failure != nil:
		outcome.Reason, outcome.Files, outcome.RunID, log = failure.Reason, failure.Files, failure.RunID, failure.Log
	default:
		outcome.Reason = "The landing was cancelled."
	}
	var exit error
	if !outcome.Landed && landing.State != api.LandingProposed {
		exit = exitCode(1)
	}
	switch {
	case s.json:
		return cmp.Or(printJSON(outcome), exit)
	case outcome.Landed:
		show("Landed %s on %s as %.12s.", landing.Card, landing.Branch, landing.Commit)
	case exit == nil:
		show("%s has the pull request %s. %s", landing.Card, outcome.PullRequest, outcome.Reason)
	default:
		if log != "" {
			say("%s", log)
		}
		say("%s did not land. %s", landing.Card, outcome.Reason)
		for _, file := range outcome.Files {
			say("  %s", visible(file))
		}
	}
	return exit
}
