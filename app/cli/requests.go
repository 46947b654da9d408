package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

func init() { commands = append(commands, pendingCommand, approveCommand, denyCommand) }

func pendingCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "pending", Short: "List the requests that wait for you, in all open projects", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			requests, err := call(s, api.ListPending, api.None{})
			switch {
			case err != nil:
				return err
			case s.json:
				return printJSON(requests)
			case len(requests) == 0:
				show("Nothing waits.")
				return nil
			}
			var rows [][]string
			for _, request := range requests {
				asked := cmp.Or(request.Command, request.Tool+" "+strings.Join(strings.Fields(request.Arguments), " "))
				if request.Need != "" {
					asked = request.Need + ", for " + asked
				}
				rows = append(rows, []string{request.ID, filepath.Base(request.Project), request.Client, asked})
			}
			return printTable([]string{"ID", "PROJECT", "CLIENT", "ASKS FOR"}, rows)
		},
	}
}

func approveCommand(s *session) *cobra.Command {
	var (
		always bool
		width  string
	)
	answer := api.AnswerInput{Answer: api.AnswerOnce}
	command := &cobra.Command{
		Use: "approve ID", Short: "Allow a request", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if answer.ID = args[0]; always {
				answer.Answer = api.AnswerAlways
			}
			if width != usualWidth {
				rules, err := s.rulesOfWidth(answer, width)
				if err != nil {
					return err
				}
				answer.Rules = rules
			}
			if answer.RunNow {
				if status, err := call(s, api.GetStatus, api.None{}); err != nil || !status.Running {
					return cmp.Or(err, api.Errorf(api.CodeUnavailable, "--run-now needs the app to be running."))
				}
			}
			answered, err := call(s, api.AnswerRequest, answer)
			switch {
			case err != nil:
				return err
			case s.json:
				return printJSON(answered)
			case answered.Continued != "":
				show("Allowed; run %s goes on.", answered.Continued)
			case answered.Started:
				show("Allowed; started as run %s.", answered.RunID)
			default:
				show("Allowed. No call is waiting, so it runs when the caller asks again within an hour.")
			}
			if answered.Saved != "" {
				show("%s", answered.Saved)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&always, "always", false, "also save the offered rule, so that it never asks again")
	command.Flags().StringVar(&width, "width", usualWidth, "with --always, how much the rule covers: exact, usual or wide")
	command.Flags().BoolVar(&answer.Private, "only-me", false, "with --always, keep the rule out of the project")
	command.Flags().BoolVar(&answer.Everywhere, "everywhere", false, "with --always, keep it for all projects")
	command.Flags().BoolVar(&answer.ForCard, "for-card", false, "with --always, keep it only until the request's card is done")
	command.Flags().BoolVar(&answer.RunNow, "run-now", false, "start it even if no call is waiting")
	return command
}

const usualWidth = "usual"

// rulesOfWidth picks, for each command of a request, its exact rule or the widest one on offer.
func (s *session) rulesOfWidth(answer api.AnswerInput, width string) ([]api.Rule, error) {
	if answer.Answer != api.AnswerAlways || width != "exact" && width != "wide" {
		return nil, api.Errorf(api.CodeInvalid, "--width goes with --always, and is exact, usual or wide.")
	}
	requests, err := call(s, api.ListPending, api.None{})
	at := slices.IndexFunc(requests, func(r api.Request) bool { return r.ID == answer.ID || r.RunID == answer.ID })
	if at < 0 {
		return nil, cmp.Or(err, api.Errorf(api.CodeConflict, "No request %s is waiting. It may have been answered already.", answer.ID))
	}
	rules := slices.Clone(requests[at].Verdict.Offer)
	for _, choice := range requests[at].Verdict.Widths {
		current := &rules[choice.Offer]
		wider := !choice.Rule.Exact && (current.Exact || len(choice.Rule.Pattern) < len(current.Pattern))
		if width == "wide" && wider || width == "exact" && choice.Rule.Exact && choice.Private {
			*current = choice.Rule
		}
	}
	if width == "exact" && slices.ContainsFunc(rules, func(rule api.Rule) bool { return !rule.Exact }) {
		return nil, api.Errorf(api.CodeInvalid, "A word of this command is known only when it runs, so it has no exact rule. Allow it once, or leave out --width.")
	}
	return rules, nil
}

func denyCommand(s *session) *cobra.Command {
	answer := api.AnswerInput{Answer: api.AnswerDeny}
	command := &cobra.Command{
		Use: "deny ID", Short: "Refuse a request", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			answer.ID = args[0]
			answered, err := call(s, api.AnswerRequest, answer)
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(answered)
			}
			show("Denied.")
			return nil
		},
	}
	command.Flags().StringVar(&answer.Note, "reason", "", "a `note` that the agent reads")
	return command
}
