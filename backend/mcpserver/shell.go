package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/internal/checkline"
	"runboard/backend/internal/core"
	"runboard/backend/internal/core/actor"
	"runboard/backend/internal/core/gate"
	"runboard/backend/internal/core/judge"
	"runboard/backend/internal/core/runner"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/loopback"
)

// keptForResume is how long a call whose wait was handed over keeps its unread output.
const keptForResume = time.Hour

// shellDoor serves `runboard exec`. It is reached over the owner's socket, but
// whoever calls is an agent, and can do no more than run_command can.
type shellDoor struct {
	core     *core.Core
	projects *workspace.Workspace
	settings func() api.Settings

	mu sync.Mutex
	// handedOver are the calls that wait to be resumed, by run id.
	handedOver map[string]*shellCall
	// attended holds the means to cancel each call whose caller is connected.
	attended map[*shellCall]context.CancelFunc
}

// shellCall is a line that the gate has admitted.
type shellCall struct {
	caller   api.Actor
	ticket   *gate.Ticket
	terminal *runner.Terminal
	// folder is where the line is taken to end if its shell does not say.
	folder string
	expiry *time.Timer
}

func newShellDoor(c *core.Core, app App) *shellDoor {
	return &shellDoor{
		core: c, projects: app.Projects, settings: app.Settings,
		handedOver: map[string]*shellCall{}, attended: map[*shellCall]context.CancelFunc{},
	}
}

func (d *shellDoor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !loopback.Peer(r.Context()).SameUser() {
		http.Error(w, "Only the user who runs Runboard may use its socket.", http.StatusForbidden)
		return
	}
	out := frameWriter{w}
	var in api.ExecInput
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBody))
	if err == nil {
		err = json.Unmarshal(body, &in)
	}
	if err != nil {
		out.refuse(api.Errorf(api.CodeInvalid, "The request cannot be read: %v.", err))
		return
	}
	caller := actor.Agent(safeName(in.Agent))
	caller.Session = in.Session

	var call *shellCall
	switch {
	case in.Cancel:
		d.cancel(caller)
		out.status(api.ExecEnd, api.ExecStatus{Status: api.StatusFinished, ExitCode: new(0)})
		return
	case in.Resume != "":
		call = d.take(in.Resume)
		if call == nil {
			d.answerFromRecord(r.Context(), out, in)
			return
		}
	default:
		call, err = d.open(r.Context(), caller, in)
		if err != nil {
			out.refuse(err)
			return
		}
	}
	d.attend(r.Context(), out, call, in.WaitSeconds)
}

// open submits a line. The caller's variables are never sent, so they cannot change what it means.
func (d *shellDoor) open(ctx context.Context, caller api.Actor, in api.ExecInput) (*shellCall, error) {
	dir, err := filepath.EvalSymlinks(in.Dir)
	if err != nil || !filepath.IsAbs(dir) {
		return nil, api.Errorf(api.CodeInvalid, "The folder %s cannot be entered.", in.Dir)
	}
	target, err := d.projects.Resolve(in.Project, dir)
	if err != nil {
		return nil, err
	}
	if in.Project != "" {
		if root, ok := d.projects.WorktreeOf(target.Project, dir); ok {
			target.Root = root
		}
	}
	call := judge.Call{
		Kind: api.CallCommand, Project: target.Project.Root, Root: target.Root, Caller: caller, Reason: in.Reason, Needs: in.Needs, Ask: in.Ask,
		Card:           cmp.Or(in.Card, d.cardOf(target, caller)),
		Command:        checkline.From(target.Root, dir, in.Line),
		TimeoutSeconds: min(in.TimeoutSeconds, float64(d.settings().MaxTimeoutSeconds)),
		Terminal:       runner.NewTerminal(in.WantFolder),
	}
	ticket, refusal := d.core.Gate.Open(ctx, call)
	if ticket == nil && refusal.Status == api.StatusInvalid {
		return nil, api.Errorf(api.CodeInvalid, "%s", refusal.Error)
	} else if ticket == nil {
		return nil, errors.New(refusal.Error)
	}
	return &shellCall{caller: caller, ticket: ticket, terminal: call.Terminal, folder: checkline.Folder(call.Root, call.Command)}, nil
}

// cardOf finds the card of a call that names none: that of its worktree, or else the one card that its agent has claimed.
func (d *shellDoor) cardOf(target workspace.Target, caller api.Actor) string {
	board, err := d.core.Boards.Of(target.Project)
	if err != nil {
		return ""
	}
	if card := d.core.Index.CardAt(target.Project, target.Root); card != "" {
		if _, err := d.core.Boards.CardValues(target.Project, card); err == nil {
			return card
		}
	}
	claimed := board.ClaimedBy(func(name string) bool { return sameAgent(name, caller.Name) })
	if len(claimed) != 1 {
		return ""
	}
	return claimed[0]
}

// sameAgent allows for the longer name that an agent gives over MCP, such as claude-code for claude.
func sameAgent(claimer, agent string) bool {
	claimer, agent = strings.ToLower(strings.TrimPrefix(claimer, "@")), strings.ToLower(agent)
	return claimer == agent || strings.HasPrefix(claimer, agent+"-") || strings.HasPrefix(claimer, agent+" ")
}

// handOver keeps a call open without its caller. It keeps its place too, so that the owner's answer starts it at once.
func (d *shellDoor) handOver(call *shellCall) {
	call.terminal.Attach(false)
	runID := call.ticket.RunID()
	d.mu.Lock()
	defer d.mu.Unlock()
	if earlier := d.handedOver[runID]; earlier != nil && earlier.expiry.Stop() {
		earlier.ticket.Leave() // The same line was sent again, and joined the same request.
	}
	d.handedOver[runID] = call
	call.expiry = time.AfterFunc(keptForResume, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.handedOver[runID] == call {
			delete(d.handedOver, runID)
		}
		call.ticket.Leave()
	})
}

// take gives a call that was handed over to its new reader, or nil.
func (d *shellDoor) take(runID string) *shellCall {
	d.mu.Lock()
	defer d.mu.Unlock()
	call := d.handedOver[runID]
	if call == nil || !call.expiry.Stop() {
		return nil
	}
	delete(d.handedOver, runID)
	call.terminal.Attach(true)
	return call
}

// cancel ends the calls of one agent's session, as if each caller had been killed.
func (d *shellDoor) cancel(caller api.Actor) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for call, cancel := range d.attended {
		if call.caller == caller {
			cancel()
		}
	}
	for runID, call := range d.handedOver {
		if call.caller == caller && call.expiry.Stop() {
			delete(d.handedOver, runID)
			call.ticket.Abandon(caller)
		}
	}
}
