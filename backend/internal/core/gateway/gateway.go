// Package gateway keeps the owner's MCP servers. For each open project it keeps the merged
// list, connects the servers that are enabled and accepted, and plans calls of their tools
// for the gate, so that filters, guards, approvals and the log apply to every one. It also
// owns the secrets.
//
// To forward servers to an agent, take the names from Forwardable, and keep its
// digest to tell later that the list has changed. Forward opens one of them for
// a working tree; mcpserver.Server.Forward does that and gives it an address.
// Release it when the conversation ends.
package gateway

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/hub"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/mcpconfig"
	"runboard/backend/oauth"
	"runboard/backend/proc"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
	"runboard/backend/vault"
)

const settingName = "servers"

// Parts are what a gateway works with.
type Parts struct {
	DB         *store.Store
	Bus        *events.Bus
	Projects   *workspace.Workspace
	Supervisor *proc.Supervisor
	Login      *shellenv.Cache
	Masker     *secrets.Masker
	Settings   func() api.Settings
	Keychain   *secrets.Keychain
	// Home is the owner's home folder, and DataDir the app's.
	Home, DataDir string
	// Listen gives the address of the app's own server.
	Listen func() string
	// OnDemand starts a server only when it is called, for a process that serves one command.
	OnDemand bool
}

// settings are the choices that hold in all projects.
type settings struct {
	Inherit map[string]bool `json:"inherit"`
	// Written are the hashes of the entries that the owner saved for all projects.
	Written []string `json:"written"`
}

// Gateway is safe for concurrent use.
type Gateway struct {
	Parts
	vault    *vault.Vault
	accounts *oauth.Accounts
	hub      *hub.Hub
	// masked closes once the stored secrets have been read, could not be, or took too long.
	masked chan struct{}
	// stopMasking ends the wait for a keychain that could not be read.
	stopMasking func()

	// editing orders the owner's changes to lists and settings.
	editing sync.Mutex
	// saving makes reading, changing and storing the settings one step.
	saving   sync.Mutex
	mu       sync.Mutex
	settings settings
	projects map[string]*servers

	listeners sync.Map // *func(project string) → nothing
	followers sync.Map // *follower → nothing
}

// New makes a gateway, and begins to read the stored secrets. The workspace must call Open for each project.
func New(parts Parts) (*Gateway, error) {
	g := &Gateway{Parts: parts, projects: map[string]*servers{}, masked: make(chan struct{}), hub: &hub.Hub{Supervisor: parts.Supervisor, Masker: parts.Masker}}
	var err error
	if g.vault, err = vault.Open(parts.DB, parts.Keychain, parts.Masker); err != nil {
		return nil, err
	}
	if err := parts.DB.Setting(settingName, &g.settings); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(mcpconfig.ListsDir(parts.DataDir), 0o700); err != nil {
		return nil, err
	}
	g.accounts = &oauth.Accounts{Vault: g.vault, Masker: parts.Masker}
	g.startMasking()
	return g, nil
}

// Close ends the sign-ins under way. Servers end with their projects.
func (g *Gateway) Close() {
	g.stopMasking()
	g.accounts.Close()
}

// Open starts a project's servers, and follows their lists for as long as it is open.
func (g *Gateway) Open(project *workspace.Project) (workspace.Section, error) {
	s, err := g.newServers(project, g.Projects.Live)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	g.projects[project.Root] = s
	g.mu.Unlock()
	if s.live {
		s.working.Go(s.follow)
	}
	return s, nil
}

// of gives an open project's servers, which may not have been read yet.
func (g *Gateway) of(root string) (*servers, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.projects[root]; s != nil {
		return s, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "%s is not open in Runboard.", root)
}

// fresh rereads the servers of the project that holds dir. If that is not open, none of them starts.
func (g *Gateway) fresh(dir string) (*servers, error) {
	project, err := g.Projects.Get(dir)
	if err != nil {
		if project, err = g.Projects.Peek(dir); err != nil {
			return nil, err
		}
	}
	s, err := g.of(project.Root)
	if err != nil {
		if s, err = g.newServers(project, false); err != nil {
			return nil, err
		}
	}
	s.Reload()
	return s, nil
}

func (g *Gateway) all() []*servers {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.projects))
}

// reloadAll follows a change that could touch any project.
func (g *Gateway) reloadAll() {
	for _, s := range g.all() {
		if s.live {
			s.Reload()
		}
	}
	g.Bus.Changed("", api.TopicServers)
}

func (g *Gateway) current() settings {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.settings
}

// change saves new settings. The edit must not alter what it is given in place.
func (g *Gateway) change(edit func(*settings)) error {
	g.saving.Lock()
	defer g.saving.Unlock()
	next := g.current()
	edit(&next)
	if err := g.DB.SaveSetting(settingName, next); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.settings = next
	return nil
}

// Counts describes the enabled servers of all open projects, as in "2/3 server(s), 14 tool(s)".
func (g *Gateway) Counts() string {
	var connected, configured, tools int
	for _, s := range g.all() {
		for _, server := range s.list().Servers {
			if server.Enabled {
				configured++
			}
			if server.State == api.ServerConnected {
				connected, tools = connected+1, tools+server.ToolCount
			}
		}
	}
	return fmt.Sprintf("%d/%d server(s), %d tool(s)", connected, configured, tools)
}

// Subscribe tells hear when a project's tools may have changed. hear must not block.
func (g *Gateway) Subscribe(hear func(project string)) (cancel func()) {
	g.listeners.Store(&hear, nil)
	return func() { g.listeners.Delete(&hear) }
}
