package gate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/core/workspace"
	"runboard/backend/policy"
	"runboard/backend/rpc"
)

// A rule is proposed once it would have spared this many approvals.
const proposeAfter = 3

// Register serves the operations on requests, runs, verdicts and the login environment.
func (g *Gate) Register(r *rpc.Router) {
	rpc.Handle(r, api.ListPending, func(context.Context, api.None) ([]api.Request, error) { return g.Pending(), nil })
	rpc.Handle(r, api.AnswerRequest, func(ctx context.Context, in api.AnswerInput) (api.Answered, error) {
		return g.Answer(ctx, rpc.By(ctx), in)
	})
	rpc.Handle(r, api.ListHistory, func(_ context.Context, in api.HistoryInput) ([]api.HistoryEntry, error) { return g.DB.History(in) })
	rpc.Handle(r, api.ListRuns, func(_ context.Context, in api.RunsInput) ([]api.Run, error) { return g.Runs(in) })
	rpc.Handle(r, api.GetRun, func(_ context.Context, in api.RunRef) (api.Run, error) { return g.Run(in.RunID) })
	rpc.Handle(r, api.ReadLog, g.ReadLog)
	rpc.Handle(r, api.SearchLog, func(_ context.Context, in api.LogSearchInput) (api.LogMatches, error) { return g.Logs.Search(in) })
	rpc.Handle(r, api.StopRun, func(ctx context.Context, in api.RunRef) (api.Run, error) {
		g.Stop(ctx, in.RunID, rpc.By(ctx))
		return g.Run(in.RunID)
	})
	rpc.Handle(r, api.CheckCommand, g.check)
	workspace.Handle(g.Workspace, r, api.ListRules, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.RuleList, error) {
		list, err := p.RuleList()
		if err == nil {
			list.Proposals, err = g.proposals(p)
		}
		return list, err
	})
	workspace.Handle(g.Workspace, r, api.GetEnvironment, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.Environment, error) {
		return g.environment(p), nil
	})
	workspace.Handle(g.Workspace, r, api.RefreshEnvironment, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.Environment, error) {
		g.Env.Refresh(p.Root)
		return g.environment(p), nil
	})
}

func (g *Gate) check(ctx context.Context, in api.CheckInput) (api.Verdict, error) {
	project, err := g.Workspace.Peek(in.Project)
	if err != nil {
		return api.Verdict{}, err
	}
	call := Call{Kind: api.CallCommand, Project: project.Root, Root: project.Root, Command: in.Command}
	plan, err := g.planCommand(ctx, project, call)
	if err != nil {
		return api.Verdict{}, err
	}
	verdict, review := plan.Verdict, project.Review(false)
	verdict.Problems = review.Problems
	if verdict.Verdict == api.OutcomeAsk && len(review.Changes) > 0 {
		verdict.Reason += " Changes made outside the app wait for acceptance, and do not count yet."
	}
	return verdict, nil
}

// proposals are the rules that would cover what the owner allowed once again and again.
func (g *Gate) proposals(project *workspace.Project) ([]api.RuleProposal, error) {
	lines, err := g.DB.CommandsAllowedOnce(project.Root)
	if len(lines) < proposeAfter {
		return nil, err
	}
	inForce, scope := project.Policy(), g.Scope(project, project.Root)
	byRule := map[api.Rule]api.RuleProposal{}
	for _, line := range slices.Backward(lines) {
		if _, remembered := inForce.RememberedLine(line); remembered {
			continue
		}
		for _, rule := range inForce.Set.Decide(line, scope).Offer {
			byRule[rule] = api.RuleProposal{Rule: rule, Times: byRule[rule].Times + 1, Example: line}
		}
	}
	proposals := slices.DeleteFunc(slices.Collect(maps.Values(byRule)), func(p api.RuleProposal) bool { return p.Times < proposeAfter })
	slices.SortFunc(proposals, func(a, b api.RuleProposal) int {
		if a.Times != b.Times {
			return b.Times - a.Times
		}
		return strings.Compare(a.Rule.Pattern, b.Rule.Pattern)
	})
	return proposals, nil
}

func (g *Gate) environment(project *workspace.Project) api.Environment {
	snapshot, scope, inForce := g.Env.Get(project.Root), g.Scope(project, project.Root), project.Policy()
	path, _ := snapshot.Lookup("PATH")
	environment := api.Environment{Shell: snapshot.Shell, CapturedAt: snapshot.CapturedAt, Error: snapshot.Error, Path: filepath.SplitList(path)}
	names := []string{"bash", "git"}
	for _, rule := range inForce.Rules {
		if rule.Decision == api.DecisionAllow {
			names = append(names, policy.Programs(rule.Pattern)...)
		}
	}
	for _, entry := range inForce.Actions {
		names = append(names, policy.Programs(entry.Action.Command)...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		environment.Programs = append(environment.Programs, api.Program{Name: name, Path: policy.LookPath(name, scope)})
	}
	return environment
}
