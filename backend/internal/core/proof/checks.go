package proof

import (
	"context"
	"strings"

	"runboard/backend/actions"
	"runboard/backend/api"
	"runboard/backend/fingerprint"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
)

// namedFiles is how many changed files a check names.
const namedFiles = 20

const (
	changedWhileRunning = "The code changed while it ran."
	writtenWhileRunning = "Files were written while it ran, though they are as before. If the check itself rewrites them, exclude them in its paths."
	lacksDefaults       = "Only a run with its default inputs is proof, so each of its inputs needs a valid default."
	onlyDefaultsCount   = "It has not run with its default inputs, and only such a run counts."
)

// Checker works out a project's checks for one moment: it looks at each tree once. It is for one goroutine.
type Checker struct {
	ctx context.Context
	Parts
	trees  *trees
	policy *workspace.Policy
	open   []openRun
	// scanned is keyed by a root and the folder that was scanned for it.
	scanned map[[2]string]*fingerprint.Snapshot
	// written is keyed by the id of an open run.
	written map[string][]string
}

// finding is a chip, whatever is running, with the run behind it.
type finding struct {
	api.Check
	run api.Run
	// proof is set for a pass that lets a card through.
	proof *api.Proof
}

func isPerCard(entry api.ActionEntry) bool { return entry.UsesCard || len(entry.Action.Inputs) > 0 }

// whole gives the snapshot that holds an action's paths, before it is narrowed to them.
func (c *Checker) whole(root string, action api.Action) (*fingerprint.Snapshot, error) {
	key := [2]string{root, fingerprint.Base(root, action.Paths)}
	if c.scanned[key] == nil {
		snapshot, err := c.trees.scan(c.ctx, root, action.Paths)
		if err != nil {
			return nil, err
		}
		c.scanned[key] = snapshot
	}
	return c.scanned[key], nil
}

// tree gives the files that an action's proof depends on.
func (c *Checker) tree(root string, action api.Action) (*fingerprint.Snapshot, error) {
	snapshot, err := c.whole(root, action)
	if err != nil {
		return nil, err
	}
	return snapshot.Narrow(action.Paths), nil
}

// settled goes by the runs that have ended.
func (c *Checker) settled(name, card, root string) (finding, error) {
	never := finding{Check: api.Check{Action: name, State: api.CheckNever}}
	entry, exists := c.policy.Action(name)
	of := store.CheckRuns{Project: c.trees.project, Action: name, Root: root}
	switch {
	case !exists:
		never.Reason = "The project has no action of that name."
		return never, nil
	case entry.Action.Service:
		never.Reason = "It is a service, which proves nothing."
		return never, nil
	case isPerCard(entry):
		of.Card = card
	}
	defaults, hasDefaults := c.defaults(entry.Action, root)
	if !hasDefaults {
		never.Reason = lacksDefaults
	}
	if isPerCard(entry) && card == "" {
		return never, nil
	}
	if _, ever, err := c.DB.ResultIn(of, ""); !ever {
		return never, err
	}
	// Whoever picks the inputs picks what is tested, so a run with other inputs tells nothing of the check.
	counting := of
	if hasDefaults && len(entry.Action.Inputs) > 0 {
		counting = of.WithInputs(defaults)
	}
	found, ran, err := c.result(counting, entry.Action)
	switch {
	case err != nil:
		return never, err
	case !ran:
		_, ranOtherwise, err := c.DB.ResultIn(of, root)
		if ranOtherwise {
			never.Reason = onlyDefaultsCount
		}
		return never, err
	case found.State != api.CheckPassed:
	case !hasDefaults:
		found.proof, found.Reason = nil, lacksDefaults
	case !entry.Accepted:
		// Or rewriting the action to "true" would loosen the column on the strength of one "Allow once".
		found.proof, found.Reason = nil, "The action is not accepted yet."
	}
	return found, nil
}

// defaults gives the inputs that are recorded for a run that is given none. It answers false if there can be no such run.
func (c *Checker) defaults(action api.Action, root string) (map[string]string, bool) {
	if len(action.Inputs) == 0 {
		return nil, true
	}
	filled, err := actions.Fill(action, nil, &actions.CardValues{ID: "id", Title: "title", Path: "path"}, root)
	for name, value := range filled.Inputs {
		filled.Inputs[name] = c.Masker.String(value)
	}
	return filled.Inputs, err == nil
}

