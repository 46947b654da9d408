package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/datadir"
)

func init() { commands = append(commands, queueCommand) }

func queueCommand(s *session) *cobra.Command {
	command := &cobra.Command{
		Use: "queue", Short: "Queue cards for an agent", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("say add, list, remove or resume")}
		},
	}
	onCards := func(op api.Op[api.QueueCardsRef, api.Queue]) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, cards []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			return s.printQueue(call(s, op, api.QueueCardsRef{Project: root, Cards: cards}))
		}
	}
	command.AddCommand(queueAddCommand(s), &cobra.Command{
		Use: "list", Short: "List the queued cards, with their stages", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			return s.printQueue(call(s, api.GetQueue, api.ProjectRef{Project: root}))
		},
	}, &cobra.Command{
		Use: "remove CARD...", Short: "Take cards out of the queue", Args: cobra.MinimumNArgs(1), RunE: onCards(api.UnqueueCards),
	}, &cobra.Command{
		Use: "resume [CARD...]", Short: "End a pause, or give stuck cards another try", RunE: onCards(api.ResumeQueue),
	})
	return command
}

func queueAddCommand(s *session) *cobra.Command {
	var input api.QueueInput
	var slots int
	command := &cobra.Command{
		Use:   "add CARD... (--agent NAME | -- COMMAND [ARG...])",
		Short: "Queue cards, each to be worked on in a worktree of its own",
		Args: func(command *cobra.Command, args []string) error {
			input.Cards = args
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				input.Cards, input.Argv = args[:dash], args[dash:]
			}
			if len(input.Cards) == 0 || (len(input.Argv) > 0) == (input.Agent != "") {
				return errors.New("give some cards, and either --agent NAME or -- COMMAND")
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if len(input.Argv) > 0 && strings.ContainsAny(input.Argv[0], `/\`) {
				input.Argv[0], err = filepath.Abs(input.Argv[0])
			}
			if err == nil {
				input.Project, err = s.openProject()
			}
			if err == nil {
				input.Base, err = s.chooseBase(input.Project, input.Base)
			}
			if err == nil && command.Flags().Changed("slots") {
				_, err = call(s, api.SetQueueSlots, api.QueueSlotsInput{Project: input.Project, Slots: slots})
			}
			if err != nil {
				return err
			}
			return s.printQueue(call(s, api.QueueCards, input))
		},
	}
	flags := command.Flags()
	flags.StringVar(&input.Agent, "agent", "", "hermes, claude, codex, gemini or opencode")
	flags.BoolVar(&input.Land, "land", false, "land each card once its checks pass, with no review")
	flags.StringVarP(&input.Message, "message", "m", "", "`text` to add to each card's first prompt")
	flags.StringVar(&input.Setup, "setup", "", "the `action` that prepares each worktree")
	flags.StringVar(&input.Base, "base", "", baseFlagUsage)
	flags.IntVar(&slots, "slots", 0, "set how many of this project's cards are worked on at once (3 at first)")
	return command
}

func (s *session) printQueue(queue api.Queue, err error) error {
	if err != nil {
		return err
	}
	if queue.Paused != "" {
		say("The queue is paused until `runboard queue resume`. %s", queue.Paused)
	}
	if s.json {
		return printJSON(queue.Cards)
	}
	if len(queue.Cards) == 0 {
		show("The queue is empty.")
		return nil
	}
	rows := make([][]string, len(queue.Cards))
	for i, card := range queue.Cards {
		rows[i] = []string{card.Card, stageWords(card.Stage), strings.Join(card.WaitsFor, ", "), card.Agent, card.Title}
		if card.Stage == api.StageStuck {
			say("%s: %s", card.Card, card.Reason)
		}
	}
	return printTable([]string{"ID", "STAGE", "WAITS FOR", "AGENT", "TITLE"}, rows)
}

func stageWords(stage api.Stage) string { return strings.ReplaceAll(string(stage), "_", " ") }

// stageFinder gives each card's stage by its key. Where the app's data does not exist or does not have
// the project, nothing is created, and the files alone say whether a card is blocked.
func (s *session) stageFinder(root string, loaded *board.Board) func(card *board.Card, key string) api.Stage {
	dir, err := datadir.Find()
	if err == nil {
		_, err = os.Stat(dir.Path("runboard.db"))
	}
	var stages map[string]api.CardStage
	if err == nil {
		stages, err = call(s, api.ListStages, api.ProjectRef{Project: root})
	}
	return func(card *board.Card, key string) api.Stage {
		if err == nil {
			return stages[key].Stage
		}
		for _, dependency := range card.Dependencies {
			if dependency.State != api.DependencyMet && !loaded.IsDone(card) {
				return api.StageBlocked
			}
		}
		return ""
	}
}
