package workspace

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"runboard/backend/actions"
	"runboard/backend/allowlist"
	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/policy"
	"runboard/backend/store"
	"runboard/backend/trust"
	"runboard/backend/watch"
)

// Project is an open repository or folder.
type Project struct {
	Root string

	db         *store.Store
	bus        *events.Bus
	watcher    *watch.Watcher
	sections   []Section
	openedFrom atomic.Pointer[string]
	// reloadAll makes every open project read its rules again. No project's mu may be held.
	reloadAll func()

	// mu keeps reading the files apart from writing them.
	mu           sync.Mutex
	ruleLedger   *trust.Ledger
	actionLedger *trust.Ledger
	policy       atomic.Pointer[Policy]
}

// Policy is what is in force at one moment. It never changes; a reload makes a new one.
type Policy struct {
	// Set is Rules, compiled.
	Set   *policy.Set
	Rules []api.Rule
	// Actions are all that the file holds, accepted or not.
	Actions []api.ActionEntry

	entries                      []api.RuleEntry
	ruleIDs                      map[api.Rule]string
	lines, exitLines             map[string]string
	ruleProblems, actionProblems []api.Problem
	initialized                  bool
	stamps                       [2]os.FileInfo
}

func (w *Workspace) loadProject(root string) (project *Project, err error) {
	db := w.db
	project = &Project{Root: root, db: db, bus: w.bus, reloadAll: w.reloadAll}
	if project.ruleLedger, err = trust.Open(db, root, api.EntryRule, ruleNarrows); err != nil {
		return nil, err
	}
	if project.actionLedger, err = trust.Open(db, root, api.EntryAction, nil); err != nil {
		return nil, err
	}
	return project, project.reloadLocked()
}

func (p *Project) files() [2]string {
	return [2]string{filepath.Join(p.Root, allowlist.File), filepath.Join(p.Root, actions.File)}
}

func (p *Project) watch() (err error) {
	files := p.files()
	p.watcher, err = watch.New([]watch.Target{{Path: files[0]}, {Path: files[1]}}, func([]string) { p.reload() })
	return err
}

func (p *Project) close() {
	if p.watcher != nil {
		p.watcher.Close()
	}
	for _, section := range slices.Backward(p.sections) {
		section.Close()
	}
}

// Policy returns what is in force now. It does not wait for the watcher, so a
// deny rule saved a moment ago already counts.
func (p *Project) Policy() *Policy {
	if current := p.policy.Load(); p.unchangedSince(current) {
		return current
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Of the callers that saw one change, only the first has to read it.
	if !p.unchangedSince(p.policy.Load()) {
		p.reloadOrLog()
	}
	return p.policy.Load()
}

// Holds reports whether what was in force when the policy was taken still is.
func (p *Project) Holds(taken *Policy) bool {
	current := p.policy.Load()
	return current == taken || slices.Equal(current.entries, taken.entries) && reflect.DeepEqual(current.Actions, taken.Actions)
}

func (p *Project) stamps() (stamps [2]os.FileInfo) {
	for i, file := range p.files() {
		stamps[i], _ = os.Stat(file)
	}
	return stamps
}

func (p *Project) unchangedSince(taken *Policy) bool {
	now := p.stamps()
	return slices.EqualFunc(now[:], taken.stamps[:], func(a, b os.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
	})
}

func (p *Project) reload() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reloadOrLog()
}

// reloadOrLog needs mu.
func (p *Project) reloadOrLog() {
	if err := p.reloadLocked(); err != nil {
		slog.Error("reload project", "root", p.Root, "error", err)
	}
}

// reloadLocked always leaves a policy in place: with no private rules to be
// read, one that covers nothing, since a private rule may be a deny.
func (p *Project) reloadLocked() error {
	next := &Policy{stamps: p.stamps()}
	next.initialized = next.stamps[0] != nil || next.stamps[1] != nil
	err := p.loadRules(next)
	if err == nil {
		p.loadActions(next)
	}
	next.Set = policy.Compile(next.Rules)
	p.policy.Store(next)
	p.bus.Changed(p.Root, api.TopicRules, api.TopicActions, api.TopicChecks)
	p.ReviewChanged()
	return err
}

// ReviewChanged tells the screens that what waits, or what is wrong, has changed.
func (p *Project) ReviewChanged() {
	p.bus.Changed(p.Root, api.TopicTrust)
	p.bus.Changed("", api.TopicProjects)
}

// Action finds an action by name.
func (p *Policy) Action(name string) (api.ActionEntry, bool) {
	for _, entry := range p.Actions {
		if entry.Action.Name == name {
			return entry, true
		}
	}
	return api.ActionEntry{}, false
}

// ActionForLine finds the accepted action, taking no values, whose whole line this is.
func (p *Policy) ActionForLine(line string) (api.ActionEntry, bool) {
	line = trimLine(line)
	for _, entry := range p.Actions {
		action := entry.Action
		plain := action.Kind == api.ActionCommand && action.Unsupported == "" && len(action.Inputs) == 0 && !entry.UsesCard
		if entry.Accepted && plain && trimLine(action.Command) == line {
			return entry, true
		}
	}
	return api.ActionEntry{}, false
}

// ActionProblems are the faults in the actions file.
func (p *Policy) ActionProblems() []api.Problem { return p.actionProblems }

// RememberedLine gives the id under which this very line is allowed, if it is.
func (p *Policy) RememberedLine(line string) (id string, ok bool) {
	id, ok = p.lines[trimLine(line)]
	return id, ok
}

// RememberedExits gives the id under which the commands of this very line may leave the sandbox, if they may.
func (p *Policy) RememberedExits(line string) (id string, ok bool) {
	id, ok = p.exitLines[trimLine(line)]
	return id, ok
}

// trimLine drops only what a shell ignores too.
func trimLine(line string) string { return strings.Trim(line, " \t\n") }

// Summary describes the project for the rail.
func (p *Project) Summary() api.Project {
	review := p.review()
	_, err := os.Stat(p.Root)
	return api.Project{
		Root: p.Root, Name: filepath.Base(p.Root), Initialized: p.Policy().initialized, Missing: err != nil,
		Changes: len(review.Changes), Problems: review.Problems,
	}
}
