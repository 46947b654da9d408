package confinement

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/sandbox"
	"runboard/backend/internal/sandbox/gitguard"
)

// tree is a working tree that has had a confined run. The Confinement's mu guards ports and card.
type tree struct {
	path, project string
	// ports are the servers that listen inside, and card is that of the run that seems to have started the latest.
	ports []sandbox.Port
	card  string
}

func (c *Confinement) treesOf(project string) (paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for path, known := range c.trees {
		if known.project == project {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *Confinement) listening(path string, ports []sandbox.Port) {
	runs := slices.DeleteFunc(c.liveRuns(), func(run *Run) bool { return run.tree.path != path })
	c.mu.Lock()
	if known := c.trees[path]; known != nil {
		if len(ports) > len(known.ports) && len(runs) > 0 {
			known.card = slices.MaxFunc(runs, func(a, b *Run) int { return a.Record.CreatedAt.Compare(b.Record.CreatedAt) }).Record.Card
		}
		known.ports = ports
	}
	c.mu.Unlock()
	for _, run := range runs {
		run.PortsChanged()
	}
	c.parts.Bus.Changed("", api.TopicSandbox)
}

// forwardedPorts lists the servers inside that the owner can reach.
func (c *Confinement) forwardedPorts() (list []api.ForwardedPort, err error) {
	c.mu.Lock()
	for _, known := range c.trees {
		for _, port := range known.ports {
			if port.Owner != 0 {
				list = append(list, api.ForwardedPort{Project: known.project, Cwd: known.path, Card: known.card, Inside: port.Inside, Owner: port.Owner})
			}
		}
	}
	c.mu.Unlock()
	for i, port := range list {
		worktrees, err := c.parts.DB.Worktrees(port.Project)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(worktrees, func(worktree api.Worktree) bool { return resolve(worktree.Dir) == port.Cwd }); at >= 0 {
			list[i].Card = worktrees[at].Card
		}
	}
	slices.SortFunc(list, func(a, b api.ForwardedPort) int {
		return cmp.Or(cmp.Compare(a.Cwd, b.Cwd), cmp.Compare(a.Inside, b.Inside))
	})
	return list, nil
}

// OwnersAddress gives the address at which the owner reaches the server whose address the run printed.
// The same number on the owner's localhost may be another tree's server, so it is never assumed.
func (r *Run) OwnersAddress(printed string) string {
	address, err := url.Parse(printed)
	if err != nil || printed == "" {
		return ""
	}
	inside, _ := strconv.Atoi(cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]))
	c := r.confinement
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(r.tree.ports, func(port sandbox.Port) bool { return port.Inside == inside })
	switch {
	case at < 0 && r.Record.Sandbox == api.ConfinedPartly:
		return printed // The server may be the command that left the sandbox.
	case at < 0 || r.tree.ports[at].Owner == 0:
		return ""
	case r.tree.ports[at].Owner != inside:
		address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(r.tree.ports[at].Owner))
		return address.String()
	}
	return printed
}

// planted tells the owner of a git setting or hook that a run seems to have made.
func (c *Confinement) planted(path string, finding gitguard.Finding) {
	message := fmt.Sprintf("%s changed while a confined run was going in %s. Git obeys that file outside the sandbox, so look at it if the change is not yours.", finding.Path, path)
	if finding.RenamedTo != "" {
		message = fmt.Sprintf("%s appeared while a confined run was going. Git would obey it outside the sandbox, so it was renamed to %s. Rename it back if you want it.",
			finding.Path, strings.TrimPrefix(finding.RenamedTo, path+"/"))
	}
	c.parts.Projects.Warn(api.Notice{Message: c.parts.Masker.String(message)})
}
