package review

import (
	"context"
	"encoding/base64"
	"net/http"
	"slices"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/gitreview"
)

// How much one answer holds. A file past the limits on hunks is still listed, with its counts.
const (
	maxFiles     = 3000
	maxFileHunks = 512 << 10
	maxAllHunks  = 8 << 20
	maxContent   = 4 << 20
)

func (r *Reviews) work(ctx context.Context, project *workspace.Project, in api.WorkInput) (api.Work, error) {
	// Whatever keeps the stamp from being read is explained by bounds.
	stamp, _ := r.stamp(ctx, project, api.CardRef{Card: in.Card})
	change, err := r.bounds(ctx, project, in.Card)
	work := api.Work{From: change.From, To: change.To, Stamp: stamp, Dir: change.Dir, Note: change.Note}
	if err != nil || change.To == "" {
		return work, err
	}
	files, err := change.compare(ctx, change.From)
	if err != nil {
		return work, err
	}
	work.WholeTotal = len(files)
	if err := r.describe(ctx, project, change, files, &work); err != nil {
		return work, err
	}
	if seen := change.kept.Look; seen != nil && change.checkout.Has(ctx, seen.To) {
		news, err := change.sinceLook(ctx, files)
		if err != nil {
			return work, err
		}
		work.LookedAt, work.NewFiles = seen.At, len(news)
		if in.SinceLook {
			work.From, files = seen.To, news
		}
		if in.SinceLook && seen.From != change.From && len(news) > 0 {
			work.Note = "The base was brought in since your last look, so these files may also show lines that came from there."
		}
	}
	work.Total, work.Files = len(files), files[:min(len(files), maxFiles)]
	room := maxAllHunks
	for i, file := range work.Files {
		work.Files[i].Hunks = ""
		if len(file.Hunks) <= min(maxFileHunks, room) {
			work.Files[i].Hunks = r.maskLines(file.Hunks)
			room -= len(file.Hunks)
		}
	}
	return work, nil
}

// describe adds what holds for the whole change, whichever part of it is shown.
func (r *Reviews) describe(ctx context.Context, project *workspace.Project, change Change, files []api.WorkFile, work *api.Work) (err error) {
	kept := change.kept
	if kept.Span != nil {
		work.ClaimedAt = kept.Span.Start.At
		work.Others, err = r.neighbours(project, kept)
		if kept.Span.End != nil {
			work.FinishedAt = kept.Span.End.At
		}
	}
	if err != nil || !work.FinishedAt.IsZero() {
		return err
	}
	if len(kept.Reverts) > 0 {
		work.Reverted = kept.Reverts[len(kept.Reverts)-1].Paths[0]
	}
	uncommitted, err := change.checkout.Uncommitted(ctx, change.To, r.committable(project, kept.Card, files))
	work.Uncommitted = len(uncommitted)
	return err
}

// committable gives the paths that a card may commit: those of its change, or nil for all that is in its own worktree.
func (r *Reviews) committable(project *workspace.Project, card string, files []api.WorkFile) map[string]bool {
	if r.hasWorktree(project, card) {
		return nil
	}
	return gitreview.Touched(files...)
}

// sinceLook gives what changed since the owner's last look. whole is the whole change as it is now.
func (c Change) sinceLook(ctx context.Context, whole []api.WorkFile) ([]api.WorkFile, error) {
	seen := c.kept.Look
	news, err := c.compare(ctx, seen.To)
	if err != nil || seen.From == c.From {
		return news, err
	}
	// The base has moved. A file that the card had not touched then, and has not now, changed only for that reason.
	earlier, err := c.list(ctx, seen.From, seen.To)
	own := gitreview.Touched(slices.Concat(whole, earlier)...)
	return slices.DeleteFunc(news, func(file api.WorkFile) bool { return !own[file.Path] && !own[file.OldPath] }), err
}

func (r *Reviews) stamp(ctx context.Context, project *workspace.Project, in api.CardRef) (string, error) {
	checkout, err := r.checkout(ctx, project, in.Card)
	if err != nil {
		return "", err
	}
	return checkout.Stamp(ctx)
}

func (r *Reviews) content(ctx context.Context, project *workspace.Project, in api.WorkContentInput) (api.WorkContent, error) {
	checkout, err := r.checkout(ctx, project, in.Card)
	if err != nil {
		return api.WorkContent{}, err
	}
	data, err := checkout.Content(ctx, in.Object, maxContent)
	content := api.WorkContent{Bytes: len(data)}
	if !in.Image {
		content.Text = r.maskLines(data)
		return content, err
	}
	// The bytes decide, so that text with an image's name cannot get past the masking.
	switch kind := http.DetectContentType([]byte(data)); kind {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/x-icon":
		content.Image = "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
	}
	return content, err
}

func (r *Reviews) markViewed(_ context.Context, project *workspace.Project, in api.MarkViewedInput) (api.None, error) {
	_, card, err := r.Boards.Card(project, in.Card)
	if err != nil {
		return api.None{}, err
	}
	return api.None{}, r.update(project, card.Key, api.TopicComments, func(kept *record) error {
		if kept.Viewed == nil {
			kept.Viewed = map[string]string{}
		}
		kept.Viewed[in.Path] = in.Object
		if !in.Viewed {
			delete(kept.Viewed, in.Path)
		}
		return nil
	})
}

func (r *Reviews) markSeen(ctx context.Context, project *workspace.Project, view api.WorkView) (api.None, error) {
	change, err := r.start(ctx, project, view.Card)
	if err != nil {
		return api.None{}, err
	}
	if change.From == "" || !change.checkout.Has(ctx, view.To) {
		return api.None{}, api.Errorf(api.CodeNotFound, "These are not the card's changes. Read them again.")
	}
	return api.None{}, r.update(project, change.kept.Card, api.TopicWork, func(kept *record) error {
		kept.Look = &look{From: change.From, To: view.To, At: time.Now()}
		return nil
	})
}
