package judge

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
	"runboard/backend/rpc"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

// A rule is proposed once it would have spared this many approvals.
const proposeAfter = 3

// Register serves the operations that read the rules: proposed rules, and the environment that commands get.
func (j *Judge) Register(r *rpc.Router, db *store.Store, bus *events.Bus, login *shellenv.Cache) {
	projects := j.parts.Projects
	j.registerTools(r, db, bus)
	workspace.Handle(projects, r, api.ListRules, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.RuleList, error) {
		list, err := p.RuleList()
		if err == nil {
			list.Proposals, err = j.proposals(db, p)
		}
		return list, err
	})
	workspace.Handle(projects, r, api.GetEnvironment, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.Environment, error) {
		return j.environment(p, login.Get(p.Root)), nil
	})
	workspace.Handle(projects, r, api.RefreshEnvironment, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.Environment, error) {
		login.Refresh(p.Root)
		bus.Changed(p.Root, api.TopicRules)
		return j.environment(p, login.Get(p.Root)), nil
	})
}

// Check gives the verdict that a line would get now, and runs nothing. amend adds to the plan what only the gate knows.
func (j *Judge) Check(ctx context.Context, in api.CheckInput, amend func(context.Context, *Plan)) (api.Verdict, error) {
	project, err := j.parts.Projects.Peek(in.Project)
	if err != nil {
		return api.Verdict{}, err
	}
	call := Call{Kind: api.CallCommand, Project: project.Root, Root: project.Root, Command: in.Command}
	plan, err := j.planCommand(ctx, project, call)
	if err != nil {
		return api.Verdict{}, err
	}
	amend(ctx, plan)
	verdict, review := plan.Verdict, project.Review(false)
	verdict.Problems = review.Problems
	if verdict.Verdict == api.OutcomeAsk && len(review.Changes) > 0 {
		verdict.Reason += " Changes made outside the app wait for acceptance, and do not count yet."
	}
	return verdict, nil
}

// proposals are the rules that would cover what the owner allowed once again and again.
func (j *Judge) proposals(db *store.Store, project *workspace.Project) ([]api.RuleProposal, error) {
	lines, err := db.CommandsAllowedOnce(project.Root)
	if len(lines) < proposeAfter {
		return nil, err
	}
	inForce, scope := project.Policy(), j.parts.Scopes.Of(project.Root, project.Root)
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

// EnvironmentOf gives a function that describes the environment of an open project's commands.
func (j *Judge) EnvironmentOf(login *shellenv.Cache) func(ctx context.Context, root string) (api.Environment, error) {
	return func(_ context.Context, root string) (api.Environment, error) {
		project, err := j.parts.Projects.Get(root)
		if err != nil {
			return api.Environment{}, err
		}
		return j.environment(project, login.Get(project.Root)), nil
	}
}

// environment describes the captured login shell, and where it finds the programs that the rules and actions name.
func (j *Judge) environment(project *workspace.Project, snapshot *shellenv.Snapshot) api.Environment {
	scope, inForce := j.parts.Scopes.Of(project.Root, project.Root), project.Policy()
	path, _ := snapshot.Lookup("PATH")
	environment := api.Environment{Shell: snapshot.Shell, CapturedAt: snapshot.CapturedAt, Error: snapshot.Error, Path: filepath.SplitList(path)}
	var names []string
	for _, rule := range inForce.Rules {
		if rule.Decision == api.DecisionAllow {
			names = append(names, policy.Programs(rule.Pattern)...)
		}
	}
	needed := []string{"bash", "git"}
	for _, entry := range inForce.Actions {
		needed = append(needed, policy.Programs(entry.Action.Command)...)
	}
	names = append(names, needed...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		environment.Programs = append(environment.Programs, api.Program{Name: name, Path: policy.LookPath(name, scope)})
		if !slices.Contains(needed, name) {
			environment.Optional = append(environment.Optional, name)
		}
	}
	return environment
}
