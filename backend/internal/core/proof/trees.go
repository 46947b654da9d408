package proof

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/fingerprint"
	"runboard/backend/store"
)

const (
	// spareTrees bounds the trees that are followed although no chip shows them and nothing runs in them.
	spareTrees = 8
	keptDiffs  = 64
)

// trees follows the working trees of one project, from the first time that a check needs each.
type trees struct {
	Parts
	project string

	mu       sync.Mutex
	followed []*followedTree // the one used last comes last
	// shown are the roots that the board's chips speak of. However many they are, all stay followed.
	shown map[string]bool
	open  []openRun
	// latest holds, for each action, the snapshot that its next run will have started on.
	latest  map[string]*fingerprint.Snapshot
	diffs   map[[2]string][]string
	closed  bool
	working sync.WaitGroup
}

type followedTree struct {
	*fingerprint.Tree
	// root is where runs start. base is the folder that is scanned, which is above root for paths such as ../lib.
	root, base string
	// stop is nil until the tree is watched.
	stop context.CancelFunc
}

// openRun is a run of an action that is queued or running.
type openRun struct {
	store.Run
	// observation is set from just before its process starts.
	observation *fingerprint.Observation
}

func newTrees(parts Parts, project string) *trees {
	return &trees{Parts: parts, project: project, latest: map[string]*fingerprint.Snapshot{}, diffs: map[[2]string][]string{}}
}

// scan looks at the tree that holds an action's paths, and has it watched from then on.
func (t *trees) scan(ctx context.Context, root string, paths []string) (*fingerprint.Snapshot, error) {
	tree := t.follow(root, paths)
	snapshot, err := tree.Scan(ctx)
	t.watch(tree, snapshot)
	return snapshot, err
}

func (t *trees) follow(root string, paths []string) *followedTree {
	base := fingerprint.Base(root, paths)
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.followed, func(tree *followedTree) bool { return tree.root == root && tree.base == base }); i >= 0 {
		tree := t.followed[i]
		t.followed = append(slices.Delete(t.followed, i, i+1), tree)
		return tree
	}
	tree := &followedTree{Tree: fingerprint.NewWithin(base, root, func() []string { return board.NotCode(t.project) }), root: root, base: base}
	t.followed = append(t.followed, tree)
	t.dropSpares()
	return tree
}

// show names the roots that the board's chips speak of, in place of those named before.
func (t *trees) show(roots map[string]bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shown = roots
	t.dropSpares()
}

// dropSpares lets go of the spare trees that were used longest ago. It needs mu.
func (t *trees) dropSpares() {
	spares := 0
	for i := len(t.followed) - 1; i >= 0; i-- {
		tree := t.followed[i]
		if t.shown[tree.root] || slices.ContainsFunc(t.open, func(run openRun) bool { return run.Cwd == tree.root }) {
			continue
		}
		spares++
		if spares > spareTrees {
			tree.stopWatching()
			t.followed = slices.Delete(t.followed, i, i+1)
		}
	}
}

func (tree *followedTree) stopWatching() {
	if tree.stop != nil {
		tree.stop()
	}
}

// watch tells the screens whenever the tree comes to differ from known, which a caller has just seen.
// Starting to watch is no news: screens answer news by asking for the chips, which would start more watches.
func (t *trees) watch(tree *followedTree, known *fingerprint.Snapshot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Projects.Live || t.closed || tree.stop != nil || !slices.Contains(t.followed, tree) {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	tree.stop = stop
	t.working.Go(func() {
		tree.Watch(ctx, func(now *fingerprint.Snapshot) {
			if now == known {
				return
			}
			known = now
			for _, run := range t.openRuns() {
				if run.Cwd == tree.root && run.observation != nil {
					run.observation.Remember()
				}
			}
			t.Bus.Changed(t.project, api.TopicChecks)
		})
	})
}

func (t *trees) close() {
	t.mu.Lock()
	t.closed = true
	for _, tree := range t.followed {
		tree.stopWatching()
	}
	t.mu.Unlock()
	t.working.Wait()
}

// fingerprint also keeps the list of files behind its answer.
func (t *trees) fingerprint(ctx context.Context, root string, action api.Action) (string, error) {
	snapshot, err := t.scan(ctx, root, action.Paths)
	if err != nil {
		return "", err
	}
	snapshot = snapshot.Narrow(action.Paths)
	t.mu.Lock()
	previous := t.latest[action.Name]
	t.latest[action.Name] = snapshot
	t.mu.Unlock()
	if previous == nil || previous.Sum() != snapshot.Sum() {
		files := snapshot.Encode()
		if err := t.DB.Write(func(tx *store.Tx) error { return tx.PutTree(t.project, action.Name, snapshot.Sum(), files) }); err != nil {
			slog.Warn("keep a fingerprint's files", "error", err)
		}
	}
	return snapshot.Sum(), nil
}

// stored gives nil for a fingerprint whose files are no longer kept.
func (t *trees) stored(action, sum string) *fingerprint.Snapshot {
	t.mu.Lock()
	latest := t.latest[action]
	t.mu.Unlock()
	if latest != nil && latest.Sum() == sum {
		return latest
	}
	files, found, _ := t.DB.Tree(t.project, action, sum)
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
		t.open = append(t.open, openRun{Run: run})
	}
}

// openRuns are oldest first.
func (t *trees) openRuns() []openRun {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.open)
}
