package mcpconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"runboard/backend/api"
	"runboard/backend/jsonfile"
)

// maxEntries keeps a hostile file from stalling the app.
const maxEntries = 1000

func (p *pass) entries(src source) ([]Entry, []api.Problem) {
	f := p.open(src.path)
	found := collector{file: f, source: src, shown: p.shown(src.path)}
	if f.err != nil {
		found.problems = append(found.problems, jsonfile.ProblemOf(found.shown, f.err))
	}
	part := f.root
	for _, key := range src.under {
		part = part.Get(key)
	}
	if found.document(part); f.unseen && src.under == nil {
		found.recall(p.InForce)
	}
	if len(found.entries) == 0 && len(found.problems) == 0 && strings.HasSuffix(src.path, "mcp.json") {
		if at := slices.IndexFunc(part.Members(), func(m jsonfile.Member) bool { return looksLikeEntry(m.Value) }); at >= 0 {
			found.report(part.Members()[at].Value.Line(), true, `Servers are read only inside "mcpServers": { … }. Move them there.`)
		}
	}
	for i, entry := range found.entries {
		if by := p.switchedOffElsewhere(entry); by != "" && !entry.Spec.Disabled {
			found.entries[i] = entry.switchedOff(p.shown(by))
		}
	}
	return found.entries, found.problems
}

// collector gathers the entries of one source.
type collector struct {
	file     *file
	source   source
	shown    string
	inputs   map[string]input
	entries  []Entry
	problems []api.Problem
}

func (c *collector) report(line int, warning bool, format string, args ...any) {
	c.problems = append(c.problems, api.Problem{File: c.shown, Line: line, Warning: warning, Message: fmt.Sprintf(format, args...)})
}

func (c *collector) document(root jsonfile.Node) {
	if root.Exists() && root.Kind() != jsonfile.Object {
		c.report(root.Line(), false, `Expected an object with "mcpServers", but found %s.`, root.Kind())
	}
	c.checkSpelling("", root, documentKeys)
	c.inputs = readInputs(root.Get("inputs"))
	for _, key := range []string{"servers", "mcpServers"} {
		c.list(root.Get(key), key)
	}
	if key := c.source.key; key != "" {
		own := root.Get(key)
		if nested := own.Get("servers"); c.source.dialect == opencode && nested.Exists() && !looksLikeEntry(nested) {
			c.list(nested, key, "servers")
		} else {
			c.list(own, key)
		}
	}
}

// recall stands in for a file that did not parse when the app started.
func (c *collector) recall(inForce []Accepted) {
	for _, accepted := range inForce {
		if accepted.File != c.shown {
			continue
		}
		if doc, err := jsonfile.Parse(accepted.Text + "\n"); err == nil {
			c.entry(accepted.Name, doc.Root(), nil)
		}
	}
	for i := range c.entries {
		c.entries[i].Recalled, c.entries[i].Origin.Line = true, 0
	}
}

func (c *collector) list(node jsonfile.Node, key ...any) {
	if !present(node) {
		return
	}
	if node.Kind() != jsonfile.Object {
		c.report(node.Line(), false, "%q must be an object of named servers, but is %s.", key[len(key)-1], node.Kind())
	}
	for i, member := range node.Members() {
		if i == maxEntries {
			c.report(member.Value.Line(), false, "Only the first %d servers of a file are read.", maxEntries)
			return
		}
		if member.Value.Kind() == jsonfile.String && isComment(member.Key) {
			continue
		}
		c.entry(member.Key, member.Value, append(slices.Clone(key), member.Key))
	}
}

func (c *collector) entry(name string, node jsonfile.Node, key []any) {
	line := c.file.line(name, node)
	c.checkSpelling(name, node, entryKeys)
	c.checkSpelling(name, node.Get("oauth"), oauthKeys)
	spec, mask, bad := readSpec(node, c.source.dialect)
	if bad == nil && strings.TrimSpace(name) == "" {
		bad = &fault{node, "it needs a name"}
	}
	if bad != nil {
		c.report(c.file.line(name, bad.at), false, "Server %q was not loaded: %s.", name, bad.cause)
		return
	}
	if at := slices.IndexFunc(c.entries, func(e Entry) bool { return e.Name == name }); at >= 0 {
		c.report(line, true, "Server %q is defined twice in this file. The one at line %d is ignored.", name, c.entries[at].Origin.Line)
		c.entries = slices.Delete(c.entries, at, at+1)
	}
	c.entries = append(c.entries, Entry{
		Name: name, Spec: spec, mask: mask, source: c.source, key: key, inputs: c.inputs,
		Origin: api.ServerOrigin{Label: c.source.label, File: c.shown, Line: line, Destination: c.source.destination},
	})
}

func readInputs(list jsonfile.Node) map[string]input {
	inputs := map[string]input{}
	for _, item := range list.Items() {
		prompt := input{description: item.Get("description").Text()}
		if fallback, ok := scalar(item.Get("default")); ok {
			prompt.fallback = &fallback
		}
		for _, option := range item.Get("options").Items() {
			prompt.options = append(prompt.options, option.Text()+option.Get("value").Text())
		}
		inputs[item.Get("id").Text()] = prompt
	}
	return inputs
}

// switchedOffElsewhere names the file in which an entry's own tool keeps it off.
func (p *pass) switchedOffElsewhere(entry Entry) string {
	names := func(list jsonfile.Node) bool {
		return slices.ContainsFunc(list.Items(), func(item jsonfile.Node) bool { return item.Text() == entry.Name })
	}
	switch dialect := entry.source.dialect; dialect {
	case claudeCode, mcpJSON:
		for _, key := range p.claudeProjectKeys() {
			project := p.open(p.claudeState()).root.Get("projects").Get(key)
			if names(project.Get("disabledMcpServers")) || dialect == mcpJSON && names(project.Get("disabledMcpjsonServers")) {
				return p.claudeState()
			}
		}
		for _, dir := range []string{filepath.Dir(p.claudeSettings()), filepath.Join(p.Root, ".claude")} {
			for _, name := range []string{"settings.json", "settings.local.json"} {
				if path := filepath.Join(dir, name); dialect == mcpJSON && names(p.open(path).root.Get("disabledMcpjsonServers")) {
					return path
				}
			}
		}
	case gemini:
		for _, dir := range []string{p.geminiHome(), p.Root} {
			path := filepath.Join(dir, ".gemini", "settings.json")
			lists := p.open(path).root.Get("mcp")
			if allowed := lists.Get("allowed"); names(lists.Get("excluded")) || allowed.Kind() == jsonfile.Array && !names(allowed) {
				return path
			}
		}
		path := filepath.Join(p.geminiHome(), ".gemini", "mcp-server-enablement.json")
		for _, member := range p.open(path).root.Members() {
			if strings.EqualFold(member.Key, entry.Name) && member.Value.Get("enabled").Raw() == "false" {
				return path
			}
		}
	}
	return ""
}
