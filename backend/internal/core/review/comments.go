package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
)

const (
	maxComments    = 500
	maxCommentText = 8 << 10
	// A quote is only there to recognise the lines by, so a long one is cut.
	maxQuoteLines = 12
	maxQuoteWidth = 200
)

// comment is a comment as it is kept. Its Path and lines never move: they count in Tree, and are followed from there on each read.
type comment struct {
	api.Comment
	Tree string `json:"tree,omitzero"`
	// Against is the later tree of the view, for a comment on the earlier one.
	Against string `json:"against,omitzero"`
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return api.Errorf(api.CodeInvalid, "A comment needs some text.")
	case len(text) > maxCommentText:
		return api.Errorf(api.CodeLimit, "A comment may have 8 KiB at most. Split it in two.")
	}
	return nil
}

func newComment(text string) comment {
	return comment{Comment: api.Comment{ID: rand.Text()[:10], Text: strings.TrimSpace(text), State: api.CommentDraft, At: time.Now()}}
}

// pin ties a comment to lines of a view, and quotes them.
func (r *Reviews) pin(ctx context.Context, project *workspace.Project, c *comment, in api.AddCommentInput) error {
	checkout, err := r.checkout(ctx, project, in.View.Card)
	if err != nil {
		return err
	}
	c.Path, c.Line, c.EndLine, c.Old, c.Tree, c.Against = in.Path, in.Line, cmp.Or(in.EndLine, in.Line), in.Old, in.View.To, ""
	if in.Old {
		files, err := checkout.List(ctx, in.View.From, in.View.To)
		if err != nil {
			return err
		}
		c.Tree, c.Against = in.View.From, in.View.To
		if at := slices.IndexFunc(files, func(file api.WorkFile) bool { return file.Path == in.Path }); at >= 0 {
			c.Path = cmp.Or(files[at].OldPath, in.Path)
		}
	}
	object, err := checkout.ObjectAt(ctx, c.Tree, c.Path)
	if err != nil {
		return err
	}
	if object == "" {
		return api.Errorf(api.CodeNotFound, "There is no file %.200q on that side of these changes.", in.Path)
	}
	if c.Line == 0 && c.EndLine == 0 {
		return nil // It is about the file as a whole.
	}
	text, err := checkout.Content(ctx, object, maxContent)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(r.maskLines(text)))
	if c.Line < 1 || c.EndLine < c.Line || c.EndLine > len(lines) {
		return api.Errorf(api.CodeInvalid, "%s has no lines %d to %d.", in.Path, c.Line, c.EndLine)
	}
	c.Quote = quote(lines[c.Line-1 : c.EndLine])
	return nil
}

func quote(lines []string) string {
	var quoted []string
	for _, line := range lines[:min(len(lines), maxQuoteLines)] {
		line = strings.TrimRight(line, "\r\n")
		if len(line) > maxQuoteWidth {
			line = strings.ToValidUTF8(line[:maxQuoteWidth], "") + "…"
		}
		quoted = append(quoted, line)
	}
	if len(lines) > maxQuoteLines {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, "\n")
}

func (r *Reviews) addComment(ctx context.Context, project *workspace.Project, in api.AddCommentInput) (api.Comment, error) {
	_, card, err := r.Boards.Card(project, in.View.Card)
	if err := cmp.Or(err, checkText(in.Text)); err != nil {
		return api.Comment{}, err
	}
	added := newComment(r.Masker.String(in.Text))
	if err := r.pin(ctx, project, &added, in); err != nil {
		return api.Comment{}, err
	}
	return added.Comment, r.update(project, card.Key, api.TopicComments, func(kept *record) error {
		if len(kept.Comments) >= maxComments {
			return api.Errorf(api.CodeLimit, "A card may have %d comments. Delete some that are addressed.", maxComments)
		}
		kept.Comments = append(kept.Comments, added)
		return nil
	})
}

func (k *record) find(id string) (int, error) {
	at := slices.IndexFunc(k.Comments, func(c comment) bool { return c.ID == id })
	if at < 0 {
		return at, api.Errorf(api.CodeNotFound, "That comment is gone.")
	}
	return at, nil
}

