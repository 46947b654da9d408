// Package workspace holds the open projects, and for each the rules and actions
// that are in force. It finds the project that a call belongs to, and gathers
// what waits for the owner's acceptance.
package workspace

import (
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/gitdir"
	"runboard/backend/store"
	"runboard/backend/textfile"
)

// Section is a feature's part of an open project, such as its board.
type Section interface {
	// Reload rereads the feature's files. It returns once they are in force.
	Reload()
	// Review lists what waits for acceptance and what is wrong in those files.
	Review() api.Review
	// Accept accepts those of the changes named that are its own.
	Accept(by string, ids []string) error
	Close()
}

// Workspace is the set of open projects.
type Workspace struct {
	db  *store.Store
	bus *events.Bus
	// Live is false when a single command opened the data: nothing is watched or started.
	Live       bool
	started    time.Time
	extensions []func(*Project) (Section, error)
	// Opened, if set, hears of each project that opens.
	Opened func(*Project)
	// Listed, if set, is given the roots of all projects whenever one is added or removed, and at the start.
	Listed func(roots []string) error
	// Closing, if set, may refuse to let a project close.
	Closing func(*Project) error

	opening  sync.Mutex
	listing  sync.Mutex
	mu       sync.RWMutex
	projects []*Project
	notices  []api.Notice
	// warnings are changed only with both warning and mu held.
	warning  sync.Mutex
	warnings []api.Notice
}

// New makes an empty workspace. Call Extend, then Restore.
func New(db *store.Store, bus *events.Bus, live bool) *Workspace {
	return &Workspace{db: db, bus: bus, Live: live, started: time.Now()}
}

// Extend gives every project that opens a further Section. open must be quick,
// and must not fail for a broken file or a missing folder.
func (w *Workspace) Extend(open func(*Project) (Section, error)) {
	w.extensions = append(w.extensions, open)
}

// Restore opens the projects that were open last time.
func (w *Workspace) Restore() error {
	if err := w.db.Setting(warningsSetting, &w.warnings); err != nil {
		return err
	}
	roots, err := w.db.Projects()
	for _, root := range roots {
		if _, err := w.open(root); err != nil {
			slog.Error("reopen project", "root", root, "error", err)
			w.Notify(api.Notice{Message: root + " could not be reopened: " + err.Error()})
		}
	}
	w.announceList()
	return err
}

// announceList calls Listed. A failure is shown to the owner, and keeps no project from opening or closing.
func (w *Workspace) announceList() {
	w.listing.Lock()
	defer w.listing.Unlock()
	roots, err := w.db.Projects()
	if err == nil && w.Listed != nil {
		err = w.Listed(roots)
	}
	if err != nil {
		w.Notify(api.Notice{Message: "Agents' hooks could not be told which projects are open, so their shells may not be gated: " + err.Error()})
	}
}

// RootOf finds the project that holds dir: the nearest repository, the main
// checkout for a worktree, or else dir itself.
func RootOf(dir string) (string, error) {
	dir = ExpandHome(dir)
	if !filepath.IsAbs(dir) {
		return "", api.Errorf(api.CodeInvalid, "%q is not an absolute path.", dir)
	}
	root, err := filepath.EvalSymlinks(dir)
	if err != nil || !textfile.IsFolder(root) {
		return "", api.Errorf(api.CodeNotFound, "There is no folder %s.", dir)
	}
	if found, ok := gitdir.FindRoot(root); ok {
		root = found
	}
	if main, ok := gitdir.MainCheckout(root); ok {
		root = main
	}
	return root, nil
}

// Open opens the project that holds dir, and keeps it open across restarts.
func (w *Workspace) Open(dir string) (*Project, error) {
	root, err := RootOf(dir)
	if err != nil {
		return nil, err
	}
	project := w.holding(root)
	if project == nil {
		if err := w.db.AddProject(root); err != nil {
			return nil, err
		}
		w.announceList()
		project, err = w.open(root)
		if err != nil {
			return nil, err
		}
	}
	project.openedFrom.Store(&dir)
	return project, nil
}

