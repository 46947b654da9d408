package confinement

import (
	"context"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/sandbox"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
	"runboard/backend/store"
)

// Run is one confined run, from just before its start until its last process has gone. It is the runner's Cell.
type Run struct {
	runner.Guest

	confinement *Confinement
	tree        *tree
	// ctx ends with the run's last process, which takes back its open questions.
	ctx    context.Context
	cancel context.CancelFunc

	mu sync.Mutex
	// processes are those that the job has started: one, or the stages of a pipeline.
	processes []*sandbox.Run
	questions map[api.Need]*question
	// left are the commands that have left the sandbox.
	left []api.Exit
}

// Admit makes the cell of a run that is about to start.
func (c *Confinement) Admit(guest runner.Guest) runner.Cell {
	run := &Run{Guest: guest, confinement: c, questions: map[api.Need]*question{}}
	run.ctx, run.cancel = context.WithCancel(context.Background())
	path := layout.Real(guest.Tree)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trees[path] == nil {
		c.trees[path] = &tree{path: path, project: guest.Record.Project}
	}
	run.tree = c.trees[path]
	c.runs[guest.Record.RunID] = run
	return run
}

func (c *Confinement) runWith(id string) *Run {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.runs[id]
}

// liveRuns lists the runs that still have a process, or are about to start one.
func (c *Confinement) liveRuns() (runs []*Run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, run := range c.runs {
		runs = append(runs, run)
	}
	return runs
}

// Start starts one of the run's processes in the sandbox.
func (r *Run) Start(spec proc.Spec, assignments []string) (*proc.Process, error) {
	request := r.request(spec.Env)
	request.Assignments = assignments
	started, err := r.confinement.sandbox.Start(request, spec)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.processes = append(r.processes, started)
	return started.Process, nil
}

// request turns the run's needs into the sandbox's terms. A grant may be old, so one that
// has come to mean something else, such as a folder that is now a link, is left out.
func (r *Run) request(env layout.Env) sandbox.Request {
	request := sandbox.Request{RunID: r.Record.RunID, Tree: r.Tree}
	for _, need := range r.Needs {
		switch need.Kind {
		case api.NeedPort:
			if _, port := splitAddress(need.Name); !r.confinement.isOwnPort(port) {
				request.Ports = append(request.Ports, port)
			}
		case api.NeedFolder:
			if resolve(need.Name) == need.Name && r.confinement.checkFolder(env, need.Name) == nil {
				request.Folders = append(request.Folders, need.Name)
			}
		case api.NeedSignIn:
			request.SignIns = append(request.SignIns, strings.TrimPrefix(need.Name, "$"))
		}
	}
	return request
}

// End notes in the record what the sandbox refused. The run stays known for as long as it has a process in the background.
func (r *Run) End(record *store.Run, output func() (stdout, stderr string)) {
	r.mu.Lock()
	processes := r.processes
	r.mu.Unlock()
	// This snapshot begins before the run's own ends, so that no change falls between them.
	endBackground := r.watchBackground(processes)
	r.recordExits(record)
	record.Blocked = r.blocked(processes, *record, output)
	c := r.confinement
	c.background.Go(func() {
		for _, process := range processes {
			<-process.Released()
		}
		r.cancel()
		endBackground()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.runs, r.Record.RunID)
	})
}
