package policy

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"runboard/backend/internal/lazyregexp"
)

// A line may keep values in variables of its own. No program sees those, and where one is used it
// counts as a word that is known only when the line runs. A variable that programs do see needs a rule.

// shellNames mean something to the shell itself, or decide which code every program loads.
var shellNames = lazyregexp.New(`(?i)^(PATH|PATHEXT|HOME|PWD|OLDPWD|IFS|CDPATH|GLOBIGNORE|ENV|PS\d|OPTIND|OPTARG|SHELLOPTS|` +
	`E?[UG]ID|PPID|S?RANDOM|LINENO|DIRSTACK|TMPDIR|POSIXLY_CORRECT|_|BASH\w*|LD_\w+|DYLD_\w+)$`)

// visibility is who can see a variable that the line sets.
type visibility int

const (
	toTheShell visibility = iota + 1
	toPrograms
)

// declare notes a variable of the line's own. A name from the environment cannot be one, since
// programs would get its new value.
func (j *judge) declare(f frame, name string) {
	if !syntax.ValidName(name) || shellNames.MatchString(name) || j.inherits(name) || j.variables[name] == toPrograms {
		j.ask(f, "sets the variable "+cite(name)+", which the shell or other programs read")
		return
	}
	j.noteVariable(name, toTheShell)
}

func (j *judge) noteVariable(name string, seen visibility) {
	if j.variables == nil {
		j.variables = map[string]visibility{}
	}
	j.variables[name] = seen
}

func (j *judge) inherits(name string) bool {
	return slices.ContainsFunc(j.scope.Env, func(entry string) bool { return sets(entry, name) })
}

// setVariables judges assignments that stand before no command.
func (j *judge) setVariables(f frame, assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Index != nil || assign.Array != nil {
			j.ask(f.on(assign), "sets an array, which always asks")
			continue
		}
		j.declare(f.on(assign), assign.Name.Value)
	}
	j.needsNoRule(f)
}

// trims are the operators that only cut a value down, as in ${file%.txt}.
var trims = []syntax.ParExpOperator{syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix}

// isOwnVariable reports whether p reads a variable that the line has set, and so nothing of the owner's environment.
func (j *judge) isOwnVariable(p *syntax.ParamExp) bool {
	return isSimple(p) && (p.Exp == nil || slices.Contains(trims, p.Exp.Op)) && j.variables[p.Param.Value] != 0 && !j.inherits(p.Param.Value)
}

// export judges `export NAME=value`, which needs a rule that spells both the name and the value.
func (j *judge) export(f frame, decl *syntax.DeclClause, in dirs) {
	if len(decl.Args) == 0 {
		j.ask(f, "prints the environment, which always asks")
	}
	for _, assign := range decl.Args {
		value := readValue(assign.Value)
		if assign.Naked || assign.Append || assign.Index != nil || assign.Array != nil {
			j.ask(f, "does not set a literal value")
			continue
		}
		name := assign.Name.Value
		setting := name + "=" + value.text
		if len(j.exported) < maxAssignments {
			j.exported = append(j.exported, setting)
		}
		if value.dynamic {
			j.ask(f, "does not set a literal value")
			continue
		}
		if shellNames.MatchString(name) || j.variables[name] == toTheShell {
			j.ask(f, "exports the variable "+cite(name)+", which always asks")
			continue
		}
		j.noteVariable(name, toPrograms)
		args := literals([]string{"export", setting})
		j.guard(f, args, in)
		if !isInert(setting) && !j.useRuleFor("export", setting) {
			j.ask(f, "is not covered by any rule")
			j.propose(frame{}, "export", args, breadth{})
		}
	}
	j.needsNoRule(f)
}

// mayPass reports whether any covered program may get this variable.
func (j *judge) mayPass(assign string) bool {
	name, _, _ := strings.Cut(assign, "=")
	return isInert(assign) || !shellNames.MatchString(name) && j.useRuleFor("export", assign)
}

// useRuleFor looks for an allow rule of just these two words, and counts it as used.
func (j *judge) useRuleFor(builtin, operand string) bool {
	for _, tree := range j.allowed {
		n := tree.follow(builtin, operand)
		if n == nil {
			continue
		}
		for _, rule := range n.rules {
			if len(rule.assigns) == 0 && (rule.Outside || !j.leaving) {
				j.use(rule.Rule)
				return true
			}
		}
	}
	return false
}

// read judges the builtin, which may fill only variables of the line's own.
func (j *judge) read(f frame, args []word) {
	for _, arg := range args[1:] {
		if arg.dynamic || isOption(arg.text) && arg.text != "-r" {
			j.ask(f, "uses `read` with more than -r and names, which always asks")
		} else if arg.text != "-r" {
			j.declare(f, arg.text)
		}
	}
	if !slices.ContainsFunc(args[1:], func(w word) bool { return !isOption(w.text) }) {
		j.declare(f, "REPLY")
	}
	f.assigns = slices.DeleteFunc(slices.Clone(f.assigns), func(assign string) bool { return sets(assign, "IFS") })
	j.needsNoRule(f)
}

// strictMode matches the arguments with which `set` only decides when a line gives up.
var strictMode = lazyregexp.New(`^( [-+]([eu]+|[eu]*o (pipefail|errexit|nounset)))+$`)

func setsStrictMode(args []word) bool {
	return args[0].text == "set" && !slices.ContainsFunc(args, isDynamic) && strictMode.MatchString(" "+strings.Join(texts(args[1:]), " "))
}
