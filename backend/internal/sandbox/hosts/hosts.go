// Package hosts finds the hosts that a project's ordinary work will need, to offer them at set-up.
//
// It knows no host itself. It reads the project's remotes, and asks the owner's
// package tools how they are configured. The tools are asked in the home folder,
// so a project's files can neither add a host nor make a tool run their code. A
// host that a registry only redirects to is not found, and is asked about on first use.
package hosts

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"runboard/backend/internal/lazyregexp"
	"runboard/backend/internal/sandbox/capture"
	"runboard/backend/internal/sandbox/layout"
	"runboard/backend/proc"
	"runboard/backend/textfile"
)

// Offer is a host, or "localhost:PORT" for a server of the owner's.
type Offer struct {
	Host string
	// Tools are the programs that are configured with it.
	Tools []string
}

// questions are commands whose output has an address wherever the pattern's group matches.
var questions = []struct{ command, pattern string }{
	{"npm config list --json", `"(?:@[^"]+:)?registry": "([^"]+)"`},
	{"pnpm config get registry", `(.+)`},
	{"yarn config get registry", `(.+)`},
	{"yarn config get npmRegistryServer", `(.+)`},
	{"go env GOPROXY", `(.+)`},
	{"go env GOSUMDB", `(?m)^([^+\s]+\.[^+\s]+)`},
	// pip's help states the index in force, be it the default or the owner's.
	{"pip3 install --help", `(?s)--index-url <url>.*?\(default:?\s+([^)\s]+)`},
	{"pip3 config list", `index-url='([^']+)'`},
	{"gem sources", `(?m)^(http.+)`},
	{"conda config --show channel_alias default_channels", `(http\S+)`},
}

// settings are for the tools that cannot be asked: files, and the pattern of an address in them.
var settings = []struct{ tool, glob, pattern string }{
	{"cargo", "$CARGO_HOME/config.toml", `(?m)^\s*(?:index|registry)\s*=\s*"([^"]+)"`},
	// Cargo keeps what each registry that it has used says about its downloads.
	{"cargo", "$CARGO_HOME/registry/index/*/config.json", `"dl"\s*:\s*"([^"]+)"`},
	{"uv", "$XDG_CONFIG_HOME/uv/uv.toml", `(?m)^\s*(?:index-)?url\s*=\s*"([^"]+)"`},
	{"mvn", "~/.m2/settings.xml", `<url>([^<]+)</url>`},
}

// Find lists the hosts in order. A tool that is missing or fails adds none. It takes about a second.
func Find(ctx context.Context, supervisor *proc.Supervisor, project string, env layout.Env) (offers []Offer) {
	var mu sync.Mutex
	add := func(tool, pattern, text string) {
		mu.Lock()
		defer mu.Unlock()
		for _, host := range hostsIn(pattern, text) {
			at, found := slices.BinarySearchFunc(offers, host, func(offer Offer, host string) int { return strings.Compare(offer.Host, host) })
			if !found {
				offers = slices.Insert(offers, at, Offer{Host: host})
			}
			offers[at].Tools = slices.Compact(slices.Sorted(slices.Values(append(offers[at].Tools, tool))))
		}
	}
	// These keep the tools from fetching anything, and from wrapping an address over two lines.
	env = env.With("GOTOOLCHAIN=local", "COREPACK_ENABLE_NETWORK=0", "npm_config_update_notifier=false", "COLUMNS=1000",
		"CARGO_HOME="+cmp.Or(env.Get("CARGO_HOME"), env.Expand("~/.cargo")))
	var asking sync.WaitGroup
	ask := func(dir, command, pattern string) {
		argv := strings.Fields(command)
		if path := env.Find(argv[0]); path != "" && !layout.Within(project, path) {
			asking.Go(func() {
				output, _ := capture.Output(ctx, supervisor, proc.Spec{Path: path, Argv: argv, Dir: dir, Env: env})
				add(strings.TrimSuffix(argv[0], "3"), pattern, output)
			})
		}
	}
	ask(project, "git remote -v", `(?m)^\S+\t(\S*:\S+)`)
	for _, question := range questions {
		ask(env.Get("HOME"), question.command, question.pattern)
	}
	for _, setting := range settings {
		paths, _ := filepath.Glob(env.Expand(setting.glob))
		for _, path := range paths {
			if file, err := textfile.Read(path, 1<<20); err == nil {
				add(setting.tool, setting.pattern, comments.ReplaceAllString(file.Text, ""))
			}
		}
	}
	// Cargo names a registry's folder after its host.
	indexes, _ := filepath.Glob(env.Expand("$CARGO_HOME/registry/index/*"))
	for _, index := range indexes {
		add("cargo", `^(.+)-[0-9a-f]{16}$`, filepath.Base(index))
	}
	asking.Wait()
	return offers
}

var (
	comments  = lazyregexp.New(`(?s)<!--.*?-->`)
	separator = lazyregexp.New(`[,|\s]+|\\n`)
)

func hostsIn(pattern, text string) (hosts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		for _, address := range separator.Split(match[1], -1) {
			if host := hostOf(address); host != "" {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// hostOf takes a URL, git's user@host:path or a bare name. Words such as "direct" and "off" give "".
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	isWeb := strings.Contains(parsed.Scheme, "http")
	switch {
	case host == "localhost" || net.ParseIP(host).IsLoopback():
		port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[strings.TrimPrefix(parsed.Scheme, "sparse+")])
		if !isWeb || port == "" {
			return ""
		}
		return "localhost:" + port
	case isWeb || strings.Contains(host, "."):
		return host
	}
	return ""
}
