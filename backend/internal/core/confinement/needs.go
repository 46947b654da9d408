package confinement

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/internal/sandbox/signin"
)

const maxNeeds = 16

var (
	hostName     = lazyregexp.New(`^[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9])?$`)
	variableName = lazyregexp.New(`^\$[A-Za-z_][A-Za-z0-9_]*$`)
)

// Outside is the need of a line to run unconfined.
func Outside(line string) api.Need {
	return api.Need{Kind: api.NeedOutside, Name: strings.Trim(line, " \t\n")}
}

// ParseNeeds reads what a caller says that its line needs. The result is sorted, and
// leaves out folders in the working tree. If the line needs the outside, that is all that it needs.
func (c *Confinement) ParseNeeds(project, tree, line string, asked []string) (needs []api.Need, err error) {
	if len(asked) > maxNeeds {
		return nil, api.Errorf(api.CodeInvalid, "needs can list %d things at most.", maxNeeds)
	}
	if slices.ContainsFunc(asked, func(text string) bool { return strings.EqualFold(strings.TrimSpace(text), string(api.NeedOutside)) }) {
		return []api.Need{Outside(line)}, nil
	}
	for _, text := range asked {
		need, err := c.parseNeed(project, text)
		if err != nil {
			return nil, err
		}
		if need.Kind != api.NeedFolder || !layout.Within(layout.Real(tree), need.Name) {
			needs = append(needs, need)
		}
	}
	slices.SortFunc(needs, func(a, b api.Need) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(needs), nil
}

// parseNeed tells a need's kind from its form, and gives it the one name by which grants know it.
func (c *Confinement) parseNeed(project, text string) (api.Need, error) {
	text = strings.TrimSpace(text)
	env := layout.Env(c.env(project))
	switch {
	case variableName.MatchString(text) && signin.IsSecretName(text[1:]):
		return api.Need{Kind: api.NeedSignIn, Name: text}, nil
	case strings.HasPrefix(text, "~/"):
		return c.parsePath(env, env.Expand(text))
	case filepath.IsAbs(text):
		return c.parsePath(env, text)
	}
	host, port := splitAddress(text)
	address, err := netip.ParseAddr(host)
	switch {
	case host == "localhost" || isThisMachine(address):
		return c.portNeed(port)
	case err == nil:
		return api.Need{Kind: api.NeedHost, Name: address.String()}, nil
	case hostName.MatchString(host) && host != string(api.NeedOutside):
		return api.Need{Kind: api.NeedHost, Name: host}, nil
	}
	return api.Need{}, api.Errorf(api.CodeInvalid,
		"%.80q is not a need. Name a host such as example.com, localhost:PORT, the whole path of a folder to write to, or outside.", text)
}

// splitAddress takes a host, with or without a port, or a whole URL. The port is 0 if there is none.
func splitAddress(text string) (host string, port int) {
	if parsed, err := url.Parse(text); err == nil && strings.Contains(text, "://") {
		text = parsed.Host
	}
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		host = strings.Trim(text, "[]")
	}
	port, _ = strconv.Atoi(portText)
	return strings.TrimSuffix(strings.ToLower(host), "."), port
}

func isThisMachine(address netip.Addr) bool {
	return address.Unmap().IsLoopback() || address.Unmap().IsUnspecified()
}

func (c *Confinement) portNeed(port int) (api.Need, error) {
	if port < 1 || port > 65535 {
		return api.Need{}, api.Errorf(api.CodeInvalid, "Name the port too, as in localhost:5432. A server that a confined run started needs no grant.")
	}
	if c.isOwnPort(port) {
		return api.Need{}, api.Errorf(api.CodeInvalid, "Port %d is Runboard's own, which a confined run never reaches.", port)
	}
	return api.Need{Kind: api.NeedPort, Name: "localhost:" + strconv.Itoa(port)}, nil
}

func (c *Confinement) isOwnPort(port int) bool {
	return slices.ContainsFunc(c.parts.OwnAddresses(), func(address string) bool {
		_, own := splitAddress(address)
		return own == port
	})
}

// parsePath gives a sign-in file or a folder by its real path, so that the owner sees where a link leads.
func (c *Confinement) parsePath(env layout.Env, path string) (api.Need, error) {
	path = resolve(path)
	if slices.ContainsFunc(signin.Files(env), func(file signin.File) bool { return layout.Real(file.Path) == path }) {
		return api.Need{Kind: api.NeedSignIn, Name: path}, nil
	}
	return api.Need{Kind: api.NeedFolder, Name: path}, c.checkFolder(env, path)
}

// checkFolder refuses a path that the sandbox would not make writable.
func (c *Confinement) checkFolder(env layout.Env, path string) error {
	holdsPath := func(folder string) bool { return layout.Within(folder, path) }
	info, err := os.Stat(path)
	switch {
	case !filepath.IsAbs(path) || strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }):
		return api.Errorf(api.CodeInvalid, "%.80q is not the whole path of a folder.", path)
	case err == nil && !info.IsDir():
		return api.Errorf(api.CodeInvalid, "%s is not a folder. Name the folder that holds it, or outside.", path)
	case path == filepath.Dir(path), slices.ContainsFunc([]string{"/proc", "/sys", "/dev", "/run", layout.Real(c.parts.DataDir)}, holdsPath),
		layout.New(layout.Secrets(env)).At(path).Kind != 0:
		return api.Errorf(api.CodeInvalid, "%s is protected, and cannot be opened inside the sandbox. A line that needs it must ask for outside.", path)
	}
	return nil
}

// resolve follows the links in a path whose last parts may not exist yet.
func resolve(path string) string {
	path = filepath.Clean(path)
	if existing := layout.Real(path); existing != "" || path == filepath.Dir(path) {
		return cmp.Or(existing, path)
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}
