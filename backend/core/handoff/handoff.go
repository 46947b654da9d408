// Package handoff hands cards to coding agents, and gives cards worktrees of their own.
// It is the released front of handoff and worktrees under backend/internal/core.
package handoff

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/core/gate"
	"runboard/backend/core/kanban"
	"runboard/backend/core/workspace"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/released"
	"runboard/backend/rpc"
)

type (
	// Caller is whom the calls to an address are credited to.
	Caller = handoff.Caller
	// Doors are the addresses on the agents' port.
	Doors = handoff.Doors
)

// Parts are what a Handoff works with.
type Parts struct {
	Gate   *gate.Gate
	Boards *kanban.Kanban
	Doors  Doors
	// Bridge is the program whose `mcp --url` serves an address on stdio.
	Bridge string
	// WorktreeDir holds the worktrees of all projects.
	WorktreeDir string
	// Serving is false in a process that ends with its one command, and so can keep no agent.
	Serving bool
	// Quitting closes before the gate does.
	Quitting <-chan struct{}
}

// Handoff is safe for concurrent use.
type Handoff struct {
	Parts
	inner    *handoff.Handoff
	landings *landing.Landings
}

// New plugs into the gate and its workspace. Call it before either starts.
func New(parts Parts) (*Handoff, error) {
	g, c, boards := parts.Gate, released.Behind(parts.Gate), released.Behind(parts.Boards)
	index := worktrees.NewIndex(g.DB, g.Bus)
	trees := worktrees.New(worktrees.Parts{
		Index: index, Boards: boards, Gate: c.Gate,
		DB: g.DB, Bus: g.Bus, Projects: g.Workspace, Scopes: c.Scopes, Supervisor: g.Supervisor, Masker: g.Masker, Dir: parts.WorktreeDir,
	})
	inner := handoff.New(handoff.Parts{
		Gate: c.Gate, Boards: boards, Index: index, Worktrees: trees, Doors: parts.Doors,
		DB: g.DB, Bus: g.Bus, Feeds: c.Feeds, Projects: g.Workspace, Scopes: c.Scopes, Login: g.Env, Supervisor: g.Supervisor, Masker: g.Masker,
		Worker: g.Worker, Bridge: parts.Bridge, Serving: parts.Serving, Quitting: parts.Quitting,
	})
	landings := landing.New(landing.Parts{
		Gate: c.Gate, Proof: boards.Proof, Boards: boards, Worktrees: trees, Agents: inner,
		DB: g.DB, Bus: g.Bus, Feeds: c.Feeds, Projects: g.Workspace, Logs: g.Logs, Masker: g.Masker,
	})

	g.Hooks.CardRoot = func(project *workspace.Project, card string) string { return index.Of(project, card).Dir }
	c.Feeds.CardDeleted.Subscribe(inner.CardDeleted)
	c.Feeds.QuestionAnswered.Subscribe(inner.QuestionAnswered)
	c.Feeds.TurnEnded.Subscribe(trees.TurnEnded)
	g.Workspace.Extend(index.Open)
	g.Workspace.Extend(inner.Open)
	g.Workspace.Extend(landings.Open)
	refuseWhileRunning := g.Workspace.Closing
	g.Workspace.Closing = func(project *workspace.Project) error {
		if err := inner.RefuseClosing(project.Root); err != nil {
			return err
		}
		return refuseWhileRunning(project)
	}
	return &Handoff{parts, inner, landings}, nil
}

// Register serves the operations on conversations and worktrees.
func (h *Handoff) Register(r *rpc.Router) {
	h.inner.Register(r)
	h.inner.Worktrees.Register(r)
	h.landings.Register(r)
}

// Resume takes up the conversations that were open when the app last ended. Call it once the agents' port is open.
func (h *Handoff) Resume() {
	h.inner.Resume()
	h.landings.Resume()
}

// Start hands a card to an agent, in a new conversation.
func (h *Handoff) Start(ctx context.Context, by string, project *workspace.Project, in api.StartAgentInput) (started api.Conversation, err error) {
	return h.inner.Start(ctx, actor.Owner(by), project, in)
}

// CreateWorktree gives a card its own worktree and branch.
func (h *Handoff) CreateWorktree(ctx context.Context, by string, project *workspace.Project, in api.CreateWorktreeInput) (api.Worktree, error) {
	return h.inner.CreateWorktree(ctx, actor.Owner(by), project, in)
}

// Merge brings a card's work into the project, if its required checks are fresh.
func (h *Handoff) Merge(ctx context.Context, by string, project *workspace.Project, in api.MergeInput) (merge api.Merge, err error) {
	return h.landings.Merge(ctx, actor.Owner(by), project, in)
}

// RemoveWorktree returns a card to the main checkout. It works for a card that was deleted, too.
func (h *Handoff) RemoveWorktree(ctx context.Context, by string, project *workspace.Project, in api.RemoveWorktreeInput) (api.Removal, error) {
	return h.inner.RemoveWorktree(ctx, actor.Owner(by), project, in)
}
