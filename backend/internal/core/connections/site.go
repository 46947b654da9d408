package connections

import (
	"os"
	"path/filepath"

	"runboard/backend/api"
	"runboard/backend/connect"
	"runboard/backend/gitdir"
	"runboard/backend/internal/core/workspace"
	"runboard/backend/policy"
	"runboard/backend/textfile"
)

// load gives the site of any folder's project, and a copy of the ledger.
func (s *service) load(in api.ConnectInput) (site connect.Site, ledger *connect.Ledger, err error) {
	ledger = &connect.Ledger{}
	if err := s.DB.Setting(ledgerSetting, ledger); err != nil {
		return site, nil, err
	}
	if site.Root, err = rootOf(in, ledger); err != nil {
		return site, nil, err
	}
	if site.Home, err = os.UserHomeDir(); err != nil {
		return site, nil, api.Errorf(api.CodeUnavailable, "Agents keep their settings in your home folder, but %v.", err)
	}
	if tree, found := gitdir.FindRoot(in.Project); found {
		if tree != site.Root && gitdir.IsWorktreeOf(tree, site.Root) {
			site.Worktree = tree
		}
	}
	shellDir := site.Root
	if site.Gone() {
		shellDir = site.Home
	}
	login := s.Login.Get(shellDir)
	site.URL, site.Program, site.Data = s.URL(), s.Program, s.Data
	site.LookPath = func(name string) string { return policy.LookPath(name, policy.Scope{Root: site.Root, Env: login.Env}) }
	// A package manager's link on PATH outlasts an upgrade, which the file behind it may not.
	if onPath := site.LookPath("runboard"); sameFile(onPath, site.Program) && !textfile.Inside(site.Root, onPath) {
		site.Program = onPath
	}
	site.Getenv = func(name string) string {
		value, _ := login.Lookup(name)
		return value
	}
	return site, ledger, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// rootOf lets a disconnect name a project as it was connected, whatever has become of its folder.
func rootOf(in api.ConnectInput, ledger *connect.Ledger) (string, error) {
	if in.Disconnect && filepath.IsAbs(in.Project) {
		resolved, _, _ := textfile.Resolve(in.Project) // The ledger names no path that fails here.
		for _, root := range []string{filepath.Clean(in.Project), resolved} {
			if ledger.Manages(in.Agent, root) {
				return root, nil
			}
		}
	}
	return workspace.RootOf(in.Project)
}
