package gateway

import (
	"context"
	"reflect"

	"runboard/backend/api"
	"runboard/backend/mcpconfig"
	"runboard/backend/rpc"
)

// handle registers an operation whose input has a Project field, and gives its handler that project's servers, reread.
func handle[In, Out any](g *Gateway, r *rpc.Router, op api.Op[In, Out], handler func(context.Context, *servers, In) (Out, error)) {
	rpc.Handle(r, op, func(ctx context.Context, input In) (output Out, _ error) {
		s, err := g.fresh(reflect.ValueOf(input).FieldByName("Project").String())
		if err != nil {
			return output, err
		}
		return handler(ctx, s, input)
	})
}

func handleVoid[In any](g *Gateway, r *rpc.Router, op api.Op[In, api.None], handler func(context.Context, *servers, In) error) {
	handle(g, r, op, func(ctx context.Context, s *servers, input In) (api.None, error) {
		return api.None{}, handler(ctx, s, input)
	})
}

// Register adds the operations on servers and secrets. The owner's trial of a tool goes through the gate.
func (g *Gateway) Register(r *rpc.Router, through Gate) {
	handle(g, r, api.ListServers, func(_ context.Context, s *servers, _ api.ProjectRef) (api.ServerList, error) { return s.list(), nil })
	handle(g, r, api.InspectServer, func(_ context.Context, s *servers, in api.ServerRef) (api.ServerDetail, error) {
		return s.inspect(in.Name)
	})
	handleVoid(g, r, api.AcceptServer, func(ctx context.Context, s *servers, in api.AcceptServerInput) error {
		return s.acceptOne(rpc.By(ctx), in.Name, in.Digest)
	})
	handleVoid(g, r, api.ReconnectServer, func(_ context.Context, s *servers, in api.ServerRef) error {
		s.reconnect(func(key instanceKey, _ *instance) bool { return key.name == in.Name })
		_, _, err := s.serving(in.Name, s.project.Root)
		return err
	})
	handleVoid(g, r, api.ShareServer, func(ctx context.Context, s *servers, in api.ShareServerInput) error {
		return s.share(rpc.By(ctx), in.Name, in.Shared)
	})
	handleVoid(g, r, api.SetToolDecision, func(ctx context.Context, s *servers, in api.ToolDecisionInput) error {
		return s.setDecision(ctx, rpc.By(ctx), in)
	})
	handle(g, r, api.TryTool, func(ctx context.Context, s *servers, in api.TryToolInput) (api.ToolResult, error) {
		return s.try(ctx, through, rpc.Who(ctx), in)
	})
	handle(g, r, api.SignInServer, func(ctx context.Context, s *servers, in api.ServerRef) (api.ServerSignIn, error) {
		return s.signIn(ctx, in.Name)
	})
	handleVoid(g, r, api.SignOutServer, func(_ context.Context, s *servers, in api.ServerRef) error { return s.signOut(in.Name) })

	rpc.Handle(r, api.ParseServers, func(_ context.Context, in api.ParseServersInput) (api.ParsedServers, error) {
		return mcpconfig.Parse(in.Text), nil
	})
	handle(g, r, api.PreviewServers, func(_ context.Context, s *servers, in api.ServerDraft) (api.ServerPreview, error) {
		return s.preview(in)
	})
	handleVoid(g, r, api.SaveServers, func(ctx context.Context, s *servers, in api.ServerDraft) error { return s.save(rpc.By(ctx), in) })
	handle(g, r, api.ListInherited, func(_ context.Context, s *servers, _ api.ProjectRef) ([]api.InheritedSource, error) {
		return s.inherited(), nil
	})
	rpc.HandleVoid(r, api.SetInherited, g.setInherited)

	rpc.Handle(r, api.ListSecrets, g.listSecrets)
	rpc.HandleVoid(r, api.SetSecret, g.setSecret)
	rpc.HandleVoid(r, api.DeleteSecret, g.deleteSecret)
	rpc.Handle(r, api.CheckKeychain, g.checkKeychain)

}
