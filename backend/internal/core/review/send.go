package review

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
)

// maxMessage keeps a message below the size at which the hand-off would cut it. The rest is left to get_card.
const maxMessage = 48 << 10

// message is a request for changes. It is saved before it is sent, and its id keeps a second sending from arriving.
type message struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (r *Reviews) requestChanges(ctx context.Context, project *workspace.Project, in api.RequestChangesInput) (api.ChangesRequested, error) {
	var outcome api.ChangesRequested
	board, card, err := r.Boards.Card(project, in.View.Card)
	if err != nil {
		return outcome, err
	}
	ctx = context.WithoutCancel(ctx)
	r.sending.Lock()
	defer r.sending.Unlock()
	placer := r.newPlacer(ctx, project, in.View)
	err = r.update(project, card.Key, api.TopicComments, func(kept *record) error {
		if strings.TrimSpace(in.Summary) != "" {
			if err := checkText(in.Summary); err != nil {
				return err
			}
			kept.Comments = append(kept.Comments, newComment(r.Masker.String(in.Summary)))
		}
		var sent []api.Comment
		for i := range kept.Comments {
			if c := &kept.Comments[i]; c.State == api.CommentDraft {
				r.catchUp(ctx, project, c, placer, in.View)
				c.State = api.CommentOpen
				sent = append(sent, placer.place(*c))
			}
		}
		if len(sent) == 0 {
			return api.Errorf(api.CodeInvalid, "There is nothing to send. Comment on a line, or write a summary.")
		}
		outcome.Comments = len(sent)
		text := compose(sent)
		if kept.Unsent != nil {
			text = kept.Unsent.Text + "\n\n" + text
		}
		kept.Unsent = &message{ID: "review-" + rand.Text(), Text: text}
		return nil
	})
	if err != nil {
		return outcome, err
	}
	// The comments are sent from here on, whatever becomes of the look and the line in the card's history.
	_, _ = r.markSeen(ctx, project, in.View)
	_, _ = board.Edit(rpc.Who(ctx), api.EditCardInput{Card: card.Key, Note: "Asked for changes. get_card lists the open comments."})
	outcome.Told, err = r.deliver(project, card.Key)
	if err != nil {
		return outcome, api.Errorf(api.CodeUnavailable, "The comments are saved and show in get_card, but the agent could not be told: %w", err)
	}
	return outcome, nil
}

// deliver gives a card's unsent request to its agent, if it has one that can go on. It needs sending.
func (r *Reviews) deliver(project *workspace.Project, card string) (told bool, err error) {
	kept, err := r.load(project, card)
	if err != nil || kept.Unsent == nil {
		return false, err
	}
	err = r.Agents.Tell(project, card, kept.Unsent.ID, kept.Unsent.Text)
	if err != nil && !errors.Is(err, handoff.ErrCannotResume) {
		return false, err
	}
	return err == nil, r.update(project, card, api.TopicComments, func(kept *record) error {
		kept.Unsent = nil
		return nil
	})
}

// Resume sends the requests that the app's last end cut off. Call it after the agents have resumed.
func (r *Reviews) Resume() {
	r.sending.Lock()
	defer r.sending.Unlock()
	for _, project := range r.Projects.Projects() {
		records, err := r.loadAll(project)
		for _, kept := range records {
			if kept.Unsent != nil {
				_, failure := r.deliver(project, kept.Card)
				err = errors.Join(err, failure)
			}
		}
		if err != nil {
			slog.Warn("send a request for changes", "root", project.Root, "error", err)
		}
	}
}

// compose writes comments as a message for an agent.
func compose(comments []api.Comment) string {
	var text strings.Builder
	text.WriteString("The owner has reviewed your work and asks for changes.\n")
	for i, c := range comments {
		if text.Len() > maxMessage {
			fmt.Fprintf(&text, "\nThere are %d more comments. Read them with get_card.\n", len(comments)-i)
			break
		}
		fmt.Fprintf(&text, "\n%s:\n", placeInWords(c))
		for line := range strings.Lines(c.Quote) {
			text.WriteString("> " + strings.TrimSuffix(line, "\n") + "\n")
		}
		text.WriteString(c.Text + "\n")
	}
	text.WriteString("\nDeal with each comment, or say why not. Then run the checks again.")
	return text.String()
}

func placeInWords(c api.Comment) string {
	words := fmt.Sprintf("%s, line %d", c.Path, c.Line)
	switch {
	case c.Path == "":
		return "On the whole change"
	case c.Line == 0:
		return c.Path
	case c.EndLine > c.Line:
		words = fmt.Sprintf("%s, lines %d to %d", c.Path, c.Line, c.EndLine)
	}
	if c.Old {
		return words + ", as it was before your change"
	}
	return words
}
