package policy

import (
	"cmp"
	"path/filepath"
	"strings"

	"runboard/backend/api"
)

// Set is a compiled allowlist. It never changes, so any number of goroutines may use it.
type Set struct {
	// allow is keyed by the program's name or clean path; guards, the deny and ask rules, by its base name.
	allow, guards *node
}

// node is a tree of pattern tokens, so that matching costs the same however many rules there are.
type node struct {
	rules []entry
	next  map[string]*node
	// tokens are the keys of next in the rules' order, and options those that begin with a dash.
	tokens, options []string
}

type entry struct {
	api.Rule
	assigns []string
}

// Compile indexes rules. A pattern that Validate refuses matches nothing, and an unknown decision asks.
func Compile(rules []api.Rule) *Set {
	s := &Set{allow: &node{}, guards: &node{}}
	for _, rule := range rules {
		assigns, argv, err := readPattern(rule.Pattern)
		if err != nil {
			continue
		}
		if cmp.Or(rule.Decision, api.DecisionAllow) != api.DecisionAllow {
			s.guards.add(baseName(argv[0]), argv[1:], entry{rule, assigns})
			continue
		}
		// Commands are matched with their wrappers taken off, so patterns lose theirs too.
		for range MaxNesting {
			w, ok := Unwrap(argv)
			if !ok || w.Kind == WrapShell {
				break
			}
			assigns, argv = append(assigns, w.Assigns...), argv[w.Inner:]
		}
		s.allow.add(programKey(argv[0]), argv[1:], entry{rule, assigns})
	}
	return s
}

func (n *node) add(program string, args []string, e entry) {
	n = n.grow(program)
	for _, token := range args {
		n = n.grow(token)
	}
	n.rules = append(n.rules, e)
}

func (n *node) grow(token string) *node {
	if n.next == nil {
		n.next = map[string]*node{}
	}
	if n.next[token] == nil {
		n.next[token] = &node{}
		n.tokens = append(n.tokens, token)
		if strings.HasPrefix(token, "-") {
			n.options = append(n.options, token)
		}
	}
	return n.next[token]
}

// follow gives the node that these tokens lead to, or nil.
func (n *node) follow(tokens ...string) *node {
	for _, token := range tokens {
		n = n.next[token]
		if n == nil {
			break
		}
	}
	return n
}

// programKey keeps a name as it is, and gives all spellings of one path the same form.
func programKey(program string) string {
	if !isPath(program) {
		return program
	}
	clean := filepath.ToSlash(filepath.Clean(program))
	if filepath.IsAbs(program) || strings.HasPrefix(clean, "../") {
		return clean
	}
	return "./" + clean
}

// baseName is what a program is called wherever it lies, on any file system.
func baseName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	switch ext := filepath.Ext(name); ext {
	case ".exe", ".com", ".cmd", ".bat":
		return strings.TrimSuffix(name, ext)
	}
	return name
}
