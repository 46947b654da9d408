package workspace

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/rpc"
)

// Register serves the operations on projects, trust, and the editing of rules and actions.
func (w *Workspace) Register(r *rpc.Router) {
	rpc.Handle(r, api.ListProjects, func(context.Context, api.None) (list []api.Project, _ error) {
		for _, project := range w.Projects() {
			list = append(list, project.Summary())
		}
		return list, nil
	})
	rpc.Handle(r, api.OpenProject, func(_ context.Context, in api.ProjectRef) (api.Project, error) {
		project, err := w.Open(in.Project)
		if err != nil {
			return api.Project{}, err
		}
		return project.Summary(), nil
	})
	rpc.HandleVoid(r, api.CloseProject, func(_ context.Context, in api.ProjectRef) error { return w.CloseProject(in.Project) })
	rpc.Handle(r, api.ListFolder, func(_ context.Context, in api.FolderInput) (api.Folder, error) { return listFolder(in) })
	rpc.HandleVoid(r, api.DismissNotice, func(_ context.Context, in api.NoticeRef) error {
		w.dismiss(in.ID)
		return nil
	})

	Handle(w, r, api.SuggestSetup, func(_ context.Context, p *Project, _ api.ProjectRef) (api.Setup, error) { return p.Suggest(), nil })
	Handle(w, r, api.InitProject, func(ctx context.Context, p *Project, in api.InitInput) (api.InitResult, error) {
		return p.Init(rpc.By(ctx), in)
	})
	Handle(w, r, api.GetReview, func(_ context.Context, p *Project, in api.ReviewInput) (api.Review, error) {
		return p.Review(in.Reread), nil
	})
	Handle(w, r, api.AcceptChanges, func(ctx context.Context, p *Project, in api.ChangeRefs) (api.Review, error) {
		err := p.Accept(rpc.By(ctx), in.IDs)
		return p.Review(false), err
	})
	Handle(w, r, api.DeclineChanges, func(ctx context.Context, p *Project, in api.ChangeRefs) (api.Review, error) {
		err := p.Decline(rpc.By(ctx), in.IDs)
		return p.Review(false), err
	})
	Handle(w, r, api.SaveRule, func(ctx context.Context, p *Project, in api.SaveRuleInput) (api.None, error) {
		if in.Everywhere {
			return api.None{}, p.saveForAll(rpc.By(ctx), in.Replace, in.Rule)
		}
		_, err := p.SaveRules(rpc.By(ctx), in.Replace, []api.Rule{in.Rule}, in.Private)
		return api.None{}, err
	})
	Handle(w, r, api.DeleteRule, func(ctx context.Context, p *Project, in api.RuleRef) (api.None, error) {
		return api.None{}, p.DeleteRule(rpc.By(ctx), in.ID)
	})
	Handle(w, r, api.ListActions, func(_ context.Context, p *Project, _ api.ProjectRef) (api.ActionList, error) { return p.ActionList() })
	Handle(w, r, api.SaveAction, func(ctx context.Context, p *Project, in api.SaveActionInput) (api.None, error) {
		return api.None{}, p.SaveActions(rpc.By(ctx), in.Replace, in.Action)
	})
	Handle(w, r, api.DeleteAction, func(ctx context.Context, p *Project, in api.ActionRef) (api.None, error) {
		return api.None{}, p.DeleteAction(rpc.By(ctx), in.Name)
	})
}
