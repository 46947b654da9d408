package cli

import (
	"github.com/spf13/cobra"

	"runboard/backend/board"
)

func init() { commands = append(commands, cardsCommand) }

type listedCard struct {
	ID string `json:"id"`
	// Key names the card in place of ID, where two files share that.
	Key      string   `json:"key,omitzero"`
	Title    string   `json:"title"`
	Column   string   `json:"column"`
	Assignee string   `json:"assignee,omitzero"`
	Warnings []string `json:"warnings,omitzero"`
}

// cardsCommand reads the files itself, so it needs neither the app nor its data.
func cardsCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "cards", Short: "List the cards, by column", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			loaded := board.Load(root)
			printProblems(loaded.Problems)
			if s.json {
				cards := make([]listedCard, len(loaded.Cards))
				for i, card := range loaded.Cards {
					cards[i] = listedCard{card.ID, "", card.Title, card.Column, card.Assignee, card.Warnings}
					if card.Key != card.ID {
						cards[i].Key = card.Key
					}
				}
				return printJSON(cards)
			}
			if len(loaded.Cards) == 0 {
				show("No cards yet. Make one in the app, or add a Markdown file to .agent/board/.")
				return nil
			}
			rows := make([][]string, len(loaded.Cards))
			for i, card := range loaded.Cards {
				rows[i] = []string{card.Key, card.Column, card.Title}
				for _, warning := range card.Warnings {
					say("%s: %s", card.Path, warning)
				}
			}
			return printTable([]string{"ID", "COLUMN", "TITLE"}, rows)
		},
	}
}
