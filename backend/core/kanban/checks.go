package kanban

import (
	"context"
	"maps"
	"strings"

	"runboard/backend/api"
	"runboard/backend/board"
	"runboard/backend/core/workspace"
	"runboard/backend/fingerprint"
	"runboard/backend/store"
)

// namedFiles is how many changed files a check names.
const namedFiles = 20

// checker works out chips for one moment: it looks at each tree once.
type checker struct {
	ctx     context.Context
	board   *Board
	policy  *workspace.Policy
	open    []openRun
	scanned map[string]*fingerprint.Snapshot
}

// finding is a chip, whatever is running, with the run behind it.
type finding struct {
	api.Check
	run api.Run
	// proof is set for a pass that lets a card through.
	proof *api.Proof
}

func (b *Board) checker(ctx context.Context) *checker {
	return &checker{ctx, b, b.project.Policy(), b.trees.openRuns(), map[string]*fingerprint.Snapshot{}}
}

func isPerCard(entry api.ActionEntry) bool { return entry.UsesCard || len(entry.Action.Inputs) > 0 }

func (c *checker) tree(root string, action api.Action) (*fingerprint.Snapshot, error) {
	if c.scanned[root] == nil {
		snapshot, err := c.board.trees.scan(c.ctx, root)
		if err != nil {
			return nil, err
		}
		c.scanned[root] = snapshot
	}
	return c.scanned[root].Narrow(action.Paths), nil
}

// settled goes by the runs that have ended.
func (c *checker) settled(name, card, root string) (finding, error) {
	never := finding{Check: api.Check{Action: name, State: api.CheckNever}}
	entry, exists := c.policy.Action(name)
	of := store.CheckRuns{Project: c.board.project.Root, Action: name}
	switch {
	case !exists:
		never.Reason = "The project has no action of that name."
		return never, nil
	case entry.Action.Service:
		never.Reason = "It is a service, which proves nothing."
		return never, nil
	case isPerCard(entry):
		if of.Card = card; card == "" {
			return never, nil
		}
	}
	db := c.board.gate.DB
	if _, ever, err := db.ResultIn(of, ""); !ever {
		return never, err
	}
	now, scanErr := c.tree(root, entry.Action)
	if err := c.ctx.Err(); err != nil {
		return never, err
	}
	if scanErr == nil {
		if run, found, err := db.ResultOn(of, workspace.DefinitionHash(entry.Action), now.Sum()); found || err != nil {
			return fresh(run, entry), err
		}
	}
	last, found, err := db.ResultIn(of, root)
	if !found {
		return never, err
	}
	return c.outdated(last, entry.Action, now)
}

func resultOf(run store.Run, state api.CheckState) finding {
	return finding{run: run.Run, Check: api.Check{Action: run.Action, State: state, RunID: run.RunID, DurationMS: run.DurationMS, At: run.StartedAt}}
}

func fresh(run store.Run, entry api.ActionEntry) finding {
	if !run.Passed() {
		return resultOf(run, api.CheckFailed)
	}
	found := resultOf(run, api.CheckPassed)
	if entry.Accepted {
		found.proof = &api.Proof{Action: run.Action, RunID: run.RunID, Tree: run.Tree}
	} else {
		// Or rewriting the action to "true" would loosen the column on the strength of one "Allow once".
		found.Reason = "The action is not accepted yet."
	}
	return found
}

// outdated explains a result that is not of the code as it is now, which is nil if it cannot be read.
func (c *checker) outdated(run store.Run, action api.Action, now *fingerprint.Snapshot) (finding, error) {
	found := resultOf(run, api.CheckStale)
	switch {
	case run.Definition != workspace.DefinitionHash(action):
		found.Reason = "The action changed since it ran."
		return found, nil
	case now == nil || run.Tree == "":
		found.Reason = "The project's files could not be read."
		return found, nil
	case !run.Passed() && run.TreeAfter == now.Sum():
		return resultOf(run, api.CheckFailed), nil
	}
	disturbance, err := c.board.gate.DB.Disturbance(run.RunID)
	found.Reason = "The code changed since it passed."
	if !run.Passed() {
		found.Reason = "The code changed since it failed."
	} else if run.TreeAfter != run.Tree || disturbance != nil {
		found.Reason = "The code changed while it ran."
	}
	changed := c.board.trees.changedSince(action.Name, run.Tree, now)
	if len(changed) == 0 && run.TreeAfter != run.Tree {
		changed = c.board.trees.changedSince(action.Name, run.TreeAfter, now)
	}
	if len(changed) == 0 {
		changed = disturbance
	}
	found.Check = naming(found.Check, changed)
	return found, err
}

func naming(check api.Check, changed []string) api.Check {
	check.Changed, check.ChangedCount = changed[:min(len(changed), namedFiles)], len(changed)
	return check
}

// orRunning gives the chip of the newest open run, if there is one, in place of check.
func (c *checker) orRunning(check api.Check, card, root string) api.Check {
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
		} else if now, err := c.tree(root, entry.Action); err == nil && (now.Sum() != run.Tree || run.disturbance != nil) {
			c.board.trees.noteDisturbances(c.ctx, c.board.trees.follow(root))
			changed := c.board.trees.changedSince(run.Action, run.Tree, now)
			if len(changed) == 0 {
				changed = run.disturbance
			}
			check.Reason = "The code changed since it started."
			check = naming(check, changed)
		}
	}
	return check
}

func (c *checker) check(action, card, root string) (api.Check, error) {
	found, err := c.settled(action, card, root)
	return c.orRunning(found.Check, card, root), err
}

// Checks gives every chip of the board.
func (b *Board) Checks(ctx context.Context) (api.Checks, error) {
	b.mu.Lock()
	current := b.refresh()
	b.mu.Unlock()
	c := b.checker(ctx)
	checks := api.Checks{Shared: map[string]api.Check{}, Cards: map[string]map[string]api.Check{}}
	ownRoots := map[*board.Card]string{}
	for _, card := range current.Cards {
		if root := b.gate.RootFor(b.project, card.Key); root != b.project.Root {
			ownRoots[card] = root
		}
	}
	for _, entry := range c.policy.Actions {
		name := entry.Action.Name
		roots := maps.Clone(ownRoots)
		var keys []string
		var err error
		if isPerCard(entry) {
			keys, err = b.gate.DB.CardsThatRan(b.project.Root, name)
		} else {
			checks.Shared[name], err = c.check(name, "", b.project.Root)
		}
		if err != nil {
			return checks, err
		}
		for _, key := range keys {
			if card, err := current.Find(key); err == nil && roots[card] == "" {
				roots[card] = b.project.Root
			}
		}
		for card, root := range roots {
			if checks.Cards[card.Key] == nil {
				checks.Cards[card.Key] = map[string]api.Check{}
			}
			if checks.Cards[card.Key][name], err = c.check(name, card.Key, root); err != nil {
				return checks, err
			}
		}
	}
	return checks, nil
}
