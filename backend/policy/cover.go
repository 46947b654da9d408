package policy

import (
	"path/filepath"
	"slices"

	"runboard/backend/api"
	"runboard/backend/internal/exits"
)

// coverage is what the allow rules say of one command in one folder.
type coverage struct {
	// rule is the one to use, if any covers the command fully.
	rule *api.Rule
	// free counts the words after the longest covering rule.
	free int
	// lack is why a rule that matches falls short.
	lack string
	// caution is why only an exact rule may let this command out of the sandbox, if that is so.
	caution string
	// cautioned is set once a rule has been passed over for that reason.
	cautioned bool
}

// cover looks for an allow rule from every folder the command could start in, and asks if there is none.
func (j *judge) cover(f frame, args []word, launched launch, in dirs) bool {
	plain := j.withoutPlaceOptions(args, in)
	name := args[0].text
	if !isPath(name) {
		return j.coverAs(f, []string{name}, args, plain, launched, in)
	}
	for _, dir := range in {
		if len(name) > maxPathBytes || !j.files.spend(1+(len(dir)+len(name))/256) {
			j.ask(f, errUnresolved.Error())
			return false
		}
		path, starts := absolute(dir, name), launched
		// The project's own scripts/watch only shares its name with a launcher, but node_modules/.bin/nyc is one.
		if holds(j.scope.Root, path) && !shells[baseName(name)] && filepath.Base(filepath.Dir(path)) != ".bin" {
			starts = launch{}
		}
		if !j.coverAs(f, j.pathKeys(path), args, plain, starts, in) {
			return false
		}
	}
	return true
}

// pathKeys are the ways a rule can spell a program's path, the one to offer first.
func (j *judge) pathKeys(path string) []string {
	rel, err := filepath.Rel(j.scope.Root, path)
	if err != nil {
		return []string{programKey(path)}
	}
	keys := []string{programKey("./" + rel), programKey(path)}
	if !filepath.IsLocal(rel) {
		slices.Reverse(keys)
	}
	return keys
}

func (j *judge) coverAs(f frame, keys []string, args, plain []word, launched launch, in dirs) bool {
	found := coverage{free: len(args), lack: "is not covered by any rule"}
	if j.leaving {
		found.lack = "would run outside the sandbox, and no rule lets it out"
	}
	found.caution = exits.Caution(asCalled(args))
	for _, tree := range j.allowed {
		for _, key := range keys {
			j.match(f, tree.next[key], args, launched.spelled, &found)
			if len(plain) < len(args) {
				j.match(f, tree.next[key], plain, launched.spelled-(len(args)-len(plain)), &found)
			}
		}
	}
	var shape []word
	if found.rule == nil && found.caution == "" {
		shape = j.shapeOf(args, in)
	}
	if shape != nil {
		for _, tree := range j.allowed {
			j.match(f, tree.next[keys[0]], shape, 0, &found)
		}
		found.free = len(args) - 1
	}
	if found.rule == nil {
		j.ask(f, found.lack)
		j.markOutput(f)
		if found.caution != "" && (j.leaving || found.cautioned) {
			j.propose(f, keys[0], plain, breadth{})
		} else {
			j.proposeWithShape(f, keys[0], plain, j.breadthOf(plain, in), shape)
		}
		return false
	}
	near := j.nearGuard(f, plain, found.free)
	for _, inner := range launched.commands {
		if near == nil {
			free := inner.at + len(inner.args) - (len(args) - found.free)
			near = j.nearGuard(f, j.withoutPlaceOptions(inner.args, in), max(free, 0))
		}
	}
	if near != nil {
		j.ask(f, "comes close to the "+string(near.Decision)+" rule "+cite(near.Pattern))
		j.propose(f, keys[0], plain, breadth{})
		return false
	}
	j.use(*found.rule)
	return true
}

// match follows args down from their program's node. A rule must hold at least spelled words.
func (j *judge) match(f frame, n *node, args []word, spelled int, found *coverage) {
	for length := 1; n != nil; length++ {
		for i := range n.rules {
			rule := &n.rules[i]
			switch {
			case rule.Exact && length < len(args), j.leaving && !rule.Outside:
			case rule.Outside && !rule.Exact && found.caution != "":
				found.lack, found.cautioned = found.caution+", which the rule "+cite(rule.Pattern)+" does not cover", true
			case !j.spellsAssignments(rule.assigns, f.assigns):
				found.lack = "and the rule " + cite(rule.Pattern) + " do not set the same variables"
			case length < spelled:
				found.lack = "starts another program, which the rule " + cite(rule.Pattern) + " does not spell"
			case f.writes && !rule.Writes:
				found.lack = "writes a file, which the rule " + cite(rule.Pattern) + " does not allow"
			default:
				found.free = min(found.free, len(args)-length)
				if found.rule == nil || found.rule.Once || !rule.Once {
					found.rule = &rule.Rule
				}
			}
		}
		if length == len(args) || args[length].dynamic {
			return
		}
		n = n.next[args[length].text]
	}
}

func (j *judge) spellsAssignments(inRule, inCommand []string) bool {
	for _, assign := range inRule {
		if !slices.Contains(inCommand, assign) && (!j.running || !slices.Contains(j.scope.Env, assign)) {
			return false
		}
	}
	return !slices.ContainsFunc(inCommand, func(assign string) bool { return !slices.Contains(inRule, assign) && !j.mayPass(assign) })
}
