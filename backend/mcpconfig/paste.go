package mcpconfig

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"runboard/backend/api"
	"runboard/backend/internal/lazyregexp"
	"runboard/backend/jsonfile"
)

var (
	tomlStart = lazyregexp.New(`(?m)^\s*\[?\s*mcp_servers\b`)
	fence     = lazyregexp.New("(?m)^```.*$")
)

// Parse reads pasted text: a whole file of any tool, a map of entries, members
// of such a map without their braces, or a single entry.
func Parse(text string) api.ParsedServers {
	text = fence.ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "")
	f := &file{text: text, toml: tomlStart.MatchString(text)}
	if strings.HasPrefix(strings.TrimSpace(text), `"`) {
		f.text = "{" + text + "\n}"
	}
	f.parse()
	found := collector{file: f, source: source{dialect: runboard}}
	for _, d := range []*dialect{codex, zed, opencode} {
		if f.root.Get(d.key).Exists() && !looksLikeEntry(f.root.Get(d.key)) && !f.root.Get("mcpServers").Exists() {
			found.source.dialect = d
		}
	}
	switch root := f.root; {
	case f.err != nil:
		found.problems = append(found.problems, jsonfile.ProblemOf("", f.err))
	case looksLikeEntry(root):
		spec, _, _ := readSpec(root, runboard)
		found.entry(cmp.Or(root.Get("name").Text(), guessName(Redact(spec))), root, nil)
	case found.source.key != "" || root.Get("mcpServers").Exists() || root.Get("servers").Exists() || root.Kind() != jsonfile.Object:
		found.document(root)
	default:
		found.list(root, "")
	}

	var parsed api.ParsedServers
	for _, entry := range found.entries {
		if entry.mask || IsBuiltIn(entry.Spec, entry.Name, "") {
			found.report(entry.Origin.Line, true, "%q is left out: it is Runboard's own server, or has nothing to start.", entry.Name)
			continue
		}
		if reserved(entry.Name) {
			found.report(entry.Origin.Line, false, "%s", reservedMessage(entry.Name))
			continue
		}
		if seconds := entry.Spec.TimeoutMS; seconds > 0 && seconds < 1000 {
			entry.Spec.TimeoutMS *= 1000
			found.report(entry.Origin.Line, true, "The timeout of %q is read as %d seconds.", entry.Name, seconds)
		}
		server := api.ParsedServer{Name: entry.Name, Spec: entry.Spec, HasToken: Tokens(entry.Spec) != nil, Destination: api.DestinationProject}
		if server.HasToken || asksForSecrets(entry.Spec) {
			server.Destination = api.DestinationPrivate
		}
		parsed.Servers = append(parsed.Servers, server)
	}
	lines := strings.Split(text, "\n")
	for _, problem := range found.problems {
		parsed.Marks = append(parsed.Marks, mark(problem, lines))
	}
	return parsed
}

func mark(problem api.Problem, lines []string) api.TextMark {
	number := min(max(problem.Line, 1), len(lines))
	line := lines[number-1]
	offset := len(line) - len(strings.TrimLeft(line, " \t"))
	var column int
	if _, err := fmt.Sscanf(problem.Message, "Not valid JSON at column %d", &column); err == nil {
		offset = min(max(column-1, 0), len(line))
	}
	return api.TextMark{Line: number, Column: 1 + utf8.RuneCountInString(line[:offset]), Message: problem.Message, Warning: problem.Warning}
}

func guessName(spec api.ServerSpec) string {
	if address, err := url.Parse(spec.URL); err == nil && address.Hostname() != "" {
		return strings.TrimPrefix(address.Hostname(), "mcp.")
	}
	words := append(SplitCommand(spec.Command), spec.Args...)
	if len(words) == 0 {
		return "server"
	}
	at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "mcp") || strings.Contains(word, "server") })
	name, _, _ := strings.Cut(path.Base(words[max(at, 0)]), "@")
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), "server")
}

func asksForSecrets(spec api.ServerSpec) bool {
	return slices.ContainsFunc(references(spec), func(reference string) bool {
		return strings.HasPrefix(reference, "{{") || strings.HasPrefix(reference, "${input:")
	})
}

func references(spec api.ServerSpec) (found []string) {
	rewrite(spec, func(_ place, text string) string {
		found = append(found, bracedReference.FindAllString(text, -1)...)
		return text
	})
	return found
}
