package worktrees

import (
	"cmp"
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/discover"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
)

func (w *Worktrees) registerOptions(r *rpc.Router) {
	workspace.Handle(w.Projects, r, api.GetWorktreeOptions, w.options)
	workspace.Handle(w.Projects, r, api.GetWorktreeBehind, w.behind)
	workspace.Handle(w.Projects, r, api.IncludeInWorktrees, func(_ context.Context, project *workspace.Project, in api.IncludeInput) (api.None, error) {
		defer w.Bus.Changed(project.Root, api.TopicWorktrees)
		return api.None{}, w.repository(project).Include(in.Files)
	})
}

func (w *Worktrees) options(ctx context.Context, project *workspace.Project, in api.WorktreeOptionsInput) (options api.WorktreeOptions, err error) {
	checkout, found := w.Projects.WorktreeOf(project, cmp.Or(in.From, project.OpenedFrom()))
	if !found {
		checkout = project.Root
	}
	repository := w.repository(project)
	options.Branches, options.Base, err = repository.Branches(ctx, checkout)
	if err != nil {
		return options, err
	}
	trees, err := w.DB.Worktrees(project.Root)
	if err != nil {
		return options, err
	}
	// A card's branch goes when the card lands, so what starts from its worktree shares its base.
	for _, tree := range trees {
		options.Branches = slices.DeleteFunc(options.Branches, func(branch string) bool { return branch == tree.Branch })
		if options.Base == tree.Branch {
			options.Base = tree.Base
		}
	}
	options.Install = installAction(project)
	if options.Install == "" {
		options.InstallOffer = installOffer(project)
	}
	// An unreadable .worktreeinclude stops no worktree. It shows as the new one's warning.
	options.IncludeOffer, _ = repository.NotIncluded(ctx)
	return options, nil
}

// installAction names the accepted action that only installs the project's dependencies, if there is one.
func installAction(project *workspace.Project) (name string) {
	for _, entry := range project.Policy().Actions {
		if entry.Accepted && !entry.Action.Service && discover.Installs(entry.Action.Command) && (name == "" || entry.Action.Name == "install") {
			name = entry.Action.Name
		}
	}
	return name
}

func installOffer(project *workspace.Project) *api.Action {
	for _, found := range project.Suggest().Actions {
		if discover.Installs(found.Action.Command) {
			return &found.Action
		}
	}
	return nil
}

// Settle checks the choices for worktrees that are to be made later, and gives their base.
func (w *Worktrees) Settle(ctx context.Context, project *workspace.Project, base, setup string) (string, error) {
	if err := checkSetup(project, setup); err != nil {
		return "", err
	}
	return w.repository(project).ChosenBase(ctx, base)
}
