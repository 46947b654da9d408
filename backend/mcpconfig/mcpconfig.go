// Package mcpconfig reads the MCP server lists of Runboard and of other tools,
// merges them, expands their variables, and plans edits to Runboard's own.
//
// It starts nothing and contacts nothing. A bad file or entry is reported and
// hides no other. Only the three lists that Runboard owns are ever written, and
// never with a token.
package mcpconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"runboard/backend/api"
)

// Entry is a server as one source defines it.
type Entry struct {
	Name string
	// Spec has Disabled set whatever switched it off. It may hold tokens.
	Spec    api.ServerSpec
	Origin  api.ServerOrigin
	Shadows []api.ServerOrigin
	// DisabledBy is the file that switches it off, if that is not the entry itself.
	DisabledBy string
	// Recalled is set for one made from Options.InForce, because its file does not parse.
	Recalled bool

	source source
	// key leads to the entry in its file.
	key    []any
	inputs map[string]input
	// mask is set for an entry that only switches its name off.
	mask bool
}

// input is a VS Code prompt.
type input struct {
	description string
	fallback    *string
	options     []string
}

// Config is a project's merged list.
type Config struct {
	// Entries are the winners, sorted by name.
	Entries  []Entry
	Problems []api.Problem
	// Files are the ones whose change could change the list, existing or not.
	Files []string

	// all has the shadowed entries and the masks too.
	all []Entry
}

// Find looks a winning entry up.
func (c *Config) Find(name string) (Entry, bool) {
	at, found := slices.BinarySearchFunc(c.Entries, name, func(e Entry, name string) int { return cmp.Compare(e.Name, name) })
	if !found {
		return Entry{}, false
	}
	return c.Entries[at], true
}

// Options say what to read.
type Options struct {
	Places
	// Inherit holds the settings that are on.
	Inherit map[string]bool
	// Listen is the address of this app's own server.
	Listen string
	// InForce stands in for a file that has not parsed since the first reading.
	InForce []Accepted
}

// Accepted is a server as the owner accepted it. Text is as the function of that name gives it.
type Accepted struct{ Name, File, Text string }

// Reader loads a project's list, again and again. While a file does not parse,
// its last good content stands in for it. It is not safe for concurrent use.
type Reader struct {
	files map[string]*file
}

// Load reads every source and merges them.
func (r *Reader) Load(options Options) *Config { return r.pass(options, nil).merge() }

func (p *pass) merge() *Config {
	config := &Config{}
	winners := map[string]Entry{}
	everywhere := map[string]string{}
	unseenList := ""
	for _, src := range p.sources() {
		if src.setting != "" && !p.Inherit[src.setting] {
			continue
		}
		entries, problems := p.entries(src)
		config.Problems = appendNew(config.Problems, problems...)
		config.all = append(config.all, entries...)
		if (src.destination == api.DestinationUser || src.destination == api.DestinationPrivate) && p.open(src.path).unseen {
			unseenList = p.shown(src.path)
		}
		for _, entry := range entries {
			beneath, taken := winners[entry.Name]
			switch {
			case entry.mask:
				if src.destination == api.DestinationUser {
					everywhere[entry.Name] = entry.Origin.File
				} else if taken {
					winners[entry.Name] = beneath.switchedOff(entry.Origin.File)
				}
			case IsBuiltIn(entry.Spec, entry.Name, p.Listen):
				delete(winners, entry.Name)
			case reserved(entry.Name):
				config.Problems = append(config.Problems, api.Problem{
					File: entry.Origin.File, Line: entry.Origin.Line, Warning: true, Message: reservedMessage(entry.Name)})
			default:
				if taken {
					entry.Shadows = append([]api.ServerOrigin{beneath.Origin}, beneath.Shadows...)
				}
				winners[entry.Name] = entry
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(winners)) {
		entry := winners[name]
		if by, masked := everywhere[name]; masked {
			entry = entry.switchedOff(by)
		}
		// The owner's own list may be what kept it off.
		if unseenList != "" && !entry.Spec.Disabled && !slices.ContainsFunc(p.InForce, func(a Accepted) bool { return a.Name == name && a.File == entry.Origin.File }) {
			entry = entry.switchedOff(unseenList)
		}
		config.Entries = append(config.Entries, entry)
	}
	config.Files = slices.Sorted(maps.Keys(p.opened))
	return config
}

func (e Entry) switchedOff(by string) Entry {
	e.Spec.Disabled, e.DisabledBy = true, by
	return e
}

// Inherited previews the tools whose user files are behind a switch.
func (r *Reader) Inherited(options Options) []api.InheritedSource {
	p := r.pass(options, nil)
	var tools []api.InheritedSource
	for _, src := range p.sources() {
		if src.setting == "" {
			continue
		}
		if len(tools) == 0 || tools[len(tools)-1].ID != src.setting {
			tools = append(tools, api.InheritedSource{ID: src.setting, Tool: src.tool, Enabled: options.Inherit[src.setting]})
		}
		tool := &tools[len(tools)-1]
		entries, problems := p.entries(src)
		tool.Problems = appendNew(tool.Problems, problems...)
		if p.open(src.path).exists {
			tool.Files = appendNew(tool.Files, src.path)
		}
		if len(entries) == 0 {
			continue
		}
		p.Inherit = map[string]bool{}
		maps.Copy(p.Inherit, options.Inherit)
		p.Inherit[src.setting] = true
		merged := p.merge()
		for _, entry := range entries {
			winner, listed := merged.Find(entry.Name)
			if entry.mask || !listed {
				continue
			}
			server := api.InheritedServer{
				Name: entry.Name, Transport: entry.Spec.Transport, Enabled: !entry.Spec.Disabled, Target: Target(Redact(entry.Spec))}
			if winner.Origin != entry.Origin {
				server.ShadowedBy = winner.Origin.Label
			}
			tool.Servers = append(tool.Servers, server)
		}
	}
	return tools
}

func reservedMessage(name string) string {
	return fmt.Sprintf("The name %q is reserved for Runboard's own server. Give this server another name.", name)
}

func appendNew[T comparable](list []T, items ...T) []T {
	known := len(list)
	for _, item := range items {
		if !slices.Contains(list[:known], item) {
			list = append(list, item)
		}
	}
	return list
}
