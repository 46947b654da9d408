package mcpconfig

import (
	"net"
	"net/url"
	"path"
	"slices"
	"strings"

	"runboard/backend/api"
)

const defaultPort = "8765"

func reserved(name string) bool {
	return strings.EqualFold(name, "exec") || strings.EqualFold(name, "runboard")
}

// IsBuiltIn reports whether an entry points at this app, which listens on listen.
func IsBuiltIn(spec api.ServerSpec, name, listen string) bool {
	_, port, _ := net.SplitHostPort(listen)
	ours := func(address string) bool {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Port() == "" {
			return false
		}
		ip := net.ParseIP(parsed.Hostname())
		local := strings.EqualFold(parsed.Hostname(), "localhost") || ip.IsLoopback() || ip.IsUnspecified()
		// A shared file names the default port even where this app has moved from it.
		return local && (parsed.Port() == port || parsed.Port() == defaultPort && reserved(name))
	}
	if spec.Transport != api.TransportStdio {
		return ours(spec.URL)
	}
	for _, words := range [][]string{{spec.Command}, SplitCommand(spec.Command)} {
		if words = append(words, spec.Args...); len(words) == 0 {
			continue
		}
		program := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(words[0], `\`, "/"))), ".exe")
		if program == "runboard" && slices.Contains(words[1:], "mcp") {
			return true
		}
	}
	// A bridge such as mcp-remote takes the address as an argument.
	return slices.ContainsFunc(spec.Args, func(arg string) bool { return strings.HasSuffix(arg, "/mcp") && ours(arg) })
}
