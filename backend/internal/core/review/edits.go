package review

import (
	"context"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
)

// maxReverts is how many of a card's reverts can be undone.
const maxReverts = 50

// editable gives a card's change, without its files, if the owner may alter its working tree now.
func (r *Reviews) editable(ctx context.Context, project *workspace.Project, card string) (Change, error) {
	change, err := r.start(ctx, project, card)
	landing, found := r.Landings.Of(project, change.kept.Card)
	switch {
	case err != nil:
		return change, err
	case change.From == "":
		return change, api.Errorf(api.CodeConflict, "%s", change.Note)
	case change.To != "":
		return change, api.Errorf(api.CodeConflict, "This card is done. Move it back to change its files from here.")
	case found && landing.State.UnderWay():
		return change, api.Errorf(api.CodeConflict, "This card is landing. Cancel that first.")
	}
	return change, nil
}

// filesChanged tells the screens of all that depends on a working tree's files.
func (r *Reviews) filesChanged(project *workspace.Project) {
	r.Bus.Changed(project.Root, api.TopicWorktrees, api.TopicChecks)
}

func (r *Reviews) revert(ctx context.Context, project *workspace.Project, in api.RevertWorkInput) (api.None, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	// A window that closes must not cut a revert off from the record that undoes it.
	ctx = context.WithoutCancel(ctx)
	change, err := r.editable(ctx, project, in.View.Card)
	if err != nil {
		return api.None{}, err
	}
	defer r.filesChanged(project)
	done, err := change.checkout.Revert(ctx, in.View.From, in.View.To, in.Path, in.Hunk)
	if err != nil {
		return api.None{}, err
	}
	err = r.update(project, change.kept.Card, api.TopicWork, func(kept *record) error {
		kept.Reverts = append(kept.Reverts[max(0, len(kept.Reverts)-maxReverts+1):], done)
		return nil
	})
	if err != nil {
		// A revert that could not be undone later must not stand.
		_ = change.checkout.Undo(ctx, done)
	}
	return api.None{}, err
}

func (r *Reviews) undoRevert(ctx context.Context, project *workspace.Project, in api.CardRef) (api.None, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	ctx = context.WithoutCancel(ctx)
	change, err := r.editable(ctx, project, in.Card)
	if err != nil {
		return api.None{}, err
	}
	last := len(change.kept.Reverts) - 1
	if last < 0 {
		return api.None{}, api.Errorf(api.CodeNotFound, "There is no revert to undo.")
	}
	defer r.filesChanged(project)
	if err := change.checkout.Undo(ctx, change.kept.Reverts[last]); err != nil {
		return api.None{}, err
	}
	return api.None{}, r.update(project, change.kept.Card, api.TopicWork, func(kept *record) error {
		kept.Reverts = kept.Reverts[:last]
		return nil
	})
}

func (r *Reviews) commit(ctx context.Context, project *workspace.Project, in api.CommitWorkInput) (string, error) {
	if strings.TrimSpace(in.Message) == "" {
		return "", api.Errorf(api.CodeInvalid, "A commit needs a message.")
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	ctx = context.WithoutCancel(ctx)
	change, err := r.editable(ctx, project, in.View.Card)
	if err != nil {
		return "", err
	}
	files, err := change.list(ctx, change.From, in.View.To)
	if err != nil {
		return "", err
	}
	defer r.filesChanged(project)
	return change.checkout.Commit(ctx, in.View.To, r.committable(project, change.kept.Card, files), r.Masker.String(in.Message))
}