func (w *Workspace) open(root string) (*Project, error) {
	w.opening.Lock()
	defer w.opening.Unlock()
	if project := w.find(root); project != nil {
		return project, nil
	}
	project, err := w.loadProject(root)
	if err != nil {
		return nil, err
	}
	if w.Live {
		go removeUnfinishedSaves(root, w.started)
		if err := project.watch(); err != nil {
			w.Notify(api.Notice{Message: "Outside edits in " + root + " will show late: " + err.Error()})
		}
	}
	for _, extend := range w.extensions {
		section, err := extend(project)
		if err != nil {
			project.close()
			return nil, err
		}
		project.sections = append(project.sections, section)
	}
	w.mu.Lock()
	w.projects = append(w.projects, project)
	w.notices = slices.DeleteFunc(w.notices, func(n api.Notice) bool { return n.OpenProject == root })
	w.mu.Unlock()
	if w.Opened != nil {
		w.Opened(project)
	}
	w.bus.Changed("", api.TopicProjects, api.TopicStatus, api.TopicRequests, api.TopicQuestions)
	return project, nil
}

// Peek gives the project that holds dir, loading its rules and actions without opening it if need be.
func (w *Workspace) Peek(dir string) (*Project, error) {
	root, err := RootOf(dir)
	if err != nil {
		return nil, err
	}
	if project := w.holding(root); project != nil {
		return project, nil
	}
	return w.loadProject(root)
}

// CloseProject takes a project off the rail. What was accepted for it is remembered.
func (w *Workspace) CloseProject(root string) error {
	w.opening.Lock()
	defer w.opening.Unlock()
	project, err := w.Get(root)
	if err == nil && w.Closing != nil {
		err = w.Closing(project)
	}
	if err != nil {
		return err
	}
	if err := w.db.RemoveProject(project.Root); err != nil {
		return err
	}
	w.mu.Lock()
	w.projects = slices.DeleteFunc(w.projects, func(p *Project) bool { return p == project })
	w.mu.Unlock()
	project.close()
	w.announceList()
	w.bus.Changed("", api.TopicProjects, api.TopicStatus, api.TopicRequests, api.TopicQuestions)
	return nil
}

// Close releases every project, and leaves them to be reopened at the next start.
func (w *Workspace) Close() {
	var closing sync.WaitGroup
	for _, project := range w.Projects() {
		closing.Go(project.close)
	}
	closing.Wait()
}

// Projects are in the order they were opened.
func (w *Workspace) Projects() []*Project {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return slices.Clone(w.projects)
}

// reloadAll puts a change to the rules for all projects in force.
func (w *Workspace) reloadAll() {
	// A project that is opening may have read the rules already, and is not listed yet.
	w.opening.Lock()
	defer w.opening.Unlock()
	for _, project := range w.Projects() {
		project.reload()
	}
}

// Roots are the open projects' roots.
func (w *Workspace) Roots() []string {
	var roots []string
	for _, project := range w.Projects() {
		roots = append(roots, project.Root)
	}
	return roots
}

func (w *Workspace) find(root string) *Project {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, project := range w.projects {
		if project.Root == root {
			return project
		}
	}
	return nil
}

// Get finds an open project by its root, or by a folder or worktree of it.
func (w *Workspace) Get(root string) (*Project, error) {
	target, err := w.locate(root)
	if errors.Is(err, errNoRepository) || err == nil && target.Project == nil {
		return nil, w.notOpen(root)
	}
	return target.Project, err
}

func (w *Workspace) notOpen(root string) error {
	open := "No project is open."
	if roots := w.Roots(); len(roots) > 0 {
		open = "The open projects are: " + strings.Join(roots, ", ") + "."
	}
	return api.Errorf(api.CodeNotFound, "%s is not open in Runboard. Ask the owner to open it (`runboard open`). %s", root, open)
}
