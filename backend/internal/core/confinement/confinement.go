// Package confinement puts the sandbox to work for the core. It keeps the owner's switch and
// grants for each project, tells the judge what a call may have, starts the runner's confined
// processes, and asks the owner about the hosts that they want to reach.
//
// No file can turn the sandbox on or widen it: the switch and the grants are in the database.
// A run that was judged as confined starts confined or not at all.
package confinement

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/inbox"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/undo"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/sandbox"
	"runboard/backend/proc"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what confinement works with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Projects   *workspace.Workspace
	Scopes     *scopes.Scopes
	Masker     *secrets.Masker
	Supervisor *proc.Supervisor
	Inbox      *inbox.Inbox
	Undo       *undo.Undo
	// DataDir is Runboard's data folder.
	DataDir string
	// OwnAddresses lists where the app itself listens. No grant lets a run reach those ports.
	OwnAddresses func() []string

	// Exits and Leave are those of sandbox.Options, and let single commands out. Leave is also given the run that calls.
	Exits map[string][]string
	Leave func(ctx context.Context, run *Run, call *sandbox.Call) sandbox.Answer
}

// Confinement is safe for concurrent use.
type Confinement struct {
	parts   Parts
	sandbox *sandbox.Sandbox

	// choosing is held while the owner's choices are read from the database or written to it.
	choosing sync.Mutex
	// chosen caches those choices by project, since every call needs them.
	chosen sync.Map

	mu sync.Mutex
	// runs are the confined runs by id, each until its last process has gone.
	runs map[string]*Run
	// trees are the working trees that have had a run since the app started, by real path.
	trees map[string]*tree

	// background counts the work that Close waits for, and life ends when it is called.
	background sync.WaitGroup
	life       context.Context
	end        context.CancelFunc
}

// New starts nothing, and so costs nothing while no project uses the sandbox.
func New(parts Parts) *Confinement {
	c := &Confinement{parts: parts, runs: map[string]*Run{}, trees: map[string]*tree{}}
	c.life, c.end = context.WithCancel(context.Background())
	c.sandbox = sandbox.New(sandbox.Options{
		DataDir: parts.DataDir, Supervisor: parts.Supervisor,
		Connect: c.connect, Listening: c.listening, Planted: c.planted, Exits: parts.Exits, Leave: c.leave,
	})
	return c
}

// Close ends every sandbox. Stop the runs first, so that they end politely.
func (c *Confinement) Close() {
	c.end()
	c.sandbox.Close()
	c.background.Wait()
}

// Standing is how a project's sandbox stands at one moment.
type Standing struct {
	// Active means that the owner has turned it on and the self-test has passed.
	Active bool
	// Fault gives the cause and the remedy if it is on and the self-test failed.
	Fault string
	// Grants are those that the owner has kept.
	Grants []api.Grant
}

// Has reports whether the owner has kept a grant for the need.
func (s Standing) Has(need api.Need) bool {
	return slices.ContainsFunc(s.Grants, func(grant api.Grant) bool { return grant.Need == need })
}

// Standing tells the judge whether a project's runs are confined. The first call that finds the switch on waits for the self-test.
func (c *Confinement) Standing(project string) (Standing, error) {
	chosen, err := c.choicesOf(project)
	if err != nil || !chosen.enabled {
		return Standing{}, err
	}
	if status := c.sandbox.Status(c.env(project)); !status.Available {
		return Standing{Fault: status.Error()}, nil
	}
	return Standing{Active: true, Grants: chosen.grants}, nil
}

// env is the owner's environment for a project's commands.
func (c *Confinement) env(project string) []string { return c.parts.Scopes.Of(project, project).Env }

func (c *Confinement) leave(ctx context.Context, call *sandbox.Call) sandbox.Answer {
	run := c.runWith(call.RunID)
	if run == nil || c.parts.Leave == nil {
		return sandbox.Inside()
	}
	return c.parts.Leave(ctx, run, call)
}

// Sweep disarms whatever runs have planted in the git data of a project's working trees.
// Call it before the app runs git there with the owner's filters or hooks.
func (c *Confinement) Sweep(project string) {
	for _, path := range c.treesOf(project) {
		c.sandbox.Sweep(path)
	}
}

// Forget ends a working tree's sandbox, with whatever still runs in it, and deletes its caches. path is the tree's real path.
func (c *Confinement) Forget(path string) {
	if err := c.sandbox.Forget(path); err != nil {
		slog.Warn("delete a sandbox's caches", "tree", path, "error", err)
	}
}
