package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"runboard/backend/internal/lazyregexp"
)

// A Makefile and a justfile have the same outline: variables, and rules with prerequisites and indented lines.

var (
	assignment   = lazyregexp.New(`^(?:(?:export|override) +)?([\w.-]+) *(?:[:?+!]|::)?= *(.*)`)
	ruleHead     = lazyregexp.New(`^@?([^\s:=#][^:#]*?) *::?([^#;]*)(?:;(.*))?`)
	includeLine  = lazyregexp.New(`^(?:[-s]?include|import) +([^#]*)`)
	variableName = lazyregexp.New(`\$[({]([\w.-]+)[)}]|\{\{ *([\w-]+) *\}\}`)
)

type rule struct{ needs, lines []string }

type ruleFile struct {
	rules     map[string]*rule
	variables map[string][]string
	includes  []string
	// first is the rule that runs when none is named.
	first string
}

// parseRules reads a Makefile, or a justfile, in which the words after a rule's name are its parameters.
func parseRules(text string, isJust bool) ruleFile {
	file := ruleFile{rules: map[string]*rule{}, variables: map[string][]string{}}
	var open []*rule
	for line := range strings.SplitSeq(whole(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)), "\n") {
		content := strings.TrimSpace(line)
		variable, head, include := assignment.FindStringSubmatch(content), ruleHead.FindStringSubmatch(line), includeLine.FindStringSubmatch(line)
		switch {
		case len(open) > 0 && (strings.HasPrefix(line, "\t") || isJust && content != line):
			for _, r := range open {
				r.lines = append(r.lines, content)
			}
		case variable != nil:
			file.variables[variable[1]], open = append(file.variables[variable[1]], variable[2]), nil
		case include != nil:
			file.includes = append(file.includes, strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(include[1]))...)
		case head != nil:
			names := strings.Fields(head[1])
			if isJust {
				names = names[:1]
			}
			open = nil
			for _, name := range names {
				r := cmp.Or(file.rules[name], &rule{})
				r.needs, r.lines = append(r.needs, strings.Fields(head[2])...), append(r.lines, strings.TrimSpace(head[3]))
				file.rules[name], open = r, append(open, r)
				if file.first == "" && name[0] != '.' {
					file.first = name
				}
			}
		}
	}
	return file
}

// rules is a file of rules with those that it includes.
type rules struct {
	*walk
	dir    string
	isJust bool
	files  map[string]ruleFile
}

func (w *walk) make(dir string, args []string) {
	dir = w.folder(dir, option(args, "-C", "--directory"))
	file := w.first(dir, cmp.Or(option(args, "-f", "--file"), "GNUmakefile"), "makefile", "Makefile")
	rules{walk: w, dir: dir}.run(file, operands(args, "-C", "--directory", "-f", "--file", "-j"))
}

func (w *walk) just(dir string, args []string) {
	rules{walk: w, dir: dir, isJust: true}.run(w.first(dir, "justfile", "Justfile", ".justfile"), operands(args))
}

func (r rules) run(file string, targets []string) {
	r.files = map[string]ruleFile{}
	r.load(file)
	if len(targets) == 0 {
		targets = r.files[file].variables[".DEFAULT_GOAL"]
	}
	if len(targets) == 0 {
		targets = []string{r.files[file].first}
	}
	for _, target := range targets {
		r.follow(target)
	}
}

func (r rules) load(file string) {
	if _, loaded := r.files[file]; !loaded && r.tree.Has(file) {
		r.files[file] = parseRules(r.tree.Read(file), r.isJust)
		for _, included := range r.files[file].includes {
			r.load(path.Join(r.dir, included))
		}
	}
}

func (r rules) follow(target string) {
	part := func(text string) string {
		found := cmp.Or(parseRules(text, r.isJust).rules[target], &rule{})
		return canonical([][]string{found.needs, found.lines})
	}
	for name, file := range r.files {
		found := file.rules[target]
		if found == nil || !r.depend(name, named("target", target), part) {
			continue
		}
		for need := range strings.FieldsSeq(r.expand(strings.Join(found.needs, " "), nil)) {
			r.follow(need)
		}
		for _, line := range found.lines {
			r.shell(r.dir, strings.ReplaceAll(strings.TrimLeft(r.expand(line, nil), "@-+ "), "$$", "$"))
		}
	}
}

// expand fills in variables, and depends on each. within names those that are being filled in.
func (r rules) expand(text string, within []string) string {
	return variableName.ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "$(){} ")
		if name == "MAKE" {
			return "make"
		}
		var values []string
		for file, parsed := range r.files {
			if parsed.variables[name] != nil {
				r.depend(file, named("variable", name), func(text string) string { return canonical(parseRules(text, r.isJust).variables[name]) })
				values = append(values, parsed.variables[name]...)
			}
		}
		value := strings.Join(values, " ")
		if r.isJust {
			value = strings.Trim(value, `"'`)
		}
		// Variables that each name several others would otherwise grow without bound.
		if slices.Contains(within, name) || len(within) >= 3 {
			return ""
		}
		return r.expand(value, append(within, name))
	})
}
