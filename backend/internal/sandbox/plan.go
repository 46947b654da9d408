package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"runboard/backend/gitdir"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/signin"
	"runboard/backend/internal/sandbox/wayout"
)

// planBase works out the rules that do not change while the tree is open.
func (t *tree) planBase() {
	home := layout.Real(t.env.Get("HOME"))
	temporary := slices.DeleteFunc(layout.Existing(layout.Writable, "/tmp", os.TempDir(), t.env.Get("TMPDIR")), func(rule layout.Rule) bool {
		return rule.Path == home || rule.Path == "/"
	})
	t.base = layout.New(
		temporary, systemRules, layout.Caches(t.env),
		layout.Existing(layout.Writable, t.path, t.guard.Data),
		[]layout.Rule{{Kind: layout.Hidden, Path: t.sandbox.options.DataDir}, {Kind: layout.Shown, Path: t.scripts()}},
	)
	// These must stay read-only even where they lie in the temporary folder.
	mustStay := append([]string{home}, filepath.SplitList(t.env.Get("PATH"))...)
	var checkouts []string
	if t.guard.Data != "" {
		checkouts = gitdir.CheckoutFolders(t.guard.Data)
	}
	for _, rule := range layout.Existing(layout.Shown, append(mustStay, checkouts...)...) {
		if t.base.CanWrite(rule.Path) && !layout.Within(t.path, rule.Path) {
			t.base = layout.New(t.base, []layout.Rule{rule})
		}
	}
	if !layout.Within(t.path, t.sandbox.helper) {
		t.base = layout.New(t.base, layout.Existing(layout.Shown, t.sandbox.helper))
	}
	for _, dir := range filepath.SplitList(t.env.Get("PATH")) {
		// The project's other working trees have runs of their own.
		resolved := layout.Real(dir)
		inCheckout := slices.ContainsFunc(checkouts, func(checkout string) bool { return layout.Within(checkout, resolved) })
		if resolved != "" && !t.base.CanWrite(resolved) && !inCheckout && !layout.Within(t.sandbox.options.DataDir, resolved) {
			t.trustedPath = append(t.trustedPath, resolved)
		}
	}
}

// trustedEnv is the owner's environment, with a PATH on which no run can put a program.
func (t *tree) trustedEnv(env layout.Env) layout.Env {
	return env.With("PATH=" + strings.Join(t.trustedPath, string(filepath.ListSeparator)))
}

// trustedProgram finds a program that may run outside. It gives "" if there is none that runs cannot change.
func (t *tree) trustedProgram(name string) string {
	path := t.trustedEnv(nil).Find(name)
	if path == "" || t.base.CanWrite(layout.Real(path)) {
		return ""
	}
	return path
}

// extraFolders checks the folders that a run was granted, and makes those that are missing.
func extraFolders(rules layout.Layout, granted []string) (folders []string, err error) {
	for _, folder := range granted {
		folder = filepath.Clean(folder)
		existing := nearestExisting(folder)
		isSystem := func(system string) bool { return layout.Within(system, folder) }
		switch {
		case !filepath.IsAbs(folder) || folder == "/" || slices.ContainsFunc([]string{"/proc", "/sys", "/dev"}, isSystem):
			return nil, fmt.Errorf("%s cannot be made writable. Name an ordinary folder by its whole path", folder)
		case rules.CanWrite(folder):
			continue
		case layout.Real(existing) != existing:
			// The owner agreed to this folder, and not to wherever a link now leads.
			return nil, fmt.Errorf("%s leads through a link to %s. Ask for that folder instead", folder, layout.Real(existing))
		case rules.At(folder).Kind >= layout.Private:
			return nil, fmt.Errorf("%s is protected, and cannot be made writable inside the sandbox", folder)
		case existing != folder:
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return nil, err
			}
		}
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	return folders, nil
}

func nearestExisting(path string) string {
	for path != filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

// ownersOnly are variables that lead to the owner's desktop, daemons or proxy.
var ownersOnly = strings.Fields(`SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS GPG_AGENT_INFO GNOME_KEYRING_CONTROL KRB5CCNAME
	DBUS_SESSION_BUS_ADDRESS DISPLAY WAYLAND_DISPLAY XAUTHORITY SESSION_MANAGER TMUX TMUX_PANE WSL_INTEROP
	VSCODE_IPC_HOOK_CLI VSCODE_GIT_IPC_HANDLE ALL_PROXY FTP_PROXY NPM_CONFIG_PROXY NPM_CONFIG_HTTPS_PROXY`)

// environment gives what a run starts with, before the line's own assignments.
func (t *tree) environment(run *Run) layout.Env {
	env := slices.DeleteFunc(signin.Scrub(run.env, run.request.SignIns), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(ownersOnly, strings.ToUpper(name))
	})
	path := []string{t.scripts()}
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		// NixOS and fnm put links on PATH that lie in /run, which is hidden.
		if runtime.GOOS == "linux" && layout.Within("/run", dir) && layout.Real(dir) != "" {
			dir = layout.Real(dir)
		}
		path = append(path, dir)
	}
	proxy := fmt.Sprintf("http://127.0.0.1:%d", run.proxyPort)
	const direct = "localhost,127.0.0.1,::1,0.0.0.0,.localhost"
	java := fmt.Sprintf(" -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%[1]d -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=%[1]d", run.proxyPort)
	return env.With(
		"PATH="+strings.Join(path, string(filepath.ListSeparator)), wayout.TokenVariable+"="+run.token,
		"HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY="+direct,
		"http_proxy="+proxy, "https_proxy="+proxy, "no_proxy="+direct,
		// These tools ignore the usual variables, or prefer a proxy in their own settings, which runs cannot reach.
		"NODE_USE_ENV_PROXY=1", "npm_config_proxy="+proxy, "npm_config_https_proxy="+proxy, "npm_config_noproxy="+direct,
		"YARN_HTTP_PROXY="+proxy, "YARN_HTTPS_PROXY="+proxy, "CARGO_HTTP_PROXY="+proxy,
		// Git's own tidying after a commit would fail, with a fatal-looking message, on the other worktrees' read-only data.
		"GIT_CONFIG_PARAMETERS="+strings.TrimSpace(env.Get("GIT_CONFIG_PARAMETERS")+" 'gc.auto=0' 'maintenance.auto=false'"),
		"GRADLE_OPTS="+env.Get("GRADLE_OPTS")+java,
		"MAVEN_OPTS="+env.Get("MAVEN_OPTS")+java+" -Daether.connector.http.useSystemProperties=true",
	)
}
