package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/expand"

	"runboard/app/launch"
	"runboard/backend/api"
	"runboard/backend/autostart"
	"runboard/backend/core/workspace"
	"runboard/backend/editor"
	"runboard/backend/policy"
	"runboard/backend/rpc"
	"runboard/backend/secrets"
	"runboard/backend/textfile"
)

const tokenName = "exec-server-token"

func (h *Host) register() {
	r := h.Router
	rpc.Handle(r, api.GetStatus, func(context.Context, api.None) (api.Status, error) { return h.status(), nil })
	rpc.Handle(r, api.GetSettings, func(context.Context, api.None) (api.Settings, error) { return h.Prefs.Get(), nil })
	rpc.Handle(r, api.SaveSettings, h.saveSettings)
	rpc.Handle(r, api.Listen, func(_ context.Context, in api.Address) (api.Status, error) {
		err := h.moveExecServer(in.Address)
		return h.status(), err
	})
	rpc.Handle(r, api.Show, h.show)
	rpc.HandleVoid(r, api.Quit, h.askToQuit)
	rpc.Handle(r, api.GetToken, h.token)
	workspace.Handle(h.Workspace, r, api.OpenInEditor, h.openInEditor)
	workspace.Handle(h.Workspace, r, api.OpenFolder, h.openFolder)
}

func (h *Host) status() api.Status {
	status := api.Status{
		Version: api.Version, Running: h.Mode == Service, Window: h.ShowWindow != nil, DataDir: string(h.Dir),
		MCP: h.Exec.Summary(), Projects: h.Workspace.Roots(), Pending: len(h.Gate.Pending()), OpenRuns: h.Gate.OpenRuns(),
		Clients: h.Exec.Clients(), Notices: h.Workspace.Notices(), URL: h.ExecURL(),
	}
	if status.Running {
		status.PID = os.Getpid()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if status.Listen = h.listen; h.listenError != nil {
		status.URL, status.ListenError = "", h.listenError.Error()
	}
	return status
}

func (h *Host) saveSettings(_ context.Context, settings api.Settings) (api.Settings, error) {
	before := h.Prefs.Get()
	if err := h.Prefs.Save(settings); err != nil {
		return before, err
	}
	settings = h.Prefs.Get()
	defer h.Bus.Changed("", api.TopicStatus)
	h.Gate.LimitsChanged()
	if settings.StartAtLogin == before.StartAtLogin {
		return settings, nil
	}
	var argv []string
	if settings.StartAtLogin {
		argv = []string{launch.CommandLine(), "serve-background"}
		if desktop := launch.Desktop(); desktop != "" {
			argv = []string{desktop, "--hidden"}
		}
	}
	if err := autostart.Set(argv); err != nil {
		settings.StartAtLogin = before.StartAtLogin
		return settings, errors.Join(fmt.Errorf("Start at login could not be changed: %w", err), h.Prefs.Save(settings))
	}
	return settings, nil
}

func (h *Host) show(_ context.Context, in api.ShowInput) (shown api.Shown, err error) {
	if in.Project != "" {
		project, err := h.Workspace.Open(in.Project)
		if err != nil {
			return shown, err
		}
		h.Bus.Publish(api.Event{Type: api.EventShow, Project: project.Root})
	}
	if h.ShowWindow != nil && !in.Browser {
		h.ShowWindow()
		return api.Shown{Window: true}, nil
	}
	shown.BrowserURL, err = h.BrowserURL("")
	return shown, err
}

// Busy says what quitting now would cut off, or "".
func (h *Host) Busy() string {
	agents, runs := len(h.Exec.Clients()), len(h.Gate.OpenRuns())
	if agents+runs == 0 {
		return ""
	}
	return fmt.Sprintf("%s connected and %s open. Quitting stops the runs; requests stay parked.",
		count(agents, "agent is", "agents are"), count(runs, "run is", "runs are"))
}

func (h *Host) askToQuit(_ context.Context, in api.QuitInput) error {
	if busy := h.Busy(); busy != "" && !in.Force {
		return api.Errorf(api.CodeConflict, "%s", busy)
	}
	h.Quit()
	return nil
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func (h *Host) storedToken() (string, error) {
	token, err := h.Keychain.Get(tokenName)
	if err == nil {
		h.Masker.Add(token)
	}
	return token, err
}

// token makes the bearer token the first time that the owner asks for it.
func (h *Host) token(context.Context, api.None) (api.Token, error) {
	h.makingToken.Lock()
	defer h.makingToken.Unlock()
	token, err := h.storedToken()
	if errors.Is(err, secrets.ErrNotFound) {
		if err = h.Keychain.Set(tokenName, "rb_"+rand.Text()+rand.Text()); err == nil {
			token, err = h.storedToken()
		}
	}
	return api.Token{Token: token}, err
}

func (h *Host) openInEditor(_ context.Context, project *workspace.Project, at api.FileLocation) (api.None, error) {
	root := project.Root
	if run, err := h.Gate.Run(at.RunID); err == nil {
		root = run.Cwd
	}
	file := editor.Locate(root, at.File)
	if file == "" || !textfile.Inside(root, file) {
		return api.None{}, api.Errorf(api.CodeNotFound, "There is no file %s in %s.", at.File, filepath.Base(root))
	}
	scope := policy.Scope{Root: root, Env: h.Env.Get(project.Root).Env}
	argv, err := editor.Command(h.Prefs.Get().Editor, file, at.Line, func(name string) string { return policy.LookPath(name, scope) })
	if err == nil {
		_, err = launch.Detached(argv, slices.Clone(scope.Env), root)
	}
	return api.None{}, err
}

func (h *Host) openFolder(_ context.Context, project *workspace.Project, in api.OpenFolderInput) (none api.None, _ error) {
	dir := cmp.Or(h.Gate.Hooks.CardRoot(project, in.Card), project.Root)
	if _, err := os.Stat(dir); err != nil {
		return none, api.Errorf(api.CodeNotFound, "The folder %s is not there.", dir)
	}
	// Programs are looked for as from the project, so that nothing an agent wrote in the worktree is started.
	scope, settings := policy.Scope{Root: project.Root, Env: h.Env.Get(project.Root).Env}, h.Prefs.Get()
	lookPath := func(name string) string { return policy.LookPath(name, scope) }
	var argv []string
	var err error
	if in.Terminal {
		argv, err = editor.TerminalCommand(settings.Terminal, expand.ListEnviron(scope.Env...).Get("TERMINAL").String(), dir, lookPath)
	} else {
		argv, err = editor.FolderCommand(settings.Editor, dir, lookPath)
	}
	if err == nil {
		_, err = launch.Detached(argv, append(slices.Clone(scope.Env), "PWD="+dir), dir)
	}
	return none, err
}

// reportDamage keeps saying that a database was set aside, for as long as its folder is there.
func (h *Host) reportDamage() error {
	entries, err := os.ReadDir(string(h.Dir))
	for _, entry := range entries {
		if damaged, _ := filepath.Match("damaged-*", entry.Name()); damaged {
			h.Workspace.Notify(api.Notice{Message: DamageMessage(h.Dir.Path(entry.Name()))})
		}
	}
	return err
}

// DamageMessage tells the owner where a damaged database went.
func DamageMessage(folder string) string {
	return "Runboard's database was damaged. It was moved, whole, to " + folder + ", and a new one was started. " +
		"Open your projects again and review their rules. Delete that folder when you no longer need it."
}
