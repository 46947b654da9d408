package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

// startWait is how long `agent start` stays to report an agent that fails to start.
const startWait = 8 * time.Second

func init() { commands = append(commands, agentCommand) }

func agentCommand(s *session) *cobra.Command {
	command := &cobra.Command{
		Use: "agent", Short: "Hand cards to coding agents", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("say start, reply, set, withdraw or stop")}
		},
	}
	command.AddCommand(agentStartCommand(s), agentWithdrawCommand(s), agentReplyCommand(s), agentSetCommand(s), &cobra.Command{
		Use: "stop CARD", Short: "End a card's agent", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err == nil {
				_, err = call(s, api.StopAgent, api.CardRef{Project: root, Card: args[0]})
			}
			return err
		},
	})
	return command
}

func agentWithdrawCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "withdraw CARD", Short: "Take back and print the messages that a card's agent has not been given", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			latest, err := s.latestConversation(root, args[0])
			if err != nil {
				return err
			}
			var withdrawn []string
			for _, text := range slices.Concat(latest.Unsent, latest.Queued) {
				_, err = call(s, api.WithdrawMessage, api.ReplyInput{Project: root, Card: args[0], Text: text})
				if err != nil {
					break
				}
				withdrawn = append(withdrawn, text)
			}
			// What was withdrawn is printed after a failure too, since it is kept nowhere else.
			if s.json {
				return errors.Join(err, printJSON(map[string][]string{"withdrawn": withdrawn}))
			}
			for _, text := range withdrawn {
				show("%s", text)
			}
			return err
		},
	}
}

func agentStartCommand(s *session) *cobra.Command {
	var input api.StartAgentInput
	command := &cobra.Command{
		Use:   "start CARD (--agent NAME | -- COMMAND [ARG...])",
		Short: "Hand a card to an agent that speaks the Agent Client Protocol",
		Args: func(command *cobra.Command, args []string) error {
			if given := command.ArgsLenAtDash() == 1 && len(args) > 1; given == (input.Agent != "") || !given && len(args) != 1 {
				return errors.New("give a card, and either --agent NAME or -- COMMAND")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) (err error) {
			input.Card, input.Argv, input.Worktree = args[0], args[1:], input.Worktree || input.Setup != "" || input.Base != ""
			if len(input.Argv) > 0 && strings.ContainsAny(input.Argv[0], `/\`) {
				if input.Argv[0], err = filepath.Abs(input.Argv[0]); err != nil {
					return err
				}
			}
			if input.Project, err = s.openProject(); err != nil {
				return err
			}
			if input.Worktree && !s.hasWorktree(input.Project, input.Card) {
				input.Base, err = s.chooseBase(input.Project, input.Base)
				if err != nil {
					return err
				}
			}
			return s.startAgent(input)
		},
	}
	flags := command.Flags()
	flags.StringVar(&input.Agent, "agent", "", "hermes, claude, codex, gemini or opencode")
	flags.StringVarP(&input.Message, "message", "m", "", "`text` to add to the first prompt")
	flags.BoolVar(&input.Worktree, "worktree", false, "give the card its own git worktree and branch")
	flags.StringVar(&input.Setup, "setup", "", "the `action` that prepares that worktree (default: the one that installs dependencies)")
	flags.BoolVar(&input.NoSetup, "no-setup", false, "run no action in a new worktree")
	flags.StringVar(&input.Base, "base", "", baseFlagUsage)
	command.MarkFlagsMutuallyExclusive("setup", "no-setup")
	return command
}

func (s *session) startAgent(input api.StartAgentInput) error {
	started, err := call(s, api.StartAgent, input)
	for deadline := time.Now().Add(startWait); err == nil && started.State == api.AgentStarting && time.Now().Before(deadline); {
		time.Sleep(25 * time.Millisecond)
		var list []api.Conversation
		if list, err = call(s, api.ListConversations, api.CardRef{Project: input.Project, Card: started.Card}); len(list) > 0 {
			started = list[0]
		}
	}
	switch {
	case err != nil:
		return err
	// An agent that failed later had the card, which shows how it went.
	case started.State == api.AgentFailed && !started.Began:
		return errors.New(started.Error)
	case s.json:
		return printJSON(started)
	}
	show("Handed %s to %s, in %s. Follow it on the card.", started.Card, started.Agent, started.Dir)
	return nil
}
