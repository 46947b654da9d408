package guards

import (
	"cmp"
	"context"
	"slices"

	"runboard/backend/api"
	"runboard/backend/guard"
	"runboard/backend/internal/core/judge"
	"runboard/backend/rpc"
)

// Register serves the operations on guards.
func (g *Guards) Register(r *rpc.Router) {
	rpc.Handle(r, api.ListGuards, g.list)
	rpc.HandleVoid(r, api.SaveGuard, func(ctx context.Context, in api.SaveGuardInput) error {
		if err := guard.Validate(in.Guard); err != nil {
			return err
		}
		return g.save(rpc.Who(ctx), in.Project, in.Global, in.Replace, &in.Guard)
	})
	rpc.HandleVoid(r, api.DeleteGuard, func(ctx context.Context, in api.GuardRef) error {
		return g.save(rpc.Who(ctx), in.Project, in.Global, in.Name, nil)
	})
	rpc.Handle(r, api.TryGuard, g.try)
}

func (g *Guards) list(_ context.Context, in api.ProjectRef) (api.GuardList, error) {
	own, err := g.reread(in.Project)
	if err != nil {
		return api.GuardList{}, err
	}
	list := own.list()
	global, err := g.global.list()
	for i, one := range global {
		list.Guards = slices.Insert(list.Guards, i, api.GuardEntry{Guard: one, Global: true, State: api.RuleActive})
	}
	return list, err
}

func (g *Guards) save(by api.Actor, project string, global bool, replace string, fresh *api.Guard) error {
	own, err := g.reread(project)
	if err != nil {
		return err
	}
	defer g.parts.Bus.Changed("", api.TopicGuards)
	if global {
		return g.global.save(replace, fresh)
	}
	return own.save(by, replace, fresh)
}

// try shows a command to a guard that need not be saved, and runs nothing else.
func (g *Guards) try(ctx context.Context, in api.TryGuardInput) (api.GuardAnswer, error) {
	own, err := g.reread(in.Project)
	if err != nil {
		return api.GuardAnswer{}, err
	}
	in.Guard.Name = cmp.Or(in.Guard.Name, "new")
	if err := guard.Validate(in.Guard); err != nil {
		return api.GuardAnswer{}, err
	}
	root := own.project.Root
	input, err := inputFor(judge.Call{Kind: api.CallCommand, Project: root, Root: root, Caller: rpc.Who(ctx)}, &judge.Plan{Command: in.Command})
	if err != nil {
		return api.GuardAnswer{}, err
	}
	refusal := g.ask(ctx, root, in.Guard, input)
	return api.GuardAnswer{Refused: refusal != "", Reason: g.parts.Masker.String(refusal), Input: string(input)}, nil
}
