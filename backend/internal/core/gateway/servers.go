package gateway

import (
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/hub"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
	"runboard/backend/store"
	"runboard/backend/trust"
	"runboard/backend/watch"
)

// servers is a project's list with its connections. It is a workspace.Section.
type servers struct {
	*Gateway
	project *workspace.Project
	live    bool
	ledger  *trust.Ledger

	// loading keeps reading the files apart from writing them. Take it before state.
	loading sync.Mutex
	reader  mcpconfig.Reader
	files   []string
	digest  string

	state     sync.Mutex
	known     []*known
	problems  []api.Problem
	shared    map[string]bool
	decisions map[hub.Origin]store.ToolDecision
	instances map[instanceKey]*instance
	leases    map[instanceKey]*lease
	catalog   *catalog
	closed    bool

	// loaded closes after the first reading.
	loaded   chan struct{}
	markRead func()
	stale    chan struct{}
	closing  chan struct{}
	working  sync.WaitGroup
}

// known is a winning entry at one reading. It never changes.
type known struct {
	mcpconfig.Entry
	// outline is the entry resolved with stand-ins for the keychain's values.
	outline  mcpconfig.Resolved
	trusted  trust.Entry
	accepted bool
	row      api.Server
}

func (k *known) usable() bool { return k.accepted && !k.Spec.Disabled }

func (g *Gateway) newServers(project *workspace.Project, live bool) (*servers, error) {
	s := &servers{
		Gateway: g, project: project, live: live,
		instances: map[instanceKey]*instance{}, leases: map[instanceKey]*lease{},
		loaded: make(chan struct{}), stale: make(chan struct{}, 1), closing: make(chan struct{}),
	}
	s.markRead = sync.OnceFunc(func() { close(s.loaded) })
	db := g.DB
	err := s.loadChoices()
	if err != nil {
		return nil, err
	}
	s.ledger, err = trust.Open(db, project.Root, api.EntryServer, narrows)
	return s, err
}

// follow reloads whenever a source changes. Which files matter depends on what they say.
func (s *servers) follow() {
	var watcher *watch.Watcher
	var watched []string
	closeWatcher := func() {
		if watcher != nil {
			watcher.Close()
		}
	}
	defer closeWatcher()
	for {
		s.loading.Lock()
		s.reloadLocked()
		files := s.files
		s.loading.Unlock()
		if !slices.Equal(files, watched) {
			closeWatcher()
			watcher, watched = s.watch(files), files
			continue // One may have changed before it was watched.
		}
		select {
		case <-s.stale:
		case <-s.closing:
			return
		}
	}
}

func (s *servers) watch(files []string) *watch.Watcher {
	var targets []watch.Target
	for _, file := range files {
		targets = append(targets, watch.Target{Path: file})
	}
	watcher, err := watch.New(targets, func([]string) { s.markStale() })
	if err != nil {
		s.Projects.Notify(api.Notice{Message: "Outside edits to MCP servers will show late: " + err.Error()})
	}
	return watcher
}

func (s *servers) markStale() {
	select {
	case s.stale <- struct{}{}:
	default:
	}
}

func (s *servers) options() mcpconfig.Options {
	var inForce []mcpconfig.Accepted
	for _, entry := range s.ledger.InForce() {
		inForce = append(inForce, mcpconfig.Accepted{Name: entry.Key, File: entry.File, Text: entry.Content})
	}
	return mcpconfig.Options{Inherit: s.current().Inherit, InForce: inForce, Listen: s.Listen(), Places: mcpconfig.Places{
		Root: s.project.Root, Home: s.Home, Data: s.DataDir, OS: runtime.GOOS, Getenv: s.Login.Get(s.project.Root).Lookup}}
}

// Reload rereads every source. Only the servers that changed reconnect.
func (s *servers) Reload() {
	s.loading.Lock()
	defer s.loading.Unlock()
	s.reloadLocked()
}

func (s *servers) reloadLocked() {
	defer s.markRead()
	options := s.options()
	config := s.reader.Load(options)
	problems, files := config.Problems, slices.Clone(config.Files)
	var all []*known
	var present []trust.Entry
	for _, entry := range config.Entries {
		k := s.describe(entry, options.Places)
		s.keepWritten(k)
		s.maskValuesOf(k)
		// What was accepted is kept without its tokens, so not every entry can be recalled whole.
		if mcpconfig.IsBuiltIn(k.outline.Spec, k.Name, options.Listen) || entry.Recalled && !s.ledger.Active(k.trusted.Content) {
			continue
		}
		all = append(all, k)
		if !k.Spec.Disabled {
			present, files = append(present, k.trusted), append(files, k.outline.Files...)
			for _, warning := range k.outline.Warnings {
				problems = append(problems, api.Problem{File: k.Origin.File, Line: k.Origin.Line, Message: warning, Warning: true})
			}
		}
	}
	if err := s.ledger.Sync(present); err != nil {
		slog.Error("save which servers are in force", "error", err)
	}
	summary := []any{problems, s.ledger.Changes()}
	for _, k := range all {
		k.accepted = s.ledger.Active(k.trusted.Content)
		summary = append(summary, k.row, k.accepted, fingerprint(k))
	}
	for _, value := range config.ShadowedTokens() {
		s.Masker.Add(value)
	}
	if err := s.trackIdentities(all, config.Problems); err != nil {
		slog.Error("save which server each name stands for", "error", err)
	}
	slices.Sort(files)
	if files = slices.Compact(files); !slices.Equal(files, s.files) {
		s.files = files
		s.markStale()
	}

	s.state.Lock()
	s.known, s.problems = all, problems
	s.reconcile()
	s.state.Unlock()
	if digest := hashOf(summary...); digest != s.digest {
		s.digest = digest
		s.changed()
		s.project.ReviewChanged()
	}
}

func hashOf(values ...any) string {
	text, _ := api.Marshal(values) // Only plain data is hashed.
	return trust.Hash(string(text))
}

// changed tells screens and agents to look again.
func (s *servers) changed() {
	s.state.Lock()
	s.catalog = nil
	s.state.Unlock()
	if !s.live {
		return
	}
	s.Bus.Changed(s.project.Root, api.TopicServers)
	s.Bus.Changed("", api.TopicStatus)
	for hear := range s.listeners.Range {
		(*hear.(*func(string)))(s.project.Root)
	}
}

// find needs the state lock.
func (s *servers) find(name string) (*known, error) {
	at, found := slices.BinarySearchFunc(s.known, name, func(k *known, name string) int { return strings.Compare(k.Name, name) })
	if !found {
		return nil, api.Errorf(api.CodeNotFound, "There is no MCP server %q in this project. `runboard servers` lists them.", name)
	}
	return s.known[at], nil
}

func (s *servers) lookUp(name string) (*known, error) {
	s.state.Lock()
	defer s.state.Unlock()
	return s.find(name)
}

// Close returns once every server's processes are gone.
func (s *servers) Close() {
	s.mu.Lock()
	delete(s.projects, s.project.Root)
	s.mu.Unlock()
	s.state.Lock()
	if !s.closed {
		s.closed = true
		close(s.closing)
	}
	s.reconcile()
	s.state.Unlock()
	s.working.Wait()
	s.changed()
}
