// Package core puts the parts of the core together. Each part is in a package below this
// one, is given what it needs when it is made, and imports only parts that are made before it.
// Where an earlier part has news for a later one, it travels through package feed.
package core

import (
	"cmp"

	"runboard/backend/api"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/connections"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/gateway"
	"runboard/backend/internal/core/guards"
	"runboard/backend/internal/core/handoff"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/landing"
	"runboard/backend/internal/core/presence"
	"runboard/backend/internal/core/proof"
	"runboard/backend/internal/core/queue"
	"runboard/backend/internal/core/review"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/scrutiny"
	"runboard/backend/internal/core/undo"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/internal/exits"
)

// Wire makes the core, and registers its operations. Nothing opens or runs until Start.
// openDoors is called once the parts that agents call exist, and gives the agents' port to the hand-off.
func Wire(app App, openDoors func(*Core) handoff.Doors) (*Core, error) {
	db, bus, projects, masker, supervisor := app.DB, app.Bus, app.Projects, app.Masker, app.Supervisor
	c := &Core{projects: projects, Feeds: &feed.Feeds{}, Scopes: scopes.New(app.Login)}

	// What the gate consults.
	c.Index = worktrees.NewIndex(db, bus)
	c.Proof = proof.New(proof.Parts{DB: db, Bus: bus, Projects: projects, Logs: app.Logs, Masker: masker})
	c.Boards = kanban.New(kanban.Parts{DB: db, Bus: bus, Feeds: c.Feeds, Projects: projects, Masker: masker, Proof: c.Proof, RootFor: c.Index.RootFor, WorktreeOf: c.Index.Of})
	servers, err := gateway.New(gateway.Parts{
		DB: db, Bus: bus, Projects: projects, Supervisor: supervisor, Login: app.Login, Masker: masker, Settings: app.Settings,
		Keychain: app.Keychain, Home: app.Home, DataDir: app.Dir.Path(""), Listen: app.Listen, OnDemand: !app.Serving,
	})
	if err != nil {
		return nil, err
	}
	c.Servers = servers

	// The gate: inbox, undo, sandbox, judge, guards, runner.
	c.Inbox = inbox.New(db, bus, masker)
	c.Undo = undo.New(undo.Parts{DB: db, Bus: bus, Masker: masker, Settings: app.Settings, Dir: app.Dir, Changed: &c.Feeds.FilesChanged})
	c.Sandbox = confinement.New(confinement.Parts{
		DB: db, Bus: bus, Projects: projects, Scopes: c.Scopes, Masker: masker, Supervisor: supervisor, Inbox: c.Inbox, Undo: c.Undo,
		DataDir: app.Dir.Path(""), OwnAddresses: app.OwnAddresses, Exits: exits.Programs(), Leave: c.letOut,
	})
	c.Planners = map[api.CallKind]judge.Planner{api.CallTool: servers.Plan}
	c.Judge = judge.New(judge.Parts{DB: db, Projects: projects, Scopes: c.Scopes, Masker: masker, Settings: app.Settings, Card: c.Boards.CardValues, Sandbox: c.Sandbox, Planners: c.Planners})
	c.Guards = guards.New(guards.Parts{DB: db, Bus: bus, Projects: projects, Scopes: c.Scopes, Supervisor: supervisor, Masker: masker})
	c.Runner = runner.New(runner.Parts{
		DB: db, Bus: bus, Logs: app.Logs, Masker: masker, Supervisor: supervisor, Changes: &c.Feeds.RunChanged,
		Slots: func() int { return app.Settings().MaxRuns }, Worker: app.Program, Sandbox: c.Sandbox,
	})
	c.Gate = gate.New(gate.Parts{Judge: c.Judge, Guards: c.Guards, Inbox: c.Inbox, Runner: c.Runner, Proof: c.Proof, Snapshots: c.Undo, Projects: projects, DB: db, Bus: bus, Masker: masker})

	// What calls the gate.
	c.Worktrees = worktrees.New(worktrees.Parts{
		Index: c.Index, Boards: c.Boards, Gate: c.Gate, Sandbox: c.Sandbox,
		DB: db, Bus: bus, Projects: projects, Scopes: c.Scopes, Supervisor: supervisor, Masker: masker, Dir: app.Dir.Path("worktrees"),
	})
	c.Agents = handoff.New(handoff.Parts{
		Gate: c.Gate, Boards: c.Boards, Index: c.Index, Worktrees: c.Worktrees, Doors: openDoors(c), Sandbox: c.Sandbox, Undo: c.Undo,
		DB: db, Bus: bus, Feeds: c.Feeds, Projects: projects, Scopes: c.Scopes, Login: app.Login, Supervisor: supervisor, Masker: masker,
		Worker: app.Program, Bridge: app.Program, Data: string(app.Dir), Serving: app.Serving, Quitting: app.Quitting,
	})
	c.Landings = landing.New(landing.Parts{
		Gate: c.Gate, Proof: c.Proof, Boards: c.Boards, Worktrees: c.Worktrees, Agents: c.Agents,
		DB: db, Bus: bus, Feeds: c.Feeds, Projects: projects, Logs: app.Logs, Masker: masker,
	})
	c.Queues = queue.New(queue.Parts{
		Gate: c.Gate, Proof: c.Proof, Boards: c.Boards, Worktrees: c.Worktrees, Agents: c.Agents, Landings: c.Landings,
		DB: db, Bus: bus, Projects: projects, Masker: masker,
	}, c.Feeds)
	c.Reviews = review.New(review.Parts{Boards: c.Boards, Worktrees: c.Worktrees, Agents: c.Agents, Landings: c.Landings, DB: db, Bus: bus, Projects: projects, Masker: masker}, c.Feeds)
	c.Scrutiny = scrutiny.New(scrutiny.Parts{
		Gate: c.Gate, Boards: c.Boards, Worktrees: c.Worktrees, Landings: c.Landings, Reviews: c.Reviews,
		DB: db, Bus: bus, Projects: projects, Logs: app.Logs, Masker: masker,
	})

	// Who hears of what.
	c.Boards.WorkOf = c.Landings.WorkOf
	c.Feeds.TurnEnded.Subscribe(c.Landings.TurnEnded)
	c.Feeds.CardDeleted.Subscribe(c.Landings.CardDeleted)
	c.Feeds.CardDeleted.Subscribe(c.Scrutiny.CardDeleted)
	c.Feeds.RunChanged.Subscribe(c.Proof.RunChanged)
	c.Feeds.RunChanged.Subscribe(c.Boards.RunChanged)
	c.Feeds.FilesChanged.Subscribe(c.Sandbox.FilesChanged)
	c.Feeds.CardDeleted.Subscribe(c.Agents.CardDeleted)
	c.Feeds.Landed.Subscribe(c.Agents.Landed)
	c.Feeds.QuestionAnswered.Subscribe(c.Agents.QuestionAnswered)
	c.Feeds.TurnEnded.Subscribe(c.Worktrees.TurnEnded)

	// Each project's sections, which open in this order and close in the reverse.
	for _, open := range []func(*workspace.Project) (workspace.Section, error){c.Index.Open, c.Proof.Open, c.Boards.Open, servers.Open, c.Guards.Open, c.Agents.Open, c.Landings.Open, c.Queues.Open} {
		projects.Extend(open)
	}
	projects.Closing = func(project *workspace.Project) error {
		return cmp.Or(c.Agents.RefuseClosing(project.Root), c.Runner.RefuseClosing(project.Root))
	}

	// The owner's operations.
	projects.Register(app.Router)
	c.Judge.Register(app.Router, db, bus, app.Login)
	c.Guards.Register(app.Router)
	c.Sandbox.Register(app.Router)
	c.Gate.Register(app.Router)
	c.Undo.Register(app.Router)
	c.Boards.Register(app.Router, c.Gate)
	servers.Register(app.Router, c.Gate)
	c.Worktrees.Register(app.Router)
	c.Agents.Register(app.Router)
	c.Landings.Register(app.Router)
	c.Queues.Register(app.Router)
	c.Reviews.Register(app.Router)
	c.Scrutiny.Register(app.Router)
	presence.Register(app.Router, presence.Parts{Index: c.Index, Bus: bus, Projects: projects, Boards: c.Boards, Gate: c.Gate, Masker: masker, Quitting: app.Quitting})
	connections.Register(app.Router, connections.Parts{
		DB: db, Bus: bus, Projects: projects, Login: app.Login, Program: app.Program, Data: string(app.Dir), RunChanged: &c.Feeds.RunChanged,
		URL: app.URL, Status: app.Status, CheckKeychain: app.Keychain.Check, Environment: c.Judge.EnvironmentOf(app.Login), TestSandbox: c.Sandbox.Test,
	})
	return c, nil
}
