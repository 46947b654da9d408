package confinement

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/sandbox/hosts"
	"runboard/backend/rpc"
	"runboard/backend/store"
)

// Register serves the owner's operations on the sandbox.
func (c *Confinement) Register(r *rpc.Router) {
	projects := c.parts.Projects
	rpc.Handle(r, api.GetSandbox, func(_ context.Context, in api.ProjectRef) (api.Sandbox, error) {
		root, err := workspace.RootOf(in.Project)
		if err != nil {
			return api.Sandbox{}, err
		}
		return c.describe(root)
	})
	workspace.Handle(projects, r, api.TestSandbox, func(_ context.Context, p *workspace.Project, _ api.ProjectRef) (api.Sandbox, error) {
		return c.Test(p.Root)
	})
	workspace.Handle(projects, r, api.SetSandbox, c.set)
	workspace.Handle(projects, r, api.SuggestHosts, c.suggestHosts)
	workspace.Handle(projects, r, api.KeepGrant, c.keep)
	workspace.Handle(projects, r, api.RemoveGrant, c.remove)
	rpc.Handle(r, api.ListPorts, func(context.Context, api.None) ([]api.ForwardedPort, error) { return c.forwardedPorts() })
}

func (c *Confinement) describe(project string) (api.Sandbox, error) {
	chosen, err := c.choicesOf(project)
	status := c.sandbox.Status(c.env(project))
	return api.Sandbox{
		Enabled: chosen.enabled, Decided: chosen.decided, Grants: chosen.grants,
		Available: status.Available, Reason: status.Cause, Remedy: status.Remedy,
	}, err
}

// Test runs the self-test again, and describes a project's sandbox. The result holds for all projects.
func (c *Confinement) Test(project string) (api.Sandbox, error) {
	_ = c.sandbox.Check(c.env(project)) // The sandbox keeps the result, and describe reads it.
	c.parts.Bus.Changed("", api.TopicSandbox, api.TopicRules)
	return c.describe(project)
}

func (c *Confinement) set(ctx context.Context, project *workspace.Project, in api.SandboxInput) (api.Sandbox, error) {
	root, note := project.Root, "Turned off."
	var needs []api.Need
	if in.Enabled {
		for _, host := range in.Hosts {
			need, err := c.parseNeed(root, host)
			if err != nil {
				return api.Sandbox{}, err
			}
			needs = append(needs, need)
		}
		if tested, err := c.Test(root); err != nil || !tested.Available {
			return tested, err
		}
		note = "Turned on."
		if len(needs) > 0 {
			note += " Allowed " + Names(needs) + "."
		}
	}
	before, err := c.choicesOf(root)
	if err != nil {
		return api.Sandbox{}, err
	}
	err = c.choose(func(tx *store.Tx) error {
		if !in.Enabled && !before.enabled {
			return tx.SetSandboxSwitch(root, false) // Declining the offer changes nobody's rights, so the history is spared.
		}
		return cmp.Or(tx.SetSandboxSwitch(root, in.Enabled), addGrants(tx, root, needs, false), tx.AddHistory(edit(root, rpc.Who(ctx), "The sandbox", note)))
	})
	if err != nil {
		return api.Sandbox{}, err
	}
	if !in.Enabled {
		c.forgetIdleTrees(root)
	} else if c.parts.Projects.Live {
		// The first snapshot copies the tree, which the first run should not have to wait for. That run reports any fault.
		c.background.Go(func() { _ = c.parts.Undo.Check(c.life, root) })
	}
	return c.describe(root)
}

// forgetIdleTrees deletes the caches of a project's working trees, but for those in which a confined run still lives.
func (c *Confinement) forgetIdleTrees(project string) {
	paths := append(c.treesOf(project), project)
	worktrees, _ := c.parts.DB.Worktrees(project) // Those that are missed go when their worktree does.
	for _, worktree := range worktrees {
		paths = append(paths, resolve(worktree.Dir))
	}
	for _, path := range paths {
		if !slices.ContainsFunc(c.liveRuns(), func(run *Run) bool { return run.tree.path == path }) {
			c.Forget(path)
		}
	}
}

func (c *Confinement) suggestHosts(ctx context.Context, project *workspace.Project, _ api.ProjectRef) (offers []api.HostOffer, _ error) {
	for _, found := range hosts.Find(ctx, c.parts.Supervisor, project.Root, c.env(project.Root)) {
		need, err := c.parseNeed(project.Root, found.Host)
		// A run can write to the repository, so a remote's address must not pass for a folder or a sign-in.
		isHost := need.Kind == api.NeedHost || need.Kind == api.NeedPort
		if err == nil && isHost && !c.isKept(project.Root, need) {
			offers = append(offers, api.HostOffer{Host: need.Name, Tools: found.Tools})
		}
	}
	return offers, nil
}

func (c *Confinement) keep(ctx context.Context, project *workspace.Project, in api.GrantInput) (_ api.None, err error) {
	need := in.Need
	switch {
	case need.Kind == api.NeedOutside && strings.TrimSpace(need.Name) != "":
		need = Outside(need.Name)
	case need.Kind == api.NeedAddress && strings.Contains(need.Name, " at "):
	default:
		need, err = c.parseNeed(project.Root, need.Name)
	}
	if err == nil && in.Need.Kind != "" && in.Need.Kind != need.Kind {
		err = api.Errorf(api.CodeInvalid, "%.80q is not a need of the kind %q.", in.Need.Name, in.Need.Kind)
	}
	needs := []api.Need{need}
	if err := cmp.Or(err, c.checkKeepable(needs, in.Everywhere)); err != nil {
		return api.None{}, err
	}
	defer c.settleQuestions()
	return api.None{}, c.choose(func(tx *store.Tx) error {
		entry := edit(project.Root, rpc.Who(ctx), need.Name, "Allowed "+Describe(needs)+where(in.Everywhere))
		return cmp.Or(addGrants(tx, project.Root, needs, in.Everywhere), tx.AddHistory(entry))
	})
}

func (c *Confinement) remove(ctx context.Context, project *workspace.Project, in api.GrantInput) (api.None, error) {
	chosen, err := c.choicesOf(project.Root)
	at := slices.IndexFunc(chosen.grants, func(grant api.Grant) bool { return grant.Need == in.Need && grant.Everywhere == in.Everywhere })
	if at < 0 {
		return api.None{}, cmp.Or(err, api.Errorf(api.CodeNotFound, "There is no such grant. It may have been removed already."))
	}
	return api.None{}, c.choose(func(tx *store.Tx) error {
		entry := edit(project.Root, rpc.Who(ctx), in.Need.Name, "Stopped allowing "+Describe([]api.Need{in.Need})+where(in.Everywhere))
		return cmp.Or(tx.RemoveSandboxGrant(project.Root, chosen.grants[at]), tx.AddHistory(entry))
	})
}