func (r *Reviews) editComment(ctx context.Context, project *workspace.Project, in api.EditCommentInput) (api.None, error) {
	return api.None{}, r.update(project, in.View.Card, api.TopicComments, func(kept *record) error {
		at, err := kept.find(in.ID)
		if err != nil {
			return err
		}
		c := &kept.Comments[at]
		switch isDraft := c.State == api.CommentDraft; {
		case in.State == api.CommentAddressed && !isDraft:
			c.Closed = true
			return nil
		case in.State == api.CommentDraft && !isDraft:
			r.reopen(ctx, project, c, in.View)
			return nil
		case in.State == "" && isDraft:
			c.Text = r.Masker.String(strings.TrimSpace(in.Text))
			return checkText(in.Text)
		}
		return api.Errorf(api.CodeConflict, "Only a draft can be reworded, and only a comment that was sent can be closed or reopened.")
	})
}

// reopen makes a comment a draft again.
func (r *Reviews) reopen(ctx context.Context, project *workspace.Project, c *comment, view api.WorkView) {
	c.State, c.Closed = api.CommentDraft, false
	r.catchUp(ctx, project, c, r.newPlacer(ctx, project, view), view)
}

// catchUp ties a comment whose lines have changed to the lines that are there now. Otherwise it would count as addressed as soon as it is sent.
func (r *Reviews) catchUp(ctx context.Context, project *workspace.Project, c *comment, placer *placer, view api.WorkView) {
	now := placer.place(*c)
	if !now.Outdated {
		return
	}
	moved := *c
	if r.pin(ctx, project, &moved, api.AddCommentInput{View: view, Path: now.Path, Line: now.Line, EndLine: now.EndLine, Old: now.Old}) != nil {
		// The lines are gone, so only the owner can close it.
		moved = *c
		moved.Tree, moved.Against, moved.Line, moved.EndLine = "", "", 0, 0
	}
	*c = moved
}

func (r *Reviews) deleteComment(_ context.Context, project *workspace.Project, in api.CommentRef) (api.None, error) {
	return api.None{}, r.update(project, in.Card, api.TopicComments, func(kept *record) error {
		at, err := kept.find(in.ID)
		if err == nil {
			kept.Comments = slices.Delete(kept.Comments, at, at+1)
		}
		return err
	})
}

func (r *Reviews) notes(ctx context.Context, project *workspace.Project, view api.WorkView) (api.WorkNotes, error) {
	kept, err := r.load(project, view.Card)
	notes := api.WorkNotes{Viewed: kept.Viewed}
	if len(kept.Comments) == 0 {
		return notes, err
	}
	placer := r.newPlacer(ctx, project, view)
	for _, c := range kept.Comments {
		notes.Comments = append(notes.Comments, r.masked(placer.place(c)))
	}
	return notes, err
}

// masked covers a secret that became known after the comment was written.
func (r *Reviews) masked(c api.Comment) api.Comment {
	c.Text, c.Quote = r.Masker.String(c.Text), r.Masker.String(c.Quote)
	return c
}

// OpenComments gives the comments that were sent and are not addressed, at their lines in the files as they are now.
func (r *Reviews) OpenComments(ctx context.Context, project *workspace.Project, card string) ([]api.Comment, error) {
	kept, err := r.load(project, card)
	sent := slices.DeleteFunc(kept.Comments, func(c comment) bool { return c.State == api.CommentDraft || c.Closed })
	if err != nil || len(sent) == 0 {
		return nil, err
	}
	// If the files cannot be read, the comments still count, at the lines where they were written.
	change, _ := r.bounds(ctx, project, card)
	placer := r.newPlacer(ctx, project, api.WorkView{Card: card, From: change.From, To: change.To})
	var open []api.Comment
	for _, c := range sent {
		if now := placer.place(c); now.State == api.CommentOpen {
			open = append(open, r.masked(now))
		}
	}
	return open, nil
}
