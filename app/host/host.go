// Package host owns the data folder and wires the app together.
package host

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"runboard/backend/api"
	"runboard/backend/client"
	"runboard/backend/core/gate"
	"runboard/backend/core/prefs"
	"runboard/backend/core/workspace"
	"runboard/backend/datadir"
	"runboard/backend/events"
	"runboard/backend/mcpserver"
	"runboard/backend/proc"
	"runboard/backend/rpc"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
	"runboard/backend/store"
)

// Mode is how much of the app a process is.
type Mode int

const (
	// Passive opens the data for one quick command. It watches, starts and serves nothing.
	Passive Mode = iota
	// OneRun can run things and answers other commands meanwhile, but takes no agents.
	OneRun
	// Service is the whole app.
	Service
)

// Options say how to open the app.
type Options struct {
	Dir  datadir.Dir
	Mode Mode
	// Listen is the exec server's address; empty means the remembered one.
	Listen string
	// ShowWindow is set by the program that has a window.
	ShowWindow func()
}

// Host is the app. Features are wired to its exported parts.
type Host struct {
	Options
	Router     *rpc.Router
	Bus        *events.Bus
	DB         *store.Store
	Prefs      *prefs.Prefs
	Keychain   *secrets.Keychain
	Masker     *secrets.Masker
	Supervisor *proc.Supervisor
	Env        *shellenv.Cache
	Workspace  *workspace.Workspace
	Gate       *gate.Gate
	Exec       *mcpserver.Server

	backend *mcpserver.Backend
	closers []func()
	closing sync.Once
	quit    chan struct{}
	// Quit asks the program to end; see Quitting.
	Quit func()

	makingToken sync.Mutex

	mu          sync.Mutex
	listen      string
	listenError error
	browser     *browserDoor
}

const claimTimeout = 20 * time.Second

// Claim gives either a client of the app that is running, or the app itself,
// opened in this process. It waits for a process that holds the data only briefly.
func Claim(ctx context.Context, options Options) (running client.Client, opened *Host, err error) {
	for deadline := time.Now().Add(claimTimeout); ; time.Sleep(15 * time.Millisecond) {
		if running, err = client.Dial(options.Dir); err == nil {
			// The app may be on its way out, or be a `runboard run` that a service should outwait.
			status, err := client.Call(ctx, running, api.GetStatus, api.None{})
			if err == nil && (status.Running || options.Mode != Service) {
				return running, nil, nil
			}
		}
		if opened, err = Open(options); !errors.Is(err, datadir.ErrOwned) {
			return nil, opened, err
		}
		if time.Now().After(deadline) || ctx.Err() != nil {
			return nil, nil, api.Errorf(api.CodeUnavailable, "Another runboard command is using %s. Try again when it has ended.", options.Dir)
		}
	}
}

// Open takes the data folder, or gives datadir.ErrOwned.
func Open(options Options) (*Host, error) {
	unlock, err := options.Dir.Lock()
	if err != nil {
		return nil, err
	}
	h := &Host{Options: options, Router: rpc.NewRouter(), Bus: &events.Bus{}, Masker: secrets.NewMasker(), quit: make(chan struct{})}
	h.Quit = sync.OnceFunc(func() { close(h.quit) })
	h.OnClose(unlock)
	for _, step := range []func() error{h.startProfile, h.openLog, h.openData, h.startBackend, h.openDoors, h.resumeAgents} {
		if err := step(); err != nil {
			slog.Error("start", "error", err)
			h.Close()
			return nil, err
		}
	}
	return h, nil
}

// OnClose adds a step to Close. The last added runs first.
func (h *Host) OnClose(step func()) { h.closers = append(h.closers, step) }

// Close ends everything that the app started and lets go of the data folder.
func (h *Host) Close() {
	h.Quit()
	h.closing.Do(func() {
		for _, step := range slices.Backward(h.closers) {
			step()
		}
	})
}

// Quitting closes when the owner has asked to quit.
func (h *Host) Quitting() <-chan struct{} { return h.quit }

func (h *Host) openData() (err error) {
	// Leftovers go first: they must not outlive this start even if the database is refused.
	if h.Supervisor, err = proc.NewSupervisor(h.Dir.Path("processes")); err != nil {
		return err
	}
	if h.Supervisor.IsLeftover() {
		h.Supervisor.Close()
		return api.Errorf(api.CodeRefused, "Only the owner can open Runboard's data, and this process was started by Runboard.")
	}
	if err := h.Supervisor.ReapLeftovers(); err != nil {
		slog.Error("end what an earlier start left running", "error", err)
	}
	if h.DB, err = store.Open(h.Dir.Path("runboard.db")); err != nil {
		h.Supervisor.Close()
		return err
	}
	h.OnClose(func() { _ = h.DB.Close() })
	h.OnClose(h.Supervisor.Close)
	h.listen = mcpserver.DefaultAddress
	if err := h.DB.Setting(listenSetting, &h.listen); err != nil {
		return err
	}
	h.Prefs, err = prefs.Load(h.DB)
	return err
}
