// Package guards keeps the owner's guards, and shows them every call that the rules let
// through. A guard can only refuse, and one that cannot be asked refuses too.
//
// Some guards hold in all projects, and are kept in the database. The others are in a
// project's file, where a change waits for the owner's acceptance like any other.
package guards

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/guard"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/proc"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what guards work with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Projects   *workspace.Workspace
	Scopes     *scopes.Scopes
	Supervisor *proc.Supervisor
	Masker     *secrets.Masker
}

// Guards is safe for concurrent use.
type Guards struct {
	parts  Parts
	global *global
	files  sync.Map // project root → *file
}

// New makes the guards. The workspace must call Open for each project.
func New(parts Parts) *Guards { return &Guards{parts: parts, global: &global{db: parts.DB}} }

// Check shows a call to each guard in force, and gives the first refusal.
func (g *Guards) Check(ctx context.Context, call judge.Call, plan *judge.Plan) error {
	root := plan.Project.Root
	own, open := g.files.Load(root)
	if !open {
		return api.Errorf(api.CodeNotFound, "%s is not open in Runboard.", root)
	}
	global, err := g.global.list()
	if err != nil {
		return err
	}
	all := slices.Concat(global, own.(*file).inForce())
	if len(all) == 0 {
		return nil
	}
	input, err := inputFor(call, plan)
	if err != nil {
		return err
	}
	for _, one := range all {
		if refusal := g.ask(ctx, root, one, input); refusal != "" {
			return api.Errorf(api.CodeRefused, "The guard %q refused this: %s.", one.Name, strings.TrimSuffix(refusal, "."))
		}
	}
	return nil
}

// ask starts a guard in the main checkout, so that an agent's worktree cannot swap its script.
func (g *Guards) ask(ctx context.Context, project string, one api.Guard, input []byte) (refusal string) {
	return guard.Ask(ctx, g.parts.Supervisor, one, g.parts.Scopes.Of(project, project), input)
}

// inputFor is what a guard reads about a call.
func inputFor(call judge.Call, plan *judge.Plan) ([]byte, error) {
	input := guard.Input{
		Event: guard.Event, Kind: call.Kind, Tool: cmp.Or(plan.Tool, "run_"+string(call.Kind)), Action: call.Action, Inputs: call.Inputs,
		Server: call.Server, Project: call.Project, Cwd: call.Root, Client: call.Caller.String(), Card: call.Card, Reason: call.Reason,
	}
	if plan.Tool == "" {
		input.Command = plan.Command
	}
	if json.Valid([]byte(plan.Arguments)) {
		input.Arguments = json.RawMessage(plan.Arguments)
	}
	return api.Marshal(input)
}
