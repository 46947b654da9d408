package hooks

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/api"
	"runboard/backend/internal/launchers"
)

// Place says where an agent's settings are to be found.
type Place struct {
	// Root is the project, Tree the checkout of it that the agent works in, and Dir the agent's own folder.
	Root, Tree, Dir string
	Home            string
	Getenv          func(string) string
}

// folders are those whose settings an agent may follow, outermost first.
func (p Place) folders() []string {
	var inner []string
	for dir := p.Dir; len(dir) > len(p.Tree) && strings.HasPrefix(dir, p.Tree); dir = filepath.Dir(dir) {
		inner = slices.Insert(inner, 0, dir)
	}
	return slices.Compact(slices.Concat([]string{p.Root, p.Tree}, inner))
}

// Rule is one of an agent's own rules for its shell.
type Rule struct {
	Decision api.Decision
	// Text is the rule as its File spells it.
	Text, File string
	// Lost says why the hook cannot apply the rule, and is empty if it can.
	Lost string

	// matches is nil for a rule about every command.
	matches  func(words []string) bool
	priority int
}

// RuleSet is ordered: of the rules that match a command, the first decides.
type RuleSet []Rule

// Rules reads an agent's rules. It passes over a file that does not parse, as the agent does.
func Rules(agent string, place Place) RuleSet { return agents[agent].rules(place) }

// Decide gives the strictest rule that decides any command in a line, or the zero Rule if none denies or asks.
func (set RuleSet) Decide(line string) (strictest Rule) {
	if len(set) == 0 {
		return Rule{}
	}
	for _, command := range commandsIn(line, 0) {
		at := slices.IndexFunc(set, func(rule Rule) bool {
			return rule.Lost == "" && (rule.matches == nil && !command.guessed || rule.matches != nil && rule.matches(command.words))
		})
		switch {
		case at < 0:
		case set[at].Decision == api.DecisionDeny:
			return set[at]
		case set[at].Decision == api.DecisionAsk && strictest.Decision == "":
			strictest = set[at]
		}
	}
	return strictest
}

// command is something that a line may run.
type command struct {
	words []string
	// guessed is set for another reading of a command, such as what a launcher may start.
	// A rule about every command has had its say on the command itself, and does not apply again.
	guessed bool
}

const maxNesting = 4

var shells = []string{"sh", "bash", "zsh", "dash", "ksh", "eval"}

// commandsIn errs towards too many, since a match can only make a line ask or be refused.
func commandsIn(line string, depth int) (commands []command) {
	file, err := parse(line)
	if err != nil {
		// A shell runs the lines before a syntax error, so any word may start a command.
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()`'\"", r) })
		return append(tailsOf(words), command{words: words, guessed: depth > 0})
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return true
		}
		words, _ := wordsOf(line, call)
		if len(words) == 0 {
			return true
		}
		commands = append(commands, command{words: words, guessed: depth > 0}, byBaseName(words))
		if startsAnother(words) && depth < maxNesting {
			commands = append(commands, tailsOf(words)...)
			for _, word := range words[1:] {
				commands = append(commands, commandsIn(word, depth+1)...)
			}
		}
		return true
	})
	return commands
}

func startsAnother(words []string) bool {
	program := path.Base(words[0])
	_, launches := launchers.Lookup(program)
	if !launches && len(words) > 1 {
		_, launches = launchers.Lookup(program + " " + words[1])
	}
	return launches || slices.Contains(shells, program) || program == "command" || program == "exec" || program == "runboard"
}

func byBaseName(words []string) command {
	return command{words: slices.Concat([]string{path.Base(words[0])}, words[1:]), guessed: true}
}

// maxTail bounds the work for a long line. Rules name the first few words of a command.
const maxTail = 64

func tailsOf(words []string) (tails []command) {
	for start := 1; start < len(words); start++ {
		tails = append(tails, byBaseName(words[start:min(len(words), start+maxTail)]))
	}
	return tails
}

// globMatcher reads a pattern in which * stands for any text. A final " *" also matches the bare command.
// With anyOne set, ? stands for one character.
func globMatcher(pattern string, anyOne bool) func([]string) bool {
	if pattern == "*" {
		return nil
	}
	body, open := strings.CutSuffix(pattern, " *")
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(body, "?")), `\*`, ".*")
	if anyOne {
		expression = strings.ReplaceAll(expression, `\?`, ".")
	}
	if open {
		expression += "( .*)?"
	}
	compiled := regexp.MustCompile("(?s)^" + expression + "$")
	return func(words []string) bool {
		return compiled.MatchString(strings.Join(words, " ")) || compiled.MatchString(join(words...))
	}
}

// denialsFirst orders the rules of an agent for which the strictest match decides.
func denialsFirst(set RuleSet) RuleSet {
	slices.SortStableFunc(set, func(a, b Rule) int { return strings.Compare(string(b.Decision), string(a.Decision)) })
	return set
}