// result judges by the run that decides on the code as it is now, or else by the last run in the root.
func (c *Checker) result(of store.CheckRuns, action api.Action) (found finding, ran bool, err error) {
	whole, scanErr := c.whole(of.Root, action)
	if err := c.ctx.Err(); err != nil {
		return found, false, err
	}
	var now *fingerprint.Snapshot
	if scanErr == nil {
		now = whole.Narrow(action.Paths)
		run, decides, err := c.DB.ResultOn(of, workspace.DefinitionHash(action), now.Sum())
		switch {
		case err != nil:
			return found, false, err
		case decides && run.Passed():
			found = resultOf(run, api.CheckPassed)
			found.proof, found.Uncovered = &api.Proof{Action: run.Action, RunID: run.RunID, Tree: run.Tree}, whole.Uncovered(action.Paths)
			return found, true, nil
		case decides:
			found, err = c.failed(run)
			return found, true, err
		}
	}
	last, ran, err := c.DB.ResultIn(of, of.Root)
	if ran {
		found, err = c.outdated(last, action, now)
	}
	return found, ran, err
}

func resultOf(run store.Run, state api.CheckState) finding {
	return finding{run: run.Run, Check: api.Check{Action: run.Action, State: state, RunID: run.RunID, DurationMS: run.DurationMS, At: run.StartedAt}}
}

// failed describes a failure that began on the code as it is now, and names any files that were written under it.
func (c *Checker) failed(run store.Run) (finding, error) {
	found := resultOf(run, api.CheckFailed)
	written, err := c.DB.Disturbance(run.RunID)
	if written != nil {
		found.Reason = changedWhileRunning
		found.Check = naming(found.Check, written)
	}
	return found, err
}

// outdated explains a result that is not of the code as it is now, which is nil if it cannot be read.
func (c *Checker) outdated(run store.Run, action api.Action, now *fingerprint.Snapshot) (finding, error) {
	found := resultOf(run, api.CheckStale)
	written, err := c.DB.Disturbance(run.RunID)
	switch {
	case err != nil:
		return found, err
	case run.Definition != workspace.DefinitionHash(action):
		found.Reason = "The action changed since it ran."
		return found, nil
	case now == nil || run.Tree == "":
		found.Reason = "The project's files could not be read."
		return found, nil
	case !run.Passed() && run.TreeAfter == now.Sum() && written == nil:
		// It only left new files behind, so the code that failed is still there.
		return resultOf(run, api.CheckFailed), nil
	case !run.Passed():
		found.Reason = "The code changed since it failed."
	case run.TreeAfter != run.Tree:
		found.Reason = changedWhileRunning
	case written != nil && now.Sum() == run.Tree:
		found.Reason = writtenWhileRunning
	default:
		found.Reason = "The code changed since it passed."
	}
	changed := c.trees.changedSince(action.Name, run.Tree, now)
	if len(changed) == 0 && run.TreeAfter != run.Tree {
		changed = c.trees.changedSince(action.Name, run.TreeAfter, now)
	}
	if len(changed) == 0 {
		changed = written
	}
	found.Check = naming(found.Check, changed)
	return found, nil
}

func naming(check api.Check, changed []string) api.Check {
	check.Changed, check.ChangedCount = changed[:min(len(changed), namedFiles)], len(changed)
	return check
}

// orRunning gives the chip of the newest open run, if there is one, in place of check.
func (c *Checker) orRunning(check api.Check, card, root string) api.Check {
	for _, run := range c.open {
		if run.Action != check.Action || run.Cwd != root || run.PerCard && (card == "" || !strings.EqualFold(run.Card, card)) {
			continue
		}
		check = api.Check{Action: run.Action, State: api.CheckRunning, RunID: run.RunID, At: run.StartedAt}
		entry, _ := c.policy.Action(run.Action)
		if run.Tree == "" || run.Status != api.StatusRunning {
			continue
		}
		if run.Definition != workspace.DefinitionHash(entry.Action) {
			check.Reason = "The action changed since it started."
		} else if changed, spoiled := c.changedUnder(run, entry.Action); spoiled {
			check.Reason = "The code changed since it started."
			check = naming(check, changed)
		}
	}
	return check
}

// changedUnder names what differs from the start of an open run, or else what was written since.
func (c *Checker) changedUnder(run openRun, action api.Action) (changed []string, spoiled bool) {
	now, err := c.tree(run.Cwd, action)
	switch {
	case err != nil:
		return nil, false
	case now.Sum() != run.Tree:
		if run.observation != nil {
			run.observation.Remember()
		}
		return c.trees.changedSince(run.Action, run.Tree, now), true
	case run.observation != nil:
		changed = c.writtenUnder(run)
	}
	return changed, len(changed) > 0
}

// writtenUnder looks at a run's files once, however many cards share the run.
func (c *Checker) writtenUnder(run openRun) []string {
	written, known := c.written[run.RunID]
	if !known {
		written = run.observation.Written()
		c.written[run.RunID] = written
	}
	return written
}

// Check gives the chip of an action for a card in a working tree. The card may be empty.
// proof is set if the action has a pass there that lets a card through, even while it runs again.
func (c *Checker) Check(action, card, root string) (chip api.Check, proof *api.Proof, err error) {
	found, err := c.settled(action, card, root)
	return c.orRunning(found.Check, card, root), found.proof, err
}
