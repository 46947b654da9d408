package host

import (
	"cmp"
	"log/slog"
	"os"

	"runboard/app/launch"
	"runboard/backend/core/gate"
	"runboard/backend/core/workspace"
	"runboard/backend/mcpserver"
	"runboard/backend/runlog"
	"runboard/backend/secrets"
	"runboard/backend/shellenv"
)

// startBackend makes the core and opens the projects. No door is open yet.
func (h *Host) startBackend() error {
	logs := runlog.New(h.Dir.Path("output"), h.DB, h.Prefs.OutputLimits)
	h.OnClose(logs.Close)
	if err := logs.Recover(); err != nil {
		slog.Error("recover output", "error", err)
	}
	h.Keychain, h.Env = secrets.NewKeychain(h.Dir.KeychainNamespace()), shellenv.NewCache(h.Supervisor)
	h.Workspace = workspace.New(h.DB, h.Bus, h.Mode != Passive)
	if h.Mode == Service {
		// The first command then does not wait for the login shell.
		h.Workspace.Opened = func(project *workspace.Project) { go h.Env.Get(project.Root) }
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = h.Dir.Path("no-home") // It holds no other tool's files.
	}

	h.backend, err = mcpserver.Wire(mcpserver.App{
		Router: h.Router, DB: h.DB, Bus: h.Bus, Projects: h.Workspace, Logs: logs, Supervisor: h.Supervisor,
		Login: h.Env, Keychain: h.Keychain, Masker: h.Masker, Settings: h.Prefs.Get,
		Dir: h.Dir, Home: home, Program: launch.CommandLine(), Serving: h.Mode == Service, Quitting: h.Quitting(),
		Listen: h.execAddress(), URL: h.ExecURL, Status: h.status, OwnAddresses: h.ownAddresses,
	}, gate.Parts{
		DB: h.DB, Bus: h.Bus, Prefs: h.Prefs, Workspace: h.Workspace, Logs: logs,
		Supervisor: h.Supervisor, Env: h.Env, Masker: h.Masker, Worker: launch.CommandLine(),
	}, h.storedToken)
	if err != nil {
		return err
	}
	h.OnClose(h.backend.Close)
	h.Gate, h.Exec = h.backend.Gate, h.backend.Exec
	h.register()
	h.wireDiagnostics()
	if err := h.reportDamage(); err != nil {
		return err
	}
	return h.backend.Start()
}

// execAddress gives a function that tells where the agents' port is, or will be once the app serves.
func (h *Host) execAddress() func() string {
	remembered := h.listen
	return func() string {
		if h.Mode != Service {
			return remembered
		}
		return cmp.Or(h.Exec.Address(), h.Listen, remembered)
	}
}

// resumeAgents needs the agents' port. The start does not wait for it, since it waits for the login shell.
func (h *Host) resumeAgents() error {
	if h.Mode == Service {
		go h.backend.Resume()
	}
	return nil
}
