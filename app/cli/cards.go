package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/client"
	"runboard/backend/datadir"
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
	// A card that has none of these reads exactly as it did in version 0.1.0.
	Stage     api.Stage `json:"stage,omitzero"`
	DependsOn []string  `json:"depends_on,omitempty"`
	Parent    string    `json:"parent,omitzero"`
}

// keysInApp gives the cards' keys by path, if two cards share an id and the app
// is running. Only the app knows which of the two had the id first.
func keysInApp(s *session, root string, loaded *board.Board) map[string]string {
	if !slices.ContainsFunc(loaded.Cards, func(card *board.Card) bool { return card.Key != card.ID }) {
		return nil
	}
	dir, err := datadir.Find()
	if err != nil {
		return nil
	}
	app, err := client.Dial(dir)
	if err != nil {
		return nil
	}
	shown, _ := client.Call(s.ctx, app, api.GetBoard, api.ProjectRef{Project: root}) // The project may not be open.
	keys := map[string]string{}
	for _, card := range shown.Cards {
		keys[card.Path] = card.Key
	}
	return keys
}

// cardsCommand reads the files itself, so it needs neither the app nor its data, except for the stages.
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
			keys := keysInApp(s, root, loaded)
			keyOf := func(card *board.Card) string { return cmp.Or(keys[card.Path], card.Key) }
			stageOf := s.stageFinder(root, loaded)
			if s.json {
				cards := make([]listedCard, len(loaded.Cards))
				for i, card := range loaded.Cards {
					cards[i] = listedCard{
						ID: card.ID, Title: card.Title, Column: card.Column, Assignee: card.Assignee, Warnings: card.Warnings,
						DependsOn: card.DependsOn, Parent: card.Parent, Stage: stageOf(card, keyOf(card)),
					}
					if keyOf(card) != card.ID {
						cards[i].Key = keyOf(card)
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
				rows[i] = []string{keyOf(card), card.Column, stageWords(stageOf(card, keyOf(card))), card.Title}
				for _, warning := range card.Warnings {
					say("%s: %s", card.Path, warning)
				}
				for _, dependency := range card.Dependencies {
					if dependency.State == api.DependencyMissing && !loaded.IsDone(card) {
						say("%s: It depends on %s, which is not on the board.", card.Path, dependency.Card)
					}
				}
			}
			return printTable([]string{"ID", "COLUMN", "STAGE", "TITLE"}, rows)
		},
	}
}
