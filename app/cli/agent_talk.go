package cli

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"runboard/backend/api"
)

// maxImageRead is more than the app accepts, so that the refusal is the app's, and a huge file is not read.
const maxImageRead = 8 << 20

func agentReplyCommand(s *session) *cobra.Command {
	var images []string
	command := &cobra.Command{
		Use: "reply CARD TEXT", Short: "Send a message to a card's agent", Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err != nil {
				return err
			}
			reply := api.ReplyInput{Project: root, Card: args[0], Text: args[1]}
			for _, path := range images {
				mark, err := s.attachImage(root, reply.Card, path)
				if err != nil {
					return fmt.Errorf("attach %s: %w", path, err)
				}
				reply.Text += "\n" + mark
			}
			_, err = call(s, api.ReplyToAgent, reply)
			return err
		},
	}
	command.Flags().StringArrayVar(&images, "image", nil, "a PNG, JPEG, GIF or WebP `file` to send with it; can be repeated")
	return command
}

func (s *session) attachImage(project, card, path string) (mark string, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxImageRead))
	if err != nil {
		return "", err
	}
	attached, err := call(s, api.AttachImage, api.AttachInput{Project: project, Card: card, Data: base64.StdEncoding.EncodeToString(data)})
	return attached.Mark, err
}

func agentSetCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "set CARD [OPTION VALUE]", Short: "List or change the model, mode and other options of a card's agent",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 3 {
				return errors.New("give a card, and to change something an option and its value")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := s.root()
			if err == nil && len(args) == 3 {
				_, err = call(s, api.SetAgentOption, api.OptionInput{Project: root, Card: args[0], Option: args[1], Value: args[2]})
			}
			if err != nil {
				return err
			}
			latest, err := s.latestConversation(root, args[0])
			if err != nil {
				return err
			}
			if s.json {
				return printJSON(latest.Options)
			}
			showOptions(latest)
			return nil
		},
	}
}

func showOptions(c api.Conversation) {
	if len(c.Options) == 0 {
		show("%s offers no options.", c.Agent)
	}
	for _, option := range c.Options {
		var values []string
		var warning string
		for _, choice := range option.Choices {
			values = append(values, choice.Value)
			if choice.Unasked && choice.Value == option.Value {
				warning = ", in which it may act without asking"
			}
		}
		show("%s: %s%s (of %s)", option.ID, option.Value, warning, strings.Join(values, ", "))
	}
}

func (s *session) latestConversation(project, card string) (api.Conversation, error) {
	list, err := call(s, api.ListConversations, api.CardRef{Project: project, Card: card})
	if err != nil {
		return api.Conversation{}, err
	}
	if len(list) == 0 {
		return api.Conversation{}, api.Errorf(api.CodeNotFound, "No agent has been started on %.80q.", card)
	}
	return list[0], nil
}
