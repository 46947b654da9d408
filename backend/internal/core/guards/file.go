package guards

import (
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/guard"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/store"
	"runboard/backend/trust"
	"runboard/backend/watch"
)

// file holds the guards of one project's file. A guard is a program, so a new one waits for
// acceptance. It also narrows, so one that was removed holds until that is accepted.
type file struct {
	guards  *Guards
	project *workspace.Project
	ledger  *trust.Ledger
	watcher *watch.Watcher

	// mu keeps reading the file apart from writing it.
	mu       sync.Mutex
	inFile   []api.Guard
	problems []api.Problem
}

// Open reads a project's guards, and follows their file for as long as the project is open.
func (g *Guards) Open(project *workspace.Project) (workspace.Section, error) {
	f, err := g.newFile(project)
	if err != nil {
		return nil, err
	}
	if g.parts.Projects.Live {
		f.watcher, err = watch.New([]watch.Target{{Path: filepath.Join(project.Root, guard.File)}}, func([]string) { f.Reload() })
		if err != nil {
			g.parts.Projects.Notify(api.Notice{Message: "Outside edits of the guards in " + project.Root + " will show late: " + err.Error()})
		}
	}
	f.Reload()
	g.files.Store(project.Root, f)
	return f, nil
}

func (g *Guards) newFile(project *workspace.Project) (*file, error) {
	ledger, err := trust.Open(g.parts.DB, project.Root, api.EntryGuard, nil)
	return &file{guards: g, project: project, ledger: ledger}, err
}

// reread gives the guards of the project that holds dir, which need not be open, as its file has them now.
func (g *Guards) reread(dir string) (*file, error) {
	project, err := g.parts.Projects.Get(dir)
	if err != nil {
		project, err = g.parts.Projects.Peek(dir)
	}
	if err != nil {
		return nil, err
	}
	known, _ := g.files.Load(project.Root)
	f, open := known.(*file)
	if !open {
		f, err = g.newFile(project)
	}
	if err != nil {
		return nil, err
	}
	f.Reload()
	return f, nil
}

func entryOf(one api.Guard) trust.Entry {
	content, _ := api.Marshal(one)
	return trust.Entry{Key: one.Name, Content: string(content), Label: "guard " + one.Name, File: guard.File, Widens: true, Holds: true}
}

// Reload reads the file again. While it does not parse, what was last read stays.
func (f *file) Reload() {
	before := f.list()
	f.mu.Lock()
	found, problems, broken := guard.Load(f.project.Root)
	f.problems = problems
	if !broken {
		var present []trust.Entry
		for _, one := range found {
			present = append(present, entryOf(one))
		}
		f.inFile = found
		if err := f.ledger.Sync(present); err != nil {
			slog.Error("save which guards are in force", "error", err)
		}
	}
	f.mu.Unlock()
	if !reflect.DeepEqual(before, f.list()) {
		f.changed()
	}
}

func (f *file) changed() {
	f.guards.parts.Bus.Changed(f.project.Root, api.TopicGuards)
	f.project.ReviewChanged()
}

func (f *file) inForce() []api.Guard {
	var all []api.Guard
	for _, entry := range f.ledger.InForce() {
		var one api.Guard
		_ = api.Unmarshal([]byte(entry.Content), &one) // entryOf wrote it.
		all = append(all, one)
	}
	return all
}

func (f *file) list() api.GuardList {
	f.mu.Lock()
	defer f.mu.Unlock()
	list, inForce := api.GuardList{Problems: f.problems}, f.inForce()
	for _, one := range f.inFile {
		state := api.RuleWaiting
		if slices.Contains(inForce, one) {
			state = api.RuleActive
		}
		list.Guards = append(list.Guards, api.GuardEntry{Guard: one, State: state})
	}
	for _, one := range inForce {
		if !slices.Contains(f.inFile, one) {
			list.Guards = append(list.Guards, api.GuardEntry{Guard: one, State: api.RuleHeld})
		}
	}
	return list
}

// Review lists the guards that wait for acceptance, and what is wrong in the file.
func (f *file) Review() api.Review {
	f.mu.Lock()
	defer f.mu.Unlock()
	return api.Review{Changes: f.ledger.Changes(), Problems: slices.Clone(f.problems)}
}

// Accept accepts those of the named changes that are to guards.
func (f *file) Accept(by string, ids []string) error {
	defer f.changed()
	return f.ledger.Accept(by, ids)
}

// Close stops following the file.
func (f *file) Close() {
	f.guards.files.CompareAndDelete(f.project.Root, f)
	if f.watcher != nil {
		f.watcher.Close()
	}
}

// save replaces or adds a guard, accepted. With fresh nil, it removes one.
func (f *file) save(by api.Actor, replace string, fresh *api.Guard) error {
	defer f.Reload()
	f.mu.Lock()
	defer f.mu.Unlock()
	var remove, add []trust.Entry
	for _, one := range slices.Concat(f.inFile, f.inForce()) {
		if entry := entryOf(one); one.Name == replace && !slices.Contains(remove, entry) {
			remove = append(remove, entry)
		}
	}
	if replace != "" && remove == nil {
		return noSuchGuard(replace)
	}
	if fresh != nil {
		add = append(add, entryOf(*fresh))
	}
	// The file is written last in the transaction, so that a database that refuses leaves it as it was.
	return trust.RecordAll(f.guards.parts.DB, by.String(), []trust.Edit{{Ledger: f.ledger, Remove: remove, Add: add}}, func(*store.Tx) error {
		return guard.Save(f.project.Root, replace, fresh)
	})
}
