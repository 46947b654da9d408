package kanban

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/core/gate"
	"runboard/backend/fingerprint"
	"runboard/backend/store"
)

const (
	// followedRoots bounds the working trees that are watched for one project.
	followedRoots = 16
	keptDiffs     = 64
)

// trees follows the working trees of one project, from the first time that a check needs each.
type trees struct {
	gate    *gate.Gate
	project string

	mu       sync.Mutex
	followed []*followedTree // the one used last comes last
	open     []openRun
	// latest holds, for each action, the snapshot that its next run will have started on.
	latest  map[string]taken
	diffs   map[[2]string][]string
	closed  bool
	working sync.WaitGroup
}

type followedTree struct {
	*fingerprint.Tree
	root string
	stop context.CancelFunc
}

type taken struct {
	snapshot *fingerprint.Snapshot
	paths    []string
}

// openRun is a run of an action that is queued or running.
type openRun struct {
	store.Run
	paths []string
	// disturbance names files that were seen to change under it.
	disturbance []string
}

func newTrees(g *gate.Gate, project string) *trees {
	return &trees{gate: g, project: project, latest: map[string]taken{}, diffs: map[[2]string][]string{}}
}

func (t *trees) scan(ctx context.Context, root string) (*fingerprint.Snapshot, error) {
	return t.follow(root).Scan(ctx)
}

func (t *trees) follow(root string) *followedTree {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.followed, func(tree *followedTree) bool { return tree.root == root }); i >= 0 {
		tree := t.followed[i]
		t.followed = append(slices.Delete(t.followed, i, i+1), tree)
		return tree
	}
	ctx, stop := context.WithCancel(context.Background())
	tree := &followedTree{fingerprint.New(root, func() []string { return board.Owned(t.project) }), root, stop}
	if t.followed = append(t.followed, tree); len(t.followed) > followedRoots {
		t.followed[0].stop()
		t.followed = t.followed[1:]
	}
	if t.gate.Workspace.Live && !t.closed {
		t.working.Go(func() {
			tree.Watch(ctx, func(*fingerprint.Snapshot) {
				t.noteDisturbances(ctx, tree)
				t.gate.Bus.Changed(t.project, api.TopicChecks)
			})
		})
	}
	return tree
}

func (t *trees) close() {
	t.mu.Lock()
	t.closed = true
	for _, tree := range t.followed {
		tree.stop()
	}
	t.mu.Unlock()
	t.working.Wait()
}

// fingerprint also keeps the list of files behind its answer.
func (t *trees) fingerprint(ctx context.Context, root string, action api.Action) (string, error) {
	snapshot, err := t.scan(ctx, root)
	if err != nil {
		return "", err
	}
	snapshot = snapshot.Narrow(action.Paths)
	t.mu.Lock()
	previous := t.latest[action.Name].snapshot
	t.latest[action.Name] = taken{snapshot, action.Paths}
	t.mu.Unlock()
	if previous == nil || previous.Sum() != snapshot.Sum() {
		files := snapshot.Encode()
		if err := t.gate.DB.Write(func(tx *store.Tx) error { return tx.PutTree(t.project, action.Name, snapshot.Sum(), files) }); err != nil {
			slog.Warn("keep a fingerprint's files", "error", err)
		}
	}
	return snapshot.Sum(), nil
}

// stored gives nil for a fingerprint whose files are no longer kept.
func (t *trees) stored(action, sum string) *fingerprint.Snapshot {
	t.mu.Lock()
	latest := t.latest[action].snapshot
	t.mu.Unlock()
	if latest != nil && latest.Sum() == sum {
		return latest
	}
	files, found, _ := t.gate.DB.Tree(t.project, action, sum)
	if !found {
		return nil
	}
	snapshot, _ := fingerprint.Decode(files)
	return snapshot
}

// changedSince names the files that differ from those behind a fingerprint.
func (t *trees) changedSince(action, sum string, now *fingerprint.Snapshot) []string {
	key := [2]string{sum, now.Sum()}
	t.mu.Lock()
	changed, known := t.diffs[key]
	t.mu.Unlock()
	if known {
		return changed
	}
	before := t.stored(action, sum)
	if before == nil {
		return nil
	}
	changed = fingerprint.Changed(before, now)
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.diffs) >= keptDiffs {
		clear(t.diffs)
	}
	t.diffs[key] = changed
	return changed
}

func (t *trees) runChanged(run store.Run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, func(open openRun) bool { return open.RunID == run.RunID })
	if run.Status.Open() {
		t.open = append(t.open, openRun{Run: run, paths: t.latest[run.Action].paths})
	}
}

// openRuns are oldest first.
func (t *trees) openRuns() []openRun {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.open)
}

// noteDisturbances catches an edit that is undone before a run ends, which the
// fingerprints of its start and end would miss. A file that comes and goes is
// taken for the run's own.
func (t *trees) noteDisturbances(ctx context.Context, tree *followedTree) {
	runs := slices.DeleteFunc(t.openRuns(), func(run openRun) bool {
		return run.Cwd != tree.root || run.Status != api.StatusRunning || run.Tree == "" || run.disturbance != nil
	})
	if len(runs) == 0 {
		return
	}
	// The watcher's own snapshot may be older than a run that has just started.
	now, err := tree.Scan(ctx)
	if err != nil {
		return
	}
	for _, run := range runs {
		start := t.stored(run.Action, run.Tree)
		if start == nil {
			continue
		}
		changed := slices.DeleteFunc(fingerprint.Changed(start, now.Narrow(run.paths)), func(name string) bool { return !start.Has(name) })
		if changed = changed[:min(len(changed), namedFiles)]; len(changed) == 0 || !t.disturb(run.RunID, changed) {
			continue
		}
		if err := t.gate.DB.Write(func(tx *store.Tx) error { return tx.MarkDisturbed(run.RunID, changed) }); err != nil {
			slog.Error("record that the code changed under a run", "run", run.RunID, "error", err)
		}
	}
}

// disturb answers false for a run that has ended meanwhile.
func (t *trees) disturb(runID string, files []string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.open, func(run openRun) bool { return run.RunID == runID })
	if i >= 0 {
		t.open[i].disturbance = files
	}
	return i >= 0
}
