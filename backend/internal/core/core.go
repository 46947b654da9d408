package core

import (
	"runboard/backend/api"
	"runboard/backend/datadir"
	"runboard/backend/events"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/guards"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/queue"
	"runboard/backend/internal/core/review"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/scrutiny"
	"runboard/backend/internal/core/undo"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/proc"
	"runboard/backend/rpc"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

// App is what the core needs of the program that hosts it.
type App struct {
	Router     *rpc.Router
	DB         *store.Store
	Bus        *events.Bus
	Projects   *workspace.Workspace
	Logs       *runlog.Logs
	Supervisor *proc.Supervisor
	Login      *shellenv.Cache
	Keychain   *secrets.Keychain
	Masker     *secrets.Masker
	Settings   func() api.Settings

	// Dir is the data folder, and Home the owner's home folder.
	Dir  datadir.Dir
	Home string
	// Program is the command-line program, which also serves as the built-in shell and as agents' bridge.
	Program string
	// Serving is false in a process that ends with its one command, and so keeps no server and no agent running.
	Serving bool
	// Quitting closes before the core does.
	Quitting <-chan struct{}

	// Listen gives the address of the agents' port, and URL where agents find it, or will once the app runs.
	Listen, URL func() string
	Status      func() api.Status
	// OwnAddresses lists all the addresses at which the app listens.
	OwnAddresses func() []string
}

// Core holds the parts, for the doors. No part is given the Core itself.
type Core struct {
	Feeds  *feed.Feeds
	Scopes *scopes.Scopes

	Index   *worktrees.Index
	Proof   *proof.Proof
	Boards  *kanban.Kanban
	Servers *gateway.Gateway

	// Planners are the judge's. They may be added to until the first call.
	Planners map[api.CallKind]judge.Planner
	Judge    *judge.Judge
	Guards   *guards.Guards
	Inbox    *inbox.Inbox
	Sandbox  *confinement.Confinement
	Runner   *runner.Runner
	Undo     *undo.Undo
	Gate     *gate.Gate

	Worktrees *worktrees.Worktrees
	Agents    *handoff.Handoff
	Landings  *landing.Landings
	Queues    *queue.Queues
	Reviews   *review.Reviews
	Scrutiny  *scrutiny.Scrutiny

	projects *workspace.Workspace
}

// Start reopens the projects, closes the record of runs that a crash cut short, and takes up the parked requests.
func (c *Core) Start() error {
	if err := c.projects.Restore(); err != nil {
		return err
	}
	if err := c.Gate.Start(); err != nil {
		return err
	}
	return c.Undo.Start()
}

// Resume takes up the conversations that the app's last end cut off, and then the queues. Call it once the agents' port is open.
func (c *Core) Resume() {
	c.Agents.Resume()
	c.Landings.Resume()
	c.Reviews.Resume()
	c.Queues.Resume()
}

// Close ends every run, agent and server, and returns once they are gone.
func (c *Core) Close() {
	c.Queues.Halt()
	c.Reviews.Close()
	c.Landings.Close()
	c.Scrutiny.Close()
	c.Gate.Close()
	c.Sandbox.Close()
	c.Undo.Close()
	c.projects.Close()
	c.Servers.Close()
}
