package review

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
)

// Register serves the owner's operations.
func (r *Reviews) Register(router *rpc.Router) {
	workspace.Handle(r.Projects, router, api.GetWork, r.work)
	workspace.Handle(r.Projects, router, api.GetWorkStamp, r.stamp)
	workspace.Handle(r.Projects, router, api.GetWorkContent, r.content)
	workspace.Handle(r.Projects, router, api.GetWorkNotes, r.notes)
	workspace.Handle(r.Projects, router, api.MarkViewed, r.markViewed)
	workspace.Handle(r.Projects, router, api.MarkSeen, r.markSeen)
	workspace.Handle(r.Projects, router, api.UndoRevert, r.undoRevert)
	workspace.Handle(r.Projects, router, api.DeleteComment, r.deleteComment)
	handleView(r, router, api.RevertWork, r.revert, func(in api.RevertWorkInput) api.WorkView { return in.View })
	handleView(r, router, api.CommitWork, r.commit, func(in api.CommitWorkInput) api.WorkView { return in.View })
	handleView(r, router, api.AddComment, r.addComment, func(in api.AddCommentInput) api.WorkView { return in.View })
	handleView(r, router, api.EditComment, r.editComment, func(in api.EditCommentInput) api.WorkView { return in.View })
	handleView(r, router, api.RequestChanges, r.requestChanges, func(in api.RequestChangesInput) api.WorkView { return in.View })
}

// handleView is workspace.Handle for an input that names its project in a view.
func handleView[In, Out any](r *Reviews, router *rpc.Router, op api.Op[In, Out], handler func(context.Context, *workspace.Project, In) (Out, error), viewOf func(In) api.WorkView) {
	rpc.Handle(router, op, func(ctx context.Context, input In) (output Out, _ error) {
		project, err := r.Projects.Get(viewOf(input).Project)
		if err != nil {
			return output, err
		}
		return handler(ctx, project, input)
	})
}
