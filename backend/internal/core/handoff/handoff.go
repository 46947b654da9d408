// Package handoff hands cards to coding agents.
//
// An agent gets addresses, never tokens, and they end with its process. What it
// asks for goes through the gate and is credited to its card. A card has one
// agent at a time, and a conversation that the app's end cut off is resumed.
package handoff

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"runboard/backend/api"
	"runboard/backend/events"
	"runboard/backend/internal/core/confinement"
	"runboard/backend/internal/core/feed"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/kanban"
	"runboard/backend/internal/core/scopes"
	"runboard/backend/internal/core/undo"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/internal/core/worktrees"
	"runboard/backend/proc"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

// Caller is whom the calls to an address are credited to.
type Caller struct{ Name, Dir, Card string }

// Doors are the addresses on the agents' port.
type Doors interface {
	// Servers names those of the owner's that can be forwarded. The digest changes when forwarding anew would differ.
	Servers(*workspace.Project) (names []string, digest string)
	// Unaccepted names a server in one of these files of a working tree that is not accepted, if there is one.
	Unaccepted(project *workspace.Project, root string, files []string) (name, file string)
	// Open gives a caller an address for one of them, or for the built-in server if the name is empty. reached hears of its first use.
	Open(caller Caller, server string, reached func()) (url string, release func(), err error)
}

// Parts are what a Handoff works with.
type Parts struct {
	Gate      *gate.Gate
	Boards    *kanban.Kanban
	Index     *worktrees.Index
	Worktrees *worktrees.Worktrees
	Doors     Doors
	// Sandbox and Undo let an agent edit its own worktree unasked. Without them every edit asks.
	Sandbox *confinement.Confinement
	Undo    *undo.Undo

	DB         *store.Store
	Bus        *events.Bus
	Feeds      *feed.Feeds
	Projects   *workspace.Workspace
	Scopes     *scopes.Scopes
	Login      *shellenv.Cache
	Supervisor *proc.Supervisor
	Masker     *secrets.Masker
	// Worker is the program that ends the agents if the app is killed.
	Worker string
	// Bridge is the program whose `mcp --url` serves an address on stdio.
	Bridge string
	// Data is the data folder. Without it no agent's own shell is sent through the gate.
	Data string
	// Serving is false in a process that ends with its one command, and so can keep no agent.
	Serving bool
	// Quitting closes before the gate does.
	Quitting <-chan struct{}
}

// Handoff is safe for concurrent use.
type Handoff struct {
	Parts
	locks sync.Map // cardID → *sync.Mutex
	// cleaning is held for reading while a landed worktree is removed, so that closing a project can wait for that.
	cleaning sync.RWMutex
	// remembering orders the changes to agents' defaults.
	remembering sync.Mutex

	mu   sync.Mutex
	live map[cardID]*conversation
	// opened holds the roots of the projects in which an agent may start.
	opened map[string]bool
}

type cardID struct{ project, card string }

func idOf(project, card string) cardID { return cardID{project, strings.ToLower(card)} }

// New makes a Handoff. The workspace must call Open for each project, and RefuseClosing before it closes one.
func New(parts Parts) *Handoff {
	return &Handoff{Parts: parts, live: map[cardID]*conversation{}, opened: map[string]bool{}}
}

// RefuseClosing keeps a project open while an agent is on one of its cards.
func (h *Handoff) RefuseClosing(project string) error {
	if live := h.liveIn(project); len(live) > 0 {
		return api.Errorf(api.CodeConflict, "%s is still on card %s. Stop it first.", live[0].caller.Name, live[0].caller.Card)
	}
	return nil
}

func (h *Handoff) quitting() bool {
	select {
	case <-h.Quitting:
		return true
	default:
		return false
	}
}

// lock orders the owner's operations on one card.
func (h *Handoff) lock(project *workspace.Project, card string) (unlock func()) {
	lock, _ := h.locks.LoadOrStore(idOf(project.Root, card), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	return lock.(*sync.Mutex).Unlock
}

func (h *Handoff) liveOn(project *workspace.Project, card string) *conversation {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.live[idOf(project.Root, card)]
}

func (h *Handoff) liveIn(project string) []*conversation {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(h.live)), func(c *conversation) bool { return c.project.Root != project })
}

// section is a project's part, as the workspace sees it.
type section struct {
	workspace.NoFiles
	handoff *Handoff
	root    string
}

// Open lets agents start in a project, until it closes.
func (h *Handoff) Open(project *workspace.Project) (workspace.Section, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.opened[project.Root] = true
	return section{handoff: h, root: project.Root}, nil
}

func (s section) Close() {
	s.handoff.cleaning.Lock()
	s.handoff.mu.Lock()
	delete(s.handoff.opened, s.root)
	s.handoff.mu.Unlock()
	s.handoff.cleaning.Unlock()
	var stopping sync.WaitGroup
	for _, c := range s.handoff.liveIn(s.root) {
		stopping.Go(func() { c.stop(errQuit) })
	}
	stopping.Wait()
}

// Resume takes up the conversations that were open when the app last ended. Call it once the agents' port is open.
func (h *Handoff) Resume() {
	records, err := h.DB.LiveConversations()
	if err != nil {
		slog.Error("find conversations to resume", "error", err)
	}
	for _, record := range records {
		if project, err := h.Projects.Get(record.Project); err == nil {
			h.resumeCutOff(project, record.Card)
		}
	}
	for _, project := range h.Projects.Projects() {
		h.Worktrees.ReportStrays(project)
	}
}

func (h *Handoff) resumeCutOff(project *workspace.Project, card string) {
	defer h.lock(project, card)()
	record, err := h.latest(project, card)
	if err != nil || !record.Live || h.liveOn(project, card) != nil {
		return
	}
	var opening api.Message
	// An agent that was still starting has not been given its brief.
	if record.State == api.AgentWorking || record.State == api.AgentStarting && record.Unheard != "" {
		opening = api.Message{Kind: api.MessageNote, Text: "Runboard restarted in the middle of this turn. Carry on where you left off. A command or tool call that had not ended was cut off, and may have taken effect: check before you repeat it."}
	}
	if err := h.resume(project, record, opening); err != nil && !api.IsCode(err, api.CodeConflict) {
		record.Live = false
		if midTurn(record.State) || record.Note != "" {
			record.State, record.Error, record.Cause = api.AgentStopped, "Runboard restarted. "+err.Error(), api.CauseCutOff
		}
		h.save(record)
	}
}

// write stores a record and tells the screens.
func (h *Handoff) write(record store.Conversation) error {
	defer h.Bus.Changed(record.Project, api.TopicConversations)
	return h.DB.Write(func(tx *store.Tx) error { return tx.PutConversation(record) })
}

// save is write for a caller that has nobody to tell of a failure.
func (h *Handoff) save(record store.Conversation) {
	if err := h.write(record); err != nil {
		slog.Error("record a conversation", "error", err)
	}
}
