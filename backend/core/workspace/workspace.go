// Package workspace holds the open projects, and for each the rules and actions that are in force.
// It is the released name of backend/internal/core/workspace, where the types are documented.
package workspace

import (
	"context"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/rpc"
	"runboard/backend/store"
)

type (
	// Workspace is the set of open projects.
	Workspace = workspace.Workspace
	// Project is an open repository or folder.
	Project = workspace.Project
	// Policy is what is in force in a project at one moment.
	Policy = workspace.Policy
	// Section is a feature's part of an open project.
	Section = workspace.Section
	// Target is the project, and the working tree of it, that a call belongs to.
	Target = workspace.Target
)

// New makes an empty workspace. Call Extend, then Restore.
func New(db *store.Store, bus *events.Bus, live bool) *Workspace { return workspace.New(db, bus, live) }

// RootOf finds the project that holds dir: the nearest repository, the main checkout for a worktree, or else dir itself.
func RootOf(dir string) (string, error) { return workspace.RootOf(dir) }

// DefinitionHash identifies what an action does, for acceptance and for proof.
func DefinitionHash(action api.Action) string { return workspace.DefinitionHash(action) }

// Handle registers an operation whose input has a Project field, and gives its handler that open project.
func Handle[In, Out any](w *Workspace, r *rpc.Router, op api.Op[In, Out], handler func(context.Context, *Project, In) (Out, error)) {
	workspace.Handle(w, r, op, handler)
}

// ExpandHome replaces a leading ~ in a path by the owner's home folder.
func ExpandHome(path string) string { return workspace.ExpandHome(path) }
