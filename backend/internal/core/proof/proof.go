// Package proof ties the runs of checks to the code that they ran on, and says of
// each check whether it has passed on the code as it is now.
//
// A pass is proof only if the files that the check depends on were the same from
// its start to its end, and still are. Whatever cannot be known proves nothing.
package proof

import (
	"context"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/fingerprint"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/store"
)

// Parts are what proof works with.
type Parts struct {
	DB       *store.Store
	Bus      *events.Bus
	Projects *workspace.Workspace
	Logs     *runlog.Logs
	Masker   *secrets.Masker
}

// Proof is safe for concurrent use.
type Proof struct {
	parts Parts
	trees sync.Map // project root → *trees
}

// New makes the proof of all projects. The workspace must call Open for each, and RunChanged must hear of every run.
func New(parts Parts) *Proof { return &Proof{parts: parts} }

// Open follows a project's working trees, from the first time that a check needs each.
func (p *Proof) Open(project *workspace.Project) (workspace.Section, error) {
	followed := newTrees(p.parts, project.Root)
	p.trees.Store(project.Root, followed)
	return section{proof: p, trees: followed}, nil
}

type section struct {
	workspace.NoFiles
	proof *Proof
	trees *trees
}

func (s section) Close() {
	s.proof.trees.CompareAndDelete(s.trees.project, s.trees)
	s.trees.close()
}

func (p *Proof) treesOf(project string) (*trees, error) {
	if followed, open := p.trees.Load(project); open {
		return followed.(*trees), nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Open it first.", project)
}

// Fingerprint identifies the files under root that an action's result depends on.
func (p *Proof) Fingerprint(ctx context.Context, project *workspace.Project, root string, action api.Action) (string, error) {
	followed, err := p.treesOf(project.Root)
	if err != nil {
		return "", err
	}
	return followed.fingerprint(ctx, root, action)
}

// Observe watches a check's files for writes, from just before its process starts until ended is called.
func (p *Proof) Observe(project *workspace.Project, run store.Run, action api.Action) (ended func(context.Context)) {
	followed, err := p.treesOf(project.Root)
	if err != nil {
		return func(context.Context) {} // The run's end gets no fingerprint either, so it proves nothing.
	}
	return followed.observe(run, action)
}

// RunChanged keeps track of the open runs of actions.
func (p *Proof) RunChanged(run store.Run) {
	followed, err := p.treesOf(run.Project)
	if err == nil && run.Action != "" {
		followed.runChanged(run)
		p.parts.Bus.Changed(run.Project, api.TopicChecks)
	}
}

// Now gives a checker for this moment.
func (p *Proof) Now(ctx context.Context, project *workspace.Project) (*Checker, error) {
	followed, err := p.treesOf(project.Root)
	if err != nil {
		return nil, err
	}
	return &Checker{
		ctx: ctx, Parts: p.parts, trees: followed, policy: project.Policy(), open: followed.openRuns(),
		scanned: map[[2]string]*fingerprint.Snapshot{}, written: map[string][]string{},
	}, nil
}
